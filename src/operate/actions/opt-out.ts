/** `wake` and `skip`: the opt-outs that they ask for. */

import { API_VERSION } from '../../api/objects.ts';
import { type OptOutOptions, SCHEDULE_OPT_OUT, type ScheduleOptOutSpec } from '../../api/opt-out.ts';
import { quote } from '../../api/problems.ts';
import { activeRuns } from '../../api/run-status.ts';
import { deriveName } from '../../template/names.ts';
import { formatDuration } from '../../time/duration.ts';
import { calendarOf } from '../calendars.ts';
import type { Write } from '../cluster.ts';
import { OperateError } from '../errors.ts';
import { OPT_OUTS } from '../reading.ts';
import {
  commandFor,
  environmentStatus,
  isClusterScaling,
  isCron,
  isEnvironment,
  isScaling,
  namedSchedules,
  optOutsIn,
  policyOf,
  putsToSleep,
  runStatus,
  type Schedule,
  scalingStatus,
  titleOf,
} from '../schedules.ts';
import type { View } from '../view.ts';
import { type Action, usageError } from './action.ts';
import { planRedeploy } from './run.ts';

export interface OptOutRequest {
  /** A few lower-case letters and digits that no earlier request had. It ends the opt-out's name. */
  id: string;
  reason?: string;
  /** The user's name, as the API server knows it. */
  requester?: string;
}

export type WakeRequest = OptOutRequest & { milliseconds: number };
export type SkipRequest = OptOutRequest & { slots?: number; milliseconds?: number; scheduleName?: string };

function optionsOf(schedule: Schedule, name?: string): OptOutOptions | undefined {
  const holder = isEnvironment(schedule) ? namedSchedules(schedule).find((one) => one.name === name) : schedule.spec;
  return holder?.optOutOptions as OptOutOptions | undefined;
}

function checkKind(schedule: Schedule): void {
  if (isClusterScaling(schedule))
    throw usageError(schedule, 'takes opt-outs one namespace at a time; name a namespace that it selects with -n');
  if (!schedule.metadata.namespace)
    throw usageError(schedule, `takes no opt-outs; see ${commandFor('pause', schedule)}`);
}

function optOutOf(
  schedule: Schedule,
  suffix: string,
  { reason, requester }: OptOutRequest,
  terms: Partial<ScheduleOptOutSpec>,
): Write {
  const { kind, metadata } = schedule;
  if (!optionsOf(schedule, terms.scheduleName)?.allowOptOut) {
    const where = terms.scheduleName ? ` on its schedule ${terms.scheduleName}` : '';
    const owner = policyOf(schedule) ? "policy's owner" : 'owner';
    throw new OperateError(
      'Refused',
      `${titleOf(schedule)} allows no opt-outs${where}; its ${owner} sets optOutOptions.allowOptOut`,
    );
  }
  const place = { name: deriveName(metadata.name, suffix), namespace: metadata.namespace };
  const spec = { targetRef: { kind, name: metadata.name }, ...terms, reason, requester };
  return {
    verb: 'create',
    type: OPT_OUTS,
    place,
    object: { apiVersion: API_VERSION, kind: SCHEDULE_OPT_OUT.kind, metadata: place, spec },
  };
}

/** The names of the `destroy` schedules whose next slot is before `end`. */
function destroysBefore(environment: Schedule, end: number): string[] {
  return (environmentStatus(environment).schedules ?? [])
    .filter(({ type }) => type === 'destroy')
    .filter(({ nextScheduleTime }) => Date.parse(nextScheduleTime ?? '') < end)
    .map(({ name }) => name);
}

/** Whether a schedule has something asleep or destroyed now, or will have within this time. */
export function sleepsWithin(schedule: Schedule, view: View, milliseconds: number): boolean {
  const end = view.now + milliseconds;
  if (isEnvironment(schedule))
    return environmentStatus(schedule).exists === false || destroysBefore(schedule, end).length > 0;
  if (!isScaling(schedule) || !putsToSleep(schedule) || schedule.spec.suspend) return false;
  const { phase, targetState, nextScheduleTime } = scalingStatus(schedule);
  const isPutOff =
    optOutsIn(schedule, 'Active').length > 0 &&
    calendarOf(schedule, view.calendars)?.openWindow(view.now) !== undefined;
  // A schedule that is invalid may still hold its targets.
  return phase === 'Active' || targetState === 'Held' || isPutOff || Date.parse(nextScheduleTime ?? '') < end;
}

