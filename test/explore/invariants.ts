/** What must hold of the writes, whatever happens. Each exception here is one of docs/guarantees.md. */
import { Violation } from '../soak/scenario.ts';
import { type Case, MIDNIGHT, NEVER } from './cases.ts';

interface Made {
  times: number;
  /** The run, and its slot before the stagger with what else tells it from other runs. */
  run: string;
  slot: string;
  /** A request has brought a status that lists it, or that lists its finish. */
  isRecorded?: boolean;
  isFinishRecorded?: boolean;
  /** A sync has seen it; has seen it finished; and the last sync did not see it. */
  isSeen?: boolean;
  isFinishSeen?: boolean;
  isHidden?: boolean;
  /** It was made while the cache had yet to show an earlier run. */
  isBesideUnseen?: boolean;
  /** Its run has had a reason to end. */
  mayGo?: boolean;
  byHand?: 'unrecorded' | 'finish unrecorded' | 'recorded';
}

export interface Log {
  made: Record<string, Made>;
  /** The slots that a stored status has said did not run, as [first, last]. */
  reported: number[][];
  wasPaused?: boolean;
  wasWiped?: boolean;
  wasWipedWithoutObjects?: boolean;
}

const idOf = ({ kind, metadata }): string => `${kind}/${metadata.name}`;
const runOf = ({ metadata }): string => metadata.labels['cronresource.io/run'];
const secondsOf = (time: string): number => (Date.parse(time) - MIDNIGHT) / 1000;
const slotOf = ({ metadata }): number => secondsOf(metadata.annotations['cronresource.io/scheduled-time']);
const staggerOf = ({ metadata }): number => Number(metadata.annotations['cronresource.io/stagger-seconds'] ?? 0);
const isBackfill = (run: string): boolean => /-b\w{6}/.test(run);
const isRerun = (run: string): boolean => run.includes('-rerun-');
const isManual = (run: string): boolean => run.includes('-now-');
const policyOf = ({ spec }: Case): string => (spec.template ? (spec.concurrencyPolicy ?? 'Forbid') : 'Extend');

export function noteDeletedByHand(log: Log, object): Log {
  const made = log.made[idOf(object)];
  const byHand = !made.isRecorded ? 'unrecorded' : made.isFinishRecorded ? 'recorded' : 'finish unrecorded';
  const entries = Object.entries(log.made).map(([id, other]) => [
    id,
    other.run === made.run ? { ...other, mayGo: true } : other,
  ]);
  return {
    ...log,
    made: { ...Object.fromEntries(entries), [idOf(object)]: { ...made, byHand, isFinishSeen: Boolean(object.status) } },
  };
}

