/** The log of each run's objects, and the invariants that hold for every run, whether of a schedule or of a workflow. */
import { type Counts, count, iso, Violation } from '../scenario.ts';
import {
  type Actor,
  annotationOf,
  CACHE_GRACE,
  hasFinished,
  idOf,
  isDeletion,
  isJob,
  isKept,
  runNameOf,
  SKEW,
} from './judge.ts';

export interface Run {
  name: string;
  scheduledTime: number;
  /** `scheduledTime` without the stagger. */
  slot: number;
  /** For a window: the end that its objects were created with. */
  endTime?: number;
  /** Its objects that exist now, except the kept ones, by UID. */
  objects: Map<string, object>;
  /** Set once a request's status has listed it as active. */
  hasStarted?: boolean;
  /** Set once a user has deleted one of its objects. */
  isDamaged?: boolean;
}

export const isManual = (name: string): boolean => name.includes('-now-');
export const isBackfill = (name: string): boolean => /-b\w{6}/.test(name);
export const isScheduled = (name: string): boolean => !isManual(name) && !isBackfill(name) && !/-r\d+$/.test(name);
export const recordOf = (records, name: string) => records?.find((record) => record.name === name);
/** Whether a pending run is due, and has been for longer than a cache is waited for. */
export const isOverdue = ({ requestTime, dueTime, scheduledTime }, now: number): boolean =>
  Date.parse(requestTime ?? dueTime ?? scheduledTime) + CACHE_GRACE < now;
const lists = (keys, { kind, metadata }) => keys?.some((key) => key.startsWith(kind) && key.endsWith(metadata.name));

export class RunLog {
  /** By name, oldest first. */
  readonly runs = new Map<string, Run>();
  /** The runs that have objects now. */
  readonly live = new Set<Run>();
  readonly #counts: Counts;
  /** The latest object that was created for each slot and place in the template. */
  readonly #created = new Map<string, { isRecorded?: boolean; isFinishRecorded?: boolean; exception?: string }>();
  /** The slots that statuses have named as next. The status of an invalid spec still has that run, but does not name it. */
  readonly #announced = new Set<string>();
  #request: { status; children; clock: number };

  constructor(counts: Counts) {
    this.#counts = counts;
  }

  /** `status` is the one in the request. */
  synced(status, children, clock: number): void {
    this.#request = { status, children, clock };
    this.#announced.add(status?.nextScheduleTime);
    for (const run of this.live) {
      const active = recordOf(status?.active, run.name);
      run.hasStarted ||= active !== undefined;
      const isOver = recordOf(status?.retained, run.name) !== undefined;
      for (const object of run.objects.values()) {
        const created = this.#created.get(this.#placeOf(object));
        created.isRecorded ||= isOver || (lists(active?.objects, object) && !lists(active.awaited, object));
        created.isFinishRecorded ||= hasFinished(object) && lists(active?.finished, object);
      }
    }
  }

  /** Logs a write, and returns the run of its object. `isExclusive` says whether runs must not overlap. */
  changed(change, by: Actor, isExclusive: (run: Run, other: Run) => boolean): Run {
    const object = change.after ?? change.before;
    if (!change.before) this.#logRun(object);
    const run = this.runs.get(runNameOf(object));
    if (!change.before) this.#checkStatusAllowsCreate(run, object);
    if (isDeletion(change) && by === 'controller') this.#checkStatusAllowsDelete(run, object);
    if (isKept(object)) return run;
    if (!change.before) this.#checkCreatedOnce(object);
    if (!change.before && run.objects.size === 0) this.#checkNoOverlap(run, isExclusive);
    if (isDeletion(change)) this.#logDeletion(run, change.before, by);
    if (change.after) run.objects.set(object.metadata.uid, object);
    else run.objects.delete(object.metadata.uid);
    this.live[run.objects.size > 0 ? 'add' : 'delete'](run);
    return run;
  }

