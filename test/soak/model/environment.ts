import { type Counts, count, iso, Violation } from '../scenario.ts';
import { calendarOf, lengthOf, NEVER } from './calendar.ts';
import { Creations } from './creations.ts';
import {
  afterRename,
  type EnvironmentMemory,
  type EnvironmentView,
  firstMemory,
  gateOf,
  isValid,
  reachedIn,
  redeployOf,
  remember,
  startedOver,
  wantedContent,
} from './environment-memory.ts';
import { isInForce, leavesOf } from './opt-outs.ts';
import { type Actor, isChild, isDeletion, isKept, LARGEST_SKEW, type Referee } from './referee.ts';
import { WorkflowReferee } from './workflows.ts';

interface Revision {
  uid: string;
  name: string;
  takenTime: string;
  /** What each of its objects holds. */
  content: Map<string, string>;
  /** The UIDs of those that were in sight as it was taken. */
  follows: string[];
}

const contentOf = ({ data }): string => `${data.version} ${data.size}`;
const isRevision = ({ kind }): boolean => kind === 'EnvironmentRevision';

/** After a restore, Metacontroller sets the owner of an object, and then the new UID in its record of the last apply. */
function isAdoption({ before, after }): boolean {
  const applied = before.metadata.annotations['metacontroller.k8s.io/last-applied-configuration'];
  const isUnchanged = !isDeletion({ before, after }) && JSON.stringify(before.data) === JSON.stringify(after.data);
  return isUnchanged && !applied.includes(`"${after.metadata.labels['controller-uid']}"`);
}

/** Judges a ScheduledEnvironment: its existence, its revisions and its workflows. */
export class EnvironmentReferee implements Referee {
  readonly #counts: Counts;
  readonly #creations: Creations;
  readonly #workflows: WorkflowReferee;
  readonly #memories = new WeakMap<object, EnvironmentMemory>();
  readonly #revisions: Revision[] = [];
  #view: EnvironmentView;
  #lastSync: number | undefined;
  #isRedeploying = false;
  #redeploy: string | undefined;
  #lastLeaveAt = -NEVER;
  #revisionLostAt = -NEVER;

  constructor(counts: Counts) {
    this.#counts = counts;
    this.#creations = new Creations(counts);
    this.#workflows = new WorkflowReferee(counts, this.#creations);
  }

