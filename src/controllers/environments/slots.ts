import type { ScheduleStatus } from '../../api/environment-status.ts';
import { slotRepeatedByRestore } from '../../template/restore.ts';
import { earliest, formatTime, instantOf, SECOND, timeOf, wholeSecond } from '../../time/instants.ts';
import { type Exemption, exemptionAt } from '../opt-outs/opt-outs.ts';
import { edited, passedUntil } from '../runs/cursor.ts';
import type { CompiledSchedule } from './compile.ts';
import { afterEdit, cursorOf, recordOf } from './cursors.ts';
import type { Sync } from './sync.ts';

export interface Progress {
  schedule: CompiledSchedule;
  /** Its record in the request, if it had this name and type. */
  before: ScheduleStatus | undefined;
  record: ScheduleStatus;
  exemptions: Exemption[];
  /** The latest slot that counts. */
  last: number | undefined;
  /** The same, if the request had not recorded it. */
  due: number | undefined;
  /** When its latest slot took effect, whether or not that counts. */
  openedAt: number | undefined;
  /** When a slot next takes effect. */
  opensAt: number | undefined;
  /** Its next slot, whether or not that counts or is put off. */
  wakeAt: number | undefined;
}

export interface SlotContext {
  exemptions: Exemption[];
  /** Whether its past is lost, so that the latest `deploy` slot sets the variables, however early it was. */
  statusWasLost: boolean;
  /** Whether it has a revision, adopted or not. Without one, even a repeated slot opens the gate. */
  hasRevision: boolean;
}

/** The latest slot that no opt-out is putting off. */
function latestReleased({ calendar }: CompiledSchedule, active: Exemption[], now: number): number | undefined {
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
  // An opt-out that is deleted or withdrawn ends as that is seen.
  const until =
    exemptionAt(exemptions, slot)?.end ?? (recorded && Math.min(Date.parse(recorded.until), wholeSecond(now)));
  return until === undefined ? undefined : { scheduledTime, until: formatTime(until) };
}

export function progressOf(schedule: CompiledSchedule, sync: Sync, context: SlotContext): Progress {
  const { name, type, source, calendar, hash, variablesHash, firstName } = schedule;
  const { parent, now } = sync;
  const [before, stored] = [recordOf(schedule, sync), cursorOf(schedule, sync)];
  const cursor = stored.hash === hash ? stored : edited(stored, hash, calendar.offset, afterEdit(now));
  const repeated = slotRepeatedByRestore(parent, calendar);
  const counts = (slot: number | undefined): slot is number =>
    slot !== undefined && slot >= cursor.since && slot !== repeated;
  const exemptions = context.exemptions.filter(({ scheduleName }) => scheduleName === name);
  const released = latestReleased(
    schedule,
    exemptions.filter(({ active }) => active),
    now,
  );
  const isNew = (slot: number | undefined): boolean => counts(slot) && slot > passedUntil(cursor, calendar);
  const setsVariables =
    context.statusWasLost && type === 'deploy' && released !== repeated && cursor.slot === undefined;
  const due = isNew(released) || setsVariables ? released : undefined;
  const last = due ?? instantOf(before?.lastScheduleTime);
  const newest = calendar.latest(now);
  const putOff =
    counts(newest) && (isNew(newest) || newest === last) ? putOffOf(newest, before, exemptions, now) : undefined;
  const isPutOff = putOff !== undefined && putOff.scheduledTime !== timeOf(last);
  // A slot that a new stagger has brought round again does not count, but it does open the gate.
  const next = calendar.next(Math.max(now, cursor.since - 1));
  const [lastScheduleTime, nextScheduleTime] = [last, calendar.next(Math.max(now, passedUntil(cursor, calendar)))].map(
    timeOf,
  );
  const stagger = (due === undefined ? stored.offset : calendar.offset) / SECOND;
  const staggerSeconds = last !== undefined && (stagger > 0 || calendar.offset > 0) ? stagger : undefined;
  const countsFrom = formatTime(cursor.since);
  const opened = released === repeated && context.hasRevision ? undefined : released;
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
