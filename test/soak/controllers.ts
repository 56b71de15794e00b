import { answerOf, planFor, readRequest } from '../../hooks/protocol.ts';
import { resourceOverrideHook } from '../../hooks/resource-override.ts';
import { SCHEDULE_HOOKS } from '../../hooks/schedule-hooks.ts';
import { DEFAULT_SETTINGS } from '../../src/api/planning.ts';
import { compositeControllers } from '../../src/install/controllers.ts';
import { type Change, type MemoryCluster, Refusal } from '../../src/simulator/memory-cluster.ts';
import { claimantUid, syncParent } from '../../src/simulator/sync-loop.ts';
import { Caches } from './caches.ts';
import { FaultyApi } from './faulty-api.ts';
import type { Judge } from './model/judge.ts';
import { CHILD_KINDS, TARGET_KINDS } from './objects.ts';
import { mix } from './random.ts';
import { type Counts, count, Violation } from './scenario.ts';

const CONTROLLERS = compositeControllers({
  childKinds: CHILD_KINDS,
  hookUrl: '',
  overridesUrl: '',
  resyncPeriodSeconds: 0,
});
const MOST_SYNCS_AT_ONCE = 300;
const NEVER = Number.POSITIVE_INFINITY;

const flatten = (groups) => Object.values(groups).flatMap((group) => Object.values(group));

/** Metacontroller's queue and timers around the real hooks. No periodic resync hides a timer that is missing. */
export class Controllers {
  readonly api: FaultyApi;
  readonly caches: Caches;
  clocks = [0];
  /** The kinds that are turned off. */
  hidden: string[] = [];
  readonly #cluster: MemoryCluster;
  readonly #judge: Judge;
  readonly #counts: Counts;
  readonly #hooks;
  readonly #parents = new Map();
  readonly #queue = new Set();
  #syncs = 0;
  #latestClock = 0;

