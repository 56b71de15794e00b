/** What keeps a waiting run from starting at all, whatever the other runs are doing. */
import { someOf } from '../../api/problems.ts';
import { slotRepeatedByRestore } from '../../template/restore.ts';
import { formatDuration } from '../../time/duration.ts';
import { exemptionAt } from '../opt-outs/opt-outs.ts';
import { hasSlot } from './cursor.ts';
import { haltOf, isStopped } from './halt.ts';
import { halted, missed, type SkipReason, timeIn } from './slots.ts';
import { isScheduled, isWindow, type State, slotOf, type Waiting } from './state.ts';
import { activeExemption, type ValidSync } from './sync.ts';
import { keysToCreate } from './waits.ts';

/** How many more scheduled runs `maxCount` allows. */
export function runsLeft({ runCount, manualRunCount = 0 }: State, { rules }: ValidSync): number {
  return (rules.maxCount ?? Number.POSITIVE_INFINITY) - (runCount - manualRunCount);
}

/** The first instant at which a run may no longer start, and the words for that deadline. */
export function deadlineOf({ rules }: ValidSync, run: Waiting): [time: number, words: string] | undefined {
  const { calendar, policy, catchesUp } = rules;
  const isExtra = run.backfill !== undefined || run.attempt !== undefined;
  const window = isExtra || run.delayedBy === 'Backfill' ? undefined : calendar.scheduleWindow;
  // A run that is waiting for its turn is not overtaken by the next slot. One whose objects do not appear is,
  // except under `catchUp: All`, where every slot has its whole scheduleWindow.
  const isRequested = run.stage === 'Requested';
  const waitsItsTurn = !isRequested && (isExtra || run.delayedBy || policy === 'Queue');
  const hasWholeWindow = catchesUp && isScheduled(run) && window !== undefined;
  const next =
    waitsItsTurn || hasWholeWindow
      ? undefined
      : calendar.next(Math.max(isRequested ? run.requestTime : 0, timeIn(calendar, run)));
  const deadlines: [number | undefined, string][] = [
    [run.endTime, 'before its window closed'],
    [run.backfill ? calendar.endTime : calendar.cutoff(run.scheduledTime), 'before the endTime or an ineligible day'],
    [window && run.scheduledTime + window + 1, window ? `within the scheduleWindow of ${formatDuration(window)}` : ''],
    [next, 'before the next slot was due'],
  ];
  return deadlines.filter((one): one is [number, string] => one[0] !== undefined).sort(([a], [b]) => a - b)[0];
}

function tooLate(state: State, sync: ValidSync, run: Waiting): SkipReason | undefined {
  const { now, rules } = sync;
  const [time, words] = deadlineOf(sync, run) ?? [Number.POSITIVE_INFINITY];
  const isExcluded = !isWindow(run) && isScheduled(run) && !rules.calendar.allowsDay(now);
  if (time > now && !isExcluded) return undefined;
  const when = time > now ? 'before an excluded day began' : words;
  if (run.stage === 'Queued') return missed(`it was not started ${when}`);
  const keys = someOf(keysToCreate(state, sync, run)) || 'its objects';
  return missed(`${keys} had been asked for, and did not appear ${when}`);
}

export function skipReasonOf(state: State, sync: ValidSync, run: Waiting): SkipReason | undefined {
  const { rules, parent, exemptions, now } = sync;
  const skipped = (message: string): SkipReason => ({ action: 'Skipped', message });
  const halt = haltOf(state, sync);
  const renderError = sync.renderError(run);
  if (renderError) return { ...skipped(renderError), healthy: false };
  if (run.backfill) return tooLate(state, sync, run);
  if (!isScheduled(run)) {
    const what = run.attempt ? 'it was not retried' : 'run-now did nothing';
    return isStopped(state, sync) ? skipped(`${what}, because ${halt?.cause}`) : tooLate(state, sync, run);
  }
  if (!hasSlot(rules.calendar, slotOf(run))) return missed('it was not started before the schedule was edited');
  if (runsLeft(state, sync) <= 0) return skipped(`the maxCount of ${rules.maxCount} was reached`);
  if (run.scheduledTime === slotRepeatedByRestore(parent, rules.calendar)) {
    return { ...skipped('it ran at the first creation, before the restore'), refused: true };
  }
  const isOpen = isWindow(run) && run.endTime > now;
  const exemption = isOpen ? activeExemption(sync) : exemptionAt(exemptions, run.scheduledTime);
  const skip = halt ? halted(halt.cause) : exemption && skipped(`it is inside opt-out ${exemption.name}`);
  return run.stage === 'Requested' ? (tooLate(state, sync, run) ?? skip) : (skip ?? tooLate(state, sync, run));
}
