/**
 * Decides whether an environment is deployed or destroyed. The times of the latest deploy and destroy are stored
 * separately from the records of the schedules, so that editing or removing a schedule does not undo what it did.
 */
import type { EnvironmentStatus, ScheduleStatus } from '../../api/environment-status.ts';
import type { Decision } from '../../api/planning.ts';
import { slotRepeatedByRestore } from '../../template/restore.ts';
import { Calendar, ownerOf } from '../../time/calendar.ts';
import { formatTime, hasCome, instantOf, latest, timeOf, wholeSecond } from '../../time/instants.ts';
import type { OptOutTarget } from '../opt-outs/policy.ts';
import type { CompiledSchedule, EnvironmentResource } from './compiled-schedule.ts';
import { newRedeploy } from './requests.ts';
import type { ScheduleState } from './slots.ts';
import type { Sync } from './sync.ts';

interface Existence {
  status: Pick<EnvironmentStatus, 'lastDeployTime' | 'lastDestroyTime' | 'redeploy'> & { exists: boolean };
  decisions: Decision[];
}

const ofType = (all: ScheduleState[], type: string): ScheduleState[] =>
  all.filter(({ schedule }) => schedule.type === type);

/** On a tie, the destroy wins. */
function isDestroyed(deploy: number | undefined, destroy: number | undefined): boolean {
  return destroy !== undefined && (deploy === undefined || destroy >= deploy);
}

/**
 * The latest past slot of the `deploy` schedules that were edited or removed since the last sync, by their old or new
 * times. Suppose that the controller is down, a deploy becomes due, and someone then edits its schedule. Slots before
 * an edit are normally ignored, so without this the environment would stay destroyed.
 */
function slotLostToEdit(records: ScheduleStatus[], deploys: ScheduleState[], now: number): number | undefined {
  const unchanged = deploys.filter(({ before, record }) => before?.hash === record.hash);
  const oldSlots = records
    .filter((record) => record.type === 'deploy' && !unchanged.some(({ before }) => before === record))
    .map(({ nextScheduleTime }) => instantOf(nextScheduleTime));
  const newSlots = deploys.filter((progress) => !unchanged.includes(progress)).map(({ openedAt }) => openedAt);
  return latest(...[...oldSlots, ...newSlots].filter((slot) => hasCome(slot, now)));
}

/**
 * The template's `destroy` schedules whose latest slot is not before `deploy`, including slots that an opt-out has
 * postponed.
 */
function templateDestroysSince(destroys: ScheduleState[], deploy: number | undefined): ScheduleState[] {
  return destroys.filter(
    ({ schedule, record, last }) =>
      schedule.source === 'Template' && isDestroyed(deploy, latest(last, instantOf(record.putOff?.scheduledTime))),
  );
}

/** Whether this schedule has an active opt-out that began after the latest destroy, or at its own latest slot. */
function hasActiveOptOut({ exemptions, last }: ScheduleState, destroy = 0): boolean {
  return exemptions.some(({ active, start }) => active && (start > destroy || start === last));
}

/** Whether opt-outs with `wake` cover every `destroy` schedule that has had a slot since the latest deploy. */
function isWoken(destroys: ScheduleState[], deploy: number | undefined, destroy: number | undefined): boolean {
  const hasWake = (one: ScheduleState): boolean =>
    hasActiveOptOut({ ...one, exemptions: one.exemptions.filter(({ wake }) => wake) }, destroy);
  return destroys.some(hasWake) && destroys.filter(({ last }) => isDestroyed(deploy, last)).every(hasWake);
}

/** Whether the stored status shows that the environment exists after `destroy` only because of an opt-out. */
function existsOnlyByOptOut(
  { exists, lastDestroyTime, optOuts = [], schedules = [] }: EnvironmentStatus,
  destroy: number,
): boolean {
  const isOfTemplate = (name?: string): boolean =>
    schedules.some((one) => one.name === name && one.type === 'destroy' && one.source === 'Template');
  return (
    exists === true &&
    instantOf(lastDestroyTime) === destroy &&
    optOuts.some(({ state, scheduleName, wake }) => state === 'Active' && !wake && isOfTemplate(scheduleName))
  );
}

