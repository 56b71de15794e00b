/** The invariants that hold once faults have stopped. */
import { type Counts, count, iso } from '../scenario.ts';
import { lengthOf, NEVER } from './calendar.ts';
import { hasSettled, isJob, type Rest, type Sync } from './judge.ts';
import { hasOptOut, isOptedOut } from './opt-outs.ts';
import { isOverdue, isScheduled, type RunLog, recordOf } from './run-log.ts';
import type { RunSpec } from './run-spec.ts';

const HISTORY_LENGTH = 10;

/** The objects that exist are those of open windows, unfinished runs and retained runs. */
export function checkObjectsAtRest(rest: Rest, spec: RunSpec, log: RunLog): void {
  const { parent, now } = rest;
  const { active = [], retained = [], pending } = parent.status;
  for (const run of log.live) {
    if ([...run.objects.values()].every(({ metadata }) => metadata.deletionTimestamp)) continue;
    const record = recordOf(active, run.name) ?? recordOf(retained, run.name);
    const isClosed = recordOf(active, run.name) && Date.parse(record.endTime) <= now;
    const isHeld =
      spec.suspend || (isOptedOut(parent.status) && active.includes(record) && record.endTime && !record.manual);
    if (!record || record.held || isClosed || isHeld || Date.parse(record.deleteTime) <= now)
      log.fail('objects outlive their run', run.name);
  }
  if (!spec.retention?.afterWindow && retained.filter(({ endTime }) => !endTime).length > spec.retainedRuns + 1)
    log.fail('retains too many runs', retained[0].name);
  if (!hasSettled(rest) || spec.suspend) return;
  if (active.length === 0 && pending?.every((run) => isOverdue(run, now)) && parent.status.phase !== 'Suspended')
    log.fail('waits without cause', pending[0].name);
  const [window] = active;
  if (active.length !== 1 || !window.endTime || spec.paused || isOptedOut(parent.status)) return;
  const objects = [...(log.runs.get(window.name)?.objects.values() ?? [])];
  const expected = window.recovered ? 1 : spec.kinds.length;
  if (
    window.held ||
    objects.filter((object) => !isJob(object)).length +
      Math.max(objects.filter(isJob).length, window.finished?.length ?? 0) <
      expected
  )
    log.fail('an open window has no objects', window.name);
}

/** Every due slot has run, is waiting, or has had a history entry that says why it did not run. */
export class SlotLedger {
  readonly #log: RunLog;
  readonly #counts: Counts;
  /** The ranges of slots that a stored status has accounted for without a run of their own. */
  #accounted: { from: number; through: number; isFinal?: boolean }[] = [];
  #schedule: { text: string; generation: number };
  /** The last sync whose request did not show the present schedule as seen. Earlier slots are exception 5. */
  #editSeenAt = -NEVER;
  #checkedUntil = -NEVER;
  #idleAt = -NEVER;
  #lastSync = NEVER;

  constructor(log: RunLog, counts: Counts) {
    this.#log = log;
    this.#counts = counts;
  }

  synced({ parent: { metadata, status }, latestClock }: Sync, { schedule, calendar }: RunSpec): void {
    const text = JSON.stringify([metadata.uid, schedule, Boolean(calendar)]);
    if (text !== this.#schedule?.text) this.#schedule = { text, generation: metadata.generation };
    if (!(status?.observedGeneration >= this.#schedule.generation)) this.#editSeenAt = latestClock;
    if (calendar?.latest(latestClock) > this.#lastSync) count(this.#counts, 'slots');
    this.#lastSync = latestClock;
  }

  statusStored({ parent, answer, latestClock }: Sync, { policy }: RunSpec): void {
    const earlier = new Set(parent.status?.history?.map((entry) => JSON.stringify(entry)));
    const entries = answer.history?.filter((entry) => !earlier.has(JSON.stringify(entry))) ?? [];
    for (const { name, outcome, refused, scheduledTime, throughTime = scheduledTime } of entries) {
      if (!isScheduled(name) || (outcome !== 'Missed' && outcome !== 'Skipped')) continue;
      this.#accounted.push({ from: Date.parse(scheduledTime), through: Date.parse(throughTime), isFinal: refused });
    }
    // Exception 8: one sync may have more outcomes than the history holds.
    if (entries.length === HISTORY_LENGTH) this.#accounted.push({ from: -NEVER, through: latestClock });
    // Under `Extend`, a slot may lengthen a window in place of starting a run.
    const window = [...(parent.status?.active ?? []), ...(answer.active ?? []), ...this.#log.live][0];
    if (policy === 'Extend' && window && answer.lastScheduleTime !== parent.status?.lastScheduleTime) {
      this.#accounted.push({
        from: new Date(window.scheduledTime).getTime(),
        through: Date.parse(answer.lastScheduleTime),
      });
    }
  }

  atRest(rest: Rest, spec: RunSpec): void {
    const { parent, objects, now } = rest;
    const { active, pending, phase, runCount, manualRunCount = 0, lastScheduleTime } = parent.status;
    const { calendar, schedule } = spec;
    const isCatchingUp = schedule.catchUp && (pending || active?.length >= 100);
    if (isCatchingUp || runCount - manualRunCount >= schedule.maxCount) return;
    const isHalted = spec.suspend || spec.paused || (spec.pauseAfterFailures && phase === 'Suspended');
    const runs = [...this.#log.runs.values()].filter(({ name }) => isScheduled(name));
    const hasRun = (time: number) =>
      runs.findLast((run) => run.slot === time - calendar.delay || run.scheduledTime === time);
    const entriesOf = (time: number) => this.#accounted.filter(({ from, through }) => from <= time && time <= through);
    for (const time of calendar.slots(Math.max(this.#checkedUntil, this.#editSeenAt + calendar.delay), now)) {
      if (hasRun(time)) continue;
      if (!pending?.some(({ scheduledTime }) => scheduledTime === iso(time)) && entriesOf(time).length === 0)
        this.#log.fail('a slot is lost in silence', iso(time));
      const wasFree = this.#idleAt === time - 1 && hasSettled({ ...rest, now: time });
      if (wasFree && !isHalted && !hasOptOut(objects, time))
        this.#log.fail('a slot is skipped without cause', iso(time));
    }
    const start = calendar.openWindow(now)?.start;
    if (start && !active && hasSettled(rest) && !isHalted && !isOptedOut(parent.status)) {
      const isTooLate = now > start + lengthOf(schedule.scheduleWindow);
      const isUsedUp = hasRun(start) || start - calendar.delay <= Date.parse(lastScheduleTime);
      if (!isTooLate && !isUsedUp && !entriesOf(start).some(({ isFinal }) => isFinal))
        this.#log.fail('an open window has no objects', iso(start));
    }
    if (!pending) this.#checkedUntil = now;
    if (!pending && !active) this.#idleAt = now;
    this.#accounted = this.#accounted.filter(({ through }) => through >= Math.min(this.#checkedUntil, start ?? NEVER));
  }
}
