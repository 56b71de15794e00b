/** What an edit, a suspension or a resume does to the cursor and to runs. Each counts from the sync that sees it. */
import { APPEARANCE_TIMEOUT } from '../api/planning.ts';
import type { Calendar } from '../time/calendar.ts';
import { earliest, hasCome, wholeSecond } from '../time/instants.ts';
import { endAsPlanned, withEnds } from './advance.ts';
import { recounted } from './backfill.ts';
import { edited, isSlot, isUntaken, moved, takenWindow } from './cursor.ts';
import { perishables } from './keep.ts';
import { rewound } from './rewind.ts';
import {
  isRunning,
  isScheduled,
  isWaiting,
  isWindow,
  nextIndex,
  noted,
  type Run,
  type Running,
  type State,
  withRun,
} from './state.ts';
import { isValid, type Sync } from './sync.ts';
import { type Bar, giveUp, isHeld, missed, passOver, takeSlot } from './transitions.ts';

/**
 * A request that is made on time leaves no trace in the status, only a timer. So a sync that comes soon after the
 * announced slot, or after that timer, takes the request as made.
 */
export function wasAskedFor({ announced, now }: Sync, slot: number): boolean {
  return slot === announced && now - slot <= 2 * APPEARANCE_TIMEOUT;
}

/** Deals with the announced slot, if it came and nothing has become of it, before its schedule is forgotten. */
function catchOverlooked(before: State, sync: Sync, calendar: Calendar): State {
  const { announced: slot, now, observed } = sync;
  const { offset } = before.cursor;
  if (!hasCome(slot, now) || slot - offset <= (before.cursor.slot ?? -1)) return before;
  const run = { name: observed.nameOf(slot), scheduledTime: slot };
  const state = { ...before, cursor: moved(before.cursor, slot - offset) };
  if (wasAskedFor(sync, slot)) {
    return withRun(state, { ...run, stage: 'Requested', offset, index: nextIndex(state), requestTime: slot });
  }
  const isJoined = calendar.openWindow(now)?.start === slot;
  const { action, message, healthy } = missed('it was not started before the schedule was edited');
  return isJoined ? state : noted(state, run, action, message, { healthy });
}

/** Starts again from now after a clock that was far ahead. */
function startedAgain(before: State, sync: Sync): State {
  const state = before.runs.reduce(
    (rest, { name }) => rewound(rest, sync, rest.runs.find((run) => run.name === name) as Run),
    before,
  );
  const [lastScheduleTime, manualTime] = [state.lastScheduleTime, state.manualTime].map(
    (time) => time && earliest(time, wholeSecond(sync.now)),
  );
  return { ...state, lastScheduleTime, manualTime };
}

/** A running window lasts as long as the one that the new schedule has open, and closes now if there is none. */
function refit(state: State, sync: Sync, calendar: Calendar, run: Running): State {
  const { now, timing } = sync;
  if (run.manual || run.backfill) return state;
  const open = calendar.openWindow(now);
  const own = isSlot(calendar, run.scheduledTime) ? calendar.windowEnd(run.scheduledTime) : undefined;
  if (hasCome(run.endTime, now)) {
    // The edit may have come before the old end. Objects that would be rejoined at once are not deleted first.
    const reopened = perishables(state, sync, run).length > 0 && takenWindow(state.cursor, calendar, now);
    return reopened && !run.superseded ? withRun(state, { ...run, endTime: reopened.end }) : state;
  }
  if (own !== undefined && own > now && (timing.policy !== 'Extend' || !open || open.end <= own)) {
    return withRun(state, { ...run, endTime: own });
  }
  if (open && (isWindow(run) || open.start <= run.scheduledTime)) {
    return takeSlot(withRun(state, { ...run, endTime: open.end }), open.start, calendar.offset);
  }
  if (!isWindow(run)) return state;
  const closed = withEnds(state, sync, { ...run, endTime: wholeSecond(now) });
  return endAsPlanned(state, sync, closed, 'the edited schedule has no window open');
}

function noteEdit(before: State, sync: Sync, calendar: Calendar): State {
  const { now, timing } = sync;
  const dropped = missed('the schedule was edited before its turn came');
  const overlooked = before.behind
    ? { ...passOver(before, sync, calendar, now - 1, dropped), behind: undefined }
    : catchOverlooked(before, sync, calendar);
  let state: State = {
    ...overlooked,
    cursor: edited(overlooked.cursor, timing.hash, calendar.offset, now),
    backfill: recounted(before),
  };
  if (state.cursor.acted !== before.cursor.acted) state = startedAgain(state, sync);
  // A replica whose clock is seconds ahead may have started a run, and no slot before that one counts any more.
  state.cursor = { ...state.cursor, since: Math.max(state.cursor.since, state.lastScheduleTime ?? 0) };
  // Where the status is behind, any slot up to now may have been asked for under the shorter stagger.
  const shift = calendar.offset - before.cursor.offset;
  if (overlooked !== before && shift > 0 && !calendar.windowed) {
    const bar: Bar = { action: 'Skipped', message: 'it may have run before the stagger was lengthened' };
    state = passOver(state, sync, calendar, now + shift - 1, bar);
  }
  for (const run of state.runs.filter(isWaiting)) {
    if (!isScheduled(run)) continue;
    const endTime = calendar.windowEnd(run.scheduledTime);
    const what = run.stage === 'Requested' ? 'its objects were asked for, and did not appear' : 'it was not started';
    state =
      shift === 0 && isSlot(calendar, run.scheduledTime)
        ? withRun(state, { ...run, endTime })
        : giveUp(state, sync, run, missed(`${what} before the schedule was edited`));
  }
  for (const run of state.runs.filter(isRunning)) state = refit(state, sync, calendar, run);
  const left = state.runs.find((run) => run.stage === 'Interrupted');
  if (left?.left) {
    const own = isSlot(calendar, left.scheduledTime) ? calendar.windowEnd(left.scheduledTime) : undefined;
    state = withRun(state, own === undefined ? { ...left, left: undefined } : { ...left, endTime: own });
  }
  const open = calendar.openWindow(now)?.start;
  const { started = -1, refused } = state.cursor;
  if (open === undefined || isUntaken(state.cursor, calendar, open)) return state;
  if (open - calendar.offset <= started || open - calendar.offset === refused) return state;
  const window = { name: sync.observed.nameOf(open), scheduledTime: open };
  return noted(state, window, 'Skipped', 'a slot inside it had been refused', { refused: true });
}

/** A pause for failures lasts until the spec or its template changes. */
export function forgiveFailures(state: State, { rules }: Sync): State {
  const isForgiven = rules && state.failures && state.failureHash !== rules.fingerprint();
  return isForgiven ? { ...state, failures: undefined, failureHash: undefined } : state;
}

/** Sets `held`. The slots up to a resume fell in the suspension, for all that is known. */
export function noteHold(state: State, sync: Sync): State {
  const { now } = sync;
  if (isHeld(state, sync)) return { ...state, held: true };
  if (!state.held || !isValid(sync)) return state;
  const { calendar } = sync.rules;
  const bar: Bar = { action: 'Skipped', message: 'the schedule was suspended or paused', continues: true };
  const through = (calendar.openWindow(now)?.start ?? now) - 1;
  return { ...passOver(state, sync, calendar, through, bar), held: undefined };
}

export function reschedule(state: State, sync: Sync): State {
  const { calendar, hash } = sync.timing;
  if (!calendar) return state;
  if (hash !== state.cursor.hash) return noteEdit(state, sync, calendar);
  return { ...state, cursor: { ...state.cursor, offset: calendar.offset } };
}
