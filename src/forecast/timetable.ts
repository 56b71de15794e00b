/** What the forecast needs to know of one schedule: its calendar, its policy, and how far the controller has got. */
import type { ConcurrencyPolicy } from '../api/cron-resource.ts';
import type { Resource } from '../api/objects.ts';
import type { RunStatus } from '../api/run-status.ts';
import type { Schedule } from '../api/schedule.ts';
import type { Exemption } from '../controllers/opt-outs/opt-outs.ts';
import type { OptOutPolicy } from '../controllers/opt-outs/policy.ts';
import type { Calendar } from '../time/calendar.ts';
import type { Freeze, Opener } from '../time/freeze.ts';
import { instantOf } from '../time/instants.ts';

export type Role = 'run' | 'window' | 'scaling' | 'deploy' | 'destroy' | 'workflows' | 'gate';

/**
 * A slot from which the controller is known to go on. The calendar alone does not say which windows open: under
 * `Forbid`, `0 9 * * *` for `30h` opens every other day, and which days those are depends on the first window.
 */
export interface Anchor {
  /** Infinity if no slot is left. */
  slot: number;
  /** The stored end of the slot's window, if that window has opened. */
  end?: number;
  /** All windows of earlier slots had ended by this time. */
  earlierEnd: number;
}

/** One schedule of one object. */
export interface Timetable {
  /** Only the schedules of environments and templates have names. */
  name?: string;
  role: Role;
  field: string;
  schedule: Schedule;
  calendar: Calendar;
  /** Default: `summarize(schedule)`. */
  summary?: string;
  /** True while the schedule is suspended or paused. */
  halted?: boolean;
  /** For a schedule of an environment: where it is defined. */
  source?: 'Environment' | 'Template';
  /** For a `destroy` schedule: only a `deploy` schedule of the template undoes it. */
  enforced?: boolean;
  /** For a MaintenanceWindow: its windows, with any stagger, and the freezes that cut them short. */
  gate?: { opener: Opener; freezes: Freeze[] };
  optOutPolicy?: OptOutPolicy;
  exemptions?: Exemption[];
  concurrencyPolicy?: ConcurrencyPolicy;
  /** Oldest first. */
  anchors?: Anchor[];
  /** `maxCount` allows `left` more runs after the slot `counted`. */
  allowance?: { left: number; counted: number };
}

/** Whether a window whose slot has passed can still be opened at `time`. */
export function canJoin(calendar: Calendar, slot: number, time: number): boolean {
  const isInTime = calendar.scheduleWindow === undefined || time <= slot + calendar.scheduleWindow;
  return isInTime && (calendar.windowEnd(slot) ?? 0) > time;
}

const slotAfter = (calendar: Calendar, time: number): number => calendar.next(time) ?? Number.POSITIVE_INFINITY;

function anchorAtCreation(calendar: Calendar, createdAt: number): Anchor {
  const open = calendar.openWindow(createdAt)?.start;
  const slot = open !== undefined && canJoin(calendar, open, createdAt) ? open : slotAfter(calendar, createdAt - 1);
  return { slot, earlierEnd: createdAt };
}

function anchorInStatus(calendar: Calendar, status: RunStatus): Anchor | undefined {
  const { cursor, active = [], pending = [], retained = [], optOuts = [], lastScheduleTime } = status;
  if (!cursor) return undefined;
  const since = instantOf(cursor.sinceTime) ?? 0;
  const finished = [...retained, ...(cursor.past ?? [])].map(({ finishTime }) => Date.parse(finishTime));
  const earlierEnd = Math.max(since, ...finished);
  const unfinished = [...active, ...pending].find(({ endTime, backfill }) => endTime && !backfill);
  if (unfinished) return { slot: Date.parse(unfinished.scheduledTime), end: instantOf(unfinished.endTime), earlierEnd };
  const handled = instantOf(cursor.slotTime);
  // A window that was skipped in an opt-out is opened when the opt-out ends, so its slot is still to be decided.
  const isPostponed =
    handled !== undefined &&
    handled > (instantOf(lastScheduleTime) ?? 0) &&
    cursor.slotTime !== cursor.refusedTime &&
    optOuts.some(({ state }) => state === 'Active');
  return { slot: isPostponed ? handled : slotAfter(calendar, Math.max(handled ?? 0, since - 1)), earlierEnd };
}

/** Reads how far the controller has got with a CronResource or a ScheduledScaling. */
export function progressOf(object: Resource, calendar: Calendar): Pick<Timetable, 'anchors' | 'allowance'> {
  const { maxCount } = (object.spec as { schedule: Schedule }).schedule;
  if (!calendar.windowed && maxCount === undefined) return {};
  const status = (object.status ?? {}) as RunStatus;
  const { runCount = 0, manualRunCount = 0, lastScheduleTime } = status;
  const counted = instantOf(lastScheduleTime) ?? 0;
  const created = anchorAtCreation(calendar, Date.parse(object.metadata.creationTimestamp));
  const stored = anchorInStatus(calendar, status);
  return {
    anchors: !stored ? [created] : created.slot < stored.slot ? [created, stored] : [stored],
    allowance: maxCount === undefined ? undefined : { left: maxCount - runCount + manualRunCount, counted },
  };
}
