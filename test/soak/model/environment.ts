/** Judges a ScheduledEnvironment: whether it exists, when it takes a revision, and what its objects hold. */
import { type Counts, count, iso } from '../scenario.ts';
import { type Calendar, calendarOf, lengthOf, NEVER, WRONG_ZONE } from './calendar.ts';
import { type Actor, check, hasSettled, isEdited, type Judge, type Rest, type Sync } from './judge.ts';
import { annotationOf, idOf, isChild, isDeletion, isJob, isKept, resourcesOf } from './objects.ts';
import { hasOptOut } from './opt-outs.ts';
import { WorkflowJudge } from './workflows.ts';

/** The version of the template that each object has, by the object's name. */
type Versions = Map<string, string>;

const isRevision = ({ kind }): boolean => kind === 'EnvironmentRevision';
const ofType = ({ spec }, wanted: string) => spec.schedules.filter(({ type }) => type === wanted);
const versionsOf = (objects): Versions => new Map(objects.map(({ metadata, data }) => [metadata.name, data.version]));
const timeOf = (text?: string): number => (text ? Date.parse(text) : -NEVER);

function isValid(parent, related, disabledKinds: string[] = []): boolean {
  const lacksJobs = disabledKinds.includes('Job') && ofType(parent, 'workflows').length > 0;
  return resourcesOf(parent, related) !== undefined && !disabledKinds.includes('ConfigMap') && !lacksJobs;
}

/** A schedule that was renamed keeps the stagger of its first name, which the status has. */
function calendarIn(parent, status, { name, schedule }): Calendar {
  const firstName = status.schedules?.find((record) => record.name === name)?.firstName;
  return calendarOf(firstName ? { ...schedule } : schedule, parent, firstName ?? name);
}

const maintenanceWindows = (objects) =>
  objects.filter(({ kind, spec }) => kind === 'MaintenanceWindow' && !spec.namespaces);

/** The gate is open for `scheduleWindow` after each slot of a MaintenanceWindow or, if there is none, of a deploy. */
function isGateOpen(parent, status, related, from: number, through = from): boolean {
  const isOpen = (calendar: Calendar, { scheduleWindow }): boolean =>
    !scheduleWindow || from < calendar.latest(through) + lengthOf(scheduleWindow);
  const windows = maintenanceWindows(related);
  if (windows.length > 0) {
    const readable = windows.filter(({ spec }) => spec.schedule.timeZone !== WRONG_ZONE);
    return readable.some((window) => isOpen(calendarOf(window.spec.schedule, window), window.spec.schedule));
  }
  const deploys = ofType(parent, 'deploy');
  return deploys.length === 0 || deploys.some((deploy) => isOpen(calendarIn(parent, status, deploy), deploy.schedule));
}

export class EnvironmentJudge implements Judge {
  readonly #counts: Counts;
  readonly #workflows: WorkflowJudge;
  /** What the template held when each revision was taken, by the revision's name. */
  readonly #revisions = new Map<string, Versions>();
  #sync: Sync;
  /** The last sync whose request had a spec that the status had not seen. Only later slots are sure to count. */
  #editSeenAt = -NEVER;
  /** The value of the `redeploy` annotation at the last rest. */
  #usedRedeploy: string | undefined;

  constructor(counts: Counts) {
    this.#counts = counts;
    this.#workflows = new WorkflowJudge(counts);
  }

