import { type Counts, count, iso, Violation } from '../scenario.ts';
import { NEVER } from './calendar.ts';
import { Creations } from './creations.ts';
import {
  type Actor,
  hasFailed,
  hasFinished,
  isChild,
  isDeletion,
  isKept,
  type Referee,
  slotOf,
  toSecond,
} from './referee.ts';
import { earliestDeletion, isDuplicate, type Run, type Situation, windowEnd } from './run-ends.ts';
import { RunLiveness } from './run-liveness.ts';
import { firstMemory, type RunMemory, remember } from './run-memory.ts';
import { runSpecOf } from './run-spec.ts';
import { faultOfStart } from './run-starts.ts';

/** A request leaves no trace in status for 30 s, and the sync after that may be as late again. */
const SILENCE = 60_000;

function keyOf(object): string {
  const name = object.metadata.labels['cronresource.io/run'];
  return name.includes('-now-') ? name : object.metadata.annotations['cronresource.io/scheduled-time'];
}

const roleOf = ({ kind, metadata }): string => `${kind}-${metadata.labels.replica ?? 'r0'}`;

/** Judges every create and delete of a kind that has runs. */
export class RunsReferee implements Referee {
  readonly #counts: Counts;
  readonly #creations: Creations;
  readonly #liveness: RunLiveness;
  readonly #memories = new WeakMap<object, RunMemory>();
  readonly #byKey = new Map<string, Run>();
  readonly #runs: Run[] = [];
  #situation: Situation;
  #askedAt = new Map<number, number>();
  /** A `run-now` keeps the end that it was asked for with. */
  #manualEnds = new Map<number, number>();
  #runNows = 0;
  #runNow: string | undefined;
  #runNowAt = -NEVER;
  #isRunNowOpen = false;
  #allowedAt = -NEVER;
  #largestSkew = 0;
  #lastSync: number | undefined;

  constructor(counts: Counts) {
    this.#counts = counts;
    this.#creations = new Creations(counts);
    this.#liveness = new RunLiveness(this.#runs, this.#byKey, this.#creations);
  }

