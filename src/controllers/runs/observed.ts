import type { EnabledKinds } from '../../api/child-kinds.ts';
import {
  CREATED_AS_ANNOTATION,
  CREATED_IN_ANNOTATION,
  END_TIME_ANNOTATION,
  LAST_APPLIED_ANNOTATION,
  RUN_LABEL,
  SCHEDULED_TIME_ANNOTATION,
  STAGGER_ANNOTATION,
} from '../../api/markers.ts';
import { type KubeObject, objectKey } from '../../api/objects.ts';
import { earliest, SECOND } from '../../time/instants.ts';
import { type Origin, originOf, runName } from './run-names.ts';

/** The children whose labels name one run. */
export interface ObservedRun extends Origin {
  name: string;
  scheduledTime: number;
  endTime?: number;
  /** The stagger offset of its slot, if it had one. */
  offset?: number;
  /** When the API server created the first of them. */
  createdAt?: number;
  objects: Map<string, KubeObject>;
}

const NOTHING: ReadonlyMap<string, KubeObject> = new Map();

function timeOf(text: string | undefined): number | undefined {
  const time = Date.parse(text ?? '');
  return time >= 0 ? time : undefined;
}

/** Whether someone made the object from one of ours, under another name or in another namespace. */
function isCopy({ metadata: { name, namespace, annotations = {} } }: KubeObject, home: string | undefined): boolean {
  if ((annotations[CREATED_AS_ANNOTATION] ?? name) !== name) return true;
  const madeIn = home ?? annotations[CREATED_IN_ANNOTATION];
  if (namespace === undefined || madeIn !== undefined) return namespace !== undefined && namespace !== madeIn;
  // 0.1.0 did not record the namespace, but Metacontroller's copy of the request has it.
  return annotations[LAST_APPLIED_ANNOTATION]?.includes(`"namespace":"${namespace}"`) === false;
}

/**
 * The children of a request, sorted into runs. Metacontroller adopts any ownerless object with the parent's label,
 * so anyone may have made a child. One whose labels and annotations disagree belongs to no run, and is never deleted.
 */
export class Observed {
  readonly byKey = new Map<string, KubeObject>();
  readonly runs = new Map<string, ObservedRun>();
  /** The name of a slot's run. */
  readonly nameOf: (slot: number) => string;
  readonly #runByKey = new Map<string, ObservedRun>();
  readonly #kinds: EnabledKinds;
  readonly #parent: KubeObject;

  constructor(parent: KubeObject, children: KubeObject[], kinds: EnabledKinds, nameOf: (slot: number) => string) {
    this.nameOf = nameOf;
    this.#kinds = kinds;
    this.#parent = parent;
    for (const child of children) {
      const key = objectKey(child, parent.metadata.namespace);
      this.byKey.set(key, child);
      const run = isCopy(child, parent.metadata.namespace) ? undefined : this.#runFor(child);
      if (!run) continue;
      run.objects.set(key, child);
      run.createdAt = earliest(run.createdAt, timeOf(child.metadata.creationTimestamp));
      this.#runByKey.set(key, run);
    }
  }

  runOf(key: string): ObservedRun | undefined {
    return this.#runByKey.get(key);
  }

  objectsOf({ name }: { name: string }): ReadonlyMap<string, KubeObject> {
    return this.runs.get(name)?.objects ?? NOTHING;
  }

  /** Whether the request would hold the object if it existed. Nothing is known of a kind that is not watched. */
  canSee(key: string): boolean {
    if (this.byKey.has(key)) return true;
    const kind = key.slice(0, key.indexOf('/'));
    const prefix = kind + (kind.includes('.') ? '/' : '.v');
    return [...this.#kinds.watched.keys()].some((watched) => watched.startsWith(prefix));
  }

  /** Whether a run of this time would have this name. */
  #fits(name: string, scheduledTime: number, offset?: number): boolean {
    return this.nameOf(scheduledTime) === name || runName(this.#parent, scheduledTime, originOf(name), offset) === name;
  }

  /** Two syncs of a stale parent can give the objects of one `run-now` different times. The run takes the earliest. */
  #runFor({ metadata: { labels, annotations = {} } }: KubeObject): ObservedRun | undefined {
    const name = labels?.[RUN_LABEL];
    const scheduledTime = timeOf(annotations[SCHEDULED_TIME_ANNOTATION]);
    if (name === undefined || scheduledTime === undefined) return undefined;
    const known = this.runs.get(name);
    if (known && known.scheduledTime <= scheduledTime) return known;
    const seconds = Number(annotations[STAGGER_ANNOTATION]);
    const offset = seconds > 0 && seconds * SECOND < scheduledTime ? seconds * SECOND : undefined;
    if (!this.#fits(name, scheduledTime, offset)) return known;
    const times = { scheduledTime, endTime: timeOf(annotations[END_TIME_ANNOTATION]), offset };
    if (known) return Object.assign(known, times);
    const run: ObservedRun = { name, ...originOf(name), ...times, objects: new Map() };
    this.runs.set(name, run);
    return run;
  }
}

/** The slot, before the stagger, that an object was created for. NaN if its annotations do not say. */
export function slotOfObject({ metadata: { annotations = {} } }: KubeObject): number {
  return (
    Date.parse(annotations[SCHEDULED_TIME_ANNOTATION] ?? '') - Number(annotations[STAGGER_ANNOTATION] ?? 0) * SECOND
  );
}
