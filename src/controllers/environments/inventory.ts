/** Compares the live objects of an environment with the manifests of its revisions. */

import type { EnvironmentStatus } from '../../api/environment-status.ts';
import { isKept } from '../../api/markers.ts';
import { type KubeObject, kindKey, objectKey } from '../../api/objects.ts';
import { annotated } from '../../kube/annotated.ts';
import { finishOf } from '../../kube/workload-state.ts';
import { wouldDeleteClaims } from '../../template/claims.ts';
import { canServeAs, leftBehind } from '../../template/left-behind.ts';
import { type Finding, findingsOf } from '../../template/readiness.ts';
import { isRestored } from '../../template/restore.ts';
import { orNone } from '../runs/state.ts';
import { CONTENT_ANNOTATION, contentOf } from './rendering.ts';
import type { RevisionChoice } from './rollback.ts';
import { inInstallWave, isSkipped, runsOnce, runsOnlyAtInstall } from './run-once.ts';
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
  /** Whether the followed revision belongs to the first rollout. Undefined if there is no such revision. */
  readonly #isInstall: boolean | undefined;

  constructor(sync: Sync, { followed, healthy, wanted }: RevisionChoice) {
    const { appliedRevision, healthyRevision, completedJobs } = sync.parent.status ?? {};
    this.#sync = sync;
    // A revision that was restored from a backup says `install` of the original environment, not of this one.
    this.#isInstall = followed && followed.spec.install === true && !isRestored(sync.parent);
    this.manifests = byKey(this.#isInstall ? followed?.objects.map(inInstallWave) : followed?.objects);
    this.live = byKey([...usedClaims(sync, this.manifests), ...sync.objects]);
    this.healthy = healthy === followed ? this.manifests : byKey(healthy?.objects);
    this.wanted = wanted?.name === followed?.name ? this.manifests : byKey(wanted?.objects);
    // If the first rollout fails and its template is corrected, the `install` Jobs that succeeded do not run again.
    const recorded = completedJobs?.filter((key) => followed?.name === appliedRevision || this.#isInstallJob(key));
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

  /**
   * Whether this is a `run-once` Job that need not run at this revision: the stored status records its success, or it is
   * for the other sort of rollout.
   */
  hasRun(key: string): boolean {
    const manifest = this.manifests.get(key);
    return this.#completed.has(key) || (manifest !== undefined && isSkipped(manifest, this.#isInstall === true));
  }

  /** Whether this is an `install` Job that succeeded at an earlier revision of the first rollout, and is not recorded. */
  hasInstalledUnrecorded(key: string): boolean {
    const object = this.live.get(key);
    return this.#isInstallJob(key) && object !== undefined && finishOf(object)?.succeeded === true;
  }

  get completedJobs(): string[] | undefined {
    const hasSucceeded = (key: string): boolean =>
      this.isCurrent(key) && Boolean(finishOf(this.live.get(key) as KubeObject)?.succeeded);
    return someOrNone(
      this.#dueJobs.filter((key) => this.hasRun(key) || hasSucceeded(key) || this.hasInstalledUnrecorded(key)),
    );
  }

  /**
   * Whether a new revision would still belong to the first rollout. That rollout is over when a revision has been
   * healthy, or when its `run-once` Jobs have succeeded.
   */
  get isNextRevisionInstall(): boolean {
    const { parent } = this.#sync;
    if (parent.status?.healthyRevision || isRestored(parent) || this.#isInstall === false) return false;
    // An application that was taken over has no hooks in its first revision, and must not be installed by its second.
    if (this.#isInstall && ![...this.manifests.values()].some(runsOnce)) return false;
    return this.completedJobs?.length !== this.#dueJobs.length;
  }

  /** The `run-once` Jobs that this revision runs. */
  get #dueJobs(): string[] {
    const isDue = (manifest: KubeObject): boolean =>
      runsOnce(manifest) && !isSkipped(manifest, this.#isInstall === true);
    return [...this.manifests.values()].filter(isDue).map(keyOf);
  }

  #isInstallJob(key: string): boolean {
    const manifest = this.manifests.get(key);
    return this.#isInstall === true && manifest !== undefined && runsOnlyAtInstall(manifest);
  }

  get pendingChanges(): EnvironmentStatus['pendingChanges'] {
    const { manifests, wanted } = this;
    const differs = (key: string): boolean =>
      contentOf(manifests.get(key) as KubeObject) !== contentOf(wanted.get(key) as KubeObject);
    const isInstall = this.isNextRevisionInstall;
    const keys = [...wanted].filter(([, manifest]) => !isSkipped(manifest, isInstall)).map(([key]) => key);
    return {
      added: someOrNone(keys.filter((key) => !manifests.has(key))),
      changed: someOrNone(keys.filter((key) => manifests.has(key) && differs(key))),
      removed: someOrNone([...manifests.keys()].filter((key) => !wanted.has(key) && !this.isKept(key))),
    };
  }

  #objectToCheck(key: string, manifest: KubeObject): KubeObject | string | undefined {
    const object = this.live.get(key);
    if (this.hasRun(key)) return undefined;
    // A Pod is healthy as soon as it is ready, but the point of a `run-once` Pod is its result.
    if (this.isCurrent(key) && runsOnce(manifest) && object?.kind === 'Pod' && !finishOf(object))
      return 'has not finished';
    if (this.isCurrent(key)) return object;
    if (!this.isWatched(manifest)) return 'cannot be seen, because its kind is not enabled';
    if (!object) return 'does not exist yet';
    return runsOnce(manifest) && !finishOf(object)
      ? 'is still running for an earlier revision; delete it to continue without waiting'
      : 'is not at this revision yet';
  }
}

const someOrNone = (keys: string[]): string[] | undefined => orNone(keys.sort());
