/** Judges a kind that has runs. This file has the invariants that depend on the spec: when a run may start and end. */
import type { Counts } from '../scenario.ts';
import { lengthOf } from './calendar.ts';
import { type Actor, check, hasBeenMissing, isEdited, type Judge, type Rest, type Sync } from './judge.ts';
import { hasFailed, hasFinished, idOf, isChild, isDeletion, isJob, isKept, runNameOf } from './objects.ts';
import { hasOptOut } from './opt-outs.ts';
import { isBackfill, isManual, isScheduled, type Run, RunLog, recordOf } from './run-log.ts';
import { checkObjectsAtRest, SlotAccounts } from './run-rest.ts';
import { type RunSpec, runSpecOf } from './run-spec.ts';

export class RunsJudge implements Judge {
  readonly #log: RunLog;
  readonly #slots: SlotAccounts;
  /** The runs that some sync has had a reason to end. Their deletes may come many syncs later. */
  readonly #ended = new WeakSet<Run>();
  #sync: Sync;
  #spec: RunSpec;

  constructor(counts: Counts) {
    this.#log = new RunLog(counts);
    this.#slots = new SlotAccounts(this.#log, counts);
  }

  synced(sync: Sync): void {
    const { parent, related, answer } = sync;
    this.#sync = sync;
    this.#spec = runSpecOf(parent, related, sync.disabledKinds);
    this.#log.synced(sync, parent.status);
    this.#slots.synced(sync, this.#spec);
    for (const run of this.#log.live) if (!this.#ended.has(run) && this.#hasEnded(run)) this.#ended.add(run);
    for (const { name } of isEdited(parent) ? [] : (answer.pending ?? [])) {
      check(!recordOf(parent.status.history, name)?.refused, 'runs a slot that was skipped', name);
    }
  }

  statusStored(): void {
    this.#slots.statusStored(this.#sync, this.#spec);
  }

  changed(change, by: Actor, _now: number): void {
    const object = change.after ?? change.before;
    if (!isChild(object)) return;
    const run = this.#log.changed(change, by, (one, other) => this.#mustBeApart(one, other));
    if (!change.before) this.#checkStart(run);
    // No object is deleted before its run's end.
    if (isDeletion(change) && by === 'controller') check(this.#ended.has(run), 'deletes early', idOf(object));
  }

  atRest(rest: Rest): void {
    const { phase, active = [] } = rest.parent.status;
    const spec = runSpecOf(rest.parent, rest.objects);
    check(spec.isValid === (phase !== 'Invalid'), 'status does not say whether the spec is valid', phase);
    if (!spec.isValid) return;
    checkObjectsAtRest(rest, spec, this.#log);
    this.#slots.atRest(rest, spec);
    // A run that is still active, for example because its end was never stored, needs a new reason to end.
    for (const { name, held } of active) if (!held) this.#ended.delete(this.#log.runs.get(name));
  }

  #mustBeApart(run: Run, other: Run): boolean {
    const { policy, retainsRuns } = this.#spec;
    if (policy === 'Allow' || policy === 'Extend' || (isBackfill(run.name) && isBackfill(other.name))) return false;
    // Exception 4: `retention` keeps the objects of a run that is over, even a Job that is still running.
    const record = recordOf(this.#sync.parent.status?.active, other.name);
    const isOver = this.#ended.has(other) && (!record || Date.parse(record.endTime) <= this.#sync.latestClock);
    return !(retainsRuns && isOver);
  }

  #checkStart({ name, scheduledTime, slot, endTime, objects }: Run): void {
    const { parent, clock, latestClock } = this.#sync;
    const { isValid, suspend, paused, calendar } = this.#spec;
    check(isValid && !suspend, 'creates while invalid or suspended', name);
    check(scheduledTime <= latestClock, 'runs early', name);
    if (!isScheduled(name) || objects.size > 1 || recordOf(parent.status?.active, name)) return;
    check(!paused, 'runs while paused', name);
    check(calendar.hasSlot(slot), 'runs what is no slot', name);
    check(endTime || calendar.allows(clock) || calendar.allows(latestClock), 'runs on an excluded day', name);
  }

  /** Whether this sync has a reason to end the run, or to hold it. `record` is its entry in the request's status. */
  #hasEnded(run: Run): boolean {
    const { parent, children, answer, latestClock: time } = this.#sync;
    const { isValid, suspend, calendar, policy, completionCriteria, schedule, kinds, keepsObjects } = this.#spec;
    const record = recordOf(parent.status?.active, run.name);
    const isCutOff = time >= (calendar?.cutoff(run.scheduledTime) ?? Date.parse(record?.cutoffTime));
    const hasTimedOut = time >= run.scheduledTime + lengthOf(completionCriteria?.timeout);
    // Exception 3: a run that the cache shows only in part is `Lost` after 30 s, or fails at its `scheduleWindow`.
    const cached = children.filter((child) => runNameOf(child) === run.name && kinds.includes(child.kind));
    const isPartial = cached.length < kinds.length || (keepsObjects && !children.some(isKept));
    const isLost = hasBeenMissing(record, time);
    const isLate = time > run.scheduledTime + lengthOf(schedule.scheduleWindow);
    const isGivenUp = (isLost || isLate) && (isPartial || !isValid || run.hasObjectDeletedByUser);
    const hasLaterRun = [...this.#log.live].some((other) => other !== run && other.scheduledTime >= run.scheduledTime);
    const isNextDue = hasLaterRun || answer.pending || this.#isLaterSlot(run, calendar?.latest(time));
    if (isCutOff || hasTimedOut || isGivenUp || (isValid && suspend) || (isNextDue && policy === 'Replace'))
      return true;
    if (run.endTime || record?.endTime) return this.#hasClosed(run, record);
    const jobs = [...run.objects.values()].filter(isJob);
    const hasJobs = record ? record.objects.some((key) => key.startsWith('Job')) : cached.some(isJob);
    // A run without Jobs lasts until the next one is due.
    return hasJobs ? jobs.some(hasFailed) || jobs.every(hasFinished) : Boolean(isNextDue);
  }

  /** Whether the slot at `time` comes after the run. After an edit of the stagger, it may be one that has run already. */
  #isLaterSlot(run: Run, time: number): boolean {
    const slot = time - this.#spec.calendar?.delay;
    if (!isManual(run.name)) return slot > run.slot;
    return time > run.slot && ![...this.#log.runs.values()].some((other) => other !== run && other.slot === slot);
  }

  /** A window lasts until its own end. `Extend` or an edit may have given it a later one, which the status then has. */
  #hasClosed(run: Run, record): boolean {
    const { parent, related, clock, latestClock: time } = this.#sync;
    const { calendar, policy, paused, suspend } = this.#spec;
    const recordedEnd = Date.parse((record ?? recordOf(parent.status?.pending, run.name))?.endTime) || run.endTime;
    // A sync of a stale parent may give objects back to a window that has ended already.
    if (run.isRecreated && !record && recordOf(parent.status?.history, run.name)?.outcome === 'Ended') return true;
    if (hasOptOut(related, clock, time)) return true;
    if (!calendar) return time >= recordedEnd;
    const hasOwnTimes = record ? record.manual : isManual(run.name);
    if (time < (hasOwnTimes ? run.endTime : calendar.ownWindowEnd(run.slot, run.scheduledTime))) return false;
    if (isEdited(parent)) return time >= recordedEnd || !calendar.openWindow(time) || !calendar.openWindow(clock);
    // Of two windows only the newer is lengthened, even if a user has deleted its objects.
    const isOnlyWindow = this.#log.live.size === 1 && parent.status?.active?.length === 1;
    const canExtend = policy === 'Extend' && !paused && !suspend && record && !record.held && isOnlyWindow;
    const nextSlot = calendar.latest(recordedEnd);
    const canLengthen = this.#isLaterSlot(run, nextSlot) && !this.#slots.refused.has(nextSlot - calendar.delay);
    const isExtended = canExtend && canLengthen && calendar.windowEnd(nextSlot) > time;
    return time >= recordedEnd && !isExtended;
  }
}
