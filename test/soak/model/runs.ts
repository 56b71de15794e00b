/** Judges a kind that has runs. This file has the invariants that depend on the spec: when a run may start and end. */
import type { Counts } from '../scenario.ts';
import { lengthOf, NEVER } from './calendar.ts';
import {
  type Actor,
  CACHE_GRACE,
  hasFailed,
  hasFinished,
  idOf,
  isChild,
  isDeletion,
  isJob,
  type Judge,
  type Rest,
  runNameOf,
  SKEW,
  type Sync,
} from './judge.ts';
import { hasOptOut } from './opt-outs.ts';
import { isBackfill, isManual, isScheduled, type Run, RunLog, recordOf } from './run-log.ts';
import { checkObjectsAtRest, SlotLedger } from './run-rest.ts';
import { type RunSpec, runSpecOf } from './run-spec.ts';

export class RunsJudge implements Judge {
  readonly #log: RunLog;
  readonly #ledger: SlotLedger;
  /** The runs that some sync has had a reason to end. Their deletes may come many syncs later. */
  readonly #ended = new WeakSet<Run>();
  /** Since when the cache has shown only a part of a run. */
  readonly #incompleteSince = new WeakMap<Run, number>();
  #sync: Sync;
  #spec: RunSpec;

  constructor(counts: Counts) {
    this.#log = new RunLog(counts);
    this.#ledger = new SlotLedger(this.#log, counts);
  }

