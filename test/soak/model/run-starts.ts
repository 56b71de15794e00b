/** When a run may be made. Each check returns the rule that it would break. */
import { iso } from '../scenario.ts';
import { type Calendar, NEVER } from './calendar.ts';
import { holds, isInForce, leavesOf } from './opt-outs.ts';
import { hasFinished } from './referee.ts';
import { GRACE, isWindow, type Run, type View } from './run-record.ts';

/** Under `Forbid`, `Replace` and `Queue`, an unfinished run's objects are gone before the next run's are made. */
export function faultOfOverlap(run: Run, { spec, runs, shown, shownBefore }: View): string | undefined {
  if (spec.policy === 'Allow' || spec.policy === 'Extend') return undefined;
  const isUnfinished = (other: Run): boolean =>
    isWindow(other)
      ? other.objects.size > 0 && spec.afterWindow === 0 && other.overAt === undefined
      : other.overAt === undefined &&
        [...other.objects.values()].some((job) => job.kind === 'Job' && !hasFinished(job));
  // The exception: the cache has never shown it, or has hidden it from two syncs in a row.
  const isInSight = (other: Run): boolean => shown.has(other) || (shownBefore.has(other) && other.isRecorded);
  const isApart = (other: Run): boolean =>
    other !== run && !other.isWild && !(run.origin === 'backfill' && other.origin === 'backfill');
  return runs.slice(-200).some((other) => isApart(other) && isUnfinished(other) && isInSight(other))
    ? 'runs beside an unfinished run'
    : undefined;
}

/**
 * `stood` are the forms of the schedule that had a slot at this instant when it came, or joined its window. Only a slot
 * after `from` overtakes it: one that an edit has put before its request does not.
 */
export function faultOfSlot(run: Run, view: View, stood: Calendar[], from: number): string | undefined {
  const { spec, time, status, optOuts, runs, shown, skew, queuedUntil, premature } = view;
  const { calendar } = spec;
  const { slot, madeEnd } = run;
  const isTwin = (other: Run): boolean => other.origin === 'slot' && other.nominal === run.nominal && !other.isWild;
  if (runs.slice(-50).some((other) => isTwin(other) && (other.isRecorded || shown.has(other))))
    return 'a new stagger runs a slot twice';
  if (calendar.latest(slot) !== slot) return 'runs what is no slot';
  if (slot > time + 1000) return 'runs early';
  if (spec.paused) return 'runs while paused';
  if (calendar.next(Math.max(slot, from, queuedUntil)) + GRACE + 2 * skew + 1000 < time)
    return 'runs a slot that is long overtaken';
  const lateness = spec.backfills ? NEVER : spec.lateness;
  if (time > slot + lateness || time >= Math.min(madeEnd ?? NEVER, calendar.cutoff(slot))) return 'runs too late';
  if (status && status.runCount - (status.manualRunCount ?? 0) >= spec.maxCount) return 'runs beyond maxCount';
  const entry = status?.history?.find(({ scheduledTime, name }) => scheduledTime === iso(slot) && name === run.name);
  // Under another stagger, that instant and name were another slot's. What a wrong clock says of a slot does not hold.
  const isItsOwn = !premature.has(slot) && stood.every(({ delay }) => delay === calendar.delay);
  if (isItsOwn && (entry?.refused || (entry?.outcome === 'Skipped' && !isWindow(run))))
    return 'runs a slot that was skipped';
  if (isWindow(run)) return leavesOf(optOuts).some(isInForce) ? 'runs in an opt-out' : undefined;
  if (!calendar.allows(time)) return 'runs on an excluded day';
  if (leavesOf(optOuts).some((leave) => holds(leave, slot))) return 'runs in an opt-out';
  return stood.length > 0 || slot === calendar.immediate ? undefined : 'runs a slot from before an edit';
}

export function faultOfRetry(run: Run, { spec, runs, time }: View): string | undefined {
  const stem = (name: string): string => name.replace(/-r\d+$/, '');
  const before = runs.findLast((other) => stem(other.name) === stem(run.name) && other.attempt === run.attempt - 1);
  if (!before || run.attempt > spec.attempts) return 'is retried too often';
  const hasFailed =
    before.outcome === 'Failed' || before.startedAt + spec.timeout <= time || (before.overAt && !before.outcome);
  return hasFailed || before.goAt <= time ? undefined : 'is retried without having failed';
}
