import { DEFAULT_CHILD_KINDS, type EnabledKinds, enabledKinds } from '../api/child-kinds.ts';
import { CRON_RESOURCE_TEMPLATE } from '../api/cron-resource-template.ts';
import { attempt, SpecError } from '../api/problems.ts';
import { compileRules, type Rules } from '../controllers/runs/rules.ts';
import { OperateError } from './errors.ts';
import type { Schedule } from './schedules.ts';
import type { View } from './view.ts';

/** Treats every kind as enabled, because only the hook knows which kinds are. */
export const ANY_KIND: EnabledKinds = {
  watched: { has: () => true, keys: () => new Set<string>().keys() },
  clusterScoped: enabledKinds(DEFAULT_CHILD_KINDS).clusterScoped,
};

/**
 * A CronResource as its hook compiles it, to refuse a request before it is made. Undefined where the View lacks
 * something for that, such as a shared template. Only the hook checks the request then.
 */
export function rulesOf(schedule: Schedule, view: View): Rules | undefined {
  const related = [...view.calendars, ...view.ofKind(CRON_RESOURCE_TEMPLATE.kind)];
  const rules = attempt(() => compileRules(schedule, related, ANY_KIND));
  return rules instanceof SpecError ? undefined : rules;
}

/** Runs one of the hook's own checks on a request. */
export function checked<T>(check: () => T): T {
  const result = attempt(check);
  if (!(result instanceof SpecError)) return result;
  const field = result.field.replace(/^cronresource\.io\/(backfill|rerun)\.?/, '');
  throw new OperateError('Usage', field ? `${field}: ${result.problem}` : result.problem);
}