/** Whether the spec that a sync is shown gives the object's run a reason to end. */
function hasEnded(theCase: Case, object, { clock, parent, hidden, shown }, objects, log: Log): boolean {
  const { slots, offset = 0 } = theCase.timetables[parent.timetable];
  // A run keeps its stagger through an edit.
  const shift = offset - staggerOf(object);
  const [run, slot, policy] = [runOf(object), slotOf(object), policyOf(theCase)];
  const isValid = !parent.broken && !hidden;
  const isOpen = slots.some(([start, end]) => start <= clock && clock < end);
  // A window that opened in a pause is joined after it, and so follows a `run-now` of that time.
  const isFollowed =
    slots.some(([start]) => start > slot - Number(isManual(run)) && start <= clock) ||
    parent.status?.pending?.length > 0 ||
    (isManual(run) ? isOpen && log.wasPaused : parent.runNow);
  if (isValid && (parent.suspend || (policy === 'Replace' && isFollowed && !isBackfill(run) && !isRerun(run))))
    return true;
  const madeFor = object.metadata.annotations['cronresource.io/end-time'];
  if (madeFor) {
    const own = isManual(run)
      ? secondsOf(madeFor)
      : slots.map(([start, end]) => [start - shift, end - shift]).find(([start]) => start === slot)?.[1];
    // An edit that is first seen after a window has closed finds it closed.
    const isEditUnrecorded = parent.generation !== parent.status?.observedGeneration && secondsOf(madeFor) <= clock;
    const isNewest =
      Object.values(log.made).at(-1).run === run &&
      objects.every((other) => runOf(other) === run || slotOf(other) < slot);
    if (isEditUnrecorded) return true;
    // `Extend` gives a `run-now` the slots that it meets, and an edit then treats it as theirs.
    if (isManual(run) && policy === 'Extend' && parent.timetable > 0 && !isOpen) return true;
    // An edit that takes its slot away gives it the end of the window that is open then.
    const editedAt = secondsOf(parent.status?.cursor.sinceTime);
    const given = slots.findLast(([start, end]) => start <= editedAt && editedAt < end)?.[1] ?? NEVER;
    if (own === undefined) return !isOpen || Math.min(given, secondsOf(madeFor)) <= clock;
    const isExtended = policy === 'Extend' && isNewest && !log.wasPaused;
    return (
      slots.reduce(
        (end, [start, next]) => (isExtended && start - shift > slot && start <= end ? Math.max(end, next) : end),
        own,
      ) <= clock
    );
  }
  const timeout = Number.parseInt(theCase.spec.completionCriteria?.timeout ?? `${NEVER}`, 10);
  const job = shown.find((other) => other.kind === 'Job' && runOf(other) === run);
  const hasFailedToAppear = !objects.some((other) => other.kind === 'Job' && runOf(other) === run) && clock > slot + 45;
  // A Job that was made again under the exception may be of a run that is over.
  const hasFinished = (made: Made): boolean => made.run === run && (made.isFinishSeen || made.times > 1);
  const isOver = job?.status || hasFailedToAppear || Object.values(log.made).some(hasFinished);
  // A Job that still runs when its run is over is deleted before the next run starts, and any other object after that.
  const isInTheWay = job && !job.status && isFollowed;
  return (
    clock >= slot + timeout || (isOver && (isInTheWay || Object.values(log.made).some((other) => other.run !== run)))
  );
}

function checkCreation(theCase: Case, object, { clock, parent, left, shown }, log: Log, before: Log): Made {
  const { slots } = theCase.timetables[parent.timetable];
  const run = runOf(object);
  const earlier = log.made[idOf(object)];
  const slot =
    earlier?.slot ??
    `${object.kind} ${isManual(run) ? 'now' : slotOf(object) - staggerOf(object)} ${/-r\d+$/.exec(run) ?? ''}`;
  const isInOwnWindow = clock < secondsOf(object.metadata.annotations['cronresource.io/end-time']);
  const isOpen = slots[0].length > 1 && isInOwnWindow;
  for (const twin of Object.values(log.made).filter((made) => made.slot === slot)) {
    const isHealed = isOpen && twin === earlier && (!twin.isFinishSeen || twin.byHand === 'finish unrecorded');
    // The exception: someone else deleted it before its record was read back.
    if (!isHealed && twin.byHand !== 'unrecorded') throw new Violation('a slot runs twice', idOf(object));
  }
  const isExclusive = ['Forbid', 'Replace', 'Queue'].includes(policyOf(theCase));
  const isFirst =
    !left.some((other) => runOf(other) === run) &&
    !Object.values(before.made).some((made) => made.run === run && !made.mayGo);
  for (const other of isExclusive && isFirst ? left : []) {
    const isUnfinished =
      slots[0].length > 1
        ? !parent.keep || other.kind === 'Job'
        : other.kind === 'Job' && !other.status && !parent.keep;
    // A Job that was made again under the exception may be of a run that is over.
    if (slots[0].length === 1 && log.made[idOf(other)].times > 1) continue;
    // The exception: a run that has failed, here for want of an object, is over though its Job runs.
    const isWanting = (made: Made): boolean => made.run === runOf(other) && made.byHand === 'unrecorded';
    const isTooLate = theCase.timetables[parent.timetable].schedule.scheduleWindow && clock > slotOf(other) + 45;
    if (isTooLate && Object.values(log.made).some(isWanting)) continue;
    const { isHidden } = before.made[idOf(other)];
    const { isRecorded } = log.made[idOf(other)];
    // The exceptions: the cache hides it before it is on record, or from two syncs in a row.
    const isOutOfSight = !shown.some((seen) => idOf(seen) === idOf(other)) && (!isRecorded || isHidden || log.wasWiped);
    if (isUnfinished && !isOutOfSight && !(isBackfill(run) && isBackfill(runOf(other)))) {
      throw new Violation('two runs overlap', `${idOf(object)} beside ${idOf(other)}`);
    }
  }
  const isUnseen = (other): boolean => runOf(other) !== run && !log.made[idOf(other)].isSeen;
  return { times: (earlier?.times ?? 0) + 1, run, slot, isBesideUnseen: left.some(isUnseen) || undefined };
}

