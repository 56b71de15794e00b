/** What becomes of the runs of a clock that was far ahead. */
import { wholeSecond } from '../time/instants.ts';
import { LARGEST_SKEW, moved } from './cursor.ts';
import { isOver, isRunning, isScheduled, isWaiting, isWindow, type Run, type State, withRun } from './state.ts';
import type { Sync } from './sync.ts';
import { finish, giveUp } from './transitions.ts';

const PAST_TIMES = ['scheduledTime', 'startTime', 'requestTime', 'missingTime', 'finishTime', 'dueTime'];

function redated<R extends Run>(run: R, now: number): R {
  const ahead = Object.entries(run).filter(([key, time]) => PAST_TIMES.includes(key) && Number(time) > now);
  return { ...run, ...Object.fromEntries(ahead.map(([key]) => [key, now])) };
}

/** A run whose slot is a true one keeps it, and marks it again on the cursor, which has just been taken back. */
function upheld(state: State, { now, observed }: Sync, run: Run): State {
  const found = isScheduled(run) && observed.runs.get(run.name);
  const isOwn = found && found.scheduledTime === run.scheduledTime;
  const cursor = isOwn ? moved(state.cursor, found.scheduledTime - (found.offset ?? 0), 'started') : state.cursor;
  return withRun({ ...state, cursor }, { ...redated(run, wholeSecond(now)), scheduledTime: run.scheduledTime });
}

/**
 * Brings the times of a run back to now. If the wrong clock asked for it, or it is a window of that clock, it is given
 * up. A plain run may finish, with the objects that it has and no retry: its times no longer fit its name.
 */
export function rewound(before: State, sync: Sync, run: Run): State {
  const now = wholeSecond(sync.now);
  if (run.scheduledTime <= now + LARGEST_SKEW) return upheld(before, sync, run);
  const message = 'its time came from a clock that was wrong';
  if (isRunning(run) && !isWindow(run)) {
    const objects = [...sync.observed.objectsOf(run).keys()];
    return withRun(before, { ...redated(run, now), awaited: undefined, objects, recovered: true });
  }
  let state = before;
  if (isWaiting(run)) state = giveUp(state, sync, run, { action: 'Skipped', message });
  else if (isRunning(run)) state = finish(state, sync, run, { outcome: 'Ended', message });
  const over = state.runs.filter(isOver).find(({ name }) => name === run.name);
  return over ? withRun(state, { ...redated(over, now), stage: 'Done', endTime: over.endTime && now }) : state;
}
