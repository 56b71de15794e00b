/** An edit of the schedule changes the slots after it, and the end of a window that is open. It changes nothing else. */
import { APPEARANCE_TIMEOUT } from '../../api/planning.ts';
import type { Calendar } from '../../time/calendar.ts';
import { earliest, hasCome, wholeSecond } from '../../time/instants.ts';
import { recounted } from './backfill.ts';
import { finishesByItself } from './criteria.ts';
import { edited, hasSlot, moved, presentOf, reachedBy } from './cursor.ts';
import { endAsPlanned, withEnds } from './ends.ts';
import { deletableObjects } from './keep.ts';
import { tracked } from './progress.ts';
import { missed, ownWindowEnd, passOver, takeSlot, timeIn } from './slots.ts';
import {
  findRun,
  identityOf,
  isOver,
  isRunning,
  isScheduled,
  isWaiting,
  isWindow,
  orNone,
  type Run,
  type Running,
  type State,
  slotOf,
  withRun,
  withTransition,
} from './state.ts';
import type { Sync } from './sync.ts';

/**
 * Whether a shorter stagger has opened the window of the next run, whose own time is too far ahead for any replica to
 * have started it. That window is then joined like any open one, and does not wait for its old time.
 */
const hasOpenedEarly = (calendar: Calendar, next: Run, now: number): boolean =>
  next.scheduledTime > now + APPEARANCE_TIMEOUT && calendar.openWindow(now)?.start === timeIn(calendar, next);

/** Handles the slots that were due by the time the edit was seen, which after an outage can be many. */
function settleDueSlots(before: State, sync: Sync, calendar: Calendar): State {
  const { next, behind } = before;
  const { now } = sync;
  let state: State = { ...before, next: undefined, behind: undefined };
  if (!behind) {
    if (!next || Math.min(next.scheduledTime, timeIn(calendar, next)) > now) return state;
    if (hasOpenedEarly(calendar, next, now)) return state;
    const counts = !findRun(state, next.name) && (next.scheduledTime <= now || hasSlot(calendar, slotOf(next)));
    if (counts)
      state = withRun(
        { ...state, cursor: moved(state.cursor, slotOf(next)) },
        { ...identityOf(next), stage: 'Queued' },
      );
  }
  const through = (calendar.openWindow(now)?.start ?? now) - 1;
  return passOver(state, sync, calendar, through, missed('it was not started before the schedule was edited'));
}

/** The run as a window of the edited schedule: its own if that is open, or else whichever is. */
function refitted(state: State, { now, timing }: Sync, calendar: Calendar, run: Running): State | undefined {
  const ownEnd = ownWindowEnd(calendar, run) ?? 0;
  const open = calendar.openWindow(now);
  // A window that has closed takes over no slot that would otherwise get a run of its own.
  const wasOpen = isWindow(run) ? run.endTime > now : hasCome(open?.start, run.scheduledTime);
  const canTake = open && (wasOpen || (isWindow(run) && open.start - calendar.offset <= (state.cursor.started ?? -1)));
  if (canTake && (ownEnd <= now || (timing.policy === 'Extend' && open.end > ownEnd))) {
    return takeSlot(withRun(state, { ...run, endTime: open.end }), {
      scheduledTime: open.start,
      offset: calendar.offset,
    });
  }
  return ownEnd > now ? withRun(state, { ...run, endTime: ownEnd }) : undefined;
}

function refit(state: State, sync: Sync, calendar: Calendar, run: Running): State {
  // Of the windows that have closed and lost their objects, only the last can be opened again.
  const isGone = hasCome(run.endTime, sync.now) && deletableObjects(state, sync, run).length === 0;
  if (run.manual || run.backfill || (isGone && run.superseded)) return state;
  const open = refitted(state, sync, calendar, run);
  if (open || !isWindow(run) || run.endTime <= sync.now) return open ?? state;
  const closed = withEnds(state, sync, { ...run, endTime: wholeSecond(sync.now) });
  return endAsPlanned(state, sync, closed, 'the edited schedule has no window open');
}

/**
 * An edit can open the last window again after it has closed, as when a holiday is added for today. Its slot has had
 * its run, so that run goes on, and its Jobs are not created a second time.
 */
function reopenLastWindow(state: State, sync: Sync, calendar: Calendar): State {
  const started = state.runs.filter((run) => !isWaiting(run) && !run.manual && !run.backfill);
  const last = started.sort((a, b) => a.scheduledTime - b.scheduledTime).at(-1);
  if (!last || !isOver(last) || !isWindow(last) || last.outcome !== 'Ended') return state;
  const objects = [...sync.render(last).keys()];
  // Without objects it starts out held, and is resumed like any other held window.
  const held = deletableObjects(state, sync, last).length === 0 || undefined;
  const progress = {
    startTime: wholeSecond(sync.now),
    objects,
    finished: orNone(objects.filter(finishesByItself)),
    held,
  };
  const run = tracked(state, sync, { ...identityOf(last), stage: 'Running', ...progress, superseded: last.superseded });
  const reopened = refitted(state, sync, calendar, run);
  if (!reopened || held) return reopened ?? state;
  return withTransition(reopened, run, { action: 'Rejoined', message: 'the edited schedule has its window open' });
}

/** Forgets the runs and the times that a wrong clock has recorded. The objects that exist are then adopted. */
function withoutWrongTimes(state: State, now: number): State {
  const lastScheduleTime = state.lastScheduleTime && earliest(state.lastScheduleTime, wholeSecond(now));
  return { ...state, runs: [], next: undefined, behind: undefined, unwatchedPods: undefined, lastScheduleTime };
}

export function applyEdit(before: State, sync: Sync): State {
  const { now, timing } = sync;
  const { calendar, hash } = timing;
  if (!calendar || hash === before.cursor.hash) return before;
  const { wentBack } = presentOf(now, reachedBy(before.cursor));
  let state = wentBack ? withoutWrongTimes(before, now) : settleDueSlots(before, sync, calendar);
  const withOwnEnd = (run: Run): Run =>
    isWaiting(run) && isScheduled(run) && hasSlot(calendar, slotOf(run))
      ? { ...run, endTime: ownWindowEnd(calendar, run) }
      : run;
  state = { ...state, cursor: edited(state.cursor, hash, calendar.offset, now), runs: state.runs.map(withOwnEnd) };
  state = reopenLastWindow({ ...state, backfill: recounted(state) }, sync, calendar);
  return state.runs.filter(isRunning).reduce((rest, run) => refit(rest, sync, calendar, run), state);
}
