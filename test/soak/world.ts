import { sweep } from '../../src/controllers/overrides/sweep.ts';
import { type Change, MemoryCluster } from '../../src/simulator/memory-cluster.ts';
import { finishWorkload } from '../../src/simulator/workloads.ts';
import { Controllers } from './controllers.ts';
import { EnvironmentJudge } from './model/environment.ts';
import type { Actor, Judge } from './model/judge.ts';
import { isChild } from './model/objects.ts';
import { RunsJudge } from './model/runs.ts';
import { ScalingJudge } from './model/scaling.ts';
import { CHILD_KINDS, HOLD, NAME, objectOf, TARGET_KINDS } from './objects.ts';
import { mix } from './random.ts';
import { type Counts, count, iso, type Scenario, type Step, Violation } from './scenario.ts';

const JUDGES = { ScheduledScaling: ScalingJudge, ScheduledEnvironment: EnvironmentJudge };
const FAULTS = ['lag', 'refuse', 'crash', 'skew', 'rewind', 'hide', 'restore'];
const SWEEP_PERIOD = 60_000;

/** Plays one scenario: the cluster, its users and its clock. */
export class World {
  now: number;
  readonly cluster: MemoryCluster;
  readonly #scenario: Scenario;
  readonly #counts: Counts;
  readonly #judge: Judge;
  readonly #controllers: Controllers;
  #parent;
  #actor: Actor = 'user';
  #violation: Error | undefined;
  #changes = 0;
  #jobs: { time: number; job }[] = [];
  #terminating = false;
  /** The override controller sweeps all the time, but finds work only after an override went unfinalized. */
  #sweepAt = Number.POSITIVE_INFINITY;
  #isCalm = true;
  /** When the last fault ended, or a user last did something. */
  #quietSince: number;

