/**
 * The gate decides whether a new revision may roll out now. MaintenanceWindows set it, or else `targetOverrides`, or
 * else the `deploy` schedules.
 */
import type { EnvironmentStatus, GateStatus } from '../../api/environment-status.ts';
import { checkLabelSelector, selectsLabels } from '../../api/label-selector.ts';
import {
  MAINTENANCE_WINDOW,
  type MaintenanceWindowSpec,
  MaintenanceWindowSpecSchema,
} from '../../api/maintenance-window.ts';
import { type KubeObject, type Resource, valueAt } from '../../api/objects.ts';
import type { Observation } from '../../api/planning.ts';
import { attempt, SpecError, someOf } from '../../api/problems.ts';
import { conformSpec } from '../../api/validation.ts';
import { Calendar, ownerOf } from '../../time/calendar.ts';
import type { Holidays } from '../../time/holidays.ts';
import { earliest, hasCome, instantOf, latest, MINUTE, timeOf, wholeSecond } from '../../time/instants.ts';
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

/** Throws a SpecError. If `environment` is given, the calendar has the stagger offset of that environment. */
export function compileMaintenanceWindow(
  window: KubeObject,
  environment?: Resource,
  related: KubeObject[] = [],
): { spec: MaintenanceWindowSpec; calendar: Calendar } {
  const spec = conformSpec(MaintenanceWindowSpecSchema, window.spec);
  if (spec.selector) checkLabelSelector(spec.selector, 'spec.selector');
  const { name, creationTimestamp } = window.metadata;
  const identity = [...(environment ? ownerOf(environment).identity : []), window.kind, name];
  const owner = { identity, createdAt: instantOf(creationTimestamp) ?? 0 };
  return { spec, calendar: new Calendar(spec.schedule, owner, 'spec.schedule', related) };
}

/**
 * Whether a MaintenanceWindow selects an environment. An invalid selector counts as a match, which keeps the gate
 * closed.
 */
export function applies(window: KubeObject, { metadata: { namespace, labels } }: Resource): boolean {
  const namespaces = valueAt(window, ['spec', 'namespaces']);
  if (Array.isArray(namespaces) && namespaces.length > 0 && !namespaces.includes(namespace)) return false;
  const given = valueAt(window, ['spec', 'selector']);
  if (given === undefined) return true;
  const selects = attempt(() => {
    const selector = conformSpec(MaintenanceWindowSpecSchema.properties.selector, given);
    checkLabelSelector(selector, 'spec.selector');
    return selectsLabels(selector, labels);
  });
  return selects !== false;
}

function openerOf(calendar: Calendar, now: number, defaultLength?: number): Opener {
  return {
    openedAt: calendar.latest(now),
    opensAt: calendar.next(now),
    length: calendar.scheduleWindow ?? defaultLength,
  };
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

/**
 * A GitOps tool renames a MaintenanceWindow by deleting it and creating another. This is how long the gate waits for
 * the new one.
 */
const RENAME_TIME = 5 * MINUTE;

/**
 * The part of the gate's status that an invalid environment keeps, so that it still notices when a MaintenanceWindow is
 * deleted.
 */
export function closedGate(gate: GateStatus | undefined): GateStatus | undefined {
  if (gate?.rule !== 'MaintenanceWindow') return undefined;
  const { rule, setBy, paused, pausedBy, holdUntil } = gate;
  return { open: false, rule, setBy, paused, pausedBy, holdUntil };
}

/**
 * Keeps a closed gate closed for `RENAME_TIME` after its last MaintenanceWindow, or one that paused it, was deleted.
 */
function gateAfterWindowDeleted(before: GateStatus | undefined, windows: KubeObject[], now: number): Gate | undefined {
  const closed = closedGate(before);
  if (!closed || (before?.open && !hasCome(instantOf(before.closeTime), now))) return undefined;
  const isGone = (name: string): boolean => !windows.some(({ metadata }) => metadata.name === name);
  if (windows.length > 0 && !closed.pausedBy?.some(isGone)) return undefined;
  const until = earliest(instantOf(closed.holdUntil), wholeSecond(now) + RENAME_TIME);
  if (hasCome(until, now)) return undefined;
  return { status: { ...closed, holdUntil: timeOf(until) }, isOwn: false, wakeAt: until };
}

function maintenanceGate({ parent, related }: Observation<EnvironmentStatus>, now: number): Gate | undefined {
  const windows = related
    .filter((object) => object.kind === MAINTENANCE_WINDOW.kind && applies(object, parent))
    .sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
  const paused = windows.filter((window) => valueAt(window, ['spec', 'paused']) === true);
  if (paused.length > 0) {
    const pausedBy = paused.map(({ metadata }) => metadata.name);
    const setBy = someOf(pausedBy);
    return { status: { open: false, rule: 'MaintenanceWindow', setBy, paused: true, pausedBy }, isOwn: false };
  }
  const held = gateAfterWindowDeleted(parent.status?.gate, windows, now);
  if (held || windows.length === 0) return held;
  const calendars: Calendar[] = [];
  let problem: string | undefined;
  for (const window of windows) {
    const compiled = attempt(() => compileMaintenanceWindow(window, parent, related));
    if (compiled instanceof SpecError) problem ??= `MaintenanceWindow ${window.metadata.name} ${compiled.message}`;
    else calendars.push(compiled.calendar);
  }
  const openers = calendars.map((calendar) => openerOf(calendar, now));
  const gate = gateOf('MaintenanceWindow', someOf(windows.map(({ metadata }) => metadata.name)), false, openers, now);
  return { ...gate, status: { ...gate.status, problem }, holidays: calendars.flatMap(({ holidays }) => holidays) };
}

export function decideGate(
  observation: Observation<EnvironmentStatus>,
  { overrides }: Environment,
  all: ScheduleState[],
  now: number,
): Gate {
  const { parent, settings } = observation;
  const maintenance = maintenanceGate(observation, now);
  if (maintenance) return maintenance;
  const override = overrides.find(({ selector }) => selectsLabels(selector, parent.metadata.labels));
  if (override) {
    const opener = openerOf(override.calendar, now, settings.defaultScheduleWindow);
    return gateOf('TargetOverride', override.field, override.source === 'Environment', [opener], now);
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