/** Every create and delete must follow from the status in the request, except in a parent's first sync. */
function checkStoredFirst({ clock, parent: { status }, created, deleted }): void {
  if (!status) return;
  const { pending = [], active = [], retained = [], cursor } = status;
  const isIn = (runs, object, holds): boolean => runs.some((run) => run?.name === runOf(object) && holds(run));
  const hasCome = (time): boolean => secondsOf(time) <= clock;
  for (const object of created) {
    const isRequested = isIn([cursor.next, ...pending], object, ({ requestTime }) => hasCome(requestTime));
    if (!isRequested && !isIn(active, object, ({ held }) => !held))
      throw new Violation('acts before it stores', idOf(object));
  }
  for (const object of deleted) {
    const isOver =
      isIn(cursor.past ?? [], object, () => true) || isIn(retained, object, (run) => hasCome(run.deleteTime));
    if (!isOver && !isIn(active, object, (run) => run.held || hasCome(run.endTime))) {
      throw new Violation('acts before it stores', idOf(object));
    }
  }
}

/** Judges the writes of one sync, and returns the log with them. */
export function judgeSync(theCase: Case, { log: before, objects }, writes): Log {
  const { parent, shown, deleted, created, stored } = writes;
  const log = { ...before, made: { ...before.made } };
  if (parent.paused || parent.suspend) log.wasPaused = true;
  const listed = parent.status?.active ?? [];
  for (const object of objects) {
    const made = log.made[idOf(object)];
    const seen = shown.find(({ metadata }) => metadata.uid === object.metadata.uid);
    const record = listed.find(({ name }) => name === made.run);
    const isIn = (list) => list?.some((key) => key.startsWith(object.kind));
    log.made[idOf(object)] = {
      ...made,
      isSeen: made.isSeen || Boolean(seen),
      isHidden: !seen,
      isFinishSeen: made.isFinishSeen || Boolean(seen?.status),
      isRecorded: made.isRecorded || (isIn(record?.objects) && !isIn(record?.awaited)),
      isFinishRecorded: made.isFinishRecorded || isIn(record?.finished),
    };
    log.made[idOf(object)].mayGo ||= hasEnded(theCase, object, writes, objects, log);
  }
  for (const object of deleted) {
    const isLast = object.kind === (theCase.spec.template?.resources?.at(-1).kind ?? 'Job');
    const isKept = object.metadata.annotations['cronresource.io/keep'] || (parent.keep && isLast && !parent.broken);
    if (isKept) throw new Violation('deletes what is kept', idOf(object));
    if (!log.made[idOf(object)].mayGo) throw new Violation('deletes early', idOf(object));
  }
  for (const object of created) {
    const made = checkCreation(theCase, object, writes, log, before);
    delete log.made[idOf(object)];
    log.made[idOf(object)] = made;
  }
  checkStoredFirst(writes);
  for (const { name, outcome, scheduledTime, throughTime = scheduledTime } of stored?.history ?? []) {
    const range = [scheduledTime, throughTime].map(secondsOf);
    const isNew = !log.reported.some(([first, last]) => first <= range[0] && range[1] <= last);
    if (isNew && !isManual(name) && (outcome === 'Missed' || outcome === 'Skipped'))
      log.reported = [...log.reported, range];
  }
  return log;
}