  sync(sync): void {
    const { parent, children, clock, now } = sync;
    const spec = runSpecOf(parent);
    const before = this.#memories.get(parent.status) ?? firstMemory(parent, spec, clock, children.length > 0);
    this.#liveness.note(spec);
    const memory = remember(before, spec, sync);
    memory.sight = this.#creations.see(children, before.sight);
    this.#largestSkew = Math.max(this.#largestSkew, Math.abs(clock - now));
    const runNow = parent.metadata.annotations?.['cronresource.io/run-now'];
    if (runNow !== this.#runNow) [this.#runNow, this.#isRunNowOpen, this.#runNows] = [runNow, true, this.#runNows + 1];
    if (this.#isRunNowOpen) this.#runNowAt = now;
    if (this.#isRunNowOpen && spec.calendar?.windowed && !this.#manualEnds.has(toSecond(clock)))
      this.#manualEnds.set(toSecond(clock), spec.calendar.windowEnd(toSecond(clock)));
    if (spec.policy === 'Allow') this.#allowedAt = Math.max(this.#allowedAt, clock);
    const observed = new Set<Run>(
      children.filter((child) => !isKept(child)).map((child) => this.#byKey.get(keyOf(child))),
    );
    const situation = {
      spec,
      before,
      memory,
      clock,
      observed,
      runs: this.#runs,
      runNowAt: this.#runNowAt,
      allowedAt: this.#allowedAt,
      runNows: this.#runNows,
    };
    this.#situation = situation;

    const slot = spec.calendar?.latest(clock);
    if (slot > -NEVER && !this.#askedAt.has(slot)) this.#askedAt.set(slot, clock);
    // Of the slots in an outage only the latest is counted, so that a long one adds nothing to the total.
    if (spec.calendar?.latest(now) > this.#lastSync) count(this.#counts, 'slots');
    this.#lastSync = now;

    for (const run of observed) {
      run.seenAt ??= clock;
      if (!before.plans.has(run) && spec.calendar?.windowed !== false) run.areJobsUnknown = true;
    }
    for (const job of children.filter(({ kind }) => kind === 'Job')) this.#byKey.get(keyOf(job)).areJobsUnknown = false;
    for (const run of before.plans.keys()) run.isCounted ||= run.objects.size > 0;
    for (const run of observed)
      run.isOutcomeSeen ||= run.outcome && [...run.objects.values()].every((object) => children.includes(object));
    const known = [...before.ends.keys()].map((key) => this.#byKey.get(key));
    const recent = [...this.#runs.slice(-2), this.#runs.findLast(({ isManual }) => !isManual) ?? []].flat();
    // A kept object still names the run that made it, whose window an edit may open again.
    const named = children.map((child) => this.#byKey.get(keyOf(child)));
    for (const run of new Set([...named, ...known, ...recent])) {
      const end = windowEnd(run, situation);
      const isKnown = observed.has(run) || before.ends.has(run.key);
      // A window that took the slots of its duplicates goes on, though its finished Job is gone.
      const mayBeOpen = end > clock || (run.lastEnd > clock && this.#runs.at(-1).isAbsorbed);
      if (end !== undefined && isKnown && (run.objects.size > 0 || observed.has(run) || mayBeOpen))
        memory.ends.set(run.key, end);
      else memory.ends.delete(run.key);
      if (!isKnown && spec.calendar) run.unseenEnd = end;
      if (
        end !== undefined &&
        this.#isRunNowOpen &&
        spec.calendar?.windowed &&
        (spec.policy === 'Extend' || run.isManual)
      )
        run.lastEnd = Math.max(run.lastEnd ?? 0, spec.calendar.windowEnd(toSecond(clock)));
      if (end !== undefined) run.lastEnd = Math.max(run.lastEnd ?? 0, end);
      const plan = earliestDeletion(run, end, situation, this.#largestSkew + 1000);
      if (observed.has(run)) memory.plans.set(run, plan);
      run.isAbsorbed ||= isDuplicate(run, situation);
      run.mayGo ||= plan <= clock || run.isAbsorbed;
    }
  }

  stored(status: object): void {
    this.#memories.set(status, this.#situation.memory);
  }

  changed(change, by: Actor, now: number): void {
    const { before, after } = change;
    const object = after ?? before;
    if (!isChild(object)) return;
    if (isKept(object)) {
      if (isDeletion(change) && by === 'controller') throw new Violation('deletes what is kept', object.metadata.name);
      if (!before) this.#runFor(object, now);
      return;
    }
    const run = before ? this.#byKey.get(keyOf(object)) : this.#created(object, now);
    if (after) run.objects.set(roleOf(object), object);
    else run.objects.delete(roleOf(object));
    if (isDeletion(change)) {
      this.#creations.deleted(before, by);
      if (by === 'controller') this.#checkDeletion(run, object);
      else [run.overAt, run.outcome] = [run.overAt ?? now, undefined];
      if (by !== 'controller' && object.kind === 'Job') run.isOutcomeSeen &&= this.#creations.isFinishRecorded(before);
    } else if (after && hasFinished(after) && run.overAt === undefined) {
      const jobs = [...run.objects.values()].filter(({ kind }) => kind === 'Job');
      if (hasFailed(after) || jobs.every(hasFinished))
        [run.overAt, run.outcome] = [now, hasFailed(after) ? 'Failed' : 'Succeeded'];
    }
  }

  atRest(state): void {
    const { parent, now } = state;
    if (!parent) return;
    // A `run-now` may wait for an earlier request to appear or lapse.
    const mayWait = parent.status?.pending && ['Replace', 'Extend'].includes(runSpecOf(parent).policy);
    if (runSpecOf(parent).calendar && !mayWait) this.#isRunNowOpen = false;
    this.#liveness.check(state, runSpecOf(parent), this.#memories.get(parent.status));
    // What has come through unharmed is protected afresh.
    const { spec, memory, observed } = this.#situation;
    for (const run of spec.calendar ? observed : []) {
      const end = memory.ends.get(run.key);
      if (end > now) run.mayGo = memory.plans.get(run) <= now;
    }
  }

  #checkDeletion(run: Run, object): void {
    const { clock, spec } = this.#situation;
    count(this.#counts, 'objects deleted');
    if (run.mayGo) return;
    const rule = spec.calendar ? 'deletes early' : 'a mistake deletes';
    throw new Violation(rule, `${object.kind}/${object.metadata.name} at ${iso(clock)}`);
  }

  #runFor(object, now: number): Run {
    const { spec, clock } = this.#situation;
    const key = keyOf(object);
    if (!spec.calendar || spec.suspend) throw new Violation('creates while invalid or suspended', object.metadata.name);
    if (this.#byKey.has(key)) return this.#byKey.get(key);
    const slot = slotOf(object);
    const isManual = key.includes('-now-');
    const askedAt = Math.min(clock, this.#askedAt.get(slot) ?? clock);
    const planned = spec.calendar.windowed ? spec.calendar.windowEnd(slot) : undefined;
    const asked = (isManual && this.#manualEnds.get(slot)) || planned;
    const end = !isManual ? planned : object.metadata.annotations['cronresource.io/end-time'] && (planned ?? asked);
    const run: Run = {
      ...{ key, slot, isManual, form: spec.form, createdAt: now, objects: new Map(), hasJobs: false, isCounted: false },
      startedAt:
        isManual || askedAt - slot <= SILENCE + this.#largestSkew ? slot : toSecond(askedAt) - 2 * this.#largestSkew,
      firstEnd: end && Math.min(end, asked),
      lastEnd: end && Math.max(end, asked),
      mayGo: false,
      runNows: this.#runs.filter((other) => other.isManual).length + 1,
    };
    if (!isManual && end === undefined) run.nominal = `${slot - spec.calendar.delay} ${spec.unstaggered}`;
    const fault = faultOfStart(run, askedAt, this.#situation);
    if (fault) throw new Violation(fault, `${object.metadata.name} at ${iso(clock)}`);
    count(this.#counts, 'runs');
    this.#byKey.set(key, run);
    this.#runs.push(run);
    return run;
  }

  #created(object, now: number): Run {
    const run = this.#runFor(object, now);
    const { spec, clock } = this.#situation;
    const isOpen = run.lastEnd > clock && (run.isManual || spec.calendar.windowed);
    this.#creations.created(`${run.key} ${roleOf(object)}`, object, isOpen);
    count(this.#counts, 'objects created');
    if (object.kind === 'Job') [run.hasJobs, run.isOutcomeSeen] = [true, false];
    if (run.isManual && run.objects.size === 0 && slotOf(object) !== run.slot) {
      // The same `run-now`, asked for again under the exception.
      run.slot = slotOf(object);
      run.repeats = (run.repeats ?? 0) + 1;
      const planned = spec.calendar.windowed ? spec.calendar.windowEnd(run.slot) : undefined;
      run.firstEnd = planned && Math.min(planned, this.#manualEnds.get(run.slot) ?? NEVER);
    }
    return run;
  }
}
