/**
 * Checks a MaintenanceWindow. Its parts are compiled separately, because an invalid window must still close gates: a
 * wrong cron expression does not lift its freeze, and does not change what it selects.
 */
import { checkLabelSelector, type LabelSelector } from '../../api/label-selector.ts';
import { checkLabelSyntax } from '../../api/label-syntax.ts';
import {
  MAINTENANCE_WINDOW,
  type MaintenanceWindowSpec,
  MaintenanceWindowSpecSchema,
  SCHEDULE_OR_FREEZE,
  WINDOW_LIMITS,
  type WindowScope,
  WindowScopeSchema,
  type WindowTarget,
} from '../../api/maintenance-window.ts';
import { API_VERSION, isMap, type JsonMap, type KubeObject, valueAt } from '../../api/objects.ts';
import { ONE_WAY_TO_SELECT } from '../../api/override.ts';
import { attempt, quote, SpecError } from '../../api/problems.ts';
import { conformSpec } from '../../api/validation.ts';
import { Calendar } from '../../time/calendar.ts';
import { optionalDuration } from '../../time/duration.ts';
import { Freeze } from '../../time/freeze.ts';
import type { Holidays } from '../../time/holidays.ts';
import { instantOf } from '../../time/instants.ts';
import { groupKind } from '../overrides/scalers.ts';
import { PAUSE_FIELDS, pauseFieldOf } from './pause-fields.ts';
import { isEnvironmentKind, type Labels, namespaceLabelsIn, scopeSelects } from './scope.ts';

export interface Selection {
  name: string;
  object: KubeObject;
  /** Undefined if the fields that select objects do not have the right shape. */
  scope?: WindowScope;
  scopeProblem?: SpecError;
}

export interface Window extends Selection {
  /** The first error in the spec. A window that has one never opens. */
  problem?: SpecError;
  paused: boolean;
  priority: number;
  /** False for a valid window that has only a freeze. Such a window opens no gate and overrules no schedule. */
  isScheduled: boolean;
  /** The schedule, without a stagger. Undefined if the window has a problem. */
  timing?: { schedule: NonNullable<MaintenanceWindowSpec['schedule']>; calendar: Calendar };
  freeze?: Freeze;
  /** Nobody knows which days a wrong freeze was meant to cover, so it covers all. */
  isFreezeWrong: boolean;
  holidays: Holidays[];
}

function checkSelector(selector: LabelSelector | undefined, field: string): void {
  checkLabelSelector(selector ?? {}, field);
  checkLabelSyntax(selector ?? {}, field);
}

function checkPatch(ref: WindowTarget, field: string): void {
  const { patch } = ref;
  if (isEnvironmentKind(ref)) {
    if (patch) throw new SpecError(field, 'is not allowed for a ScheduledEnvironment, which needs no pausing');
    return;
  }
  if (!patch) {
    if (pauseFieldOf(ref)) return;
    const known = PAUSE_FIELDS.map(({ kind, group }) => `${kind}.${group}`).join(', ');
    const problem = `is required for ${quote(groupKind(ref))}, such as {spec: {paused: true}}. These kinds need none: ${known}`;
    throw new SpecError(field, problem);
  }
  if (Object.keys(patch).length === 0) throw new SpecError(field, 'must not be empty');
  if (JSON.stringify(patch).length > WINDOW_LIMITS.patchBytes)
    throw new SpecError(field, `is larger than ${WINDOW_LIMITS.patchBytes} bytes`);
  const { metadata = {} } = patch;
  // A patch of labels could change which windows select the object.
  const isOnlyAnnotations =
    isMap(metadata) && Object.entries(metadata).every(([key, value]) => key === 'annotations' && isMap(value));
  if (!isOnlyAnnotations) throw new SpecError(`${field}.metadata`, 'may set only annotations');
  const fixed = ['apiVersion', 'kind', 'status'].find((key) => key in patch);
  if (fixed) throw new SpecError(`${field}.${fixed}`, 'cannot be patched');
}

function checkScope({ selector, namespaceSelector, targetRefs }: WindowScope): void {
  checkLabelSelector(selector ?? {}, 'spec.selector');
  checkSelector(namespaceSelector, 'spec.namespaceSelector');
  targetRefs?.forEach((ref, index) => {
    const field = `spec.targetRefs[${index}]`;
    if ([ref.name, ref.names, ref.labelSelector].filter(Boolean).length !== 1)
      throw new SpecError(field, ONE_WAY_TO_SELECT);
    checkSelector(ref.labelSelector, `${field}.labelSelector`);
    checkPatch(ref, `${field}.patch`);
  });
}

