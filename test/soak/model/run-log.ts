/** The log of each run's objects, and the invariants that hold for every run, whether of a schedule or of a workflow. */
import { type Counts, count, iso } from '../scenario.ts';
import { type Actor, CACHE_GRACE, check, SKEW } from './judge.ts';
import { annotationOf, hasFinished, idOf, isDeletion, isJob, isKept, runNameOf } from './objects.ts';

export interface Run {
  name: string;
  scheduledTime: number;
  /** `scheduledTime` without the stagger. */
  slot: number;
  /** For a window: the end that its objects were created with. */
  endTime?: number;
  /** Its objects that exist now, except the kept ones, by UID. */
  objects: Map<string, object>;
  /** Whether a status has shown that the hook saw its objects. */
  wasSeen?: boolean;
  hasObjectDeletedByUser?: boolean;
  /** Whether it had objects before, all of which were deleted. */
  isRecreated: boolean;
}

export const isManual = (name: string): boolean => name.includes('-now-');
export const isBackfill = (name: string): boolean => /-b\w{6}/.test(name);
export const isScheduled = (name: string): boolean => !isManual(name) && !isBackfill(name) && !/-r\d+$/.test(name);
export const recordOf = (records, name: string) => records?.find((record) => record.name === name);
const lists = (keys, { kind, metadata }) => keys?.some((key) => key.startsWith(kind) && key.endsWith(metadata.name));

export class RunLog {
  readonly runs = new Map<string, Run>();
  /** The runs that have objects now. */
  readonly live = new Set<Run>();
  /** What is known of the latest object that was created for each slot and place in the template. */
  readonly #created = new Map<string, { isRecorded?; isFinishRecorded?; mayRepeat?: 'always' | 'in a window' }>();
  /** Each `nextScheduleTime` so far. While the spec is invalid, the status keeps that run but does not name it. */
  readonly #announced = new Set<string>();
  #request: { uid: string; status; children; clock: number };

  constructor(private readonly counts: Counts) {}

  /** `status` is the part of the request's status that lists the runs. */
  synced({ parent: { metadata }, children, clock }, status): void {
    if (metadata.uid !== this.#request?.uid) this.#restored(Date.parse(metadata.creationTimestamp));
    this.#request = { uid: metadata.uid, status, children, clock };
    this.#announced.add(status?.nextScheduleTime);
    for (const run of this.live) {
      const [active, retained] = [recordOf(status?.active, run.name), recordOf(status?.retained, run.name)];
      // After an outage, the sync that first sees a window's objects may also end it.
      run.wasSeen ||= active !== undefined || recordOf(status?.history, run.name)?.outcome === 'Ended';
      for (const object of run.objects.values()) {
        const created = this.#created.get(this.#placeOf(object));
        created.isRecorded ||= retained || (lists(active?.objects, object) && !lists(active.awaited, object));
        created.isFinishRecorded ||= hasFinished(object) && lists(active?.finished, object);
      }
    }
  }

  /** Checks and logs a write, and returns the run of its object. */
  changed(change, by: Actor, mustBeApart: (run: Run, other: Run) => boolean): Run {
    const object = change.after ?? change.before;
    const run = change.before ? this.runs.get(runNameOf(object)) : this.#checkCreate(object, mustBeApart);
    if (isDeletion(change) && by === 'controller') this.#checkDelete(run, object);
    if (isKept(object)) return run;
    if (isDeletion(change)) this.#logDeletion(run, object, by);
    if (change.after) run.objects.set(object.metadata.uid, object);
    else run.objects.delete(object.metadata.uid);
    if (run.objects.size > 0) this.live.add(run);
    else this.live.delete(run);
    return run;
  }

  #checkCreate(object, mustBeApart): Run {
    const name = runNameOf(object);
    const scheduledTime = Date.parse(annotationOf(object, 'scheduled-time'));
    const slot = scheduledTime - 1000 * Number(annotationOf(object, 'stagger-seconds') ?? 0);
    const endTime = Date.parse(annotationOf(object, 'end-time')) || undefined;
    const isRecreated = this.runs.has(name);
    if (!isRecreated) count(this.counts, 'runs');
    const isFirstObject = !this.live.has(this.runs.get(name));
    if (isFirstObject) this.runs.set(name, { name, scheduledTime, slot, endTime, objects: new Map(), isRecreated });
    const run = this.runs.get(name);

    // Every create follows from the status in the request, unless the parent has no status yet.
    const { status } = this.#request;
    const record = recordOf(status?.pending, name) ?? recordOf(status?.active, name);
    const announced = status?.phase === 'Invalid' ? this.#announced : new Set([status?.nextScheduleTime]);
    const isAskedFor = record ? !record.held && lists(record.objects, object) : announced.has(iso(scheduledTime));
    check(!status || isAskedFor, 'creates what the status does not ask for', idOf(object));
    if (isKept(object)) return run;

    // No slot's objects are created twice.
    const earlier = this.#created.get(this.#placeOf(object));
    const mayRepeat = earlier?.mayRepeat === 'always' || (earlier?.mayRepeat && endTime);
    check(!earlier || mayRepeat, 'a slot runs twice', idOf(object));
    count(this.counts, earlier ? `objects created again (exception ${endTime ? 1 : 2})` : 'objects created');
    this.#created.set(this.#placeOf(object), {});

    for (const other of this.live) if (isFirstObject && mustBeApart(run, other)) this.#checkNoOverlap(run, other);
    return run;
  }