  constructor(scenario: Scenario, counts: Counts, trace?: (line: string) => void) {
    this.#scenario = scenario;
    this.#counts = counts;
    this.now = this.#quietSince = Date.parse(scenario.start);
    this.cluster = new MemoryCluster([...CHILD_KINDS, ...TARGET_KINDS], () => this.now);
    this.#judge = new (JUDGES[scenario.kind] ?? RunsJudge)(counts);
    this.#controllers = new Controllers(this.cluster, this.#judge, counts);
    this.cluster.watch(({ before, after }) => {
      if (!trace) return;
      const { kind, metadata, status } = after ?? before;
      const verb = !before ? 'creates' : !after ? 'deletes' : 'updates';
      const told = after && status !== before?.status ? JSON.stringify({ ...status, conditions: undefined }) : '';
      const run = metadata.labels?.['cronresource.io/run'];
      const name = run && !metadata.name.startsWith(run) ? `${metadata.name} of ${run}` : metadata.name;
      trace(`${iso(this.now)} ${this.#actor} ${verb} ${kind}/${name} ${told}`);
    });
    this.cluster.watch((change) => this.#notice(change));
    this.#parent = this.cluster.create(objectOf(scenario.kind, NAME, scenario.spec));
  }

  /** Throws a Violation if the step breaks a promise. */
  async take(step: Step): Promise<void> {
    if (step.do === 'wait') return this.#wait(this.now + step.for);
    this.#actor = 'user';
    if (FAULTS.includes(step.do)) this.#isCalm = false;
    this.#act(step);
    this.#quietSince = this.now;
  }

  /** Ends all faults, and deletes the parent and the overrides. */
  async finish(): Promise<void> {
    await this.take({ do: 'calm' });
    await this.#wait(this.now + 1);
    this.#actor = 'user';
    const stagger = this.#list('ResourceOverride').find(({ spec }) => spec.staggered)?.spec.staggered.maxInterval;
    this.cluster.delete(this.#parent);
    for (const override of this.#list('ResourceOverride')) this.cluster.delete(override);
    // Targets are put back with the stagger that they were changed with.
    await this.#wait(this.now + 120_000 + 1000 * Number.parseInt(stagger ?? '0', 10));
    const owned = this.cluster.all().find(({ metadata }) => metadata.ownerReferences || metadata.deletionTimestamp);
    if (owned) throw new Violation('outlives its parent', `${owned.kind}/${owned.metadata.name}`);
  }

  #list(kind: string) {
    return this.cluster.list(objectOf(kind, ''));
  }

  #act(step: Exclude<Step, { do: 'wait' }>): void {
    const { cluster } = this;
    const controllers = this.#controllers;
    const parent = cluster.get(this.#parent);
    if (step.do === 'outage') {
      count(this.#counts, 'faults: outages');
      this.now += step.for;
      controllers.restart();
    } else if (step.do === 'calm') {
      controllers.recover();
      this.#adopt();
      this.#isCalm = this.#terminating = true;
    } else if (step.do === 'lag') {
      count(this.#counts, 'faults: watches held back');
      controllers.caches.lag(step.kind);
    } else if (step.do === 'rewind') {
      count(this.#counts, 'faults: caches that went back');
      controllers.caches.rewind(step.kind, step.events);
    } else if (step.do === 'hide') {
      count(this.#counts, 'faults: kinds turned off');
      controllers.hidden = [...controllers.hidden, step.kind];
      controllers.restart();
    } else if (step.do === 'restore') this.#restore(parent);
    else if (step.do === 'deliver') controllers.caches.deliver(step.kind, step.events);
    else if (step.do === 'refuse') controllers.api.refused.add(step.kind ? `${step.verb} ${step.kind}` : step.verb);
    else if (step.do === 'crash') controllers.api.writesLeft = step.after;
    else if (step.do === 'skew')
      controllers.clocks = [...step.clocks, ...controllers.clocks.filter(Boolean)].slice(0, 3);
    else if (step.do === 'edit') {
      count(this.#counts, 'edits');
      const fields = Object.entries({ ...parent.spec, ...step.spec }).filter(([, value]) => value !== null);
      cluster.update({ ...parent, spec: Object.fromEntries(fields) });
    } else if (step.do === 'annotate') {
      cluster.update({
        ...parent,
        metadata: { ...parent.metadata, annotations: { ...parent.metadata.annotations, [step.key]: step.value } },
      });
    } else if (step.do === 'apply') {
      const object = objectOf(step.kind, step.name, step.spec);
      const live = cluster.get(object);
      if (live) cluster.update({ ...live, spec: step.spec });
      else cluster.create(object);
    } else if (step.do === 'approve') {
      const optOut = cluster.get(objectOf('ScheduleOptOut', step.name));
      if (optOut) cluster.updateStatus({ ...optOut, status: { approval: { approved: true } } });
    } else {
      const objects = this.#list(step.kind);
      const object = objects.at(-1 - (step.nth % objects.length));
      if (!object) return;
      count(this.#counts, 'faults: objects deleted by hand');
      cluster.delete(object);
      if (step.force) this.#release(cluster.get(object));
    }
  }

  #restore({ apiVersion, kind, metadata: { name, namespace, annotations }, spec }): void {
    count(this.#counts, 'faults: restores');
    for (const object of this.cluster.all().filter(isChild)) {
      this.cluster.update({ ...object, metadata: { ...object.metadata, ownerReferences: [] } });
    }
    this.cluster.delete(this.#parent);
    const metadata = { name, namespace, annotations, labels: { 'cronresource.io/restored': 'true' } };
    this.#parent = this.cluster.create({ apiVersion, kind, metadata, spec: structuredClone(spec) });
    this.#controllers.caches.catchUp();
  }

  #adopt(): void {
    for (const object of this.cluster.all().filter(({ metadata }) => metadata.ownerReferences?.length === 0)) {
      const labels = { ...object.metadata.labels, 'controller-uid': this.#parent.metadata.uid };
      this.cluster.update({ ...object, metadata: { ...object.metadata, labels } });
    }
  }

  #release(object): void {
    if (object) this.cluster.update({ ...object, metadata: { ...object.metadata, finalizers: [] } });
  }

  /** What other controllers do: Jobs finish, and finalizers let go. */
  #runCluster(): void {
    this.#actor = 'cluster';
    const due = this.#jobs.filter(({ time }) => time <= this.now);
    if (due.length > 0) this.#jobs = this.#jobs.filter(({ time }) => time > this.now);
    for (const { job, time } of due) {
      const live = this.cluster.get(job);
      const runs = live?.metadata.uid === job.metadata.uid && !live.metadata.deletionTimestamp;
      if (runs) finishWorkload(this.cluster, live, mix(time) % 5 > 0);
    }
    if (!this.#terminating) return;
    this.#terminating = false;
    for (const object of this.cluster.all()) {
      const { deletionTimestamp, finalizers } = object.metadata;
      if (deletionTimestamp && finalizers.includes(HOLD) && !this.#controllers.api.refuses('finalize', object.kind))
        this.#release(object);
    }
  }

  async #settle(): Promise<void> {
    do {
      this.#runCluster();
      this.#actor = 'controller';
      if (this.#sweepAt <= this.now) {
        const results = await sweep(this.#controllers.api.overrides, TARGET_KINDS, this.now);
        this.#sweepAt = results.length > 0 ? this.now + SWEEP_PERIOD : Number.POSITIVE_INFINITY;
      }
      await this.#controllers.settle(this.now).catch((error) => {
        this.#violation ??= error;
      });
      if (this.#violation) throw this.#violation;
    } while (this.#terminating);
  }

  async #wait(end: number): Promise<void> {
    for (;;) {
      await this.#settle();
      if (this.now >= end) return;
      const next = Math.min(end, this.#sweepAt, this.#controllers.nextWake, ...this.#jobs.map(({ time }) => time));
      this.now = Math.max(this.now, next - 1);
      if (this.#isCalm) await this.#checkAtRest();
      this.now = next;
    }
  }

  /** Runs at the last instant before anything wakes, where whatever a late timer has held up is still undone. */
  async #checkAtRest(): Promise<void> {
    const before = this.#changes;
    // An override that is letting go watches no target, so any sync may find work. One that went unfinalized is left to the sweep.
    const isLettingGo =
      this.#sweepAt < Number.POSITIVE_INFINITY ||
      this.#list('ResourceOverride').some(({ metadata }) => metadata.deletionTimestamp);
    if (!isLettingGo && (mix(this.now) % 4 === 0 || this.#scenario.steps.length < 20))
      await this.#controllers.probe(this.now);
    if (this.#violation) throw this.#violation;
    if (this.#changes > before) throw new Violation('a sync without cause changes something', 'a write');
    const objects = this.cluster.all();
    const parent = this.cluster.get(this.#parent);
    if (parent) this.#judge.atRest({ parent, objects, now: this.now, quietSince: this.#quietSince });
  }

  #notice(change: Change): void {
    const { before, after } = change;
    this.#changes++;
    if (after?.metadata.deletionTimestamp) this.#terminating = true;
    if (!after && before.kind === 'ResourceOverride' && (this.#actor === 'user' || !before.metadata.deletionTimestamp))
      this.#sweepAt = Math.min(this.#sweepAt, this.now + SWEEP_PERIOD);
    if (!before && after.kind === 'Job') {
      const { jobs } = this.#scenario;
      this.#jobs.push({ job: after, time: this.now + jobs[mix(this.now) % jobs.length] });
    }
    // The sync loop would take an error from here for a refused write.
    try {
      this.#judge.changed(change, this.#actor, this.now);
    } catch (error) {
      this.#violation ??= error;
    }
    this.#controllers.caches.notice(change);
  }
}

/** Returns the promise that a scenario breaks, if any. An error in a hook counts as one. */
export async function play(scenario: Scenario, counts: Counts = {}, trace?): Promise<Violation | undefined> {
  const world = new World(scenario, counts, trace);
  try {
    for (const step of scenario.steps) {
      trace?.(`${iso(world.now)} STEP ${JSON.stringify(step)}`);
      count(counts, 'steps');
      await world.take(step);
    }
    await world.finish();
    return undefined;
  } catch (error) {
    const violation = error instanceof Violation ? error : new Violation('throws', error.stack);
    violation.message += ` at ${iso(world.now)}`;
    return violation;
  }
}
