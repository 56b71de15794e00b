/**
 * The `rerun` annotation, which runs past slots again. Each slot becomes a run like those of a backfill: it has a name
 * of its own, waits for its turn, and moves no cursor.
 */
import { LIMITS } from '../../api/limits.ts';
import { RERUN_ANNOTATION } from '../../api/markers.ts';
import { isMap, type KubeObject, valueAt } from '../../api/objects.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import { fields, freeForm, integer, list, optional, scalar, text } from '../../api/schema.ts';
import { conformSpec } from '../../api/validation.ts';
import { formatTime, hasCome, SECOND, wholeSecond } from '../../time/instants.ts';
import { parseTime } from '../../time/timestamp.ts';
import { parametersOf, parseJson } from './annotations.ts';
import { cannotStart } from './causes.ts';
import { finish } from './outcomes.ts';
import type { Rules } from './rules.ts';
import { isRerun, rerunToken, runName } from './run-names.ts';
import {
  findRun,
  type Identity,
  isRunning,
  isWaiting,
  nextIndex,
  type State,
  slotOf,
  withRun,
  withTransition,
  withUsed,
} from './state.ts';
import type { ValidSync } from './sync.ts';

const SlotSchema = fields('', {
  time: text(),
  staggerSeconds: optional(integer('', { minimum: 0, maximum: 2 ** 29 })),
  variables: optional(freeForm('')),
});
const RerunSchema = fields('', {
  id: scalar(),
  slots: optional(list('', SlotSchema, { maxItems: LIMITS.failedSlots })),
  dismiss: optional(list('', text('', { maxLength: 63 }), { maxItems: LIMITS.failedSlots })),
});

export interface RerunRequest {
  slots: Pick<Identity, 'scheduledTime' | 'offset' | 'variables'>[];
  /** The names of the entries to remove from `status.needsRerun`. */
  dismiss: string[];
}

/** Identifies the request in the annotation by its `id`, or by its whole value if it has none. */
export function rerunTokenOf({ metadata }: KubeObject): string | undefined {
  const value = metadata.annotations?.[RERUN_ANNOTATION]?.trim();
  if (!value) return undefined;
  const id = valueAt(parseJson(value), ['id']);
  return rerunToken(typeof id === 'string' || typeof id === 'number' ? String(id) : value);
}

/** Why no past slot of the schedule can run again, if that is so. */
export function whyNoRerun({ calendar, canFinish }: Rules, now: number): string | undefined {
  if (calendar.windowed) return 'the schedule has windows, and a window that has closed cannot run again';
  if (hasCome(calendar.endTime, now)) return 'the endTime has passed';
  return canFinish ? undefined : 'the runs have no Job, Pod or completionCriteria.selector, so they cannot finish';
}

/** Reads the value of the annotation, and checks that the schedule can carry it out now. Throws a SpecError. */
export function parseRerun(value: string, rules: Rules, now: number): RerunRequest {
  const json = parseJson(value);
  if (!isMap(json) || !(json.slots ?? json.dismiss)) {
    const example = '{"id": "fix-1", "slots": [{"time": "2027-03-01T02:30:00Z"}]}';
    throw new SpecError(RERUN_ANNOTATION, `is not a JSON object such as ${example}`);
  }
  const { slots = [], dismiss = [] } = conformSpec(RerunSchema, json, RERUN_ANNOTATION);
  const obstacle = slots.length > 0 && whyNoRerun(rules, now);
  if (obstacle) throw new SpecError(RERUN_ANNOTATION, obstacle);
  return {
    dismiss,
    slots: slots.map(({ time, staggerSeconds = 0, variables: given }, place) => {
      const field = `${RERUN_ANNOTATION}.slots[${place}]`;
      const scheduledTime = wholeSecond(parseTime(time, rules.calendar.zone, `${field}.time`));
      if (scheduledTime > now) throw new SpecError(`${field}.time`, `${formatTime(scheduledTime)} is in the future`);
      const variables = parametersOf(given, `${field}.variables`);
      if (variables) rules.blueprintWith?.(variables, `${field}.variables`);
      return { scheduledTime, offset: staggerSeconds * SECOND, variables };
    }),
  };
}

/** A run whose Pods cannot start would never finish, and the rerun of its slot would wait for it for ever. */
function replaceStuckRuns(before: State, sync: ValidSync, rerun: Identity): State {
  const stuck = before.runs.filter(isRunning).filter((run) => slotOf(run) === slotOf(rerun) && cannotStart(sync, run));
  const message = `it had no started Pod, and ${rerun.name} took its place`;
  return stuck.reduce((state, run) => finish(state, sync, run, { outcome: 'Replaced', message }), before);
}

/** Enqueues the slots of a request that has not been seen before. */
export function enqueueRerun(before: State, sync: ValidSync): State {
  const { parent, rules, now } = sync;
  const token = rules.takesRunNow ? rerunTokenOf(parent) : undefined;
  if (!token || before.usedReruns?.includes(token)) return before;
  let state: State = { ...before, usedReruns: withUsed(before.usedReruns, token) };
  const refuse = (cause: string): State => {
    const scheduledTime = wholeSecond(now);
    const run = { name: runName(parent, scheduledTime, { backfill: token }), scheduledTime };
    return withTransition(state, run, { action: 'Skipped', message: `the rerun did nothing: ${cause}` });
  };
  const request = attempt(() => parseRerun(parent.metadata.annotations?.[RERUN_ANNOTATION] ?? '', rules, now));
  if (request instanceof SpecError) return refuse(request.message);
  if (state.runs.filter(isWaiting).filter(isRerun).length + request.slots.length > LIMITS.failedSlots) {
    return refuse(`at most ${LIMITS.failedSlots} reruns can wait`);
  }
  for (const name of request.dismiss) {
    const message = 'its slot is no longer reported as needing a rerun';
    state = withTransition(state, { name, scheduledTime: 0 }, { action: 'Dismissed', message });
  }
  for (const slot of request.slots) {
    const name = runName(parent, slot.scheduledTime, { backfill: token }, slot.offset);
    // If the status that enqueued this run was overwritten by a stale one, the run has been adopted from its objects.
    if (findRun(state, name)) continue;
    const run = { stage: 'Queued', name, ...slot, index: nextIndex(state), backfill: token } as const;
    state = withRun(replaceStuckRuns(state, sync, run), run);
  }
  return state;
}
