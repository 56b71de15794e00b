/** Checks of the objects that a spec itself contains, leaving out those of a shared template that it refers to. */
import type { CronResourceTemplateSpec } from '../api/cron-resource-template.ts';
import type { ScheduleRules } from '../api/environment-schedules.ts';
import { isMap, type KubeObject, valueAt } from '../api/objects.ts';
import { checkWorkflowKind, declarations } from '../template/declared-kinds.ts';
import { templateObjects } from '../template/resolve.ts';
import { type SchemaFault, schemaFaults } from '../template/schema-check.ts';
import type { SharedTemplate, TemplateObject } from '../template/shared-template.ts';
import { atVersion } from '../template/versions.ts';

/** The template without a version, and at each of its versions. Throws a SpecError. */
export function versionsOf(spec: CronResourceTemplateSpec): SharedTemplate[] {
  return [undefined, ...(spec.versions ?? [])].map((version) => atVersion(spec, version, 'spec'));
}

/** Throws a SpecError if an object's kind is not listed in the template's `kinds`. */
function objectsOf(form: SharedTemplate): TemplateObject[] {
  return form.spec.state || form.spec.resources?.length ? templateObjects({}, form) : [];
}

/** Throws a SpecError. */
export function checkOwnKinds(form: SharedTemplate): void {
  objectsOf(form);
  checkWorkflowKind(form, declarations(form));
}

function jobSpecsOf({ schedules = [] }: ScheduleRules, field: string): TemplateObject[] {
  return schedules.flatMap(({ workflows }, place) =>
    (workflows?.tasks ?? []).flatMap(({ job }, index) =>
      job ? { field: `${field}[${place}].workflows.tasks[${index}].job`, object: job } : [],
    ),
  );
}

/** For a valid object that creates `objects`. The faults of a shared template are reported with the template. */
export function schemaFaultsOf({ kind, spec }: KubeObject, objects: TemplateObject[]): SchemaFault[] {
  const faults =
    kind === 'CronResourceTemplate'
      ? versionsOf(spec as CronResourceTemplateSpec).flatMap((form) =>
          schemaFaults(objectsOf(form), jobSpecsOf(form.spec, form.fieldOf('schedules'))),
        )
      : schemaFaults(
          objects,
          kind === 'ScheduledEnvironment' ? jobSpecsOf(spec as ScheduleRules, 'spec.schedules') : [],
        );
  return [...new Map(faults.map((fault) => [fault.field, fault])).values()].filter(({ field }) =>
    field.startsWith('spec.'),
  );
}

/**
 * A copy of the template in which `version` is active. A disabled version stays valid for the objects that already use
 * it, and without a cluster there is no way to tell which those are.
 */
export function withVersionEnabled(template: KubeObject, version: unknown): KubeObject {
  const versions = valueAt(template, ['spec', 'versions']);
  if (!Array.isArray(versions) || !isMap(template.spec)) return template;
  const open = versions.map((one) => (valueAt(one, ['name']) === version ? { ...one, versionState: 'active' } : one));
  return { ...template, spec: { ...template.spec, versions: open } };
}
