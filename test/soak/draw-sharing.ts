import { NAMESPACE } from './objects.ts';
import type { Random } from './random.ts';
import type { Scenario, Step } from './scenario.ts';

const KIND = 'CronResourceTemplate';

/** The same scenario with its objects in a shared template, which is edited, deleted and stale in the parent's place. */
export function sharing(scenario: Scenario, random: Random): Scenario {
  const apply = (spec): Step => ({ do: 'apply', kind: KIND, name: 'shared', spec });
  const steps = scenario.steps.map((step): Step => {
    if ((step.do === 'lag' || step.do === 'deliver') && random.chance(25)) return { ...step, kind: KIND };
    const template = step.do === 'edit' && step.spec.template;
    if (!template) return step;
    return template.objectReference ? { do: 'delete', kind: KIND, nth: 0 } : apply(template);
  });
  const template = { objectReference: { objectName: 'shared', objectNamespace: NAMESPACE } };
  return { ...scenario, spec: { ...scenario.spec, template }, steps: [apply(scenario.spec.template), ...steps] };
}
