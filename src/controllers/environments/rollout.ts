/**
 * Decides for each object of an environment whether it is created, updated, left unchanged or deleted, wave by wave.
 */

import type { Stopping } from '../../api/environment-status.ts';
import type { KubeObject } from '../../api/objects.ts';
import { isOurs, untouched } from '../../kube/untouched.ts';
import { canFinish, finishOf } from '../../kube/workload-state.ts';
import { highestWave } from '../../template/readiness.ts';
import { waveOf } from '../../template/waves.ts';
import type { Inventory } from './inventory.ts';
import { contentOf } from './rendering.ts';
import { expectsPreviousRevision, runsOnce } from './run-once.ts';
import { sleepingWorkloadBeforeJob } from './sleeping.ts';
import { paceDeletion } from './stopping.ts';
import { storedForm } from './stored-form.ts';
import { type UpdateRules, updateOf } from './update.ts';

export interface RolloutRules extends UpdateRules {
  /** False while a new revision or a rollback may still need the objects that this revision removed. */
  mayPrune: boolean;
  /** Whether the failed Jobs of a rolled-back revision stay or are deleted. Undefined if there was no rollback. */
  failedJobs: 'stay' | 'go' | undefined;
  /** From the stored status. */
  stopping: Stopping | undefined;
  now: number;
}

/** Collects the desired state of each object. An object that no method changes is returned as it is. */
export class Rollout {
  /** Objects that were requested and do not exist yet. */
  readonly missing: KubeObject[] = [];
  /** The keys of the objects whose update has not been seen yet. */
  readonly outdated: string[] = [];
  /** The keys of the objects whose deletion has not been seen yet. */
  readonly undeleted: string[] = [];
  /** The objects that have a list in the wrong order, each with the path of that list. */
  readonly misordered: string[] = [];
  /** Objects that have been deleted, and that a finalizer or their grace period still holds. */
  readonly terminating: KubeObject[] = [];
  stopping: Stopping | undefined;
  /** The wave that others wait for. */
  wave: number | undefined;
  /** Whether part of the revision is waiting for an object to become healthy. */
  isBlocked = false;
  /** The highest wave that has started. */
  reached = Number.POSITIVE_INFINITY;
  /** The key of a workload that is scaled to 0 and that later waves wait for. */
  sleepingWorkload: string | undefined;
  readonly #inventory: Inventory;
  readonly #rules: RolloutRules;
  /** The desired state of each object, by key. Undefined means that the object is deleted. */
  readonly #answers = new Map<string, KubeObject | undefined>();

  constructor(inventory: Inventory, rules: RolloutRules) {
    this.#inventory = inventory;
    this.#rules = rules;
  }

