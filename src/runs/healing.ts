/** Gives runs that have started the objects that they lack. */
import { someOf } from '../api/problems.ts';
import { wholeSecond } from '../time/instants.ts';
import { plannedEnd, withEnds } from './advance.ts';
import { takenWindow } from './cursor.ts';
import { perishables } from './keep.ts';
import { dueOf, tracked } from './progress.ts';
import {
  type Interrupted,
  identityOf,
  isRunning,
  isWaiting,
  isWindow,
  noted,
  orNone,
  type Running,
  type State,
  withoutRun,
  withRun,
} from './state.ts';
import { activeExemption, isValid, type Sync, type ValidSync } from './sync.ts';
import { isHeld } from './transitions.ts';
import { freeNames, waitOf } from './waits.ts';

/** Until when a window that was left or has closed is open, if it is: by its own end, or by an edited schedule. */
export function reopenedUntil(
  { cursor }: State,
  { rules: { calendar }, now }: ValidSync,
  run: Interrupted,
): number | undefined {
  const end = Math.max(run.left ? run.endTime : 0, takenWindow(cursor, calendar, now)?.end ?? 0);
  return end > now ? end : undefined;
}

/** Takes up again, as the same run, the window that a suspension, an opt-out or an edit had ended. */
export function rejoin(state: State, sync: ValidSync): State {
  const left = state.runs.find((run) => run.stage === 'Interrupted');
  const endTime = left && !isHeld(state, sync) && !activeExemption(sync) && reopenedUntil(state, sync, left);
  const isBusy = state.runs.some((run) => isWaiting(run) || (isRunning(run) && sync.rules.policy !== 'Allow'));
  if (!endTime || isBusy) return state;
  const { objects, succeeded, finished, superseded } = left;
  const progress = { endTime, startTime: wholeSecond(sync.now), objects, succeeded, finished, superseded };
  const run = withEnds(state, sync, tracked(state, sync, { ...identityOf(left), ...progress, stage: 'Running' }));
  if ((plannedEnd(state, sync, run)?.time ?? endTime) <= sync.now) return state;
  const freed = freeNames(state, sync, run.awaited ?? []);
  if (waitOf(freed, sync, run)) return freed;
  return noted(withRun(withoutRun(freed, left), run), run, 'Rejoined', 'its window is still open');
}

/** A window whose objects are there may have been rejoined by a sync whose status is lost, so no slot overtakes it. */
export function rejoinInSight(state: State, sync: Sync): State {
  const left = state.runs.find((run) => run.stage === 'Interrupted');
  if (!left || left.retained || !isValid(sync)) return state;
  const isThere = perishables(state, sync, left).some(([, { metadata }]) => !metadata.deletionTimestamp);
  const isOvertaken = [...sync.observed.runs.values()].some(({ scheduledTime }) => scheduledTime > left.scheduledTime);
  return isThere && (sync.rules.policy === 'Allow' || !isOvertaken) ? rejoin(state, sync) : state;
}

/** Asks again for what never appeared, goes on to the next wave, and heals a window, from the template as it is now. */
export function complete(state: State, sync: ValidSync, before: Running): State {
  const planned = sync.render(before);
  const dropped = new Set(before.awaited?.filter((key) => !planned.has(key) && planned.size > 0));
  const run = { ...before, objects: before.objects.filter((key) => !dropped.has(key)) };
  run.awaited = orNone(run.awaited?.filter((key) => !dropped.has(key)) ?? []);
  // A window with nothing left is made afresh, lest it stay open and empty. What has finished is still on the list.
  if (run.objects.length === 0 && isWindow(run)) run.objects = run.awaited = [...planned.keys()];
  const due = [...dueOf(sync, run).objects.keys()];
  if (due.length === 0) return withRun(state, { ...run, requestTime: undefined });
  const asked = withRun(freeNames(state, sync, due), { ...run, requestTime: run.requestTime ?? wholeSecond(sync.now) });
  const action = isWindow(run) ? 'Healing' : 'Continued';
  return run.requestTime === undefined ? noted(asked, run, action, `asked for ${someOf(due)}`) : asked;
}
