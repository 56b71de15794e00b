import {
  CREATED_AS_ANNOTATION,
  END_TIME_ANNOTATION,
  isKept,
  RUN_LABEL,
  SCHEDULED_TIME_ANNOTATION,
} from '../api/markers.ts';
import { type KubeObject, objectKey } from '../api/objects.ts';
import { earliest } from '../time/instants.ts';
import { manualToken, slotRunName } from './run-names.ts';

/** The children that say that they belong to one run. */
export interface ObservedRun {
  name: string;
  scheduledTime: number;
  /** Set for a run that `run-now` asked for. */
  token?: string;
  endTime?: number;
  /** When the API server created the first of them. */
  createdAt?: number;
  objects: Map<string, KubeObject>;
}

function timeOf(text: string | undefined): number | undefined {
  const time = Date.parse(text ?? '');
  return time >= 0 ? time : undefined;
}

/**
 * The children of a request, sorted into runs. Metacontroller adopts any ownerless object with the parent's label,
 * so a child may be anyone's. One whose labels do not hold together belongs to no run, and is never deleted.
 */
export class Observed {
  readonly byKey = new Map<string, KubeObject>();
  readonly runs = new Map<string, ObservedRun>();
  readonly #runByKey = new Map<string, ObservedRun>();

  constructor(parent: KubeObject, children: KubeObject[]) {
    for (const child of children) {
      const key = objectKey(child, parent.metadata.namespace);
      this.byKey.set(key, child);
      const run = this.#runFor(parent, child);
      if (!run) continue;
      run.objects.set(key, child);
      run.createdAt = earliest(run.createdAt, timeOf(child.metadata.creationTimestamp));
      this.#runByKey.set(key, run);
    }
  }

  runOf(key: string): ObservedRun | undefined {
    return this.#runByKey.get(key);
  }

  /** Whether `key` is a `keep` object that the run takes over instead of creating it. */
  isReusedBy(key: string, runName: string): boolean {
    const object = this.byKey.get(key);
    return (
      object !== undefined && isKept(object) && !object.metadata.deletionTimestamp && this.runOf(key)?.name !== runName
    );
  }

  #runFor(parent: KubeObject, { metadata }: KubeObject): ObservedRun | undefined {
    const { labels, annotations = {} } = metadata;
    const name = labels?.[RUN_LABEL];
    const scheduledTime = timeOf(annotations[SCHEDULED_TIME_ANNOTATION]);
    const isCopy = (annotations[CREATED_AS_ANNOTATION] ?? metadata.name) !== metadata.name;
    if (name === undefined || scheduledTime === undefined || isCopy) return undefined;
    let run = this.runs.get(name);
    if (run) return run;
    const token = manualToken(parent, name);
    if (token === undefined && slotRunName(parent, scheduledTime) !== name) return undefined;
    run = { name, scheduledTime, token, endTime: timeOf(annotations[END_TIME_ANNOTATION]), objects: new Map() };
    this.runs.set(name, run);
    return run;
  }
}
