/** What a controller can know of an environment's past. It hangs on each stored status, since a hook remembers only through that. */
import { calendarOf, lengthOf, NEVER } from './calendar.ts';
import type { Sight } from './creations.ts';
import { holds, isInForce, leavesOf, NO_OPT_OUTS, type OptOuts, reviewOptOuts } from './opt-outs.ts';
import { firstInstantOf, isRestored, LARGEST_SKEW, toSecond } from './referee.ts';
import { WRONG_ZONE } from './run-spec.ts';

interface Progress {
  type: string;
  form: string;
  variables: string;
  /** The name that its stagger comes from. A rename does not change it. */
  firstName: string;
  delay: number;
  countsFrom: number;
  /** Its latest slot that counts and is not put off. */
  last: number;
  /** The same without its stagger. No edit of that brings a slot round again. */
  nominal: number;
  /** The latest slot, without its stagger, whose time had come when the schedule was last edited. */
  spent: number;
  /** Its next slot, as of the last sync. */
  next: number;
}

export interface EnvironmentMemory {
  schedules: Map<string, Progress>;
  optOuts: OptOuts;
  deploy: number;
  destroy: number;
  exists: boolean;
  redeploy?: string;
  /** When the gate closes or closed, if MaintenanceWindows set it. */
  windowsClose?: number;
  /** Until when the gate stays closed, because its last window has disappeared. */
  gateHold?: number;
  /** Its past is lost, so the latest slot of each `deploy` schedule counts, however early it was. */
  isUprooted?: boolean;
  sight: Sight;
}

export interface EnvironmentView {
  parent;
  children;
  related;
  /** The sync's clock, or the later time that its status has acted on. */
  time: number;
  /** As the request brought it, and as this sync leaves it. */
  before: EnvironmentMemory;
  memory: EnvironmentMemory;
  /** Its clock is a year ahead. */
  isWild: boolean;
  /** The spec is invalid, or the status is far ahead of the clock. */
  isStopped: boolean;
}

/** `hidden` are the kinds that are turned off. */
export const isValid = ({ spec }, hidden: string[] = []): boolean =>
  !spec.template.objectReference &&
  !hidden.includes('ConfigMap') &&
  spec.schedules.every(
    ({ type, schedule }) => schedule.timeZone !== WRONG_ZONE && !(type === 'workflows' && hidden.includes('Job')),
  );

export const redeployOf = ({ metadata }): string | undefined => metadata.annotations?.['cronresource.io/redeploy'];

const formOf = (schedule): string => JSON.stringify({ ...schedule, scheduleWindow: undefined });

const variablesOf = ({ variables = [] }): string => JSON.stringify(variables);

/** A restored parent has spent the `redeploy` that it came with. */
export function firstMemory(parent): EnvironmentMemory {
  const isUprooted = isRestored(parent);
  const redeploy = isUprooted ? redeployOf(parent) : undefined;
  const past = { deploy: -NEVER, destroy: -NEVER, exists: true };
  return { schedules: new Map(), optOuts: NO_OPT_OUTS, ...past, redeploy, isUprooted, sight: [] };
}

/** The latest instant that a status takes to have come. */
export function reachedIn({ schedules, deploy, destroy }: EnvironmentMemory, { status }): number {
  const acted = (status?.schedules ?? []).map(({ runs }) => Date.parse(runs?.cursor.actedTime) || -NEVER);
  const slots = [...schedules.values()].flatMap(({ last, countsFrom }) => [last, countsFrom - 1000]);
  return Math.max(deploy, destroy, ...acted, ...slots);
}

