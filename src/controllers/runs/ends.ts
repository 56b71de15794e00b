/** Ends, lengthens and holds the running runs, as the clock, the schedule and the opt-outs require. */
import { APPEARANCE_TIMEOUT } from '../../api/planning.ts';
import { someOf } from '../../api/problems.ts';
import type { Outcome } from '../../api/run-status.ts';
import { formatDuration } from '../../time/duration.ts';
import { earliest, formatTime, hasCome, wholeSecond } from '../../time/instants.ts';
import { cutoffOf } from './cursor.ts';
import { finish } from './outcomes.ts';
import { isOpenEnded, judgedKeys, missingKeys, nextWave, tracked } from './progress.ts';
import { takeSlot, timeIn } from './slots.ts';
import { isActive, isRunning, isWindow, type Running, type State, slotOf, withRun, withTransition } from './state.ts';
import { activeExemption, type Sync } from './sync.ts';

/** After an outage, this many overlapping windows are checked for a gap. A longer chain is taken to have none. */
const MOST_LINKS = 16;

/** The run with the end times that the spec gives it, as far as the spec can be read. */
export function withEnds({ cursor }: State, { timing, now }: Sync, before: Running): Running {
  const { calendar, criteria, retention } = timing;
  const run = { ...before };
  if (criteria)
    run.timeoutTime = criteria.timeout === undefined || run.held ? undefined : run.startTime + criteria.timeout;
  if (calendar) {
    run.cutoffTime = cutoffOf(cursor, calendar, run);
    const canExtend = timing.policy === 'Extend' && !timing.halt && !run.held;
    run.willExtend = (canExtend && hasCome(calendar.next(now), run.endTime ?? -1)) || undefined;
  }
  if (retention)
    run.releaseTime =
      isWindow(run) && retention.afterWindow !== undefined ? run.endTime + retention.afterWindow : undefined;
  return run;
}

export function lengthen(state: State, sync: Sync, run: Running, endTime: number): State {
  if (endTime <= (run.endTime ?? endTime)) return withRun(state, run);
  const longer = withRun(state, withEnds(state, sync, { ...run, endTime }));
  return withTransition(longer, run, { action: 'Extended', message: `it now ends at ${formatTime(endTime)}` });
}

/** The window that `Extend` lengthens. */
export function newestWindow({ runs }: State): (Running & { endTime: number }) | undefined {
  const windows = runs.filter(isActive).filter(isWindow);
  return windows.findLast(({ superseded }) => !superseded) ?? windows.at(-1);
}

/** Under `Extend`, gives the newest window every due slot that it overlaps or touches. */
function extend(before: State, sync: Sync): State {
  const { timing, now } = sync;
  const { calendar } = timing;
  const run = timing.policy === 'Extend' && newestWindow(before);
  if (!run || !calendar || timing.halt || activeExemption(sync)) return before;
  // After an outage the run may have timed out long ago, and a later slot then needs a run of its own.
  const limit = earliest(run.cutoffTime, run.timeoutTime);
  const { since, started = slotOf(run) } = before.cursor;
  // A `run-now` window that has been lengthened counts as scheduled, but has no stagger. Adding the schedule's stagger to
  // its time could pass slots that are still to come, so the latest slot that has started is the limit.
  let taken = run.manual ? Math.max(run.scheduledTime, since - 1) : Math.min(slotOf(run), started) + calendar.offset;
  let [state, end] = [before, run.endTime];
  for (let link = 0; link <= MOST_LINKS; link++) {
    const slot = calendar.latest(link === MOST_LINKS ? now : Math.min(now, end));
    if (slot === undefined || slot <= taken || hasCome(limit, slot) || slot - calendar.offset === state.cursor.refused)
      break;
    state = takeSlot(state, { scheduledTime: slot, offset: calendar.offset });
    [end, taken] = [Math.max(end, calendar.windowEnd(slot) ?? end), slot];
  }
  // A `run-now` window that has taken a slot is from then on a scheduled one, which an opt-out holds.
  return state === before ? before : lengthen(state, sync, { ...run, manual: undefined }, end);
}

/** Whether some objects of the run's first wave have never appeared. */
const hasNeverBeenWhole = (run: Running): boolean => run.awaited !== undefined && run.requestTime === run.startTime;

/** For a run whose objects have appeared only in part: the first instant at which the rest are too late. */
export function creationDeadline({ rules, observed }: Sync, run: Running): number | undefined {
  const window = rules?.calendar.scheduleWindow;
  if (window === undefined || !hasNeverBeenWhole(run) || !run.awaited?.every((key) => observed.canSee(key))) return;
  // A window that is resumed after its `scheduleWindow` has no such deadline.
  return run.startTime <= run.scheduledTime + window ? run.scheduledTime + window + 1 : undefined;
}

export interface PlannedEnd {
  time: number;
  outcome: Outcome;
  message(): string;
}

