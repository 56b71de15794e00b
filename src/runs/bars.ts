/** What keeps a waiting run from starting, whatever the other runs are doing. */
import { APPEARANCE_TIMEOUT } from '../api/planning.ts';
import { someOf } from '../api/problems.ts';
import { exemptionAt } from '../opt-outs/opt-outs.ts';
import { repeatedSlot } from '../template/restore.ts';
import { formatDuration } from '../time/duration.ts';
import { isScheduled, isWindow, type State, type Waiting } from './state.ts';
import { activeExemption, type ValidSync } from './sync.ts';
import { type Bar, holdOf, isStopped, missed } from './transitions.ts';
import { keysToCreate } from './waits.ts';

export function runsLeft({ runCount, manualRunCount = 0 }: State, { rules }: ValidSync): number {
  return (rules.maxCount ?? Number.POSITIVE_INFINITY) - (runCount - manualRunCount);
}

export const hasReachedMaxCount = (state: State, sync: ValidSync): boolean => runsLeft(state, sync) <= 0;

/** The first instant at which a run may no longer start, and the words for it. */
export function deadlineOf({ rules }: ValidSync, run: Waiting): [time: number, words: string] | undefined {
  const { calendar, policy } = rules;
  const isExtra = run.backfill !== undefined || run.attempt !== undefined;
  const window = isExtra || run.delayedBy === 'Backfill' ? undefined : calendar.scheduleWindow;
  // A request that has had 30 s to be answered gives way to the next slot. What waits its turn does not.
  const requestTime = run.stage === 'Requested' ? Math.max(run.requestTime, run.scheduledTime) : undefined;
  const waitsItsTurn = requestTime === undefined && (isExtra || run.delayedBy || policy === 'Queue');
  const next = waitsItsTurn ? undefined : calendar.next(requestTime ?? run.scheduledTime);
  const deadlines: [number | undefined, string][] = [
    [run.endTime, 'before its window closed'],
    [run.backfill ? calendar.endTime : calendar.cutoff(run.scheduledTime), 'before the endTime or an ineligible day'],
    [window && run.scheduledTime + window + 1, window ? `within the scheduleWindow of ${formatDuration(window)}` : ''],
    [next && Math.max(next, (requestTime ?? 0) + APPEARANCE_TIMEOUT), 'before the next slot was due'],
  ];
  return deadlines.filter((one): one is [number, string] => one[0] !== undefined).sort(([a], [b]) => a - b)[0];
}

function lapse(state: State, sync: ValidSync, run: Waiting): Bar | undefined {
  const { now, rules } = sync;
  const [time, words] = deadlineOf(sync, run) ?? [Number.POSITIVE_INFINITY];
  const isExcluded = !isWindow(run) && isScheduled(run) && !rules.calendar.allowsDay(now);
  if (time > now && !isExcluded) return undefined;
  const when = time > now ? 'before an excluded day began' : words;
  if (run.stage === 'Queued') return missed(`it was not started ${when}`);
  const keys = keysToCreate(state, sync, run);
  return missed(`${someOf(keys) || 'its objects'} had been asked for, and did not appear ${when}`);
}

export function barOf(state: State, sync: ValidSync, run: Waiting): Bar | undefined {
  const { rules, parent, exemptions } = sync;
  const { calendar } = rules;
  const hold = holdOf(state, sync);
  const misfit = sync.misfit(run);
  if (misfit) return { action: 'Skipped', message: misfit, healthy: false };
  if (run.backfill) return lapse(state, sync, run);
  if (!isScheduled(run)) {
    const message = `${run.attempt ? 'it was not retried' : 'run-now did nothing'}, because ${hold?.message}`;
    return isStopped(state, sync) ? { action: 'Skipped', message } : lapse(state, sync, run);
  }
  if (hasReachedMaxCount(state, sync))
    return { action: 'Skipped', message: `the maxCount of ${rules.maxCount} was reached` };
  if (run.scheduledTime === repeatedSlot(parent, calendar)) {
    return { action: 'Skipped', message: 'it ran at the first creation, before the restore', refused: true };
  }
  const isOpen = isWindow(run) && run.endTime > sync.now;
  if (isOpen && run.scheduledTime - calendar.offset <= (state.cursor.started ?? -1)) {
    return { action: 'Skipped', message: 'another run has its window' };
  }
  const exemption = isOpen ? activeExemption(sync) : exemptionAt(exemptions, run.scheduledTime);
  const skip = hold ?? (exemption && { action: 'Skipped' as const, message: `it is inside opt-out ${exemption.name}` });
  return run.stage === 'Requested' ? (lapse(state, sync, run) ?? skip) : (skip ?? lapse(state, sync, run));
}
