/** What a spec says in its own words about objects, whatever it refers to. */
import type { CronResourceTemplateSpec } from '../api/cron-resource-template.ts';
import type { ScheduleRules } from '../api/environment-schedules.ts';
import { isMap, type KubeObject, valueAt } from '../api/objects.ts';
import { checkWorkflowKind, declarations } from '../template/declared-kinds.ts';
import { templateObjects } from '../template/resolve.ts';
import { type SchemaFault, schemaFaults } from '../template/schema-check.ts';
import type { SharedTemplate, TemplateObject } from '../template/shared-template.ts';
import { atVersion } from '../template/versions.ts';

/** A template as it stands, and at each of its versions. Throws a SpecError. */
export function formsOf(spec: CronResourceTemplateSpec): SharedTemplate[] {
  return [undefined, ...(spec.versions ?? [])].map((version) => atVersion(spec, version, 'spec'));
}

/** Throws a SpecError for one whose kind is not declared. */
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
      ? formsOf(spec as CronResourceTemplateSpec).flatMap((form) =>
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

/** The template with `version` no longer disabled. Offline, nothing says who uses it already. */
export function reopened(template: KubeObject, version: unknown): KubeObject {
  const versions = valueAt(template, ['spec', 'versions']);
  if (!Array.isArray(versions) || !isMap(template.spec)) return template;
  const open = versions.map((one) => (valueAt(one, ['name']) === version ? { ...one, versionState: 'active' } : one));
  return { ...template, spec: { ...template.spec, versions: open } };
}
