/** When the objects of a run may go. */
import { NEVER } from './calendar.ts';
import { isInForce, leavesOf } from './opt-outs.ts';
import { hasFinished, toSecond } from './referee.ts';
import { isWindow, type Run, type View } from './run-record.ts';

const HOUR = 3_600_000;
const AT_ONCE = -NEVER;

/** Whether another run has come, or is due. */
function isFollowed(run: Run, { spec: { calendar }, time, runs, isAsked, status }: View): boolean {
  const latest = calendar.latest(time);
  // The stagger may have changed since it ran.
  const isLater = latest > run.slot || latest - calendar.delay > run.nominal;
  const isDue = run.origin === 'slot' ? isLater : latest > (Date.parse(status?.lastScheduleTime) || -NEVER);
  const isReopened = run.origin !== 'slot' && calendar.openWindow(time);
  return Boolean(
    isDue || isReopened || isAsked || status?.pending || run !== runs.at(-1) || runs.at(-2)?.slot > run.slot,
  );
}

/** Follows a window's end through an edit and through `Extend`. */
export function moveEnd(run: Run, { spec, time, runs, isAsked, isEditUnread }: View): void {
  const { calendar, policy } = spec;
  const open = calendar.openWindow(time);
  const own = calendar.windowed && calendar.latest(run.slot) === run.slot ? calendar.windowEnd(run.slot) : -NEVER;
  const isEdited = run.form !== spec.form;
  if (isEdited && (run.origin === 'slot' || run.isMerged) && (isWindow(run) || open?.start <= run.slot || own > time)) {
    run.end = Math.min(
      run.end ?? NEVER,
      own > time || (own > -NEVER && !run.isRecorded) ? own : (open?.end ?? toSecond(time)),
    );
    run.isMoved = true;
  }
  // Until a status has recorded an edit, each sync makes it anew.
  run.isMoved ||= isEditUnread && run.origin === 'slot';
  run.form = spec.form;
  if (!isWindow(run)) return;
  const isExtended = policy === 'Extend' && calendar.windowed;
  run.isMerged ||= isExtended && Boolean(open);
  if (run.isMoved || isExtended) run.latestEnd = Math.max(run.latestEnd ?? 0, own, open?.end ?? 0);
  // The slots of an outage lengthen it too, though the last of them may have closed by now.
  const link = isExtended ? calendar.latest(time) : -NEVER;
  if (link > run.slot && run === runs.at(-1)) run.latestEnd = Math.max(run.latestEnd, calendar.windowEnd(link));
  if (isAsked && calendar.windowed && (isExtended || run.origin === 'run-now'))
    run.latestEnd = Math.max(run.latestEnd, calendar.windowEnd(time));
  const next = calendar.next(time);
  // Only a window that has been the newest under `Extend` all along, and cannot have failed, is sure to be given the next slot.
  const isNewest = run === runs.at(-1) && !(runs.at(-2)?.latestEnd > run.slot);
  const isSure = isExtended && !spec.paused && isNewest && run.overAt === undefined;
  const isChained = isSure && !isEdited && !isEditUnread;
  if (!isChained) run.chainEnd = undefined;
  else if (run.extendsAt <= time) run.chainEnd = calendar.windowEnd(run.extendsAt);
  const end = run.chainEnd ?? run.end;
  run.extendsAt = isChained && next <= end && time < end ? next : undefined;
}

/** Whether the retention counts have no room for a finished run. A run that lost an object may count as either. */
function isOutranked(run: Run, { spec: { keeps }, runs }: View): boolean {
  const mayBeLater = (other: Run): boolean =>
    other.createdAt >= run.createdAt ||
    other.slot >= run.slot ||
    other.origin === 'backfill' ||
    run.origin === 'backfill';
  const later = runs.slice(-200).filter((other) => other !== run && mayBeLater(other));
  const limit = run.outcome ? keeps[run.outcome] : Math.min(keeps.Succeeded, keeps.Failed);
  const rivals = later.filter(
    ({ overAt, outcome }) => overAt !== undefined && (outcome ?? run.outcome) === (run.outcome ?? outcome),
  );
  return later.length > 0 && rivals.length >= limit;
}

function retentionEnd(run: Run, view: View): number {
  const { spec, time, status, skew } = view;
  const isRetried = spec.attempts > 1 && run.outcome !== 'Succeeded';
  if ((spec.hasFixedNames && (isRetried || isFollowed(run, view))) || isOutranked(run, view)) return AT_ONCE;
  const passed = Math.max(time, Date.parse(status?.cursor.slotTime) || 0) + spec.calendar.delay;
  const runFollows = spec.calendar.next(passed) < NEVER && spec.maxCount === NEVER;
  return run.overAt - skew - 1000 + (spec.ttl < NEVER || runFollows ? spec.ttl : HOUR);
}

/** The earliest time at which this sync, whose schedule is valid, gives the run's objects a reason to go. */
export function earliestDeletion(run: Run, view: View): number {
  const { spec, optOuts, children } = view;
  const { calendar, isValid } = spec;
  const isOnLeave = isWindow(run) && (run.origin === 'slot' || run.isMerged) && leavesOf(optOuts).some(isInForce);
  if (isValid && (spec.suspend || isOnLeave)) return AT_ONCE;
  const own = children.filter(({ metadata }) => metadata.labels['cronresource.io/run'] === run.name);
  const jobs = own.filter(({ kind }) => kind === 'Job');
  const looksFinished = !isWindow(run) && run.outcome && jobs.length >= spec.jobs && jobs.every(hasFinished);
  const isDisplaced = isValid && isFollowed(run, view);
  if (spec.policy === 'Replace' && isDisplaced && !looksFinished && run.origin !== 'backfill') return AT_ONCE;
  const limit = Math.min(
    run.origin === 'backfill' ? calendar.endTime : calendar.cutoff(run.slot),
    run.startedAt + spec.timeout,
  );
  // A plain run that an edit made a window may have had its outcome before.
  const retained = run.overAt === undefined ? NEVER : retentionEnd(run, view);
  const isOpenEnded = run.madeEnd === undefined && (!run.hasJobs || run.isPartial) && spec.timeout === NEVER;
  if (isOpenEnded && isDisplaced) return AT_ONCE;
  if (!isWindow(run)) return Math.min(limit, retained);
  const after = spec.hasFixedNames && isDisplaced ? 0 : Math.min(spec.afterWindow, spec.ttl);
  return Math.min(limit, retained, run.extendsAt ? NEVER : (run.chainEnd ?? run.end) + after);
}
