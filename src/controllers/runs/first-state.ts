/** The state of a parent whose status has no cursor: one that is new, was restored, or has had its status wiped. */
import type { KubeObject } from '../../api/objects.ts';
import type { RunStatus } from '../../api/run-status.ts';
import { isRestored, slotsCountFrom } from '../../template/restore.ts';
import { instantOf, wholeSecond } from '../../time/instants.ts';
import { runNowOf } from './annotations.ts';
import { refusalAfterRestore } from './backfill.ts';
import { rerunTokenOf } from './rerun.ts';
import { passOver } from './slots.ts';
import { isWindow, type State, withUsed } from './state.ts';
import type { Sync } from './sync.ts';

export const wasEdited = ({ metadata }: KubeObject): boolean => (metadata.generation ?? 1) > 1;

/**
 * Whether a parent without a status may get children before one is stored. It may not if it has had other slots, or has
 * the objects of a window, which an edit of a holiday calendar could open again beside the new one.
 */
export const isNew = ({ parent, observed }: Sync): boolean =>
  !wasEdited(parent) && ![...observed.runs.values()].some(isWindow);

export function firstState(sync: Sync, { runCount = 0, manualRunCount, ...status }: RunStatus): State {
  const { parent, timing, now } = sync;
  const { hash, calendar } = timing;
  // A spec that was edited before any status was stored may have had other slots, so only those from now on count.
  const since = Math.max(slotsCountFrom(parent), wasEdited(parent) ? wholeSecond(now) : 0);
  const offset = calendar?.offset ?? 0;
  const lastScheduleTime = instantOf(status.lastScheduleTime);
  const slot = lastScheduleTime && lastScheduleTime - offset;
  const spent = isRestored(parent) && {
    runNow: runNowOf(parent)?.token,
    backfillRefusal: refusalAfterRestore(parent),
    usedReruns: withUsed(undefined, rerunTokenOf(parent)),
  };
  const cursor = { hash, since, offset, slot, started: slot };
  const state = { cursor, runs: [], runCount, manualRunCount, lastScheduleTime, ...spent, transitions: [] };
  if (!calendar || !wasEdited(parent) || calendar.immediateSlot !== undefined) return state;
  const message = 'it may have run without the stagger, before the schedule was edited';
  return passOver(state, sync, calendar, since + offset - 1, { action: 'Skipped', message });
}
