import { LIMITS } from '../../api/limits.ts';
import { BACKFILL_ANNOTATION } from '../../api/markers.ts';
import type { RunStatus } from '../../api/run-status.ts';
import { parseBackfill } from '../../controllers/runs/annotations.ts';
import { backfillSlot, checkBackfill } from '../../controllers/runs/backfill.ts';
import { formatTime } from '../../time/instants.ts';
import { calendarOf } from '../calendars.ts';
import type { Cluster } from '../cluster.ts';
import { OperateError } from '../errors.ts';
import { checked, rulesOf } from '../rules.ts';
import { commandFor, isCron, runStatus, type Schedule, titleOf } from '../schedules.ts';
import type { View } from '../view.ts';
import { requireValid, waitFor } from '../waiting.ts';
import { type Action, annotate, newId, usageError } from './action.ts';

export interface BackfillTerms {
  /** Any text of up to 63 characters that no earlier backfill had. */
  id: string;
  /** As typed, and read in the schedule's zone. A bare date in `to` is that whole day. */
  from: string;
  to: string;
  variables?: Record<string, string>;
  maxParallel?: number;
}

export type BackfillProgress = NonNullable<RunStatus['backfill']>;

export interface BackfillAction extends Action {
  id: string;
  /** Absent if the schedule's HolidayCalendars cannot be read. */
  slots?: string[];
  timeZone?: string;
}

export function requireCron(schedule: Schedule): void {
  if (!isCron(schedule)) throw usageError(schedule, 'has no runs to backfill');
}

function requireRunnable(schedule: Schedule): void {
  requireCron(schedule);
  if (schedule.spec.suspend) throw usageError(schedule, `is suspended; ${commandFor('resume', schedule)} comes first`);
}

/** A backfill of no slots, for a dry run. Throws if the schedule could not backfill any range. */
export function planEmptyBackfill(schedule: Schedule, view: View): Action {
  requireRunnable(schedule);
  const rules = rulesOf(schedule, view);
  const wholePast = { id: newId(), from: 0, to: view.now - (rules?.calendar.offset ?? 0), maxParallel: 1 };
  if (rules) checked(() => checkBackfill(wholePast, rules, view.now));
  else if (calendarOf(schedule, view.calendars)?.windowed)
    throw usageError(schedule, 'has windows, and those of the past are closed');
  const value = JSON.stringify({ id: wholePast.id, from: formatTime(view.now), to: formatTime(view.now) });
  return {
    title: `Backfill ${titleOf(schedule)}`,
    writes: [annotate(schedule, BACKFILL_ANNOTATION, value)],
    notes: [],
  };
}

export function planBackfill(schedule: Schedule, view: View, terms: BackfillTerms): BackfillAction {
  requireRunnable(schedule);
  const { backfill } = runStatus(schedule);
  if (backfill?.phase === 'Running') {
    throw usageError(
      schedule,
      `is in the middle of backfill ${backfill.id}; wait for it, or end it with ${commandFor('backfill', schedule, '--cancel')}`,
    );
  }
  const value = JSON.stringify(terms);
  const action = {
    title: `Backfill ${titleOf(schedule)}`,
    id: terms.id,
    writes: [annotate(schedule, BACKFILL_ANNOTATION, value)],
    schedule,
  };
  const calendar = calendarOf(schedule, view.calendars);
  if (!calendar)
    return {
      ...action,
      notes: ['Its slots cannot be listed: the schedule is wrong, or a HolidayCalendar cannot be read.'],
    };
  const request = checked(() => parseBackfill(value, calendar.zone));
  const rules = rulesOf(schedule, view);
  if (rules) checked(() => checkBackfill(request, rules, view.now));
  const slots: string[] = [];
  for (
    let slot = backfillSlot(calendar, request.from - 1, request.to);
    slot !== undefined;
    slot = backfillSlot(calendar, slot, request.to)
  ) {
    if (slots.push(formatTime(slot + calendar.offset)) <= LIMITS.backfillSlots) continue;
    throw new OperateError('Usage', `the range has over ${LIMITS.backfillSlots.toLocaleString('en')} slots; split it`);
  }
  const note = `${slots.length} ${slots.length === 1 ? 'slot runs' : 'slots run'} once more, oldest first, ${request.maxParallel} at a time.`;
  return { ...action, slots, timeZone: calendar.zone.name, notes: [note] };
}

export function planCancellation(schedule: Schedule): Action {
  requireCron(schedule);
  const isRunning = runStatus(schedule).backfill?.phase === 'Running';
  const isAsked = schedule.metadata.annotations?.[BACKFILL_ANNOTATION] !== undefined;
  return {
    title: `Cancel the backfill of ${titleOf(schedule)}`,
    writes: isAsked ? [annotate(schedule, BACKFILL_ANNOTATION, null)] : [],
    schedule,
    notes: [isRunning ? 'No more of its slots start. Runs under way go on.' : 'None is under way.'],
  };
}

/** Waits until the status has the backfill with this id and `isEnough` accepts its progress. */
export function waitForBackfill(
  cluster: Cluster,
  schedule: Schedule,
  id: string | undefined,
  limit: number,
  isEnough: (progress: BackfillProgress) => boolean,
): Promise<BackfillProgress> {
  let wasSeen = runStatus(schedule).backfill?.id === id;
  return waitFor(cluster, schedule, `backfill ${id}`, limit, (current) => {
    const { backfill } = runStatus(current);
    if (!backfill || backfill.id !== id) {
      if (wasSeen) throw new OperateError('Refused', `another request has taken the place of backfill ${id}`);
      requireValid(current);
      return undefined;
    }
    wasSeen = true;
    return backfill.countedTime === undefined && isEnough(backfill) ? backfill : undefined;
  });
}