/** What is left of a memory that is far ahead, once a schedule is edited or `redeploy` changes. Until then, nothing. */
export function startedOver(before: EnvironmentMemory, parent, clock: number): EnvironmentMemory | undefined {
  const forms = parent.spec.schedules.map(({ schedule }) => formOf(schedule));
  const isEdited = String(forms) !== String([...before.schedules.values()].map(({ form }) => form));
  if (!isEdited && redeployOf(parent) === before.redeploy) return undefined;
  const isDecided = Math.max(before.deploy, before.destroy) <= clock + LARGEST_SKEW;
  const schedules = [...before.schedules].map(([name, progress]): [string, Progress] => {
    const stands = progress.last <= clock + LARGEST_SKEW && (isDecided || name === 'work');
    const slots = !stands && { last: -NEVER, nominal: -NEVER };
    // The exception: a slot that only its stagger puts after the previous edit does not run.
    const spent = Math.min(progress.countsFrom, clock);
    return [name, { ...progress, ...slots, form: '', spent, next: NEVER }];
  });
  const past = !isDecided && { deploy: -NEVER, destroy: -NEVER };
  return { ...before, ...past, schedules: new Map(schedules), isUprooted: true };
}

/** A deploy schedule that replaces one with the same times, or the same variables, is that schedule under a new name. */
export function afterRename(before: EnvironmentMemory, { spec: { schedules } }): EnvironmentMemory {
  const added = schedules.find(({ name, type }) => type === 'deploy' && !before.schedules.has(name));
  const [oldName, old] =
    [...before.schedules].find(
      ([name, { type }]) => type === 'deploy' && !schedules.some((one) => one.name === name),
    ) ?? [];
  if (!added || !old || (old.form !== formOf(added.schedule) && old.variables !== variablesOf(added))) return before;
  const rename = (name?: string) => (name === oldName ? added.name : name);
  const { byUid, used } = before.optOuts;
  return {
    ...before,
    schedules: new Map([...before.schedules].map(([name, progress]) => [rename(name), progress])),
    optOuts: {
      byUid: new Map([...byUid].map(([uid, leave]) => [uid, { ...leave, scheduleName: rename(leave.scheduleName) }])),
      used: new Map([...used].map(([uid, name]) => [uid, rename(name)])),
    },
  };
}

/** `calendarOf` caches by the schedule object, so a renamed schedule gets a copy. */
function calendarIn({ schedules }: EnvironmentMemory, { name, schedule }, parent) {
  const firstName = schedules.get(name)?.firstName ?? name;
  return calendarOf(firstName === name ? schedule : { ...schedule }, parent, firstName);
}

const windowsIn = (related) => related.filter(({ kind, spec }) => kind === 'MaintenanceWindow' && !spec.namespaces);

function windowMemory({ windowsClose, gateHold }: EnvironmentMemory, related, clock: number) {
  const closeOf = (window): number => {
    const { schedule } = window.spec;
    if (schedule.timeZone === WRONG_ZONE) return -NEVER;
    return calendarOf(schedule, window).latest(clock) + lengthOf(schedule.scheduleWindow);
  };
  const windows = windowsIn(related);
  if (windows.length > 0) return { windowsClose: Math.max(...windows.map(closeOf)), gateHold: undefined };
  const until = Math.min(gateHold ?? NEVER, toSecond(clock) + 300_000);
  const isHeld = windowsClose <= clock && clock < until;
  return isHeld ? { windowsClose: -NEVER, gateHold: until } : { windowsClose: undefined, gateHold: undefined };
}

