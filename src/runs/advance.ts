/** Which runs end, by the clock, a suspension, an opt-out or the loss of their objects. */
import { extended } from '../api/extended.ts';
import { APPEARANCE_TIMEOUT } from '../api/planning.ts';
import { someOf } from '../api/problems.ts';
import type { Outcome } from '../api/run-status.ts';
import { formatDuration } from '../time/duration.ts';
import { earliest, formatTime, hasCome } from '../time/instants.ts';
import { cutoffOf, isSlot, isUnmet } from './cursor.ts';
import { dueOf, isOpenEnded, judgedKeys, missingKeys } from './progress.ts';
import { isRunning, isWindow, noted, type Running, type State, withRun } from './state.ts';
import { activeExemption, type Sync } from './sync.ts';
import { finish, takeSlot } from './transitions.ts';

/** After an outage, this many links of a chain of windows are checked; a longer chain is taken as unbroken. */
const MOST_LINKS = 16;

/** The run with the ends that the spec gives it, as far as the spec can be read. */
export function withEnds({ cursor }: State, { timing, now }: Sync, run: Running): Running {
  const { calendar, criteria, retention, policy } = timing;
  const ends: Running = extended(run, {});
  if (criteria) ends.timeoutTime = criteria.timeout === undefined ? undefined : run.startTime + criteria.timeout;
  if (calendar) {
    ends.cutoffTime = cutoffOf(cursor, calendar, run);
    ends.willExtend =
      (policy === 'Extend' && !timing.paused && hasCome(calendar.next(now), run.endTime ?? -1)) || undefined;
  }
  const { afterWindow } = retention ?? {};
  if (retention) ends.releaseTime = isWindow(run) && afterWindow !== undefined ? run.endTime + afterWindow : undefined;
  return ends;
}

export function lengthen(state: State, sync: Sync, run: Running, endTime: number): State {
  if (endTime <= (run.endTime ?? endTime)) return withRun(state, run);
  const longer = withRun(state, withEnds(state, sync, { ...run, endTime }));
  return noted(longer, run, 'Extended', `it now ends at ${formatTime(endTime)}`);
}

/** The running window that `Extend` lengthens. One that is adopted late is the last on the list, but not the newest. */
export function newestWindow({ runs }: State): (Running & { endTime: number }) | undefined {
  const windows = runs.filter(isRunning).filter(isWindow);
  return windows.findLast(({ superseded }) => !superseded) ?? windows.at(-1);
}

/** Under `Extend`, gives the running window every slot that is due and that it overlaps or touches. */
function extend(before: State, sync: Sync): State {
  const { timing, now } = sync;
  const { calendar } = timing;
  const run = newestWindow(before);
  if (!run || !calendar || timing.policy !== 'Extend' || sync.rules?.suspend || timing.paused || activeExemption(sync))
    return before;
  // After an outage the run may be long over, and a later slot needs a run of its own.
  const limit = earliest(run.cutoffTime, run.timeoutTime);
  // Slots from before an edit count for a window that the edited schedule would have opened too.
  const fits = !run.manual && isSlot(calendar, run.scheduledTime);
  const from = fits ? run.scheduledTime : Math.max(run.scheduledTime, before.cursor.since - 1);
  let [state, end, manual] = [before, run.endTime, run.manual];
  for (let link = 0, taken = -1; link <= MOST_LINKS; link++) {
    const slot = calendar.latest(link === MOST_LINKS ? now : Math.min(now, end));
    if (slot === undefined || slot <= taken || hasCome(limit, slot)) break;
    const { started = -1, refused = -1 } = state.cursor;
    const [nominal, slotEnd] = [slot - calendar.offset, calendar.windowEnd(slot) ?? end];
    // A window that was recovered from its objects has to take again the slots that it had.
    const isOwn = nominal <= started && (!manual || run.recovered) && !run.superseded && slot > run.scheduledTime;
    // So does one that was seen late, though they have been passed over meanwhile.
    const isLater = slot > from;
    const isFree = nominal > started && (isLater || isUnmet(state.cursor, calendar, slot) || slotEnd > now);
    if (!(isOwn || isFree) || nominal <= refused || slotEnd <= run.startTime) break;
    if (isFree) state = takeSlot(state, slot, calendar.offset);
    [end, taken, manual] = [Math.max(end, slotEnd), slot, undefined];
  }
  return lengthen(state, sync, { ...run, manual }, end);
}

export interface PlannedEnd {
  time: number;
  outcome: Outcome;
  message: string;
}

