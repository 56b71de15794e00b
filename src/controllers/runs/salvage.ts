/** Reads what it can of a spec that is invalid, so that a mistake deletes only what a valid spec would. */
import { CompletionCriteriaSchema } from '../../api/completion.ts';
import { type CronResourceSpec, CronResourceSpecSchema } from '../../api/cron-resource.ts';
import { CRON_RESOURCE_TEMPLATE } from '../../api/cron-resource-template.ts';
import { KEEP_ANNOTATION } from '../../api/markers.ts';
import { isMap, type KubeObject, type Resource, valueAt } from '../../api/objects.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import { ScheduleSchema } from '../../api/schedule.ts';
import { conformSpec } from '../../api/validation.ts';
import type { Calendar } from '../../time/calendar.ts';
import { Criteria } from './criteria.ts';
import { UNSETTLED } from './cursor.ts';
import { compileRetry } from './retry.ts';
import { calendarOf, compileRetention, haltIn, scheduleHash, type Timing } from './rules.ts';

function unlessInvalid<T>(compile: () => T): T | undefined {
  const part = attempt(compile);
  return part instanceof SpecError ? undefined : part;
}

/** The kinds of the objects with the annotation, anywhere in specs that cannot be rendered. */
function keptKindsIn(specs: unknown[]): Set<unknown> {
  const kinds = new Set<unknown>();
  for (const unvisited = [...specs]; unvisited.length > 0; ) {
    const value = unvisited.pop();
    if (typeof value !== 'object' || value === null) continue;
    if (isMap(value) && valueAt(value, ['metadata', 'annotations', KEEP_ANNOTATION])) kinds.add(value.kind);
    for (const inner of Object.values(value)) unvisited.push(inner);
  }
  return kinds;
}

/** `compile` makes the calendar for a kind that reads its schedule in a way of its own. It throws a SpecError. */
export function salvageTiming(parent: Resource, related: KubeObject[], compile?: () => Calendar): Timing {
  const spec = (isMap(parent.spec) ? parent.spec : {}) as Partial<CronResourceSpec>;
  const schedule = (): CronResourceSpec['schedule'] => conformSpec(ScheduleSchema, spec.schedule);
  const calendar = unlessInvalid(compile ?? (() => calendarOf({ ...spec, schedule: schedule() }, parent, related)));
  const templates = related.filter(({ kind }) => kind === CRON_RESOURCE_TEMPLATE.kind);
  return {
    hash: calendar ? scheduleHash(parent, calendar) : UNSETTLED,
    calendar,
    policy: spec.concurrencyPolicy ?? 'Forbid',
    criteria: unlessInvalid(() => new Criteria(conformSpec(CompletionCriteriaSchema, spec.completionCriteria ?? {}))),
    retention: unlessInvalid(() =>
      compileRetention(conformSpec(CronResourceSpecSchema.properties.retention, spec.retention ?? {})),
    ),
    retry: unlessInvalid(
      () => spec.retry && compileRetry(conformSpec(CronResourceSpecSchema.properties.retry, spec.retry)),
    ),
    halt: haltIn(spec),
    keptKinds: keptKindsIn([spec.template, ...templates.map((template) => template.spec)]),
  };
}
