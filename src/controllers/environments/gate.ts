/**
 * The gate decides whether a new revision may roll out now. MaintenanceWindows set it, or else `targetOverrides`, or
 * else the `deploy` schedules.
 */
import type { EnvironmentStatus, GateStatus } from '../../api/environment-status.ts';
import { selectsLabels } from '../../api/label-selector.ts';
import type { Decision, Observation } from '../../api/planning.ts';
import { someOf } from '../../api/problems.ts';
import type { Holidays } from '../../time/holidays.ts';
import { earliest, instantOf, latest, timeOf } from '../../time/instants.ts';
import { bypassOf, describeBypass } from '../windows/bypass.ts';
import { windowsOfEnvironment } from '../windows/compile.ts';
import { windowGate } from '../windows/gate.ts';
import type { Environment } from './compile.ts';
import type { ScheduleState } from './slots.ts';

export interface Gate {
  status: GateStatus;
  /** Whether the environment's own spec sets the gate. Only then may a redeploy pass it. */
  isOwn: boolean;
  wakeAt?: number;
  /** The HolidayCalendars of the MaintenanceWindows that apply. */
  holidays?: Holidays[];
}

/** One schedule that opens a gate. If it has no `length`, the gate is always open. */
interface Opener {
  openedAt: number | undefined;
  opensAt: number | undefined;
  length: number | undefined;
}

function gateOf(rule: GateStatus['rule'], setBy: string, isOwn: boolean, openers: Opener[], now: number): Gate {
  if (openers.some(({ length }) => length === undefined)) return { status: { open: true, rule, setBy }, isOwn };
  const ends = openers.map(({ openedAt, length = 0 }) => (openedAt === undefined ? undefined : openedAt + length));
  const closesAt = latest(...ends.filter((end) => end !== undefined && end > now));
  const opensAt = earliest(...openers.map((opener) => opener.opensAt));
  const open = closesAt !== undefined;
  return {
    status: { open, rule, setBy, closeTime: timeOf(closesAt), nextOpenTime: open ? undefined : timeOf(opensAt) },
    isOwn,
    wakeAt: earliest(closesAt, opensAt),
  };
}

function ownGate(
  { parent, settings }: Observation<EnvironmentStatus>,
  { overrides }: Environment,
  all: ScheduleState[],
  now: number,
): Gate {
  const override = overrides.find(({ selector }) => selectsLabels(selector, parent.metadata.labels));
  if (override) {
    const { calendar, field, source } = override;
    const length = calendar.scheduleWindow ?? settings.defaultScheduleWindow;
    const opener = { openedAt: calendar.latest(now), opensAt: calendar.next(now), length };
    return gateOf('TargetOverride', field, source === 'Environment', [opener], now);
  }
  const deploys = all.filter(({ schedule }) => schedule.type === 'deploy');
  if (deploys.length === 0) return { status: { open: true, rule: 'None' }, isOwn: true };
  const openers = deploys.map(({ schedule, openedAt, opensAt }) => ({
    openedAt,
    opensAt,
    length: schedule.calendar.scheduleWindow ?? settings.defaultScheduleWindow,
  }));
  const isOwn = deploys.every(({ schedule }) => schedule.source === 'Environment');
  return gateOf('Schedules', someOf(deploys.map(({ schedule }) => schedule.name)), isOwn, openers, now);
}

export function decideGate(
  observation: Observation<EnvironmentStatus>,
  environment: Environment,
  all: ScheduleState[],
  now: number,
): Gate {
  const { parent, related } = observation;
  const windows = windowsOfEnvironment(parent, related);
  const holidays = windows.flatMap((window) => window.holidays);
  const { status, freezeAt, wakeAt } = windowGate(parent, windows, parent.status?.gate, now);
  if (status) return { status, isOwn: false, wakeAt, holidays };
  const own = ownGate(observation, environment, all, now);
  const closeTime = own.status.open ? timeOf(earliest(instantOf(own.status.closeTime), freezeAt)) : undefined;
  return { ...own, status: { ...own.status, closeTime }, wakeAt: earliest(own.wakeAt, wakeAt), holidays };
}

/** Reports a `cronresource bypass` in the sync that first sees it. */
export function bypassDecisions({ parent }: Observation<EnvironmentStatus>, { status }: Gate): Decision[] {
  const before = parent.status?.gate;
  const isNew = status.rule === 'Bypass' && (before?.rule !== 'Bypass' || before.closeTime !== status.closeTime);
  const bypass = isNew && bypassOf(parent);
  return bypass ? [{ action: 'GateBypassed', message: describeBypass(bypass) }] : [];
}