  synced(sync: Sync): void {
    const { parent, answer, latestClock } = sync;
    for (const schedule of parent.spec.schedules) {
      if (calendarIn(parent, answer, schedule).latest(latestClock) > this.#sync?.latestClock)
        count(this.#counts, 'slots');
    }
    this.#sync = sync;
    this.#workflows.synced(sync);
    if (isEdited(parent) || parent.status.phase === 'Invalid') this.#editSeenAt = latestClock;
    // Only a slot of a `destroy` schedule destroys the environment.
    const destroyedAt = timeOf(answer.lastDestroyTime);
    const isSlot = (schedule): boolean => calendarIn(parent, answer, schedule).latest(destroyedAt) === destroyedAt;
    if (destroyedAt > timeOf(parent.status?.lastDestroyTime)) {
      check(
        destroyedAt <= latestClock && ofType(parent, 'destroy').some(isSlot),
        'destroys without a slot',
        iso(destroyedAt),
      );
    }
    const isDestroyed = destroyedAt > -NEVER && destroyedAt >= timeOf(answer.lastDeployTime);
    const isStopped = answer.phase === 'Suspended' || answer.phase === 'Invalid';
    check(isStopped || answer.exists !== isDestroyed, 'does not follow the latest deploy or destroy', answer.phase);
  }

  statusStored(): void {}

  changed(change, by: Actor): void {
    const object = change.after ?? change.before;
    if (!isChild(object)) return;
    const { parent, related, answer, disabledKinds } = this.#sync;
    if (isJob(object)) {
      const [workflow] = ofType(parent, 'workflows');
      this.#workflows.changed(change, by, workflow && calendarIn(parent, answer, workflow));
    }
    const isWrite =
      !change.before || isDeletion(change) || JSON.stringify(change.before.data) !== JSON.stringify(object.data);
    if (by !== 'controller' || !isWrite) return;
    check(isValid(parent, related, disabledKinds), 'writes while the spec is invalid', idOf(object));
    if (isRevision(object) && !change.before) this.#checkRevision(object);
    if (object.kind !== 'ConfigMap') return;
    if (isDeletion(change)) this.#checkDelete(object);
    else this.#checkContent(object, change.before !== undefined);
  }

  atRest(rest: Rest): void {
    const { parent, objects, now } = rest;
    const { spec, status } = parent;
    const isAccepted = status.phase !== 'Invalid';
    check(isAccepted === isValid(parent, objects), 'status does not say whether the spec is valid', status.phase);
    if (!isAccepted || spec.suspend) return;
    this.#usedRedeploy = annotationOf(parent, 'redeploy');
    const dueSlot = (schedule): number | undefined => {
      const calendar = calendarIn(parent, status, schedule);
      const slot = calendar.latest(now);
      return slot - calendar.delay > this.#editSeenAt && !hasOptOut(objects, slot) ? slot : undefined;
    };
    for (const [type, last] of Object.entries({ deploy: status.lastDeployTime, destroy: status.lastDestroyTime })) {
      const missed = ofType(parent, type).find((schedule) => dueSlot(schedule) > timeOf(last));
      check(!missed, `a ${type} is missed`, missed?.name);
    }
    for (const workflow of ofType(parent, 'workflows')) this.#workflows.atRest(rest, dueSlot(workflow));
    this.#checkObjectsAtRest(rest);
  }

  /** No revision passes a closed gate. */
  #checkRevision(revision): void {
    const { parent, related, answer, clock, latestClock } = this.#sync;
    this.#revisions.set(revision.metadata.name, versionsOf(resourcesOf(parent, related)));
    count(this.#counts, 'revisions taken');
    // The applied revision is created again if someone has deleted it.
    if (revision.metadata.name === parent.status?.appliedRevision) return;
    // A `redeploy` opens the environment's own gate, and so does the end of an opt-out that has put off a deploy.
    const longest = Math.max(...ofType(parent, 'deploy').map(({ schedule }) => lengthOf(schedule.scheduleWindow) ?? 0));
    const isAskedFor =
      annotationOf(parent, 'redeploy') !== this.#usedRedeploy || hasOptOut(related, clock - longest, latestClock);
    const isOpen = isGateOpen(parent, answer, related, clock, latestClock);
    const mayPass = isOpen || (isAskedFor && maintenanceWindows(related).length === 0);
    check(mayPass && !parent.spec.suspend, 'rolls out through a closed gate', idOf(revision));
  }

  #shownRevisions(): Versions[] {
    return this.#sync.children.filter(isRevision).map(({ metadata }) => this.#revisions.get(metadata.name));
  }

  /** An object goes only after a destroy that the request's status has, or with a revision that drops it. */
  #checkDelete(object): void {
    const { spec, status } = this.#sync.parent;
    const isDropped = !spec.suspend && this.#shownRevisions().some((versions) => !versions.has(object.metadata.name));
    check(!isKept(object), 'deletes what is kept', idOf(object));
    check(status?.exists === false || isDropped, 'deletes early', idOf(object));
    count(this.#counts, 'objects deleted');
  }

  /** An object holds only what has passed the gate. A kept object follows the revisions even after a destroy. */
  #checkContent(object, isUpdate: boolean): void {
    const { parent, answer } = this.#sync;
    const mayExist = answer.exists || (isUpdate && isKept(object));
    check(mayExist && !parent.spec.suspend, 'creates while destroyed or suspended', idOf(object));
    const allowed = this.#shownRevisions().map((versions) => versions.get(object.metadata.name));
    check(allowed.includes(object.data.version), 'an object does not follow a revision', idOf(object));
    if (!isUpdate) count(this.#counts, 'objects created');
  }

  /** The objects are those of the applied revision, and an open gate has let the present template through. */
  #checkObjectsAtRest(rest: Rest): void {
    const { parent, objects, now } = rest;
    const { exists, appliedRevision, gate } = parent.status;
    const wanted = versionsOf(resourcesOf(parent, objects));
    const isApplied = objects.some(({ metadata }) => metadata.name === appliedRevision);
    const applied = isApplied ? this.#revisions.get(appliedRevision) : undefined;
    const isOpen = isGateOpen(parent, parent.status, objects, now) && !gate.holdUntil && !hasOptOut(objects, now);
    const isCurrent = String([...(applied ?? [])]) === String([...wanted]);
    check(isCurrent || !isOpen || !hasSettled(rest), 'an open gate lets nothing through', appliedRevision);
    const live = objects.filter((object) => isChild(object) && object.kind === 'ConfigMap');
    for (const object of live.filter((one) => !isKept(one))) {
      const { name } = object.metadata;
      const isDropped = applied && !applied.has(name) && !wanted.has(name);
      check(exists && !isDropped, 'objects outlive a destroy or their revision', name);
    }
    for (const [name, version] of exists && applied ? applied : []) {
      check(versionsOf(live).get(name) === version, 'an object is not healed', name);
    }
  }
}
