/** `wake` and `skip`: the opt-outs that they ask for. */

import { API_VERSION } from '../../api/objects.ts';
import { type OptOutOptions, SCHEDULE_OPT_OUT, type ScheduleOptOutSpec } from '../../api/opt-out.ts';
import { quote } from '../../api/problems.ts';
import { activeRuns } from '../../api/run-status.ts';
import { deriveName } from '../../template/names.ts';
import { formatDuration } from '../../time/duration.ts';
import { MINUTE } from '../../time/instants.ts';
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
  reducesCapacity,
  runStatus,
  type Schedule,
  scalingStatus,
  titleOf,
} from '../schedules.ts';
import type { View } from '../view.ts';
import { destroysInForce, wakeOf } from '../wakes.ts';
import { type Action, usageError } from './action.ts';
import { optOutStatusOf } from './approval.ts';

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
    const instead = terms.wake ? `. ${commandFor('run', schedule)} deploys it until its next destroy slot` : '';
    throw new OperateError(
      'Refused',
      `${titleOf(schedule)} allows no opt-outs${where}; its ${owner} sets optOutOptions.allowOptOut${instead}`,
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
  if (isEnvironment(schedule)) {
    const isDown = environmentStatus(schedule).exists === false || wakeOf(schedule) !== undefined;
    return isDown || destroysBefore(schedule, end).length > 0;
  }
  if (!isScaling(schedule) || !reducesCapacity(schedule) || schedule.spec.suspend) return false;
  const { phase, targetState, nextScheduleTime } = scalingStatus(schedule);
  const isPutOff =
    optOutsIn(schedule, 'Active').length > 0 &&
    calendarOf(schedule, view.calendars)?.openWindow(view.now) !== undefined;
  // A schedule that is invalid may still hold its targets.
  return phase === 'Active' || targetState === 'Held' || isPutOff || Date.parse(nextScheduleTime ?? '') < end;
}

/** The `destroy` schedules that must all be set aside to bring an environment back. */
function destroysToUndo(environment: Schedule): string[] {
  if (environment.spec.suspend)
    throw usageError(environment, `is suspended; ${commandFor('resume', environment)} comes first`);
  const inForce = destroysInForce(environment).map(({ name }) => name);
  const destroys = namedSchedules(environment).filter(({ type }) => type === 'destroy');
  const enforced = destroys.filter(({ name, enforced }) => enforced && inForce.includes(name));
  if (inForce.length > 0) return enforced.length > 0 ? enforced.map(({ name }) => name) : inForce;
  // The schedule that destroyed the environment has been removed since, so any other will do.
  const other = destroys.find(({ optOutOptions }) => optOutOptions?.allowOptOut) ?? destroys[0];
  if (other) return [other.name];
  throw usageError(environment, `has no destroy schedule any more; deploy it with ${commandFor('run', environment)}`);
}

/** A wake is not asked for again if an opt-out ends at most this much sooner, or a tenth of the duration if that is less. */
const NEARLY_AS_LONG = 5 * MINUTE;

/** The name of an opt-out that already gives what `terms` ask for, or of the same request that still waits for an answer. */
function earlierWake(
  schedule: Schedule,
  view: View,
  request: WakeRequest,
  terms: Partial<ScheduleOptOutSpec>,
): string | undefined {
  const { milliseconds, requester } = request;
  const end = view.now + milliseconds - Math.min(NEARLY_AS_LONG, milliseconds / 10);
  const found = view.optOutsOf(schedule).find(({ metadata, spec }) => {
    const given = spec as ScheduleOptOutSpec;
    if (given.scheduleName !== terms.scheduleName || (terms.wake && !given.wake)) return false;
    const { state = 'Pending', endTime = '' } = optOutStatusOf(metadata, schedule) ?? {};
    const isSame = given.requester === requester && given.duration === terms.duration && !given.startTime;
    return state === 'Active' ? Date.parse(endTime) >= end : state === 'Pending' && isSame;
  });
  return found?.metadata.name;
}

/** `earlier` names the opt-outs that make a new one unnecessary. */
export type WakeAction = Action & { earlier: string[] };

export function planWake(schedule: Schedule, view: View, request: WakeRequest): WakeAction {
  checkKind(schedule);
  if (isCron(schedule))
    throw usageError(schedule, `puts nothing to sleep; start a run with ${commandFor('run', schedule)}`);
  const { id, milliseconds } = request;
  const duration = formatDuration(milliseconds);
  const title = `Wake ${titleOf(schedule)} for ${duration}`;
  const action: WakeAction = { title, schedule, writes: [], notes: [], earlier: [] };
  const isOtherScaling = isScaling(schedule) && !reducesCapacity(schedule);
  if (!isOtherScaling && !sleepsWithin(schedule, view, milliseconds))
    return { ...action, notes: [`It is awake, and stays so for ${duration}.`] };

  const isDown = environmentStatus(schedule).exists === false || wakeOf(schedule) !== undefined;
  const undone = isDown ? destroysToUndo(schedule) : [];
  const names = isScaling(schedule)
    ? [undefined]
    : new Set([...undone, ...destroysBefore(schedule, view.now + milliseconds)]);
  for (const scheduleName of names) {
    const countFrom = optionsOf(schedule, scheduleName)?.approval?.required ? 'Approval' : undefined;
    const wake = undone.includes(scheduleName ?? '') || undefined;
    const terms = { scheduleName, duration, countFrom, wake } as const;
    const earlier = earlierWake(schedule, view, request, terms);
    if (earlier) action.earlier.push(earlier);
    else action.writes.push(optOutOf(schedule, `-wake-${id}${action.writes.length || ''}`, request, terms));
  }
  if (action.writes.length === 0) action.notes.push('That has been asked for already.');
  else if (isDown)
    action.notes.push(`It is deployed for ${duration}, and then destroyed again unless a deploy slot has come.`);
  return action;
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
