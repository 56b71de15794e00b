import type { ScheduleStatus } from '../../api/environment-status.ts';
import { slotRepeatedByRestore } from '../../template/restore.ts';
import { earliest, formatTime, instantOf, SECOND, timeOf, wholeSecond } from '../../time/instants.ts';
import { type Exemption, exemptionAt } from '../opt-outs/opt-outs.ts';
import { edited, passedUntil } from '../runs/cursor.ts';
import type { CompiledSchedule } from './compiled-schedule.ts';
import { afterEdit, cursorOf, recordOf } from './cursors.ts';
import type { Sync } from './sync.ts';

/** The state of one `deploy` or `destroy` schedule in this sync. */
export interface ScheduleState {
  schedule: CompiledSchedule;
  /** The schedule's record in the stored status. */
  before: ScheduleStatus | undefined;
  record: ScheduleStatus;
  exemptions: Exemption[];
  /** The latest slot that has been acted on, including in this sync. */
  last: number | undefined;
  /** The slot that this sync acts on, if there is a new one. */
  due: number | undefined;
  /** When the latest slot opened the gate. A slot from before an edit of the schedule opens it too. */
  openedAt: number | undefined;
  /** When a slot will next open the gate. */
  opensAt: number | undefined;
  /** The next slot, even if it will be ignored or postponed. */
  wakeAt: number | undefined;
}

export interface SlotContext {
  exemptions: Exemption[];
  /**
   * If the status was lost, the latest `deploy` slot sets the variables, even if it came before the environment was
   * created.
   */
  statusWasLost: boolean;
  /**
   * Whether the environment has a revision, adopted or not. If it has none, even a slot that a restore repeats opens
   * the gate.
   */
  hasRevision: boolean;
}

/** The latest slot that no active opt-out postpones. */
function latestNotPostponed({ calendar }: CompiledSchedule, active: Exemption[], now: number): number | undefined {
  let slot = calendar.latest(now);
  for (;;) {
    const exemption = slot === undefined ? undefined : exemptionAt(active, slot);
    if (!exemption) return slot;
    slot = calendar.latest(exemption.start - 1);
  }
}

function putOffOf(
  slot: number,
  before: ScheduleStatus | undefined,
  exemptions: Exemption[],
  now: number,
): ScheduleStatus['putOff'] {
  const scheduledTime = formatTime(slot);
  const recorded = before?.putOff?.scheduledTime === scheduledTime ? before.putOff : undefined;
  if (before?.lastScheduleTime === scheduledTime) return recorded;
  // If the opt-out was deleted or its approval withdrawn, the postponed slot takes effect now.
  const until =
    exemptionAt(exemptions, slot)?.end ?? (recorded && Math.min(Date.parse(recorded.until), wholeSecond(now)));
  return until === undefined ? undefined : { scheduledTime, until: formatTime(until) };
}

export function scheduleStateOf(schedule: CompiledSchedule, sync: Sync, context: SlotContext): ScheduleState {
  const { name, type, source, calendar, hash, variablesHash, firstName } = schedule;
  const { parent, now } = sync;
  const [before, stored] = [recordOf(schedule, sync), cursorOf(schedule, sync)];
  const cursor = stored.hash === hash ? stored : edited(stored, hash, calendar.offset, afterEdit(now));
  const repeated = slotRepeatedByRestore(parent, calendar);
  const counts = (slot: number | undefined): slot is number =>
    slot !== undefined && slot >= cursor.since && slot !== repeated;
  const exemptions = context.exemptions.filter(({ scheduleName }) => scheduleName === name);
  const effective = latestNotPostponed(
    schedule,
    exemptions.filter(({ active }) => active),
    now,
  );
  const isNew = (slot: number | undefined): boolean => counts(slot) && slot > passedUntil(cursor, calendar);
  const setsVariables =
    context.statusWasLost && type === 'deploy' && effective !== repeated && cursor.slot === undefined;
  const due = isNew(effective) || setsVariables ? effective : undefined;
  const last = due ?? instantOf(before?.lastScheduleTime);
  const newest = calendar.latest(now);
  const putOff =
    counts(newest) && (isNew(newest) || newest === last) ? putOffOf(newest, before, exemptions, now) : undefined;
  const isPutOff = putOff !== undefined && putOff.scheduledTime !== timeOf(last);
  // After an edit of the stagger, a slot that was already handled can come again. It is not acted on twice, but it
  // opens the gate.
  const next = calendar.next(Math.max(now, cursor.since - 1));
  const [lastScheduleTime, nextScheduleTime] = [last, calendar.next(Math.max(now, passedUntil(cursor, calendar)))].map(
    timeOf,
  );
  const stagger = (due === undefined ? stored.offset : calendar.offset) / SECOND;
  const staggerSeconds = last !== undefined && (stagger > 0 || calendar.offset > 0) ? stagger : undefined;
  const countsFrom = formatTime(cursor.since);
  const opened = effective === repeated && context.hasRevision ? undefined : effective;
  return {
    schedule,
    before,
    record: {
      name,
      type,
      source,
      hash,
      variablesHash,
      firstName,
      countsFrom,
      lastScheduleTime,
      staggerSeconds,
      nextScheduleTime,
      putOff,
    },
    exemptions,
    last,
    due,
    wakeAt: next,
    openedAt: putOff && !isPutOff ? Date.parse(putOff.until) : opened,
    opensAt: earliest(
      isPutOff ? Date.parse(putOff.until) : undefined,
      next === undefined ? undefined : (exemptionAt(exemptions, next)?.end ?? next),
    ),
  };
}
