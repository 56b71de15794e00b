/** What the annotations `backfill`, `run-now` and `rerun` of an object would do, by the hook's own checks. */
import { BACKFILL_ANNOTATION, RERUN_ANNOTATION, RUN_NOW_ANNOTATION } from '../api/markers.ts';
import { type Resource, valueAt } from '../api/objects.ts';
import { attempt, SpecError } from '../api/problems.ts';
import { type BackfillRequest, parametersOf, parseBackfill, runNowOf } from '../controllers/runs/annotations.ts';
import { checkBackfill, countSlots } from '../controllers/runs/backfill.ts';
import { parseRerun } from '../controllers/runs/rerun.ts';
import type { Rules } from '../controllers/runs/rules.ts';
import type { Warn } from '../documents/findings.ts';
import type { Contents } from './checks.ts';

export interface PlannedBackfill extends BackfillRequest {
  total: number;
}

const ANNOTATIONS = 'metadata.annotations';

/** `rules` is undefined if the shared template is not in the input. Throws a SpecError. */
function backfillOf(object: Resource, { rules, timetables }: Contents, now: number): PlannedBackfill | undefined {
  const value = object.metadata.annotations?.[BACKFILL_ANNOTATION]?.trim();
  const calendar = timetables[0]?.calendar;
  if (!value || !calendar) return undefined;
  const request = parseBackfill(value, calendar.zone);
  const recorded = (key: string): unknown => valueAt(object.status, ['backfill', key]);
  // The status shows that the hook has already accepted this backfill, so it is not checked again.
  if (recorded('id') === request.id && recorded('phase') !== 'Refused') return undefined;
  if (rules) checkBackfill(request, rules, now);
  const { total } = countSlots(calendar, { total: 0, countedTime: request.from - 1, toTime: request.to });
  return { ...request, total };
}

/** Throws a SpecError. */
function checkRunNow(object: Resource, rules: Rules | undefined, warn: Warn): void {
  const request = runNowOf(object);
  const field = `${RUN_NOW_ANNOTATION}.variables`;
  const parameters = parametersOf(request?.variables, field);
  if (parameters) rules?.blueprintWith?.(parameters, field);
  if (!request?.variables && object.metadata.annotations?.[RUN_NOW_ANNOTATION]?.trimStart().startsWith('{')) {
    const form = '{"id": "x", "variables": {"name": "value"}}';
    warn(`${ANNOTATIONS}.${RUN_NOW_ANNOTATION}`, `is not JSON of the form ${form}, so its run gets no variables`);
  }
}

/** A wrong annotation leaves the schedule valid, so it is reported and not thrown. */
export function checkRequests(
  object: Resource,
  contents: Contents,
  now: number,
  { warn, fail }: { warn: Warn; fail: Warn },
): PlannedBackfill | undefined {
  if (!object.kind.endsWith('CronResource')) {
    const ignored = [BACKFILL_ANNOTATION, RUN_NOW_ANNOTATION, RERUN_ANNOTATION].filter(
      (key) => object.metadata.annotations?.[key],
    );
    for (const key of ignored) warn(`${ANNOTATIONS}.${key}`, `does nothing on a ${object.kind}`);
    return undefined;
  }
  const reported = <T>(check: () => T): T | undefined => {
    const result = attempt(check);
    if (!(result instanceof SpecError)) return result;
    // A variable's value can make a field of the template wrong.
    fail(result.field.startsWith('cronresource.io/') ? `${ANNOTATIONS}.${result.field}` : result.field, result.problem);
    return undefined;
  };
  const { rules } = contents;
  const rerun = object.metadata.annotations?.[RERUN_ANNOTATION]?.trim();
  reported(() => checkRunNow(object, rules, warn));
  if (rerun && rules) reported(() => parseRerun(rerun, rules, now));
  return reported(() => backfillOf(object, contents, now));
}
