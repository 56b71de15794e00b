import { type Counts, count, Violation } from '../scenario.ts';
import { type Actor, hasFinished, slotOf } from './referee.ts';

interface Creation {
  /** Whether a request has brought a status that was written in sight of the object, or of its finish. */
  isRecorded: boolean;
  isFinishRecorded: boolean;
  isFinishSeen: boolean;
  /** Set as it is deleted. */
  exception?: 'always' | 'in a window';
  hadFinished?: boolean;
  slot?: number;
}

/** What one sync saw: each child's UID, and whether it had finished. */
export type Sight = [uid: string, finished: boolean][];

/** "A slot runs once", with its one exception. */
export class Creations {
  readonly #counts: Counts;
  readonly #byUid = new Map<string, Creation>();
  readonly #byKey = new Map<string, Creation>();
  /** A finish may be on record though the Job was made again under the exception. */
  readonly #finished = new Set<string>();

  constructor(counts: Counts) {
    this.#counts = counts;
  }

  /** `readBack` is the sight of the sync that wrote the status in this request. */
  see(children, readBack: Sight): Sight {
    for (const [uid, finished] of readBack) {
      const creation = this.#byUid.get(uid);
      creation.isRecorded = true;
      creation.isFinishRecorded ||= finished;
    }
    const ours = children.filter(({ metadata }) => this.#byUid.has(metadata.uid));
    for (const child of ours) this.#byUid.get(child.metadata.uid).isFinishSeen ||= hasFinished(child);
    return ours.map((child) => [child.metadata.uid, hasFinished(child)]);
  }

  hasFinished(key: string): boolean {
    return this.#byKey.get(key)?.hadFinished || this.#finished.has(key);
  }

  isFinishRecorded(object): boolean {
    return this.#byUid.get(object.metadata.uid).isFinishRecorded;
  }

  deleted(object, by: Actor): void {
    const creation = this.#byUid.get(object.metadata.uid);
    if (!creation) return;
    // A Job that finishes while the controller is deleting it is unfinished for all that the controller can know.
    creation.hadFinished = by === 'controller' ? creation.isFinishSeen : hasFinished(object);
    creation.slot = slotOf(object);
    if (by === 'controller') return;
    if (!creation.isRecorded) creation.exception = 'always';
    else if (!creation.isFinishRecorded) creation.exception = 'in a window';
  }

  /** No status records anything any more. A slot that a clock ahead has started early is still to come for the new parent. */
  unrecord({ metadata }): void {
    for (const creation of this.#byUid.values()) {
      creation.isRecorded = creation.isFinishRecorded = false;
      if (creation.slot > Date.parse(metadata.creationTimestamp)) creation.exception = 'always';
    }
  }

  forget(prefix: string): void {
    for (const key of this.#byKey.keys()) if (key.startsWith(prefix)) this.#byKey.delete(key);
  }

  /**
   * `key` names the slot and the place in the template. In an open window, what has not finished may come again.
   * Returns whether the exception was needed.
   */
  created(key: string, object, inOpenWindow: boolean): boolean {
    const earlier = this.#byKey.get(key);
    if (earlier && inOpenWindow && earlier.hadFinished === false) {
      count(this.#counts, 'objects made again in an open window');
    } else if (earlier?.exception === 'always' || (earlier?.exception && inOpenWindow)) {
      count(this.#counts, 'excused: gone, with no record left of it');
    } else if (earlier) throw new Violation('a slot runs twice', `${object.kind}/${object.metadata.name}`);
    if (earlier?.hadFinished) this.#finished.add(key);
    const creation = { isRecorded: false, isFinishRecorded: false, isFinishSeen: false };
    this.#byUid.set(object.metadata.uid, creation);
    this.#byKey.set(key, creation);
    return earlier?.exception === 'always';
  }
}