  get children(): KubeObject[] {
    const { live, manifests } = this.#inventory;
    const rest = [...live].filter(([key]) => !this.#answers.has(key));
    const answers = [...this.#answers.values()].filter((child) => child !== undefined);
    return [...answers, ...rest.map(([key, object]) => untouched(object, manifests.get(key)))];
  }

  follow(): void {
    const inventory = this.#inventory;
    const { live, manifests, wanted, findings } = inventory;
    const sleepingWorkload = sleepingWorkloadBeforeJob(inventory);
    const reached = Math.min(...[findings[0], sleepingWorkload].map((one) => one?.wave ?? Number.POSITIVE_INFINITY));
    this.reached = reached;
    if (sleepingWorkload?.wave === reached) this.sleepingWorkload = sleepingWorkload.key;
    const waiting: string[] = [];
    for (const [key, manifest] of manifests) {
      if (!inventory.isWatched(manifest) || inventory.hasRun(key)) continue;
      if (waveOf(manifest) <= reached || inventory.isCurrent(key)) this.#reconcile(key, manifest);
      else waiting.push(key);
    }
    // An environment that wakes with a new revision has no objects yet, but an upgrade Job may need the old ones, such
    // as a database in a later wave.
    const needsHealthyRevision = findings.some(
      ({ key, wave, failed }) =>
        failed || (wave <= reached && expectsPreviousRevision(manifests.get(key) as KubeObject)),
    );
    const dropped = (key: string): boolean =>
      !manifests.has(key) || (inventory.hasRun(key) && !inventory.isCurrent(key));
    if (waiting.length > 0) {
      [this.wave, this.isBlocked] = [reached, true];
      this.#reconcileToHealthy([...waiting, ...[...inventory.healthy.keys()].filter(dropped)], needsHealthyRevision);
    }
    const { mayPrune, failedJobs } = this.#rules;
    // An object that is not updated yet may still need an object that this revision removed.
    const prunes = mayPrune && !this.isBlocked && this.missing.length + this.outdated.length === 0;
    const goes = (key: string, object: KubeObject): boolean => {
      if (failedJobs && finishOf(object)?.succeeded === false) return failedJobs === 'go';
      // An object that the current spec has may belong to a later revision, which a stale cache does not show. Do not
      // delete it.
      return prunes && (failedJobs !== undefined || wanted === manifests || !wanted.has(key));
    };
    this.#remove([...live].filter(([key, object]) => dropped(key) && isOurs(object) && goes(key, object)));
  }

  destroy(): void {
    const inventory = this.#inventory;
    const { live, manifests } = inventory;
    // A finished `run-once` Job stays until the status records its success. Otherwise it would run again at the next
    // deploy.
    const awaitsRecord = (key: string, object: KubeObject): boolean =>
      runsOnce(object) && inventory.isCurrent(key) && finishOf(object) !== undefined && !inventory.hasRun(key);
    this.#remove(
      [...live].filter(([key, object]) => (manifests.has(key) || isOurs(object)) && !awaitsRecord(key, object)),
    );
  }

  /**
   * While the environment is destroyed, the kept objects of the first wave are still updated to each new revision.
   * Drift in them is not corrected.
   */
  updateKept(): void {
    const inventory = this.#inventory;
    const first = Math.min(...[...inventory.manifests.values()].map(waveOf));
    for (const [key, manifest] of inventory.manifests) {
      const isBehind = inventory.live.has(key) && !inventory.isCurrent(key) && !canFinish(manifest);
      if (isBehind && inventory.isKept(key) && waveOf(manifest) === first) this.#reconcile(key, manifest);
    }
  }

  #reconcile(key: string, manifest: KubeObject): void {
    const object = this.#inventory.live.get(key);
    if (!object || object.metadata.deletionTimestamp) {
      this.missing.push(manifest);
      this.#answers.set(key, storedForm(manifest));
    } else if (runsOnce(manifest) && (contentOf(object) ?? contentOf(manifest)) !== contentOf(manifest)) {
      // A Job cannot be updated, and a migration that is stopped half-way may do harm.
      const isSpent = finishOf(object) !== undefined && !this.#inventory.hasInstalledUnrecorded(key);
      if (isSpent && !this.#inventory.isKept(key)) this.#delete(key, object);
      else if (isSpent) this.outdated.push(key);
      this.isBlocked = true;
    } else {
      const { child, isStep, misordered } = updateOf(manifest, object, this.#rules);
      if (isStep || contentOf(object) !== contentOf(manifest)) this.outdated.push(key);
      if (misordered) this.misordered.push(`${key} ${misordered}`);
      this.#answers.set(key, child);
    }
  }

  /**
   * Objects that wait for their wave are reconciled to the last healthy revision. With `createsMissing`, objects that do
   * not exist are also created from that revision.
   */
  #reconcileToHealthy(keys: string[], createsMissing: boolean): void {
    const inventory = this.#inventory;
    for (const key of keys) {
      const manifest = inventory.healthy.get(key);
      if (!manifest || canFinish(manifest) || !inventory.isWatched(manifest)) continue;
      if (inventory.live.has(key) ? inventory.isCurrent(key, inventory.healthy) : createsMissing)
        this.#reconcile(key, manifest);
    }
  }

  /** Deletes the highest wave. The others wait until it is gone and its Pods have stopped. */
  #remove(candidates: [string, KubeObject][]): void {
    const all = candidates.filter(([key]) => !this.#inventory.isKept(key));
    const going = highestWave(all);
    const holdsUp = going.length < all.length;
    const objects = going.map(([, object]) => object);
    const { mayDelete, stopping } = paceDeletion(objects, holdsUp, this.#rules.stopping, this.#rules.now);
    this.stopping = stopping;
    this.wave = stopping?.wave ?? (holdsUp ? objects.map(waveOf)[0] : this.wave);
    if (mayDelete) for (const [key, object] of going) this.#delete(key, object);
  }

  #delete(key: string, object: KubeObject): void {
    this.#answers.set(key, undefined);
    if (object.metadata.deletionTimestamp) this.terminating.push(object);
    else this.undeleted.push(key);
  }
}