export function remember(before: EnvironmentMemory, { parent, related: given }, clock: number): EnvironmentMemory {
  const { schedules, suspend } = parent.spec;
  const related = given.map((object) => {
    const { scheduleName } = before.optOuts.byUid.get(object.metadata.uid) ?? {};
    return scheduleName ? { ...object, spec: { ...object.spec, scheduleName } } : object;
  });
  const targetOf = (name: string) => {
    const found = schedules.find((each) => each.name === name);
    return found && { calendar: calendarIn(before, found, parent), options: found.optOutOptions };
  };
  const memory = {
    ...before,
    ...windowMemory(before, related, clock),
    isUprooted: false,
    schedules: new Map(),
    optOuts: reviewOptOuts(before.optOuts, related, targetOf, clock),
  };
  const unseenDeploys = [];
  for (const definition of schedules) {
    const { name, type, schedule } = definition;
    const calendar = calendarIn(before, definition, parent);
    const earlier = before.schedules.get(name);
    const form = formOf(schedule);
    const first = !earlier && parent.metadata.generation === 1 ? firstInstantOf(parent) : undefined;
    // An edit counts from this second for a workflow, unless that was only added in it.
    const isAtOnce = earlier && type === 'workflows' && earlier.countsFrom !== toSecond(clock) + 1000;
    const countsFrom = earlier?.form === form ? earlier.countsFrom : (first ?? toSecond(clock) + (isAtOnce ? 0 : 1000));
    const leaves = type === 'workflows' ? [] : leavesOf(memory.optOuts, name).filter(isInForce);
    let slot = calendar.latest(clock);
    while (leaves.some((leave) => holds(leave, slot))) slot = calendar.latest(slot - 1);
    // A workflow's slot that was announced, and has just come, outlives an edit that keeps it.
    const isUnderWay = type === 'workflows' && slot === earlier?.next && clock - slot <= 60_000;
    const isFirst = before.isUprooted && type === 'deploy' && !(earlier?.last > -NEVER);
    const isNew = (slot >= countsFrom || isUnderWay || isFirst) && slot - calendar.delay > (earlier?.nominal ?? -NEVER);
    const { last, nominal } = isNew
      ? { last: slot, nominal: slot - calendar.delay }
      : (earlier ?? { last: -NEVER, nominal: -NEVER });
    const next = calendar.next(Math.max(clock, countsFrom - 1, nominal + calendar.delay));
    const spent = earlier && earlier.form !== form ? Math.max(earlier.spent, clock - earlier.delay) : earlier?.spent;
    memory.schedules.set(name, {
      type,
      form,
      variables: variablesOf(definition),
      firstName: (schedule.staggered && earlier?.firstName) || name,
      delay: calendar.delay,
      countsFrom,
      last,
      nominal,
      spent: spent ?? -NEVER,
      next,
    });
    if (type !== 'workflows') memory[type] = Math.max(memory[type], last);
    if (type === 'deploy' && earlier?.form !== form) unseenDeploys.push(slot);
  }
  // An edit never destroys: a deploy slot that came while nobody watched stands against the destroy before it.
  for (const [name, { form, next }] of before.schedules) {
    if (name.startsWith('up') && memory.schedules.get(name)?.form !== form && next <= clock) unseenDeploys.push(next);
  }
  const unseen = Math.max(...unseenDeploys);
  if (
    before.exists &&
    memory.destroy > before.destroy &&
    memory.destroy >= memory.deploy &&
    unseen > memory.destroy &&
    parent.status
  )
    memory.deploy = unseen;
  if (redeployOf(parent) !== before.redeploy) {
    memory.redeploy = redeployOf(parent);
    memory.deploy = Math.max(memory.deploy, toSecond(clock), memory.destroy + 1);
  }
  if (!suspend) memory.exists = memory.destroy === -NEVER || memory.deploy > memory.destroy;
  return memory;
}

/** Whether the gate is open by the slots alone, and whether a MaintenanceWindow sets it. */
export function gateOf(parent, memory: EnvironmentMemory, clock: number): { isOpen: boolean; isOwn: boolean } {
  if (memory.windowsClose !== undefined) return { isOpen: clock < memory.windowsClose, isOwn: false };
  const opens = (deploy): boolean => {
    const { scheduleWindow } = deploy.schedule;
    return !scheduleWindow || clock < calendarIn(memory, deploy, parent).latest(clock) + lengthOf(scheduleWindow);
  };
  const deploys = parent.spec.schedules.filter(({ type }) => type === 'deploy');
  return { isOpen: deploys.length === 0 || deploys.some(opens), isOwn: true };
}

/** What the objects of the wanted revision hold, by name. */
export function wantedContent({ spec }, { schedules }: EnvironmentMemory): Map<string, string> {
  const deploys = spec.schedules.filter(({ type }) => type === 'deploy');
  const latest = Math.max(...deploys.map(({ name }) => schedules.get(name).last));
  const ruling = latest > -NEVER ? deploys.find(({ name }) => schedules.get(name).last === latest) : undefined;
  const [{ value }] = ruling?.variables ?? spec.variables;
  return new Map(spec.template.resources.map(({ metadata, data }) => [metadata.name, `${data.version} ${value}`]));
}
