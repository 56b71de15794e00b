import { type Counts, count, iso, Violation } from '../scenario.ts';
import { type Calendar, NEVER } from './calendar.ts';
import { Creations } from './creations.ts';
import { NO_OPT_OUTS, reviewOptOuts } from './opt-outs.ts';
import {
  type Actor,
  firstInstantOf,
  hasFailed,
  hasFinished,
  isChild,
  isDeletion,
  isKept,
  LARGEST_SKEW,
  type Referee,
  slotOf,
  toSecond,
} from './referee.ts';
import { earliestDeletion, moveEnd } from './run-ends.ts';
import { RunLiveness } from './run-liveness.ts';
import { GRACE, isWindow, type Run, type View } from './run-record.ts';
import { type RunSpec, runSpecOf } from './run-spec.ts';
import { faultOfOverlap, faultOfRetry, faultOfSlot } from './run-starts.ts';

const NO_MEMORY = { optOuts: NO_OPT_OUTS, sight: [], shown: new Set<Run>(), counted: 0, known: new Set<Run>() };

const nameOf = (object): string => object.metadata.labels['cronresource.io/run'];
const roleOf = ({ kind, metadata }): string => `${kind}-${metadata.labels.replica ?? 'r0'}`;
const endOf = ({ metadata }): number | undefined =>
  Date.parse(metadata.annotations['cronresource.io/end-time']) || undefined;
const delayOf = ({ metadata }): number => Number(metadata.annotations['cronresource.io/stagger-seconds'] ?? 0) * 1000;
const isAhead = (status, clock: number): boolean => Date.parse(status?.cursor.actedTime) > clock + LARGEST_SKEW;

/** Judges every create and delete of a kind that has runs. */
export class RunsReferee implements Referee {
  readonly #counts: Counts;
  readonly #creations: Creations;
  readonly #liveness: RunLiveness;
  /** A hook remembers only through the status. So when a write is lost or a parent is stale, this forgets too. */
  readonly #memories = new WeakMap<object, typeof NO_MEMORY>();
  readonly #byName = new Map<string, Run>();
  readonly #runs: Run[] = [];
  /** When each run was first and last asked for, under which form, and when last under an earlier one. */
  readonly #requests = new Map<string, { askedAt: number; lastAt: number; form: string; editedAt: number }>();
  /** Each form that the schedule has had, and since when. */
  readonly #forms = new Map<string, { calendar: Calendar; since: number }>();
  readonly #runNows = new Set<string>();
  readonly #premature = new Set<number>();
  /** The range of each backfill so far. A value that is refused does not cancel what an earlier one has queued. */
  readonly #backfills = new Set<RunSpec['backfills']>();
  #memory = NO_MEMORY;
  #view: View;
  #uid: string;
  #made = 0;
  #isAsked = false;
  #isWild = false;
  #isBackfillRefused = false;
  #lastSync: number | undefined;

  constructor(counts: Counts) {
    this.#counts = counts;
    this.#creations = new Creations(counts);
    this.#liveness = new RunLiveness(this.#creations);
  }