/** The first of the ends that the clock will bring a run. Of two at the same instant, the first in this function wins. */
export function plannedEnd(state: State, sync: Sync, run: Running): PlannedEnd | undefined {
  const { rules, timing, observed } = sync;
  const { calendar } = timing;
  let first: PlannedEnd | undefined;
  const add = (time: number | undefined, outcome: Outcome, message: () => string): void => {
    if (time !== undefined && (!first || time < first.time)) first = { time, outcome, message };
  };
  add(run.cutoffTime, 'Ended', () =>
    !calendar
      ? 'its time was up'
      : calendar.endTime === run.cutoffTime
        ? 'the endTime came'
        : 'an ineligible day began',
  );
  // While the schedule cannot be read, a window that the next slot would have lengthened has no known end.
  add(!calendar && run.willExtend ? undefined : run.endTime, 'Ended', () => 'its window closed');
  // A Job that the hook cannot see may have finished in time.
  const isInDoubt = run.missingTime !== undefined || judgedKeys(state, sync, run).some((key) => !observed.canSee(key));
  const timeout = isInDoubt ? undefined : run.timeoutTime;
  add(timeout, 'TimedOut', () => `it did not finish within ${formatDuration((timeout as number) - run.startTime)}`);
  // Metacontroller's cache can go back in time, so an object that is missing for a moment may still exist. If its run
  // were called lost at once, the next sync would see the object again, as part of a finished run, and delete it.
  const lostAt = run.missingTime && run.missingTime + APPEARANCE_TIMEOUT;
  add(lostAt, 'Lost', () => `${someOf(missingKeys(state, sync, run))} disappeared before the run had an outcome`);
  if (!rules) return first;
  const lateAt = creationDeadline(sync, run);
  add(lateAt && Math.max(lateAt, run.startTime + APPEARANCE_TIMEOUT), 'Failed', () => {
    const window = formatDuration(rules.calendar.scheduleWindow ?? 0);
    return `${someOf(run.awaited ?? [])} did not appear within the scheduleWindow of ${window}`;
  });
  if (isInDoubt || !isOpenEnded(state, sync, run)) return first;
  // After an edit of the stagger, the calendar may show a slot again that had its run before this one.
  const { since, started = 0 } = state.cursor;
  const after = Math.max(timeIn(rules.calendar, run), since - 1, run.superseded ? 0 : started + rules.calendar.offset);
  add(rules.calendar.next(after), 'Ended', () => 'the next slot was due');
  return first;
}

/** Ends a run whose time is up. It counts as a success unless its objects never did their work. */
export function endAsPlanned(state: State, sync: Sync, run: Running, cause: string, time?: number): State {
  if (run.held) return finish(state, sync, run, { outcome: 'Ended', message: `${cause} while it was held`, time });
  const isIncomplete = hasNeverBeenWhole(run) || (run.awaited && nextWave(sync, run).obstacle);
  const shortfall = isIncomplete
    ? `${someOf(run.awaited ?? [])} never appeared`
    : sync.timing.shortfall?.([...sync.observed.objectsOf(run).values()]);
  const message = shortfall ? `${cause}; ${shortfall}` : cause;
  return finish(state, sync, run, { outcome: 'Ended', message, healthy: !shortfall, time });
}

/** A window that is suspended or opted out of is still running, but has no objects until it is resumed. */
function holdOrResume(state: State, sync: Sync, run: Running): State {
  const halt = sync.rules?.halt;
  const exemption = isWindow(run) && !run.manual && activeExemption(sync);
  const cause = halt?.level === 'Suspended' ? halt.cause : exemption && `opt-out ${exemption.name} began`;
  if (cause && !isWindow(run)) return finish(state, sync, run, { outcome: 'Ended', message: cause });
  const changed = (change: Partial<Running>): State =>
    withRun(state, withEnds(state, sync, tracked(state, sync, { ...run, ...change })));
  if (cause && !run.held) return withTransition(changed({ held: true }), run, { action: 'Held', message: cause });
  if (cause || !run.held || halt || !sync.rules) return state;
  const resumed = changed({ held: undefined, startTime: wholeSecond(sync.now) });
  return withTransition(resumed, run, { action: 'Rejoined', message: 'its window is still open' });
}

function endIfDue(state: State, sync: Sync, run: Running): State {
  const end = plannedEnd(state, sync, run);
  if (!end || end.time > sync.now) return holdOrResume(state, sync, run);
  const { outcome, time } = end;
  if (outcome === 'Ended') return endAsPlanned(state, sync, run, end.message(), time);
  return finish(state, sync, run, { outcome, message: end.message(), healthy: false, time });
}

export function endRuns(before: State, sync: Sync): State {
  const runs = before.runs.map((run) => (isRunning(run) ? withEnds(before, sync, run) : run));
  const lengthened = extend({ ...before, runs }, sync);
  return lengthened.runs.filter(isRunning).reduce((state, run) => endIfDue(state, sync, run), lengthened);
}