  /** Exception 6: a restored parent has no record, so an open window, or a slot that a fast clock started early, may run again. */
  restored({ metadata }): void {
    for (const created of this.#created.values()) created.isRecorded = created.isFinishRecorded = false;
    for (const { slot, scheduledTime, endTime, objects } of this.runs.values()) {
      if (objects.size > 0 || (endTime ?? scheduledTime) <= Date.parse(metadata.creationTimestamp)) continue;
      for (const place of this.#created.keys()) if (place.startsWith(`${slot} `)) this.#created.delete(place);
    }
  }

  fail(rule: string, subject: string): never {
    throw new Violation(rule, `${subject} at ${iso(this.#request.clock)}`);
  }

  #logRun(object): void {
    const name = runNameOf(object);
    if (this.runs.get(name)?.objects.size > 0) return;
    if (!this.runs.has(name)) count(this.#counts, 'runs');
    const scheduledTime = Date.parse(annotationOf(object, 'scheduled-time'));
    const slot = scheduledTime - 1000 * Number(annotationOf(object, 'stagger-seconds') ?? 0);
    const endTime = Date.parse(annotationOf(object, 'end-time')) || undefined;
    this.runs.set(name, { ...this.runs.get(name), name, scheduledTime, slot, endTime, objects: new Map() });
  }

  #placeOf(object): string {
    const { name, slot } = this.runs.get(runNameOf(object));
    const task = object.spec?.template?.spec.containers[0].name;
    return `${isScheduled(name) ? slot : name} ${object.kind} ${object.metadata.labels.replica} ${task}`;
  }

  #logDeletion(run: Run, object, by: Actor): void {
    const created = this.#created.get(this.#placeOf(object));
    const isFinishKnown =
      created.isFinishRecorded ||
      (by === 'controller' &&
        this.#request.children.some((child) => child.metadata.uid === object.metadata.uid && hasFinished(child)));
    run.isDamaged ||= by === 'user';
    if (by === 'user' && !created.isRecorded) created.exception = '2, deleted before it was recorded';
    else if (!isJob(object) || !isFinishKnown) created.exception = '1, created again in an open window';
  }

  /** No slot's objects are created twice. */
  #checkCreatedOnce(object): void {
    const earlier = this.#created.get(this.#placeOf(object));
    const isOpenWindow = annotationOf(object, 'end-time') !== undefined;
    if (earlier && !earlier.exception?.startsWith('2') && !(earlier.exception && isOpenWindow))
      this.fail('a slot runs twice', idOf(object));
    if (earlier) count(this.#counts, `exception ${earlier.exception}`);
    count(this.#counts, 'objects created');
    this.#created.set(this.#placeOf(object), {});
  }

  /** Under `Forbid`, `Replace` and `Queue`, two unfinished runs never have objects together. */
  #checkNoOverlap(run: Run, isExclusive: (run: Run, other: Run) => boolean): void {
    const { status, children, clock } = this.#request;
    for (const other of this.live) {
      const work = [...other.objects.values()].filter(
        (object) => other.endTime || (isJob(object) && !hasFinished(object)),
      );
      if (work.length === 0 || !isExclusive(run, other)) continue;
      const isShown = work.some(({ metadata }) => children.some((child) => child.metadata.uid === metadata.uid));
      const isListed = recordOf(status?.active, other.name) ?? recordOf(status?.pending, other.name);
      const isTooSoon = !other.hasStarted && clock < other.scheduledTime + CACHE_GRACE - SKEW;
      if (isShown || isListed || isTooSoon) this.fail('two runs overlap', `${run.name} beside ${other.name}`);
      count(this.#counts, 'exception 3, started beside a run that the cache hides');
    }
  }

  /** Every create follows from the status in the request, unless the parent has no status yet. */
  #checkStatusAllowsCreate(run: Run, object): void {
    const { status } = this.#request;
    const record = recordOf(status?.pending, run.name) ?? recordOf(status?.active, run.name);
    const slot = iso(run.scheduledTime);
    const isNext = status?.phase === 'Invalid' ? this.#announced.has(slot) : status?.nextScheduleTime === slot;
    const isAllowed = record ? !record.held && lists(record.objects, object) : isNext;
    if (status && !isAllowed) this.fail('creates what the status does not ask for', idOf(object));
  }

  /** Every delete follows from the status in the request, and no kept object is ever deleted. */
  #checkStatusAllowsDelete(run: Run, object): void {
    const { status, clock } = this.#request;
    const [active, retained] = [recordOf(status?.active, run.name), recordOf(status?.retained, run.name)];
    const isWanted = active ? !active.held : retained !== undefined;
    const isDue = Date.parse(active?.endTime ?? retained?.deleteTime) <= clock + SKEW;
    if (isKept(object)) this.fail('deletes what is kept', idOf(object));
    if (!status || (isWanted && !isDue)) this.fail('deletes what the status still wants', idOf(object));
    count(this.#counts, 'objects deleted');
  }
}
