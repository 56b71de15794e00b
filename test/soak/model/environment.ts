import { type Counts, count, iso, Violation } from '../scenario.ts';
import { calendarOf, lengthOf, NEVER } from './calendar.ts';
import { Creations } from './creations.ts';
import {
  type EnvironmentMemory,
  FIRST_MEMORY,
  gateOf,
  isValid,
  redeployOf,
  remember,
  wantedContent,
} from './environment-memory.ts';
import { holds, isInForce, leavesOf } from './opt-outs.ts';
import { type Actor, hasFailed, hasFinished, isChild, isDeletion, isKept, type Referee, slotOf } from './referee.ts';

const contentOf = ({ data }): string => `${data.version} ${data.size}`;
const taskOf = (job): string => job.spec.template.spec.containers[0].name;

/** Judges a ScheduledEnvironment: its existence, its revisions and its workflows. */
export class EnvironmentReferee implements Referee {
  readonly #counts: Counts;
  readonly #creations: Creations;
  readonly #memories = new WeakMap<object, EnvironmentMemory>();
  /** The content of each revision that has been taken, by its name. */
  readonly #revisions = new Map<string, Map<string, string>>();
  /** The slots of workflows that were due and not set aside, and the tasks that have been made and have succeeded. */
  readonly #dueSlots = new Set<number>();
  readonly #tasks = new Map<string, { createdAt: number; hasSucceeded?: boolean; endedAt?: number }>();
  #sync;
  #before: EnvironmentMemory;
  #memory: EnvironmentMemory;
  #lastSync: number | undefined;
  #checked = -NEVER;
  /** The latest time that any replica has told, which a hook may have learnt from a status or a revision. */
  #latestClock = -NEVER;
  #isRedeploying = false;
  #redeploy: string | undefined;
  #lastLeaveAt = -NEVER;
  #revisionLostAt = -NEVER;

  constructor(counts: Counts) {
    this.#counts = counts;
    this.#creations = new Creations(counts);
  }