  /** Two unfinished runs never have objects together. Exception 3: neither the cache nor the status shows the other. */
  #checkNoOverlap(run: Run, other: Run): void {
    const { status, clock } = this.#request;
    const isUnfinishedWindow = other.endTime && recordOf(status?.history, other.name)?.outcome !== 'Failed';
    const work = [...other.objects.values()].filter((one) => isUnfinishedWindow || (isJob(one) && !hasFinished(one)));
    if (work.length === 0) return;
    const isListed = recordOf(status?.active, other.name) ?? recordOf(status?.pending, other.name);
    // A parent without a status has no record of the other run, so it cannot wait for it.
    const wasWaitedFor = !status || other.wasSeen || clock >= other.scheduledTime + CACHE_GRACE - SKEW;
    const isHidden = !isListed && wasWaitedFor && !work.some((object) => this.#cached(object));
    check(isHidden, 'two runs overlap', `${run.name} beside ${other.name}`);
    count(this.counts, 'runs beside one that the cache hides (exception 3)');
  }

  /** Every delete follows from the status in the request, and no kept object is ever deleted. */
  #checkDelete(run: Run, object): void {
    const { status, clock } = this.#request;
    const record = recordOf(status?.active, run.name) ?? recordOf(status?.retained, run.name);
    const isDue = Date.parse(record?.outcome ? record.deleteTime : record?.endTime) <= clock + SKEW;
    check(!isKept(object), 'deletes what is kept', idOf(object));
    check(status && (!record || record.held || isDue), 'deletes what the status still wants', idOf(object));
    count(this.counts, 'objects deleted');
  }

  /** Exception 1: a window's objects come back, except a Job that is known to have finished. Exception 2: no record. */
  #logDeletion(run: Run, object, by: Actor): void {
    const created = this.#created.get(this.#placeOf(object));
    const isFinishKnown = by === 'user' ? created.isFinishRecorded : hasFinished(this.#cached(object) ?? {});
    if (!isFinishKnown) created.mayRepeat = 'in a window';
    if (by === 'user' && !created.isRecorded) created.mayRepeat = 'always';
    if (by === 'user') run.hasObjectDeletedByUser = true;
  }

  /** Exception 6: a restored parent has no records. A slot that is not over yet and has no objects left runs again. */
  #restored(time: number): void {
    for (const [place, created] of this.#created) {
      const run = [...this.runs.values()].findLast(({ slot }) => place.startsWith(`${slot} `));
      const isNotOver = run && !this.live.has(run) && (run.endTime ?? run.scheduledTime) > time;
      this.#created.set(place, { mayRepeat: isNotOver ? 'always' : created.mayRepeat });
    }
  }

  #placeOf(object): string {
    const { name, slot } = this.runs.get(runNameOf(object));
    const task = object.spec?.template?.spec.containers[0].name;
    return `${isScheduled(name) ? slot : name} ${object.kind} ${object.metadata.labels.replica} ${task}`;
  }

  #cached({ metadata }) {
    return this.#request.children.find((child) => child.metadata.uid === metadata.uid);
  }
}