  constructor(cluster: MemoryCluster, judge: Judge, counts: Counts) {
    this.#cluster = cluster;
    this.#judge = judge;
    this.#counts = counts;
    this.api = new FaultyApi(cluster, counts);
    this.caches = new Caches(cluster, (change) => this.#notice(change));
    // A scenario has one schedule. A MaintenanceWindow is only its input, and nothing there reads the window's status.
    const schedules = SCHEDULE_HOOKS.filter(({ definition }) => definition.kind !== 'MaintenanceWindow');
    this.#hooks = [...schedules, resourceOverrideHook(this.api.overrides, TARGET_KINDS)];
  }

  get nextWake(): number {
    let next = NEVER;
    for (const { wakeAt } of this.#parents.values()) next = Math.min(next, wakeAt);
    return next;
  }

  restart(): void {
    this.api.writesLeft = NEVER;
    this.caches.catchUp();
    for (const parent of this.#parents.values()) this.#queue.add(Object.assign(parent, { wakeAt: NEVER, failures: 0 }));
  }

  /** Cuts short a back-off, and a timer that a wrong clock has set. */
  recover(): void {
    const wereSkewed = this.clocks.some(Boolean) || this.hidden.length > 0;
    const wereRefused = this.api.refused.size > 0;
    this.clocks = [0];
    this.hidden = [];
    this.api.refused.clear();
    this.api.writesLeft = NEVER;
    this.caches.catchUp();
    for (const parent of this.#parents.values()) {
      const backsOff = parent.failures > 0 || (wereRefused && parent.object.kind === 'ResourceOverride');
      if (wereSkewed || backsOff) this.#queue.add(parent);
    }
  }

  /** Syncs until nothing is queued. */
  async settle(now: number): Promise<void> {
    for (const parent of this.#parents.values()) {
      if (parent.wakeAt <= now) this.#queue.add(Object.assign(parent, { wakeAt: NEVER }));
    }
    let syncs = 0;
    for (const parent of this.#queue) {
      this.#queue.delete(parent);
      if (++syncs > MOST_SYNCS_AT_ONCE) throw new Violation('never settles', parent.object.kind);
      const { resyncAfterSeconds, errors } = await this.#sync(parent, now);
      parent.failures = errors.length > 0 ? parent.failures + 1 : 0;
      if (resyncAfterSeconds > 0) parent.wakeAt = Math.min(parent.wakeAt, now + Math.round(resyncAfterSeconds * 1000));
      if (parent.failures) parent.wakeAt = Math.min(parent.wakeAt, now + Math.min(200 * 5 ** parent.failures, 1e6));
      if (this.api.writesLeft >= 0) continue;
      count(this.#counts, 'faults: crashes in mid-sync');
      this.restart();
    }
  }

  /** Syncs every parent without cause, and sets no timer. */
  async probe(now: number): Promise<void> {
    for (const parent of this.#parents.values()) await this.#sync(parent, now);
  }

  async #sync({ object: parent, controller: whole, rules }, now: number) {
    const { hidden } = this;
    const isJudged = parent.kind !== 'ResourceOverride';
    const clock = now + this.clocks[mix(this.#syncs++) % this.clocks.length];
    this.#latestClock = Math.max(this.#latestClock, clock, now);
    const isOn = ({ apiVersion, resource }) => !hidden.includes(this.caches.kindOf(apiVersion, resource).kind);
    const controller = { ...whole, spec: { ...whole.spec, childResources: whole.spec.childResources.filter(isOn) } };
    const stored = this.#cluster.get(parent);
    count(this.#counts, 'syncs');
    if (stored !== parent) count(this.#counts, 'faults: syncs of a stale parent');
    if (clock !== now) count(this.#counts, 'faults: syncs by a wrong clock');
    let answered: object | undefined;
    const callHook = async (body) => {
      const { request, hook } = readRequest(body, this.#hooks);
      const plan = await planFor(request, hook, DEFAULT_SETTINGS, clock);
      const answer = JSON.parse(JSON.stringify(answerOf(plan, clock)));
      if (isJudged) {
        const [children, related] = [flatten(body.children), flatten(body.related)];
        this.#judge.synced({
          parent,
          children,
          related,
          answer: answer.status,
          disabledKinds: hidden,
          clock,
          latestClock: this.#latestClock,
        });
      }
      answered = answer.status;
      return answer;
    };
    let isLost = false;
    const updateStatus = (object) => {
      isLost = true;
      this.api.writer.updateStatus(object);
      isLost = false;
    };
    const writer = { ...this.api.writer, updateStatus };
    const result = await syncParent({ controller, parent, rules, cache: this.caches, writer, callHook }).catch(
      (error) => {
        // A finalizer could not be set or removed.
        if (error instanceof Refusal) return { resyncAfterSeconds: 0, errors: [error] };
        throw error;
      },
    );
    const status = this.#cluster.get(parent)?.status;
    if (isJudged && answered && status && !isLost) this.#judge.statusStored();
    return result;
  }

  #notice({ before, after }: Change): void {
    const object = after ?? before;
    const { uid, generation } = object.metadata;
    const hook = this.#hooks.find(({ definition }) => definition.kind === object.kind);
    if (hook && !after) {
      this.#queue.delete(this.#parents.get(uid));
      this.#parents.delete(uid);
    } else if (hook) {
      const parent = this.#parents.get(uid) ?? {
        controller: CONTROLLERS.find(({ spec }) => spec.parentResource.resource === hook.definition.plural),
        wakeAt: NEVER,
        failures: 0,
      };
      if (parent.object?.metadata.generation !== generation) parent.rules = hook.customize(object, parent.controller);
      parent.object = object;
      this.#parents.set(uid, parent);
      this.#queue.add(parent);
    }
    for (const [key, parent] of this.#parents) {
      const isRelated = (rule) => this.caches.kindOf(rule.apiVersion, rule.resource).kind === object.kind;
      if (key === claimantUid(object) || parent.rules.some(isRelated)) this.#queue.add(parent);
    }
  }
}
