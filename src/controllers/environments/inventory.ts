/** Compares the live objects of an environment with the manifests of its revisions. */

import type { EnvironmentStatus } from '../../api/environment-status.ts';
import { isKept } from '../../api/markers.ts';
import { type KubeObject, kindKey, objectKey } from '../../api/objects.ts';
import { annotated } from '../../kube/annotated.ts';
import { finishOf } from '../../kube/workload-state.ts';
import { wouldDeleteClaims } from '../../template/claims.ts';
import { canServeAs, leftBehind } from '../../template/left-behind.ts';
import { type Finding, findingsOf } from '../../template/readiness.ts';
import { orNone } from '../runs/state.ts';
import { CONTENT_ANNOTATION, contentOf, runsOnce } from './rendering.ts';
import type { RevisionChoice } from './rollback.ts';
import type { Sync } from './sync.ts';

type Objects = Map<string, KubeObject>;

export const describe = ({ key, why }: Finding): string => `${key} ${why}`;
export const keyOf = (object: KubeObject): string => objectKey(object, object.metadata.namespace);
const byKey = (objects: KubeObject[] = []): Objects => new Map(objects.map((object) => [keyOf(object), object]));

/** Claims that an earlier parent left behind and that this revision can use. They count as up to date. */
function usedClaims(sync: Sync, manifests: Objects): KubeObject[] {
  return [...leftBehind(sync)].flatMap(([key, claim]) => {
    const manifest = manifests.get(key);
    return manifest && canServeAs(claim, manifest)
      ? annotated(claim, { [CONTENT_ANNOTATION]: contentOf(manifest) })
      : [];
  });
}

export class Inventory {
  readonly live: Objects;
  /**
   * The manifests of the revision that the objects follow. `healthy` has those of the last healthy revision, and
   * `wanted` those of the current spec.
   */
  readonly manifests: Objects;
  readonly healthy: Objects;
  readonly wanted: Objects;
  /** The objects that are not healthy, in the order of their waves. */
  readonly findings: Finding[];
  readonly #sync: Sync;
  readonly #completed: Set<string>;

  constructor(sync: Sync, { followed, healthy, wanted }: RevisionChoice) {
    const { appliedRevision, healthyRevision, completedJobs } = sync.parent.status ?? {};
    this.#sync = sync;
    this.manifests = byKey(followed?.objects);
    this.live = byKey([...usedClaims(sync, this.manifests), ...sync.objects]);
    this.healthy = healthy === followed ? this.manifests : byKey(healthy?.objects);
    this.wanted = wanted?.name === followed?.name ? this.manifests : byKey(wanted?.objects);
    const recorded = followed?.name === appliedRevision ? completedJobs : [];
    this.#completed = new Set(
      followed?.name === healthyRevision ? followed?.objects.filter(runsOnce).map(keyOf) : recorded,
    );
    this.findings = findingsOf(this.manifests, (key, manifest) => this.#objectToCheck(key, manifest)).sort(
      (a, b) => a.wave - b.wave,
    );
  }

  /** Whether the kind is still enabled. If not, the hook could create the object but would never see it. */
  isWatched(manifest: KubeObject): boolean {
    const { watched, clusterScoped } = this.#sync.kinds;
    return watched.has(kindKey(manifest)) && !clusterScoped.has(kindKey(manifest));
  }

  isCurrent(key: string, manifests = this.manifests): boolean {
    const [object, manifest] = [this.live.get(key), manifests.get(key)];
    return object !== undefined && manifest !== undefined && contentOf(object) === contentOf(manifest);
  }

  /**
   * Whether the live object, the followed revision or the current spec marks the object as kept. Any one is enough,
   * because the gate may delay an edit and the API server may reject it. A StatefulSet is also kept while deleting it
   * would delete its claims.
   */
  isKept(key: string, isMarked = isKept): boolean {
    const live = this.live.get(key);
    if (isMarked === isKept && live && wouldDeleteClaims(live, this.#sync.related)) return true;
    return [this.live, this.manifests, this.wanted].some((objects) => {
      const object = objects.get(key);
      return object !== undefined && isMarked(object);
    });
  }

  /** Whether the stored status records that this `run-once` Job has succeeded. */
  hasRun(key: string): boolean {
    return this.#completed.has(key);
  }

  get completedJobs(): string[] | undefined {
    const hasSucceeded = (key: string): boolean =>
      this.isCurrent(key) && Boolean(finishOf(this.live.get(key) as KubeObject)?.succeeded);
    const keys = [...this.manifests.values()].filter(runsOnce).map(keyOf);
    return someOrNone(keys.filter((key) => this.hasRun(key) || hasSucceeded(key)));
  }

  get pendingChanges(): EnvironmentStatus['pendingChanges'] {
    const { manifests, wanted } = this;
    const differs = (key: string): boolean =>
      contentOf(manifests.get(key) as KubeObject) !== contentOf(wanted.get(key) as KubeObject);
    return {
      added: someOrNone([...wanted.keys()].filter((key) => !manifests.has(key))),
      changed: someOrNone([...wanted.keys()].filter((key) => manifests.has(key) && differs(key))),
      removed: someOrNone([...manifests.keys()].filter((key) => !wanted.has(key) && !this.isKept(key))),
    };
  }

  #objectToCheck(key: string, manifest: KubeObject): KubeObject | string | undefined {
    const object = this.live.get(key);
    if (this.hasRun(key)) return undefined;
    if (this.isCurrent(key)) return object;
    if (!this.isWatched(manifest)) return 'cannot be seen, because its kind is not enabled';
    if (!object) return 'does not exist yet';
    return runsOnce(manifest) && !finishOf(object)
      ? 'is still running for an earlier revision; delete it to continue without waiting'
      : 'is not at this revision yet';
  }
}

const someOrNone = (keys: string[]): string[] | undefined => orNone(keys.sort());