/** Judges a world in which the faults are over, every Job has finished, and no sync is due. */
export function judgeRest(theCase: Case, { parent, objects, log, time }): void {
  const { status } = parent;
  const ready = status.conditions.find(({ type }) => type === 'Ready');
  const { slots, offset = 0 } = theCase.timetables[parent.timetable];
  const wasMade = (slot: number): boolean => Object.values(log.made).some((made) => made.slot.includes(` ${slot} `));
  for (const [start] of slots.filter(([slot]) => slot >= secondsOf(status.cursor.sinceTime))) {
    const isReported = log.reported.some(([first, last]) =>
      [start, start - offset, start + 30].some((slot) => first <= slot && slot <= last),
    );
    const isAbsorbed =
      slots[0].length > 1 &&
      (policyOf(theCase) === 'Extend' || parent.generation > 1) &&
      start - offset <= secondsOf(status.lastScheduleTime);
    if (!wasMade(start - offset) && !isReported && !isAbsorbed)
      throw new Violation('a slot is lost in silence', `${start}`);
  }
  const isOpen = slots.some(([start, end]) => start <= time && time < end);
  const perishable = objects.filter(
    (object) => !parent.keep || object.kind !== (theCase.spec.template.resources?.at(-1).kind ?? 'Job'),
  );
  // The exception: a window that has lost both its record and its objects.
  const isErased = log.wasWipedWithoutObjects || (log.wasWiped && Object.values(log.made).at(-1).byHand);
  if (isOpen && objects.length === 0 && !isErased) throw new Violation('an open window has no objects', `${time}`);
  // The exception: a run starts beside one that the cache has not shown.
  if (isOpen && objects.filter((object) => !log.made[idOf(object)].isBesideUnseen).length > 1)
    throw new Violation('two runs overlap', `${objects.map(idOf)}`);
  // Beside the last plain run, the latest one that failed keeps its objects.
  const hasFailed = (object): boolean => object.status?.conditions?.some(({ type }) => type === 'Failed');
  // If a Job was deleted before the status recorded it, its run may have ended either way, whatever a second Job shows.
  const isOutcomeUnknown = (object): boolean => {
    const job = log.made[`Job/${runOf(object)}`];
    return job?.byHand === 'unrecorded' || job?.times > 1;
  };
  const order = Object.keys(log.made);
  const inOrder = perishable.toSorted((a, b) => order.indexOf(idOf(a)) - order.indexOf(idOf(b)));
  const isOfLastRun = (object): boolean => runOf(object) === runOf(inOrder.at(-1));
  const failure = inOrder.findLast((object) => (isOutcomeUnknown(object) ? !isOfLastRun(object) : hasFailed(object)));
  const plainRuns = failure && !isOfLastRun(failure) ? 2 : 1;
  if (!isOpen && new Set(perishable.map(runOf)).size > (slots[0].length > 1 ? 0 : plainRuns)) {
    throw new Violation('objects outlive their run', `${perishable.map(idOf)}`);
  }
  // The exception: a run that was taken up without its Job lasts until the next slot, like any that has none.
  const hasLostItsJob = ({ name, objects: keys }): boolean =>
    log.made[`Job/${name}`]?.byHand && !keys.some((key) => key.startsWith('Job'));
  if (!isOpen && (status.pending || ready.status !== 'True' || !(status.active ?? []).every(hasLostItsJob)))
    throw new Violation('does not come to rest', ready.message);
  const { phase, total, succeeded, failed } = status.backfill ?? {};
  const isCounted = succeeded + failed === total || (log.wasWiped && succeeded + failed < total);
  const hasRerun =
    Object.values(log.made).some(({ run }) => isRerun(run)) || status.history?.some(({ name }) => isRerun(name));
  if (theCase.annotations?.['cronresource.io/rerun'] && !hasRerun)
    throw new Violation('a rerun is lost in silence', `${time}`);
  if (
    theCase.annotations?.['cronresource.io/backfill'] &&
    !(phase === 'Completed' && total === Math.min(2, slots.length) && isCounted)
  ) {
    throw new Violation('a backfill is miscounted', JSON.stringify(status.backfill));
  }
}