  synced(sync: Sync): void {
    const { parent, children, related, answer, clock } = sync;
    if (this.#sync && this.#sync.parent.metadata.uid !== parent.metadata.uid) this.#log.restored(parent);
    this.#sync = sync;
    this.#spec = runSpecOf(parent, related, sync.disabledKinds);
    this.#log.synced(parent.status, children, clock);
    this.#ledger.synced(sync, this.#spec);
    for (const run of this.#log.live) if (!this.#ended.has(run) && this.#hasEnded(run)) this.#ended.add(run);
    for (const { name, scheduledTime } of answer.pending ?? []) {
      const entry = recordOf(parent.status?.history, name);
      const isEdited = parent.status?.observedGeneration !== parent.metadata.generation;
      if (entry?.refused && entry.scheduledTime === scheduledTime && !isEdited)
        this.#log.fail('runs a slot that was skipped', name);
    }
  }

  statusStored(): void {
    this.#ledger.statusStored(this.#sync, this.#spec);
  }

  changed(change, by: Actor, _now: number): void {
    const object = change.after ?? change.before;
    if (!isChild(object)) return;
    const run = this.#log.changed(change, by, (one, other) => this.#mustBeApart(one, other));
    const fault = !change.before && this.#faultOfCreate(run);
    if (fault) this.#log.fail(fault, idOf(object));
    // No object is deleted before its run's end.
    if (isDeletion(change) && by === 'controller' && !this.#ended.has(run))
      this.#log.fail('deletes early', idOf(object));
  }

  atRest(rest: Rest): void {
    const { parent, objects } = rest;
    const spec = runSpecOf(parent, objects);
    if (spec.isValid === (parent.status.phase === 'Invalid'))
      this.#log.fail('status does not say whether the spec is valid', parent.status.phase);
    if (!spec.isValid) return;
    checkObjectsAtRest(rest, spec, this.#log);
    this.#ledger.atRest(rest, spec);
    // A run that was resumed, or whose end was never stored, needs a new reason to end.
    for (const { name, held } of parent.status.active ?? []) if (!held) this.#ended.delete(this.#log.runs.get(name));
  }

  #mustBeApart(run: Run, other: Run): boolean {
    const { policy, retention, retainedRuns } = this.#spec;
    if (policy === 'Allow' || policy === 'Extend' || (isBackfill(run.name) && isBackfill(other.name))) return false;
    // Exception 4: `retention` keeps the objects of a run that is over, even a Job that is still running.
    const isRetained = retainedRuns > 0 || retention?.afterWindow;
    return !(isRetained && this.#ended.has(other) && !recordOf(this.#sync.parent.status?.active, other.name));
  }

  #faultOfCreate({ name, scheduledTime, slot, endTime }: Run): string | undefined {
    const { parent, clock, latestClock } = this.#sync;
    const { isValid, suspend, paused, calendar, schedule } = this.#spec;
    if (!isValid || suspend) return 'creates while invalid or suspended';
    if (scheduledTime > latestClock) return 'runs early';
    if (!isScheduled(name) || recordOf(parent.status?.active, name)) return undefined;
    if (paused) return 'runs while paused';
    if (!calendar.hasSlot(slot)) return 'runs what is no slot';
    if (!endTime && !calendar.allows(clock) && !calendar.allows(latestClock)) return 'runs on an excluded day';
    const waitedForBackfill = recordOf(parent.status?.pending, name)?.delayedBy === 'Backfill';
    const deadline = waitedForBackfill ? NEVER : scheduledTime + (lengthOf(schedule.scheduleWindow) ?? NEVER);
    return clock > Math.min(deadline, calendar.endTime) ? 'runs too late' : undefined;
  }

  /** Whether this sync has a reason to end the run, or to hold it. */
  #hasEnded(run: Run): boolean {
    const { parent, children, answer, latestClock: time } = this.#sync;
    const { isValid, suspend, calendar, policy, completionCriteria, schedule, kinds } = this.#spec;
    const record = recordOf(parent.status?.active, run.name);
    const cutoff = calendar?.cutoff(run.scheduledTime) ?? Date.parse(record?.cutoffTime);
    if (time >= cutoff || time >= run.scheduledTime + lengthOf(completionCriteria?.timeout) || (isValid && suspend))
      return true;
    const shown = children.filter((child) => runNameOf(child) === run.name && kinds.includes(child.kind));
    // Exception 3: a run that the cache shows only in part fails at its `scheduleWindow`, or is `Lost` after 30 s.
    if (shown.length >= kinds.length) this.#incompleteSince.delete(run);
    else if (!this.#incompleteSince.has(run)) this.#incompleteSince.set(run, time);
    const isLate = shown.length < kinds.length && time > run.scheduledTime + lengthOf(schedule.scheduleWindow);
    const isLost = record?.missingTime && time >= this.#incompleteSince.get(run) + CACHE_GRACE - SKEW;
    const isFollowed =
      answer.pending !== undefined ||
      calendar?.latest(time) - calendar?.delay > run.slot ||
      [...this.#log.live].some((other) => other !== run && other.scheduledTime >= run.scheduledTime);
    if (isLate || isLost || (isFollowed && policy === 'Replace')) return true;
    if (run.endTime || record?.endTime) return this.#hasClosed(run, record);
    // A run without Jobs lasts until the next one is due.
    const jobs = [...run.objects.values()].filter(isJob);
    const hasJobs = record ? record.objects.some((key) => key.startsWith('Job')) : shown.some(isJob);
    return run.isDamaged || (hasJobs ? jobs.some(hasFailed) || jobs.every(hasFinished) : isFollowed);
  }

  /** `record` is the window's entry in the request's status. Its end may be later than its own, after `Extend` or an edit. */
  #hasClosed(run: Run, record): boolean {
    const { parent, related, clock, latestClock: time } = this.#sync;
    const { calendar, policy, paused } = this.#spec;
    const recordedEnd = Date.parse(record?.endTime) || run.endTime;
    if (hasOptOut(related, clock, time)) return true;
    if (!calendar) return time >= recordedEnd;
    const ownEnd = (record ? record.manual : isManual(run.name))
      ? run.endTime
      : calendar.ownWindowEnd(run.slot, run.scheduledTime);
    const isEdited = parent.status?.observedGeneration !== parent.metadata.generation;
    if (time < ownEnd) return false;
    if (isEdited && !(calendar.openWindow(time) && calendar.openWindow(clock))) return true;
    const isExtended = policy === 'Extend' && !paused && record && !record.held && this.#log.live.size === 1;
    const nextSlot = calendar.latest(recordedEnd);
    return (
      time >= recordedEnd &&
      !(isExtended && !isEdited && nextSlot > run.scheduledTime && calendar.windowEnd(nextSlot) > time)
    );
  }
}