  sync({ parent, children, related, hidden, clock, now }): void {
    if (this.#view && this.#view.parent.metadata.uid !== parent.metadata.uid) this.#creations.unrecord(parent);
    const stored = this.#memories.get(parent.status) ?? firstMemory(parent);
    const reached = reachedIn(stored, parent);
    // A replica does not believe a clock that is a little behind what another has recorded.
    const taken = children.filter(isRevision).map(({ spec }) => Date.parse(spec.takenTime));
    const time = Math.max(clock, ...[reached, ...taken].filter((instant) => instant <= clock + LARGEST_SKEW));
    const renamed = isValid(parent, hidden) && afterRename(stored, parent);
    const resumed = renamed && (reached > clock + LARGEST_SKEW ? startedOver(renamed, parent, time) : renamed);
    const before = resumed || stored;
    const memory = resumed
      ? remember(before, { parent, related }, time)
      : { ...before, windowsClose: before.windowsClose && -NEVER };
    memory.sight = this.#creations.see(resumed ? children : [], before.sight);
    const isWild = clock > now + LARGEST_SKEW;
    this.#view = { parent, children, related, time, before, memory, isWild, isStopped: !resumed };
    if (redeployOf(parent) !== this.#redeploy) [this.#redeploy, this.#isRedeploying] = [redeployOf(parent), true];
    if (!resumed) return;
    for (const { name, type, schedule } of parent.spec.schedules) {
      if (calendarOf(schedule, parent, name).latest(now) > this.#lastSync) count(this.#counts, 'slots');
      const isNew = memory.schedules.get(name).last > (before.schedules.get(name)?.last ?? -NEVER);
      const leaves = type === 'deploy' ? [memory, before].flatMap(({ optOuts }) => leavesOf(optOuts, name)) : [];
      if (!isWild && leaves.some(({ start, end }) => start <= time && (end > this.#lastSync || isNew)))
        this.#lastLeaveAt = Math.max(this.#lastLeaveAt, time);
    }
    this.#workflows.sync(this.#view);
    this.#lastSync = now;
  }

  stored(status: object): void {
    this.#memories.set(status, this.#view.memory);
  }

  changed(change, by: Actor, now: number): void {
    const { before, after } = change;
    const object = after ?? before;
    if (!isChild(object)) return;
    if (object.kind === 'Job') this.#workflows.changed(change, by, now, this.#view);
    if (by !== 'controller') {
      if (isRevision(object) && isDeletion(change)) this.#revisionLostAt = now;
      return;
    }
    if (before && after && isAdoption(change)) return;
    const fault = this.#view.isStopped
      ? this.#faultWhileInvalid(change)
      : isRevision(object)
        ? this.#faultOfRevision(change)
        : object.kind !== 'Job' && this.#faultOfObject(change);
    if (fault) throw new Violation(fault, `${object.kind}/${object.metadata.name} at ${iso(now)}`);
    if (!before || isDeletion(change)) count(this.#counts, before ? 'objects deleted' : 'objects created');
  }

  /** The latest revisions in sight: more than one if they were taken out of sight of each other. */
  #latest(children, status): Revision[] {
    // A cache that went back may show an earlier namesake of the one that the status names.
    const isMeant = ({ metadata }, { uid, name, takenTime }: Revision): boolean =>
      uid === metadata.uid ||
      (name === metadata.name && name === status?.appliedRevision && takenTime === status.appliedTime);
    const shown = children.filter(isRevision).map((child) => this.#revisions.findLast((one) => isMeant(child, one)));
    return shown.filter(({ uid }) => !shown.some(({ follows }) => follows.includes(uid)));
  }

  #faultWhileInvalid(change): string | undefined {
    const { kind } = change.after ?? change.before;
    if (!isDeletion(change)) return 'a mistake creates or changes an object';
    return this.#view.before.exists || isKept(change.before) || kind === 'EnvironmentRevision'
      ? 'a mistake deletes'
      : undefined;
  }

  #faultOfRevision({ before, after }): string | undefined {
    if (before) return undefined;
    const { parent, children, time, memory } = this.#view;
    const isRemade = this.#revisionLostAt > -NEVER && parent.status?.appliedRevision === after.metadata.name;
    const { uid, name } = after.metadata;
    const follows = isRemade ? [] : children.filter(isRevision).map(({ metadata }) => metadata.uid);
    this.#revisions.push({
      uid,
      name,
      takenTime: after.spec.takenTime,
      content: wantedContent(parent, memory),
      follows,
    });
    count(this.#counts, 'revisions taken');
    const { isOpen, isOwn } = gateOf(parent, memory, time);
    // A deploy that an opt-out has put off opens the gate as that ends.
    const longest = Math.max(...parent.spec.schedules.map(({ schedule }) => lengthOf(schedule.scheduleWindow) ?? 0));
    const mayPass = isOwn && (this.#isRedeploying || time < this.#lastLeaveAt + longest);
    return isRemade || ((isOpen || mayPass) && !parent.spec.suspend) ? undefined : 'rolls out through a closed gate';
  }

  #faultOfObject(change): string | undefined {
    const { parent, children, memory } = this.#view;
    const { name } = (change.after ?? change.before).metadata;
    const held = this.#latest(children, parent.status).map(({ content }) => content);
    if (isDeletion(change)) {
      if (isKept(change.before)) return 'deletes what is kept';
      return !memory.exists || (held.some((content) => !content.has(name)) && !parent.spec.suspend)
        ? undefined
        : 'deletes early';
    }
    // A kept object takes each revision, even while the others are destroyed.
    const mayChange = memory.exists || (change.before && isKept(change.before));
    if (!mayChange || parent.spec.suspend) return 'creates or changes while destroyed or suspended';
    return held.some((content) => content.get(name) === contentOf(change.after))
      ? undefined
      : 'an object does not follow the held revision';
  }

  atRest({ parent, objects, now, quietSince }): void {
    if (!parent) return;
    const fail = (rule: string, detail = ''): never => {
      throw new Violation(rule, `${detail} at ${iso(now)}`);
    };
    const { spec, status } = parent;
    const stored = this.#memories.get(status);
    const isAhead = isValid(parent) && reachedIn(stored, parent) > now + LARGEST_SKEW;
    const { reason } = status.conditions.find(({ type }) => type === 'Ready');
    if (isAhead !== (reason === 'ClockWentBack')) fail('status does not say that the clock went back', reason);
    if (isAhead) return;
    if (isValid(parent) === (status.phase === 'Invalid')) fail('status does not say whether the spec is valid');
    if (!isValid(parent)) return;
    const memory = remember(stored, { parent, related: objects }, Math.max(now, this.#view.time));
    if (status.exists !== memory.exists) fail(memory.exists ? 'a deploy is missed' : 'a destroy is missed');
    if (spec.suspend) return;
    const latest = this.#latest(objects, status);
    const held = (latest.find(({ name }) => name === status.appliedRevision) ?? latest[0])?.content;
    const wanted = wantedContent(parent, memory);
    const { isOpen, isOwn } = gateOf(parent, memory, now);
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
    this.#workflows.atRest(parent, memory, now, quietSince, fail);
  }
}
