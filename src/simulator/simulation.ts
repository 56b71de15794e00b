import type { Hook } from '../../hooks/hook.ts';
import { answerOf, type HookRequest, planFor, readRequest, type SyncAnswer } from '../../hooks/protocol.ts';
import { SCHEDULE_HOOKS } from '../../hooks/schedule-hooks.ts';
import { type ChildKind, DEFAULT_CHILD_KINDS } from '../api/child-kinds.ts';
import { KINDS } from '../api/kinds.ts';
import { API_VERSION, type KubeObject, kindKey, type Resource } from '../api/objects.ts';
import { DEFAULT_SETTINGS, type Decision, type RelatedRule, type Settings } from '../api/planning.ts';
import { type CompositeController, compositeControllers } from '../install/controllers.ts';
import { UNDELETABLE_NAMESPACES } from '../template/keep-always.ts';
import { SECOND } from '../time/instants.ts';
import { type Change, MemoryCluster, NAMESPACE_KIND } from './memory-cluster.ts';
import { type ClusterCache, type ClusterWriter, claimantUid, ruleMatches, syncParent } from './sync-loop.ts';
import { runWorkloads } from './workloads.ts';

export interface SimulationOptions {
  start: number;
  kinds?: readonly ChildKind[];
  /** More kinds that the cluster has, which no controller creates. */
  otherKinds?: readonly ChildKind[];
  settings?: Settings;
  /** How long a Job or Pod takes to succeed. Without it, none finishes by itself. */
  jobDuration?: number;
  /** Jobs and Pods whose names match fail instead. */
  failing?: RegExp;
  /** Leaves out the hourly resyncs that change nothing: a parent is synced only when it has something to do. */
  skipsIdleSyncs?: boolean;
  /** Hooks to run in addition to the schedule hooks. */
  moreHooks?(cluster: MemoryCluster): Hook[];
}

interface Parent {
  object: KubeObject;
  hook: Hook;
  controller: CompositeController;
  rules: RelatedRule[];
  wakeAt?: number;
  failures: number;
}

/** A parent that is synced more often than this at one instant is in an endless loop. */
const MAX_SYNCS_PER_INSTANT = 2000;
const LONGEST_BACK_OFF = 1000 * SECOND;

/** The real hooks, driven as Metacontroller drives them, on an in-memory cluster and a virtual clock. */
export class Simulation {
  now: number;
  readonly cluster: MemoryCluster;
  /** What the controllers write through. Replace it to make the cluster refuse. */
  writer: ClusterWriter;
  onDecision: (parent: KubeObject, decision: Decision) => void = () => {};
  /** Called where Metacontroller would write a `SyncError` Event, but only for the first of consecutive failures. */
  onSyncError: (parent: KubeObject, error: Error) => void = () => {};
  readonly #settings: Settings;
  readonly #skipsIdleSyncs: boolean;
  readonly #hooks: Hook[];
  readonly #controllers: CompositeController[];
  readonly #clusterScoped: Set<string>;
  readonly #parents = new Map<string | undefined, Parent>();
  readonly #queue = new Set<Parent>();
  #agenda: { time: number; action: () => void }[] = [];