/** The first of the ends that the clock will bring a run. Of two at one instant, the earlier in this list. */
export function plannedEnd(state: State, sync: Sync, run: Running): PlannedEnd | undefined {
  const { rules, timing, observed } = sync;
  const { calendar } = timing;
  const ends: PlannedEnd[] = [];
  const add = (time: number | undefined, outcome: Outcome, message: () => string): void => {
    if (time !== undefined && !(time >= (ends[0]?.time as number))) ends[0] = { time, outcome, message: message() };
  };
  add(run.cutoffTime, 'Ended', () =>
    calendar?.endTime === run.cutoffTime
      ? 'the endTime came'
      : calendar
        ? 'an ineligible day began'
        : 'its time was up',
  );
  // Without a schedule nothing says when a window ends that the next slot was to lengthen.
  add(calendar || !run.willExtend ? run.endTime : undefined, 'Ended', () => 'its window closed');
  // A Job that cannot be seen may have finished in time.
  const judged = judgedKeys(state, sync, run);
  const mayBeUnlisted = sync.lacksKind && judged.every((key) => run.succeeded?.includes(key));
  const isHidden = mayBeUnlisted || judged.some((key) => !observed.canSee(key));
  const isInDoubt = isHidden || run.missingTime !== undefined;
  const timeout = isInDoubt ? undefined : run.timeoutTime;
  add(timeout, 'TimedOut', () => `it did not finish within ${formatDuration((timeout as number) - run.startTime)}`);
  // A cache can go back, so an object that is missing for a moment may be there. Were its run taken for lost at once,
  // the next sync would see the object again, as one of a run that is over, and delete it.
  const lostAt = run.missingTime === undefined ? undefined : run.missingTime + APPEARANCE_TIMEOUT;
  if (isWindow(run)) add(lostAt, 'Replaced', () => 'a later run took its place');
  else add(lostAt, 'Lost', () => `${someOf(missingKeys(state, sync, run))} went before the run had an outcome`);
  if (!rules) return ends[0];
  const lateAt = latestCreation(sync, run);
  add(lateAt && Math.max(lateAt, run.startTime + APPEARANCE_TIMEOUT), 'Failed', () => {
    const window = formatDuration(rules.calendar.scheduleWindow ?? 0);
    return `${someOf(run.awaited ?? [])} did not appear within the scheduleWindow of ${window}`;
  });
  const from = Math.max(run.scheduledTime, state.cursor.since - 1);
  const nextSlot = !isInDoubt && isOpenEnded(state, sync, run) ? rules.calendar.next(from) : undefined;
  add(nextSlot, 'Ended', () => 'the next slot was due');
  return ends[0];
}

const hasNeverBeenWhole = (run: Running): boolean => run.awaited !== undefined && run.requestTime === run.startTime;

/** For a run whose objects have appeared only in part: the first instant at which the rest are too late. */
export function latestCreation({ rules, observed }: Sync, run: Running): number | undefined {
  const window = rules?.calendar.scheduleWindow;
  if (window === undefined || !hasNeverBeenWhole(run) || !run.awaited?.every((key) => observed.canSee(key))) return;
  // A window that is rejoined later is not held to it.
  return run.startTime <= run.scheduledTime + window ? run.scheduledTime + window + 1 : undefined;
}

/** Ends a run that has had its time. It was no success if its objects never did their work. */
export function endAsPlanned(state: State, sync: Sync, run: Running, cause: string): State {
  const isHeldByWave = run.awaited !== undefined && sync.rules && dueOf(sync, run).obstacle;
  const shortfall =
    hasNeverBeenWhole(run) || isHeldByWave
      ? `${someOf(run.awaited ?? [])} never appeared`
      : sync.timing.shortfall?.([...sync.observed.objectsOf(run).values()]);
  const message = shortfall ? `${cause}; ${shortfall}` : cause;
  return finish(state, sync, run, { outcome: 'Ended', message, healthy: !shortfall });
}

function endIfDue(state: State, sync: Sync, run: Running): State {
  const end = plannedEnd(state, sync, run);
  if (end && end.time <= sync.now) {
    if (end.outcome === 'Ended') return endAsPlanned(state, sync, run, end.message);
    return finish(state, sync, run, { ...end, healthy: end.outcome === 'Replaced' ? undefined : false });
  }
  if (sync.rules?.suspend) return finish(state, sync, run, { outcome: 'Ended', message: 'the schedule was suspended' });
  const exemption = isWindow(run) && !run.manual && activeExemption(sync);
  return exemption ? finish(state, sync, run, { outcome: 'Ended', message: `opt-out ${exemption.name} began` }) : state;
}

export function advance(before: State, sync: Sync): State {
  const runs = before.runs.map((run) => (isRunning(run) ? withEnds(before, sync, run) : run));
  const lengthened = extend({ ...before, runs }, sync);
  return lengthened.runs.filter(isRunning).reduce((state, run) => endIfDue(state, sync, run), lengthened);
}