  sync({ parent, children, related, hidden, clock, now, wanted, status: answer }): void {
    const { metadata, status } = parent;
    if (metadata.uid !== (this.#uid ?? metadata.uid)) this.#noteRestore(parent);
    this.#uid = metadata.uid;
    const spec = runSpecOf(parent, hidden);
    const time = isAhead(status, clock) ? clock : Math.max(clock, Date.parse(status?.cursor.actedTime) || 0);
    this.#isWild = clock - now > LARGEST_SKEW;
    const before = this.#memories.get(status) ?? NO_MEMORY;
    const shown = new Set<Run>(
      children.filter((child) => !isKept(child)).map((child) => this.#byName.get(nameOf(child))),
    );
    const reviews = spec.isValid && !isAhead(answer, clock);
    const optOuts = reviews ? reviewOptOuts(before.optOuts, related, () => spec, time) : before.optOuts;
    const runNow = metadata.annotations?.['cronresource.io/run-now'];
    this.#isAsked ||= (runNow && !this.#runNows.has(runNow)) || spec.backfills;
    if (runNow) this.#runNows.add(runNow);
    this.#backfills.add(spec.backfills);
    this.#isBackfillRefused = answer.backfill?.phase === 'Refused';
    const skew = Math.max(this.#view?.skew ?? 0, this.#isWild ? 0 : Math.abs(clock - now));
    const shownBefore = before.shown;
    const view = {
      spec,
      status,
      children,
      time,
      shown,
      shownBefore,
      optOuts,
      runs: this.#runs,
      premature: this.#premature,
      isAsked: this.#isAsked,
      queuedUntil: spec.mayQueue ? time : (this.#view?.queuedUntil ?? -NEVER),
      isEditUnread: (status?.observedGeneration ?? 1) !== metadata.generation,
      skew,
    };
    this.#view = view;

    for (const run of before.shown) run.isRecorded = true;
    // The exception: a run that is first seen after a later one, or after a window has taken its slot, is not counted.
    const { lastScheduleTime, cursor: { manualTime, startedTime = lastScheduleTime } = {} } = status ?? {};
    const isCounted = (run: Run): boolean =>
      !before.known.has(run) &&
      run.attempt === 1 &&
      run.origin !== 'backfill' &&
      !run.isWild &&
      run.slot <= time &&
      !(run.slot <= Date.parse(run.origin === 'slot' ? lastScheduleTime : manualTime)) &&
      !(run.origin === 'slot' && run.nominal <= Date.parse(startedTime));
    const known = new Set([...[...before.known].slice(-50), ...shown]);
    const isInOrder = (run: Run): boolean =>
      run.origin !== 'slot' ||
      ![...shown].some((other) => other.origin === 'slot' && other.slot < run.slot && other.nominal >= run.nominal);
    const counted = before.counted + Math.min(50, [...shown].filter((run) => isCounted(run) && isInOrder(run)).length);
    this.#memory = { optOuts, sight: this.#creations.see(children, before.sight), shown, counted, known };

    for (const child of wanted) {
      const name = child.metadata.labels?.['cronresource.io/run'];
      const lastAt = this.#isWild ? now : time;
      const last = this.#requests.get(name) ?? { askedAt: lastAt, lastAt, form: spec.form, editedAt: -NEVER };
      const editedAt = last.form === spec.form ? last.editedAt : last.lastAt;
      this.#requests.set(name, { askedAt: last.askedAt, lastAt, form: spec.form, editedAt });
    }
    const since = metadata.generation > 1 ? toSecond(this.#isWild ? now : clock) : firstInstantOf(parent);
    // Of the clocks that have seen a form, the one that is furthest behind may be the one to record it.
    if (spec.calendar && !(this.#forms.get(spec.form)?.since <= since))
      this.#forms.set(spec.form, { calendar: spec.calendar, since });
    this.#liveness.mayAbsorb ||= spec.calendar?.windowed && (spec.policy === 'Extend' || this.#forms.size > 1);
    // Of the slots in an outage only the latest is counted, so that a long one adds nothing to the total.
    if (spec.calendar?.latest(now) > this.#lastSync) count(this.#counts, 'slots');
    this.#lastSync = now;
    const lastScheduled = this.#runs.findLast(({ origin }) => origin === 'slot');
    const followed = [...new Set([...shown, ...this.#runs.slice(-120)])].filter(
      (run) =>
        run.objects.size > 0 ||
        shown.has(run) ||
        run.latestEnd > time ||
        run === this.#runs.at(-1) ||
        run === lastScheduled,
    );
    // A run that fails in this sync may take another's place in the retention.
    for (const run of followed) this.#look(run, view);
    for (const run of followed) this.#follow(run, view);
  }

  /** What this sync shows of a run. */
  #look(run: Run, view: View): void {
    const { spec, time, children, shown, skew } = view;
    const roles = children.filter((child) => nameOf(child) === run.name && !isKept(child)).map(roleOf);
    run.mostSeen = Math.max(run.mostSeen ?? 0, roles.length);
    run.hiddenSince = roles.length < run.mostSeen ? (run.hiddenSince ?? time) : undefined;
    // It may be taken up with what is in sight alone, or fail for what has not appeared in time.
    run.wasSeen ||= children.some((child) => nameOf(child) === run.name);
    const isPartial = (shown.has(run) ? roles.length : run.mostSeen) < spec.roles.length && run.wasSeen;
    // Nothing says which variables an earlier value of `run-now` had.
    const isOutdated = run.form !== spec.form || (run.origin === 'run-now' && run.runNows < this.#runNows.size);
    run.isPartial ||=
      isPartial && shown.has(run) && (!spec.isValid || isOutdated || run !== this.#runs.at(-1) || run.isRestored);
    const isLost = !isWindow(run) && time >= run.hiddenSince + GRACE - 2 * skew - 1000;
    const lacksKept = shown.has(run) && spec.keepsAny && !children.some(isKept);
    if (isLost || ((isPartial || lacksKept) && time > run.slot + spec.lateness))
      [run.overAt, run.outcome] = [Math.min(run.overAt ?? time, time), undefined];
  }

  /** What reason this sync has to end a run. */
  #follow(run: Run, view: View): void {
    const { spec } = view;
    if (spec.calendar) moveEnd(run, view);
    run.goAt = Math.min(
      run.goAt,
      this.#isWild
        ? -NEVER
        : spec.calendar
          ? earliestDeletion(run, view)
          : run.isRecorded
            ? NEVER
            : (run.madeEnd ?? NEVER),
    );
  }

  /** The new parent has no status. Of a window whose objects are gone, nothing is left to say that it ran. */
  #noteRestore(parent): void {
    this.#forms.clear();
    this.#creations.unrecord(parent);
    this.#liveness.mayAbsorb = true;
    for (const run of this.#runs) {
      Object.assign(run, { isRestored: true, isRecorded: false });
      if (isWindow(run))
        [run.end, run.extendsAt, run.chainEnd] = [Math.min(run.end, run.madeEnd ?? -NEVER), undefined, undefined];
      run.hasLeftNothing = run.objects.size === 0 && run.origin === 'slot';
      if (run.hasLeftNothing && isWindow(run)) this.#forget(run);
    }
  }

  #forget(run: Run): void {
    this.#creations.forget(`${run.name} `);
    run.isWild = true;
  }

  stored(status: object): void {
    this.#memories.set(status, this.#memory);
    this.#liveness.note(status, this.#view);
    for (const { scheduledTime } of status.history ?? []) {
      if (Date.parse(scheduledTime) > this.#lastSync + LARGEST_SKEW) this.#premature.add(Date.parse(scheduledTime));
    }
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
    const run = before ? this.#byName.get(nameOf(object)) : this.#created(object, now);
    if (after) run.objects.set(roleOf(object), object);
    else run.objects.delete(roleOf(object));
    if (isDeletion(change)) {
      this.#creations.deleted(before, by);
      if (by === 'controller') this.#checkDeletion(run, object);
      else if (run.madeEnd === undefined) [run.overAt, run.outcome] = [run.overAt ?? now, undefined];
    } else if (after && hasFinished(after) && run.madeEnd === undefined && run.overAt === undefined) {
      const jobs = [...run.objects.values()].filter(({ kind }) => kind === 'Job');
      if (hasFailed(after) || jobs.every(hasFinished))
        [run.overAt, run.outcome] = [now, hasFailed(after) ? 'Failed' : 'Succeeded'];
    }
  }

  atRest({ parent, now, quietSince }): void {
    if (!parent) return;
    const { status } = parent;
    const view = { ...this.#view, spec: runSpecOf(parent), optOuts: this.#memories.get(status).optOuts };
    const { reason } = status.conditions.find(({ type }) => type === 'Ready');
    const fail = (rule: string, detail = reason): never => {
      throw new Violation(rule, `${detail} at ${iso(now)}`);
    };
    if (view.spec.isValid === (status.phase === 'Invalid')) fail('status does not say whether the spec is valid');
    if (!view.spec.isValid) return;
    if (isAhead(status, now) !== (reason === 'ClockWentBack')) fail('status does not say that the clock went back');
    if (reason === 'ClockWentBack') return;
    const { counted } = this.#memories.get(status);
    if (status.runCount < counted || status.runCount > this.#made)
      fail('runs are miscounted', `${status.runCount} of ${counted} to ${this.#made}`);
    this.#liveness.check(status, now, quietSince, view);
    if (!status.pending) this.#isAsked = false;
    // What has come through unharmed is protected afresh, until the end that the status now promises.
    for (const { name, endTime } of status.active ?? []) {
      const run = this.#byName.get(name);
      if (!run || run.isWild || !(Date.parse(endTime) > now) || run.goAt === NEVER) continue;
      [run.end, run.extendsAt, run.chainEnd] = [Date.parse(endTime), undefined, undefined];
      moveEnd(run, { ...view, time: now });
      run.goAt = earliestDeletion(run, { ...view, time: now });
    }
  }

  #checkDeletion(run: Run, object): void {
    const { time, spec } = this.#view;
    count(this.#counts, 'objects deleted');
    if (run.goAt > time + (run.goAt < NEVER ? 2 * this.#view.skew : 0)) {
      throw new Violation(
        spec.isValid ? 'deletes early' : 'a mistake deletes',
        `${object.kind}/${object.metadata.name} at ${iso(time)}`,
      );
    }
  }

  #runFor(object, now: number): Run {
    const view = this.#view;
    const { spec, time, skew } = view;
    const name = nameOf(object);
    if (!spec.isValid || spec.suspend) throw new Violation('creates while invalid or suspended', name);
    const slot = slotOf(object);
    const namesake = this.#byName.get(name);
    if (namesake) return namesake;
    const origin = name.includes('-now-') ? 'run-now' : /-b\w{6}/.test(name) ? 'backfill' : 'slot';
    // A backfill's slot waits on through an edit, with the stagger that it had.
    const delay = origin === 'backfill' ? delayOf(object) : spec.calendar.delay;
    const attempt = Number(/-r(\d+)$/.exec(name)?.[1] ?? 1);
    const { askedAt, editedAt } = this.#requests.get(name);
    const end = endOf(object);
    const run: Run = {
      ...{ name, slot, origin, attempt, nominal: slot - delay, form: spec.form, createdAt: now },
      ...{
        objects: new Map(),
        hasJobs: spec.jobs > 0,
        runNows: this.#runNows.size,
        madeEnd: end,
        end,
        latestEnd: end,
        goAt: NEVER,
        isWild: this.#isWild,
      },
      // A request that is made on time leaves no trace for 30 s, and the sync after that may be as late again.
      startedAt: askedAt - slot <= 2 * GRACE + skew ? slot : toSecond(askedAt) - 2 * skew,
    };
    const stood = [...this.#forms.values()]
      .filter(({ calendar }) => calendar.latest(slot) === slot)
      .filter(({ calendar, since }) => since <= slot + skew || calendar.openWindow(since)?.start === slot)
      .map(({ calendar }) => calendar);
    const runNows = this.#runs.filter((other) => other.origin === 'run-now' && other.attempt === 1).length;
    const ranges = this.#isBackfillRefused ? [...this.#backfills] : [spec.backfills];
    const isInBackfill =
      [...this.#forms.values()].some(({ calendar }) => calendar.delay === delay) &&
      ranges.some((holds) => holds?.(run.nominal));
    let fault: string | undefined;
    if (attempt > 1) fault = faultOfRetry(run, view);
    else if (origin === 'slot') fault = faultOfSlot(run, view, stood, editedAt);
    else if (origin === 'backfill' ? !isInBackfill : runNows >= this.#runNows.size) fault = 'runs without being asked';
    if (!fault && origin === 'slot' && end && attempt === 1 && end !== spec.calendar.windowEnd(slot))
      fault = 'is made with the wrong end';
    fault ??= faultOfOverlap(run, view);
    if (fault) throw new Violation(fault, `${object.metadata.name} at ${iso(time)}`);
    count(this.#counts, attempt > 1 ? 'retries' : origin === 'backfill' ? 'runs of backfills' : 'runs');
    this.#made += Number(attempt === 1);
    this.#byName.set(name, run);
    this.#runs.push(run);
    this.#look(run, view);
    this.#follow(run, view);
    return run;
  }

  #created(object, now: number): Run {
    const run = this.#runFor(object, now);
    const { time, spec } = this.#view;
    // The slot of a clock that was a year ahead comes round in the end. One from before a restore may be a window by now.
    const isJoined = run.hasLeftNothing && endOf(object) !== undefined;
    if (((run.isWild && !this.#isWild) || isJoined) && run.objects.size === 0) this.#forget(run);
    this.#look(run, this.#view);
    this.#follow(run, this.#view);
    // The exception: a window without Jobs that has closed without a record is made again after an edit.
    const end = endOf(object);
    const isUnrecorded = run.madeEnd <= time && !run.isRecorded && object.kind !== 'Job';
    const isOpen = run.latestEnd > time || (isUnrecorded && end !== run.madeEnd);
    const isRepeated = this.#creations.created(`${run.name} ${roleOf(object)}`, object, isOpen);
    count(this.#counts, 'objects created');
    this.#made += Number(Boolean(isRepeated || run.isWild));
    if (isRepeated && run.objects.size === 0) run.createdAt = now;
    // Its name may be that of another slot by now, under another stagger.
    if (!run.isRecorded && run.objects.size === 0 && delayOf(object) === spec.calendar.delay)
      run.nominal = slotOf(object) - spec.calendar.delay;
    // The same run, asked for again under the exception: at another time, or as a window no longer.
    if (
      run.objects.size === 0 &&
      (slotOf(object) !== run.slot || ((isRepeated || isUnrecorded) && end !== run.madeEnd))
    )
      Object.assign(run, { slot: slotOf(object), madeEnd: end, end, latestEnd: end });
    return run;
  }
}