export function planWake(schedule: Schedule, view: View, request: WakeRequest): Action {
  checkKind(schedule);
  if (isCron(schedule))
    throw usageError(schedule, `puts nothing to sleep; start a run with ${commandFor('run', schedule)}`);
  const { id, milliseconds } = request;
  const duration = formatDuration(milliseconds);
  const action: Action = { title: `Wake ${titleOf(schedule)} for ${duration}`, schedule, writes: [], notes: [] };
  const ask = (scheduleName: string | undefined, index = 0): Write => {
    const countFrom = optionsOf(schedule, scheduleName)?.approval?.required ? 'Approval' : undefined;
    return optOutOf(schedule, `-wake-${id}${index || ''}`, request, { scheduleName, duration, countFrom });
  };
  const isOtherScaling = isScaling(schedule) && !putsToSleep(schedule);
  if (!isOtherScaling && !sleepsWithin(schedule, view, milliseconds))
    return { ...action, notes: [`It is awake, and stays so for ${duration}.`] };
  if (isScaling(schedule)) return { ...action, writes: [ask(undefined)] };

  const { exists, schedules = [], lastDestroyTime } = environmentStatus(schedule);
  const coming = destroysBefore(schedule, view.now + milliseconds);
  if (exists !== false) return { ...action, writes: coming.map(ask) };
  // After an enforced destroy, only an opt-out brings the environment back. After any other, it takes a redeploy.
  const by = schedules.find(({ type, lastScheduleTime }) => type === 'destroy' && lastScheduleTime === lastDestroyTime);
  if (by && namedSchedules(schedule).some(({ name, enforced }) => name === by.name && enforced)) {
    return { ...action, writes: [...new Set([by.name, ...coming])].map(ask) };
  }
  if (by?.source === 'Template')
    throw usageError(schedule, `was destroyed by its template's ${by.name}, which only a deploy slot undoes`);
  const { writes, notes } = planRedeploy(schedule, id);
  return {
    ...action,
    writes: [...writes, ...coming.map(ask)],
    notes: ['It is deployed now, and stays until its next destroy slot.', ...notes],
  };
}

/** The names of an environment's schedules that allow opt-outs. */
export const skippableSchedules = (environment: Schedule): string[] =>
  namedSchedules(environment).flatMap(({ name, optOutOptions }) => (optOutOptions?.allowOptOut ? name : []));

function scheduleToSkip(environment: Schedule, given: string | undefined): string {
  const all = namedSchedules(environment).map(({ name }) => name);
  const open = skippableSchedules(environment);
  const candidates = given === undefined ? (open.length > 0 ? open : all) : all.filter((name) => name === given);
  if (candidates.length === 1) return candidates[0] as string;
  if (all.length === 0) throw usageError(environment, 'has no schedules');
  const fault = given === undefined ? 'has several schedules' : `has no schedule ${quote(given)}`;
  throw usageError(environment, `${fault}; give --schedule one of ${all.join(', ')}`);
}

export function planSkip(schedule: Schedule, request: SkipRequest): Action {
  checkKind(schedule);
  const { id, milliseconds, slots = 1 } = request;
  if (request.scheduleName !== undefined && !isEnvironment(schedule))
    throw usageError(schedule, 'has only one schedule, which has no name');
  const scheduleName = isEnvironment(schedule) ? scheduleToSkip(schedule, request.scheduleName) : undefined;
  const length = milliseconds === undefined ? { slots } : { duration: formatDuration(milliseconds) };
  const what = length.duration ? `for ${length.duration}` : `for ${slots} slot${slots === 1 ? '' : 's'}`;
  const open = activeRuns(runStatus(schedule)).filter(({ endTime }) => endTime);
  return {
    title: `Skip ${scheduleName ? `${scheduleName} of ` : ''}${titleOf(schedule)} ${what}`,
    writes: [optOutOf(schedule, `-skip-${id}`, request, { scheduleName, ...length })],
    schedule,
    notes:
      open.length > 0 ? [`The open window is interrupted${length.slots ? ', and counts as the first slot' : ''}.`] : [],
  };
}
