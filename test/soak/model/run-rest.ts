/** The invariants of runs that hold once faults have stopped. */
import { type Counts, count, iso } from '../scenario.ts';
import { lengthOf, NEVER } from './calendar.ts';
import { check, hasSettled, isOverdue, type Rest, type Sync } from './judge.ts';
import { hasFinished } from './objects.ts';
import { hasOptOut, isOptedOut } from './opt-outs.ts';
import { isScheduled, type RunLog, recordOf } from './run-log.ts';
import type { RunSpec } from './run-spec.ts';

const HISTORY_LENGTH = 10;

/** Only unfinished and retained runs have objects, and an open window has all of its objects. */
export function checkObjectsAtRest(rest: Rest, { suspend, paused, kinds }: RunSpec, log: RunLog): void {
  const { status } = rest.parent;
  const { active = [], retained, pending, phase } = status;
  for (const { name, objects } of log.live) {
    const record = recordOf(active, name) ?? recordOf(retained, name);
    const isPast = Date.parse(record?.outcome ? record.deleteTime : record?.endTime) <= rest.now;
    const isHeld =
      suspend || record?.held || (isOptedOut(status) && record?.endTime && !record.manual && !record.outcome);
    const isTerminating = [...objects.values()].every(({ metadata }) => metadata.deletionTimestamp);
    check((record && !isPast && !isHeld) || isTerminating, 'objects outlive their run', name);
  }
  if (!hasSettled(rest) || phase === 'Suspended') return;
  check(active.length > 0 || !pending?.every((run) => isOverdue(run, rest.now)), 'waits without cause', phase);
  if (active.length !== 1 || !active[0].endTime || paused || isOptedOut(status)) return;
  const [{ name, finished = [], recovered }] = active;
  const unfinished = [...(log.runs.get(name)?.objects.values() ?? [])].filter((object) => !hasFinished(object));
  // Exception 6: a run that was adopted has only the objects that were found.
  check(unfinished.length + finished.length >= (recovered ? 1 : kinds.length), 'an open window has no objects', name);
}

/** Every due slot has run, is waiting, or has had a history entry that says why it did not run. */
export class SlotAccounts {
  /** The ranges of slots that a stored status has accounted for without a run of their own. */
  #entries: { from: number; through: number }[] = [];
  /** The slots, before the stagger, that were skipped for good. */
  readonly refused = new Set<number>();
  /** The present schedule, and the generation that brought it. */
  #schedule: { text: string; generation: number };
  /** Until when requests had a status from before that schedule. Earlier slots are exception 5. */
  #editSeenAt = -NEVER;
  #checkedUntil = -NEVER;
  #idleAt = -NEVER;
  #lastSyncAt = NEVER;

  constructor(
    private readonly log: RunLog,
    private readonly counts: Counts,
  ) {}

  synced({ parent: { metadata, status }, latestClock }: Sync, { schedule, calendar }: RunSpec): void {
    const text = JSON.stringify([metadata.uid, schedule, Boolean(calendar)]);
    if (text !== this.#schedule?.text) this.#schedule = { text, generation: metadata.generation };
    if (!status || status.observedGeneration < this.#schedule.generation) this.#editSeenAt = latestClock;
    if (calendar?.latest(latestClock) > this.#lastSyncAt) count(this.counts, 'slots');
    this.#lastSyncAt = latestClock;
  }

  statusStored({ parent: { status }, answer, latestClock }: Sync, { policy }: RunSpec): void {
    const earlier = new Set(status?.history?.map((entry) => JSON.stringify(entry)));
    const added = answer.history?.filter((entry) => !earlier.has(JSON.stringify(entry))) ?? [];
    for (const { name, outcome, refused, scheduledTime, throughTime = scheduledTime, staggerSeconds = 0 } of added) {
      if (!isScheduled(name) || (outcome !== 'Missed' && outcome !== 'Skipped')) continue;
      this.#entries.push({ from: Date.parse(scheduledTime), through: Date.parse(throughTime) });
      if (refused) this.refused.add(Date.parse(scheduledTime) - 1000 * staggerSeconds);
    }
    // Exception 8: one sync may have more outcomes than the history holds.
    if (added.length === HISTORY_LENGTH) this.#entries.push({ from: -NEVER, through: latestClock });
    // Under `Extend`, a slot may lengthen a window in place of starting a run. After an outage, one sync may find that
    // window, lengthen it and end it.
    const window =
      status?.active?.[0] ??
      answer.active?.[0] ??
      added.find(({ outcome }) => outcome === 'Ended' || outcome === 'Failed');
    if (policy !== 'Extend' || !window || answer.lastScheduleTime === status?.lastScheduleTime) return;
    this.#entries.push({ from: Date.parse(window.scheduledTime), through: Date.parse(answer.lastScheduleTime) });
  }

  atRest(rest: Rest, { calendar, schedule, suspend, paused, pauseAfterFailures }: RunSpec): void {
    const { parent, objects, now } = rest;
    const { active, pending, phase, runCount, manualRunCount = 0, lastScheduleTime } = parent.status;
    const isCatchingUp = schedule.catchUp && (pending || active);
    if (isCatchingUp || runCount - manualRunCount >= schedule.maxCount) return;
    const isHalted = suspend || paused || (pauseAfterFailures && phase === 'Suspended');
    const runs = [...this.log.runs.values()].filter(({ name }) => isScheduled(name));
    const runOf = (time) => runs.findLast((run) => run.slot === time - calendar.delay || run.scheduledTime === time);
    const entriesOf = (time) => this.#entries.filter(({ from, through }) => from <= time && time <= through);
    for (const time of calendar.slots(Math.max(this.#checkedUntil, this.#editSeenAt + calendar.delay), now)) {
      const isWaiting = pending?.some(({ scheduledTime }) => scheduledTime === iso(time));
      check(runOf(time) || isWaiting || entriesOf(time).length > 0, 'a slot is lost in silence', iso(time));
      const wasFree = this.#idleAt === time - 1 && hasSettled({ ...rest, now: time }) && !hasOptOut(objects, time);
      check(runOf(time) || isHalted || !wasFree, 'a slot is skipped without cause', iso(time));
    }
    const start = calendar.openWindow(now)?.start;
    if (start && !active && hasSettled(rest) && !isHalted && !isOptedOut(parent.status)) {
      const hasRun = runOf(start) || start - calendar.delay <= Date.parse(lastScheduleTime);
      const isRefused = now > start + lengthOf(schedule.scheduleWindow) || this.refused.has(start - calendar.delay);
      check(hasRun || isRefused, 'an open window has no objects', iso(start));
    }
    if (!pending) this.#checkedUntil = now;
    if (!pending && !active) this.#idleAt = now;
  }
}