  constructor({
    start,
    kinds = DEFAULT_CHILD_KINDS,
    otherKinds = [],
    settings = DEFAULT_SETTINGS,
    jobDuration,
    failing,
    skipsIdleSyncs = false,
    moreHooks,
  }: SimulationOptions) {
    this.now = start;
    this.cluster = this.writer = new MemoryCluster([...otherKinds, ...kinds], () => this.now);
    this.#settings = settings;
    this.#skipsIdleSyncs = skipsIdleSyncs;
    this.#hooks = [...SCHEDULE_HOOKS, ...(moreHooks?.(this.cluster) ?? [])];
    this.#controllers = compositeControllers({
      childKinds: kinds,
      hookUrl: '',
      overridesUrl: '',
      resyncPeriodSeconds: 0,
    });
    const allKinds = [...kinds, ...otherKinds, ...KINDS.map((kind) => ({ ...kind, apiVersion: API_VERSION }))];
    this.#clusterScoped = new Set(allKinds.filter((kind) => !kind.namespaced).map(kindKey));
    this.cluster.watch((change) => this.#notice(change));
    this.cluster.watch(
      runWorkloads(this.cluster, jobDuration, (delay, action) => this.at(this.now + delay, action), failing),
    );
  }

  /** Creates an object, or replaces all but the status of the one that is there. */
  apply(object: KubeObject): KubeObject {
    const namespace = this.#clusterScoped.has(kindKey(object)) ? undefined : object.metadata.namespace || 'default';
    const placed = { ...object, metadata: { ...object.metadata, namespace, resourceVersion: undefined } };
    const live = this.cluster.get(placed);
    return live
      ? this.cluster.update({ ...placed, metadata: { ...live.metadata, ...placed.metadata } })
      : this.cluster.create(placed);
  }

  /** Does something when the clock reaches `time`, before the syncs of that instant. */
  at(time: number, action: () => void): void {
    this.#agenda.push({ time, action });
  }

  /** Lets the controllers run until nothing is left to do at or before `end`. False if `goOn` stopped them sooner. */
  async runUntil(end: number, goOn = (): boolean => true): Promise<boolean> {
    while (goOn()) {
      this.#runAgenda();
      for (const parent of this.#parents.values()) {
        if ((parent.wakeAt ?? Number.POSITIVE_INFINITY) > this.now) continue;
        parent.wakeAt = undefined;
        this.#queue.add(parent);
      }
      await this.#drain();
      let next = Number.POSITIVE_INFINITY;
      for (const { wakeAt = next } of this.#parents.values()) next = Math.min(next, wakeAt);
      for (const { time } of this.#agenda) next = Math.min(next, time);
      this.now = Math.max(this.now, Math.min(next, end));
      if (next > end) return true;
    }
    return false;
  }

  /** Moves the clock with the controllers down. They sync every parent when they come back. */
  outageUntil(end: number): void {
    for (;;) {
      const next = Math.min(...this.#agenda.map(({ time }) => time));
      if (next > end) break;
      this.now = Math.max(this.now, next);
      this.#runAgenda();
    }
    this.now = end;
    this.resync();
  }

  resync(): void {
    for (const parent of this.#parents.values()) this.#queue.add(parent);
  }

  #runAgenda(): void {
    const due = this.#agenda.filter(({ time }) => time <= this.now);
    this.#agenda = this.#agenda.filter(({ time }) => time > this.now);
    for (const { action } of due) action();
  }

  async #drain(): Promise<void> {
    const syncs = new Map<Parent, number>();
    for (const parent of this.#queue) {
      this.#queue.delete(parent);
      syncs.set(parent, (syncs.get(parent) ?? 0) + 1);
      if ((syncs.get(parent) as number) > MAX_SYNCS_PER_INSTANT)
        throw new Error(`${parent.object.kind} ${parent.object.metadata.name} never settles`);
      await this.#sync(parent);
    }
  }

  async #sync(parent: Parent): Promise<void> {
    const { object, controller, rules } = parent;
    const callHook = async (body: HookRequest): Promise<SyncAnswer> => {
      const { request, hook } = readRequest(body, this.#hooks);
      const plan = await planFor(request, hook, this.#settings, this.now);
      for (const decision of plan.decisions) this.onDecision(object, decision);
      const answer: SyncAnswer = JSON.parse(JSON.stringify(answerOf(plan, this.now)));
      const idle = this.#skipsIdleSyncs ? ((plan.wakeAt ?? 0) - this.now) / SECOND : 0;
      return { ...answer, resyncAfterSeconds: Math.max(answer.resyncAfterSeconds, idle) };
    };
    const { resyncAfterSeconds, errors } = await syncParent({
      controller,
      parent: object,
      rules,
      cache: this.#cacheFor(object),
      writer: this.writer,
      callHook,
    });
    if (errors[0] && parent.failures === 0) this.onSyncError(object, errors[0]);
    parent.failures = errors.length > 0 ? parent.failures + 1 : 0;
    const delays = [
      resyncAfterSeconds * SECOND,
      parent.failures && Math.min(5 * 2 ** parent.failures, LONGEST_BACK_OFF),
    ];
    for (const delay of delays) {
      if (delay > 0) parent.wakeAt = Math.min(parent.wakeAt ?? Number.POSITIVE_INFINITY, this.now + Math.round(delay));
    }
  }

  /** The cluster, with the Namespaces that a real one would have although nobody applied them. */
  #cacheFor({ metadata }: KubeObject): ClusterCache {
    const { cluster } = this;
    const { apiVersion, kind } = NAMESPACE_KIND;
    const implied = (): KubeObject[] =>
      [...new Set([metadata.namespace ?? 'default', ...UNDELETABLE_NAMESPACES])]
        .map((name) => ({ apiVersion, kind, metadata: { name, uid: `uid-${name}` } }))
        .filter((namespace) => !cluster.get(namespace));
    return {
      kindOf: (version, plural) => cluster.kindOf(version, plural),
      list: (type, namespace) =>
        type.kind === kind ? [...cluster.list(type), ...implied()] : cluster.list(type, namespace),
    };
  }

  #notice({ before, after }: Change): void {
    const object = (after ?? before) as KubeObject;
    this.#track(object, after !== undefined);
    const owner = this.#parents.get(claimantUid(object));
    if (owner) this.#queue.add(owner);
    for (const parent of this.#parents.values()) {
      const matches = (rule: RelatedRule): boolean =>
        rule.apiVersion === object.apiVersion &&
        [before, after].some(
          (state) => state && ruleMatches(rule, this.cluster.kindOf(rule.apiVersion, rule.resource), state),
        );
      if (parent.rules.some(matches)) this.#queue.add(parent);
    }
  }

  #track(object: KubeObject, exists: boolean): void {
    const hook = this.#hooks.find(({ definition }) => definition.kind === object.kind);
    if (!hook || object.apiVersion !== API_VERSION) return;
    const { uid, generation } = object.metadata;
    const known = this.#parents.get(uid);
    if (!exists) {
      if (known) this.#queue.delete(known);
      this.#parents.delete(uid);
      return;
    }
    const controller = this.#controllers.find(
      ({ spec }) => spec.parentResource.resource === hook.definition.plural,
    ) as CompositeController;
    const rules =
      known && known.object.metadata.generation === generation
        ? known.rules
        : hook.customize(object as Resource, controller);
    const parent = Object.assign(known ?? { hook, controller, failures: 0 }, { object, rules });
    this.#parents.set(uid, parent);
    this.#queue.add(parent);
  }
}