function timingOf(object: KubeObject, related: readonly KubeObject[]): Window['timing'] {
  const { schedule, freeze, targetRefs } = conformSpec(MaintenanceWindowSpecSchema, object.spec);
  if (!schedule && !freeze) throw new SpecError('spec', SCHEDULE_OR_FREEZE);
  if (!schedule) return undefined;
  const owner = { identity: [], createdAt: instantOf(object.metadata.creationTimestamp) ?? 0 };
  const calendar = new Calendar({ ...schedule, staggered: undefined }, owner, 'spec.schedule', related);
  const field = 'spec.schedule.staggered.maxInterval';
  const spread = optionalDuration(schedule.staggered?.maxInterval, field);
  if (schedule.staggered?.enabled && spread === undefined)
    throw new SpecError(field, 'is required when staggering is enabled');
  if (targetRefs && schedule.staggered?.enabled !== false && (spread ?? 0) >= (calendar.scheduleWindow as number))
    throw new SpecError(field, 'must be shorter than scheduleWindow, because the targets are spread within the window');
  return { schedule, calendar };
}

function freezeOf({ spec }: KubeObject, related: readonly KubeObject[]): Freeze | undefined {
  const given = valueAt(spec, ['freeze']);
  if (given === undefined) return undefined;
  const freeze = conformSpec(MaintenanceWindowSpecSchema.properties.freeze, given, 'spec.freeze');
  const zone = valueAt(spec, ['schedule', 'timeZone']);
  return new Freeze({ timeZone: typeof zone === 'string' ? zone : undefined, ...freeze }, 'spec.freeze', related);
}

const valid = <T>(result: T | SpecError): T | undefined => (result instanceof SpecError ? undefined : result);

function selectionOf(object: KubeObject): Selection {
  const { namespaces, namespaceSelector, selector, targetRefs } = isMap(object.spec) ? object.spec : ({} as JsonMap);
  const scope = attempt(() => conformSpec(WindowScopeSchema, { namespaces, namespaceSelector, selector, targetRefs }));
  const scopeProblem = scope instanceof SpecError ? scope : attempt(() => checkScope(scope)) || undefined;
  return { name: object.metadata.name, object, scope: valid(scope), scopeProblem };
}

/** `related` has the HolidayCalendars. */
export function compileWindow(
  object: KubeObject,
  related: readonly KubeObject[],
  selection = selectionOf(object),
): Window {
  const timing = attempt(() => timingOf(object, related));
  const freeze = attempt(() => freezeOf(object, related));
  const problem = [timing, selection.scopeProblem, freeze].find((result) => result instanceof SpecError);
  const priority = valueAt(object.spec, ['priority']);
  return {
    ...selection,
    problem,
    paused: valueAt(object.spec, ['paused']) === true,
    priority: typeof priority === 'number' ? priority : 0,
    isScheduled: timing !== undefined || problem !== undefined,
    timing: problem ? undefined : valid(timing),
    freeze: valid(freeze),
    isFreezeWrong: freeze instanceof SpecError,
    holidays: [...(valid(timing)?.calendar.holidays ?? []), ...(valid(freeze)?.holidays ?? [])],
  };
}

/** The MaintenanceWindows among `objects` that `keep` accepts, sorted by name. `objects` has the HolidayCalendars too. */
export function compileWindows(objects: readonly KubeObject[], keep = (_: Selection): boolean => true): Window[] {
  return objects
    .filter(({ kind, apiVersion }) => kind === MAINTENANCE_WINDOW.kind && apiVersion === API_VERSION)
    .map(selectionOf)
    .filter(keep)
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map((selection) => compileWindow(selection.object, objects, selection));
}

/** A window with a wrong selector applies to every environment in its namespaces, which keeps their gates closed. */
function selectsEnvironment(
  { object, scope, scopeProblem }: Selection,
  environment: KubeObject,
  labels?: Labels,
): boolean {
  if (scope && !scopeProblem) return scopeSelects(scope, environment, labels);
  const namespaces = valueAt(object.spec, ['namespaces']);
  const isElsewhere =
    Array.isArray(namespaces) && namespaces.length > 0 && !namespaces.includes(environment.metadata.namespace);
  return !isElsewhere && (scope?.targetRefs?.some(isEnvironmentKind) ?? true);
}

/** The MaintenanceWindows among `objects` that apply to a ScheduledEnvironment. */
export function windowsOfEnvironment(environment: KubeObject, objects: readonly KubeObject[]): Window[] {
  const labels = namespaceLabelsIn(objects, environment.metadata.namespace);
  return compileWindows(objects, (selection) => selectsEnvironment(selection, environment, labels)).map((window) =>
    // Without the Namespace, the window may not be meant for this environment. It can close the gate, but not open it.
    window.scope?.namespaceSelector && !labels ? { ...window, timing: undefined } : window,
  );
}