  sync(sync): void {
    const { parent, children, clock, now } = sync;
    this.#before = this.#memories.get(parent.status) ?? FIRST_MEMORY;
    this.#latestClock = Math.max(this.#latestClock, clock);
    // A replica does not believe a clock that is behind what another has recorded.
    const taken = children
      .filter(({ kind }) => kind === 'EnvironmentRevision')
      .map(({ spec }) => Date.parse(spec.takenTime));
    const acted = (parent.status?.schedules ?? []).map(({ runs }) => Date.parse(runs?.cursor.actedTime) || -NEVER);
    const told = [...this.#before.schedules.values()].flatMap(({ last, countsFrom }) => [last, countsFrom - 1000]);
    const recorded = Math.max(...taken, ...acted, ...told, this.#before.deploy, this.#before.destroy);
    const present = Math.max(clock, Math.min(recorded, this.#latestClock + 1000));
    this.#sync = { ...sync, clock: present };
    this.#memory = remember(this.#before, sync, present);
    this.#memory.sight = this.#creations.see(children, this.#before.sight);
    if (redeployOf(parent) !== this.#redeploy) [this.#redeploy, this.#isRedeploying] = [redeployOf(parent), true];
    if (!isValid(parent)) return;
    for (const { name, type, schedule } of parent.spec.schedules) {
      const calendar = calendarOf(schedule, parent, name);
      if (calendar.latest(now) > this.#lastSync) count(this.#counts, 'slots');
      const leaves = leavesOf(this.#memory.optOuts, name);
      const { last } = this.#memory.schedules.get(name);
      const isNew = last > (this.#before.schedules.get(name)?.last ?? -NEVER);
      if (type === 'deploy' && (leaves.length > 0 || leavesOf(this.#before.optOuts, name).length > 0)) {
        if (
          [...leaves, ...leavesOf(this.#before.optOuts, name)].some(
            ({ start, end }) => start <= present && (end > this.#lastSync || isNew),
          )
        )
          this.#lastLeaveAt = Math.max(this.#lastLeaveAt, present);
      }
      if (type !== 'workflows' || parent.spec.suspend || !this.#memory.exists) continue;
      // The announced slot may have been asked for without a trace, and is asked for again though the next has come.
      const announced = this.#before.schedules.get(name)?.next;
      const isAskedFor =
        announced <= present && present - announced <= 60_000 && calendar.latest(announced) === announced;
      for (const slot of [isNew && last, isAskedFor && announced].filter(Boolean)) {
        const isLate = present > slot + (lengthOf(schedule.scheduleWindow) ?? NEVER);
        if (!isLate && !leaves.some((leave) => holds(leave, slot))) this.#dueSlots.add(slot);
      }
    }
    this.#lastSync = now;
  }

  stored(status: object): void {
    this.#memories.set(status, this.#memory);
  }

  changed(change, by: Actor, now: number): void {
    const { before, after } = change;
    const object = after ?? before;
    if (!isChild(object)) return;
    if (object.kind === 'Job') this.#jobChanged(change, by, now);
    if (by !== 'controller') {
      if (object.kind === 'EnvironmentRevision') this.#revisionLostAt = now;
      return;
    }
    const fault = !isValid(this.#sync.parent)
      ? this.#faultWhileInvalid(change)
      : object.kind === 'EnvironmentRevision'
        ? this.#faultOfRevision(change)
        : object.kind !== 'Job' && this.#faultOfObject(change);
    if (fault) throw new Violation(fault, `${object.kind}/${object.metadata.name} at ${iso(now)}`);
    if (!before || isDeletion(change)) count(this.#counts, before ? 'objects deleted' : 'objects created');
  }

  /** The latest revision in sight. */
  #held(children): Map<string, string> | undefined {
    const revisions = children.filter(({ kind }) => kind === 'EnvironmentRevision');
    const [latest] = revisions.sort((a, b) => Number(b.metadata.resourceVersion) - Number(a.metadata.resourceVersion));
    return this.#revisions.get(latest?.metadata.name);
  }

  #faultWhileInvalid(change): string | undefined {
    const { kind } = change.after ?? change.before;
    if (!isDeletion(change)) return 'a mistake creates or changes an object';
    return this.#before.exists || isKept(change.before) || kind === 'EnvironmentRevision'
      ? 'a mistake deletes'
      : undefined;
  }

  #faultOfRevision({ before, after }): string | undefined {
    if (before) return undefined;
    const { parent, clock } = this.#sync;
    const isRemade = this.#revisionLostAt > -NEVER && parent.status?.appliedRevision === after.metadata.name;
    this.#revisions.set(after.metadata.name, wantedContent(parent, this.#memory));
    count(this.#counts, 'revisions taken');
    const { isOpen, isOwn } = gateOf(this.#sync, clock);
    // A deploy that an opt-out has put off opens the gate as that ends.
    const longest = Math.max(...parent.spec.schedules.map(({ schedule }) => lengthOf(schedule.scheduleWindow) ?? 0));
    const mayPass = isOwn && (this.#isRedeploying || clock < this.#lastLeaveAt + longest);
    return isRemade || ((isOpen || mayPass) && !parent.spec.suspend) ? undefined : 'rolls out through a closed gate';
  }

  #faultOfObject(change): string | undefined {
    const { parent, children } = this.#sync;
    const { name } = (change.after ?? change.before).metadata;
    const held = this.#held(children);
    if (isDeletion(change)) {
      if (isKept(change.before)) return 'deletes what is kept';
      return !this.#memory.exists || (held && !held.has(name) && !parent.spec.suspend) ? undefined : 'deletes early';
    }
    // A kept object takes each revision, even while the others are destroyed.
    const mayChange = this.#memory.exists || (change.before && isKept(change.before));
    if (!mayChange || parent.spec.suspend) return 'creates or changes while destroyed or suspended';
    return held?.get(name) === contentOf(change.after) ? undefined : 'an object does not follow the held revision';
  }

  #jobChanged(change, by: Actor, now: number): void {
    const job = change.after ?? change.before;
    const key = `${slotOf(job)} ${taskOf(job)}`;
    const fail = (rule: string): never => {
      throw new Violation(rule, `${job.metadata.name} at ${iso(now)}`);
    };
    if (!change.before) {
      this.#creations.created(key, job, false);
      this.#tasks.set(key, { createdAt: now });
      if (!this.#dueSlots.has(slotOf(job))) fail('runs a workflow that is not due');
      if (this.#sync.parent.spec.suspend) fail('creates or changes while destroyed or suspended');
      if (taskOf(job) === 'first') count(this.#counts, 'runs');
      else if (!this.#tasks.get(`${slotOf(job)} first`)?.hasSucceeded) fail('runs a task out of turn');
    } else if (isDeletion(change)) {
      this.#creations.deleted(job, by);
      // A destroy ends the run, and a Job of it that the cache shows late goes then, even after the next deploy.
      const isDestroyed = !this.#before.exists || this.#before.destroy > slotOf(job);
      if (by === 'controller' && !hasFinished(job) && !isDestroyed) fail('deletes early');
      this.#tasks.get(key).endedAt ??= now;
    } else if (hasFinished(job)) Object.assign(this.#tasks.get(key), { hasSucceeded: !hasFailed(job), endedAt: now });
  }

  atRest({ parent, objects, now, quietSince }): void {
    if (!parent) return;
    const fail = (rule: string, detail = ''): never => {
      throw new Violation(rule, `${detail} at ${iso(now)}`);
    };
    const { spec, status } = parent;
    if (isValid(parent) === (status.phase === 'Invalid')) fail('status does not say whether the spec is valid');
    if (!isValid(parent)) return;
    const view = { parent, related: objects };
    const stored = this.#memories.get(status);
    const memory = remember(stored, view, Math.max(now, this.#sync.clock));
    if (status.exists !== memory.exists) fail(memory.exists ? 'a deploy is missed' : 'a destroy is missed');
    if (spec.suspend) return;
    const [held, wanted] = [this.#held(objects), wantedContent(parent, memory)];
    const { isOpen, isOwn } = gateOf(view, now);
    const isPutOff = spec.schedules.some(
      ({ name, type }) => type === 'deploy' && leavesOf(memory.optOuts, name).some(isInForce),
    );
    const isDue = isOpen && !(isOwn && isPutOff) && now > quietSince + 10_000;
    if (isDue && String([...(held ?? [])].sort()) !== String([...wanted].sort()))
      fail('an open gate lets nothing through');
    this.#isRedeploying = false;
    const live = objects.filter((object) => isChild(object) && object.data);
    // The exception: an object that the present spec has again stays.
    const isDropped = ({ metadata: { name } }): boolean => held && !held.has(name) && !wanted.has(name);
    const extra = live.find((object) => !isKept(object) && (!memory.exists || isDropped(object)));
    if (extra) fail('objects outlive a destroy or their revision', extra.metadata.name);
    const isHeldLost =
      this.#revisionLostAt > -NEVER && !objects.some(({ metadata }) => metadata.name === status.appliedRevision);
    for (const [name, content] of (memory.exists && !isHeldLost && held) || []) {
      const object = live.find(({ metadata }) => metadata.name === name);
      if (!object || contentOf(object) !== content) fail('an object is not healed', name);
    }
    this.#checkWorkflows(parent, memory, now, quietSince, fail);
    this.#checked = now;
  }

  /** A slot that came in peace has run on the dot, unless the last run was unfinished. Each success starts the next task. */
  #checkWorkflows(parent, memory: EnvironmentMemory, now: number, quietSince: number, fail): void {
    const workflow = parent.spec.schedules.find(({ type }) => type === 'workflows');
    if (!workflow) return;
    const { name, schedule } = workflow;
    const { last, spent, delay } = memory.schedules.get(name);
    const record = parent.status.schedules.find((each) => each.name === name);
    if (last > (Date.parse(record.lastScheduleTime) || -NEVER)) fail('a slot is lost in silence', iso(last));
    // A Job that was deleted by hand is given 30 s to turn up.
    if (!memory.exists || this.#checked < quietSince + 45_000) return;
    for (const slot of calendarOf(schedule, parent, name).slots(this.#checked, now)) {
      const isBusy = [...this.#tasks.values()].some(
        ({ createdAt, endedAt = NEVER }) => createdAt <= slot && endedAt > slot,
      );
      const isAside = leavesOf(memory.optOuts, name).some((leave) => holds(leave, slot));
      // The exception: a longer stagger does not bring a slot round again.
      if (slot <= last && slot - delay > spent && !isBusy && !isAside && !this.#tasks.has(`${slot} first`))
        fail('a slot does not start on time', iso(slot));
    }
    const slot = Date.parse(record.run?.scheduledTime);
    const first = this.#tasks.get(`${slot} first`);
    if (first?.hasSucceeded && first.endedAt > quietSince && !record.run.outcome && !this.#tasks.has(`${slot} second`))
      fail('a task does not follow a success', iso(slot));
  }
}