export function decideExistence(
  parent: EnvironmentResource,
  all: ScheduleState[],
  suspended: boolean,
  now: number,
): Existence {
  const before = parent.status ?? {};
  const destroys = ofType(all, 'destroy');
  const destroy = latest(instantOf(before.lastDestroyTime), ...destroys.map(({ last }) => last));
  const latestOf = (some: ScheduleState[]): number | undefined =>
    latest(instantOf(before.lastDeployTime), ...some.map(({ due }) => due));
  const byTemplate = ofType(all, 'deploy').filter(({ schedule }) => schedule.source === 'Template');
  const enforced = templateDestroysSince(destroys, latestOf(byTemplate)).filter(
    ({ schedule }) => schedule.definition.enforced,
  );
  const deploys = enforced.length > 0 ? byTemplate : ofType(all, 'deploy');
  let deploy = latestOf(deploys);
  if (before.exists && isDestroyed(deploy, destroy) && destroys.some(({ due }) => due === destroy)) {
    const records = before.schedules?.filter(({ source }) => source === 'Template' || enforced.length === 0);
    const lost = slotLostToEdit(records ?? [], deploys, now);
    if (!isDestroyed(lost, destroy)) deploy = lost;
  }
  // An opt-out brought the environment back from an enforced destroy, and that schedule is no longer enforced. Record a
  // deploy, so that the environment stays up when the opt-out ends.
  if (enforced.length === 0 && destroy !== undefined && existsOnlyByOptOut(before, destroy))
    deploy = latest(deploy, destroy + 1);
  const decisions: Decision[] = [];
  let { redeploy } = before;
  const hash = newRedeploy(parent);
  if (hash) {
    const [binding] = templateDestroysSince(destroys, deploy);
    const message = binding
      ? `refused: a redeploy cannot undo the template's destroy schedule ${binding.schedule.name}`
      : 'counts as a deploy';
    if (!binding) deploy = latest(deploy, wholeSecond(now), destroy === undefined ? undefined : destroy + 1);
    redeploy = { hash, time: formatTime(wholeSecond(now)), pending: binding ? undefined : true, message };
    decisions.push({ action: 'Redeploy', message });
  }
  const existed = before.exists ?? true;
  const inForce = enforced.filter(({ last }) => isDestroyed(deploy, last));
  const isOptedOut =
    inForce.length > 0
      ? inForce.every((progress) => hasActiveOptOut(progress, destroy))
      : isWoken(destroys, deploy, destroy);
  const isDestroyedByTemplate =
    (inForce.length > 0 && !isOptedOut) ||
    destroys.some(({ schedule, due }) => schedule.source === 'Template' && due !== undefined);
  const exists = suspended ? existed && !isDestroyedByTemplate : isOptedOut || !isDestroyed(deploy, destroy);
  if (exists !== existed) {
    const [action, slot, candidates] = exists ? ['Deployed', deploy, deploys] : ['Destroyed', destroy, destroys];
    const subject = candidates.find(({ last }) => last === slot)?.schedule.name;
    decisions.push({
      action,
      subject,
      message: isOptedOut ? 'an opt-out lifted the destroy' : `scheduled for ${timeOf(slot)}`,
    });
  }
  return { status: { exists, lastDeployTime: timeOf(deploy), lastDestroyTime: timeOf(destroy), redeploy }, decisions };
}

/** The `deploy` schedule whose variables apply: the one with the latest slot, or the first of them on a tie. */
export function deployForVariables(all: ScheduleState[], parent: EnvironmentResource): ScheduleState | undefined {
  const deploys = ofType(all, 'deploy');
  const slot = latest(...deploys.map(({ last }) => last));
  // An `Immediately` slot that a restore would repeat counts as older than any other slot.
  return deploys.find(({ last, schedule }) =>
    slot === undefined ? slotRepeatedByRestore(parent, schedule.calendar) : last === slot,
  );
}

/**
 * The policy and calendar against which an opt-out of this schedule is checked. An opt-out must cover a slot or a
 * window. While an enforced destroy keeps the environment down, that time counts as a window, so that an opt-out can
 * bring the environment back.
 */
export function optOutTarget(schedule: CompiledSchedule, { parent, related }: Sync): OptOutTarget {
  const { definition, name, firstName = name, field, policy } = schedule;
  const isDestroy = schedule.type === 'destroy';
  if (!definition.enforced || parent.status?.exists !== false) return { ...schedule, isDestroy };
  return {
    policy,
    isDestroy,
    calendar: new Calendar({ ...definition.schedule, duration: '5200w' }, ownerOf(parent, firstName), field, related),
  };
}
