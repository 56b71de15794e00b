/**
 * The gate that MaintenanceWindows set for one object. It is a pure function, and it is the same for a
 * ScheduledEnvironment and for an object that is paused. The first of these rules that applies decides:
 *
 * 1. A bypass opens the gate.
 * 2. A paused window closes it.
 * 3. A gate stays closed for a while after a window that kept it closed has disappeared.
 * 4. A freeze closes it.
 * 5. It is open while any window of the highest priority is open.
 */
import type { GateStatus } from '../../api/environment-status.ts';
import type { KubeObject } from '../../api/objects.ts';
import { someOf } from '../../api/problems.ts';
import { closingOf, nextOpening, type Opener } from '../../time/freeze.ts';
import { END_OF_TIME, earliest, hasCome, instantOf, latest, MINUTE, timeOf, wholeSecond } from '../../time/instants.ts';
import { between, delayed } from '../../time/series.ts';
import { staggerOffset } from '../../time/stagger.ts';
import { bypassOf } from './bypass.ts';
import type { Window } from './compile.ts';

export interface WindowGate {
  /** Undefined if no window has a say now: none selects the object, or those that do have only a freeze on other days. */
  status?: GateStatus;
  /** When the next freeze begins. */
  freezeAt?: number;
  wakeAt?: number;
}

const rule = 'MaintenanceWindow';
const namesOf = (windows: Window[]): string[] => windows.map(({ name }) => name);

/** The delay that `staggered` gives the object in this window. */
export function staggerOf({ name, object, timing }: Window, { kind, metadata }: KubeObject): number {
  const identity = [kind, metadata.namespace ?? '', metadata.name, object.kind, name];
  return staggerOffset(timing?.schedule.staggered, identity, 'spec.schedule.staggered');
}

/** With `targetRefs`, a stagger delays only the opening, so that nothing rolls out after the window. Without, it delays both ends. */
export function openerOf(window: Window, subject?: KubeObject): Opener | undefined {
  if (!window.timing) return undefined;
  const { calendar } = window.timing;
  const offset = subject ? staggerOf(window, subject) : 0;
  const slots = delayed(calendar, offset);
  const length = calendar.scheduleWindow as number;
  if (window.scope?.targetRefs) return { slots, length: length - offset };
  return { slots: between(slots, 0, calendar.endTime ?? END_OF_TIME), length };
}

/** The windows whose schedules count. */
export function highestPriority(windows: Window[]): Window[] {
  const scheduled = windows.filter(({ isScheduled }) => isScheduled);
  const highest = Math.max(...scheduled.map(({ priority }) => priority));
  return scheduled.filter(({ priority }) => priority === highest);
}

/** Rules 4 and 5. Without `subject`, no stagger applies. */
export function scheduledGate(windows: Window[], now: number, subject?: KubeObject): WindowGate {
  const deciding = highestPriority(windows);
  const freezes = windows.flatMap(({ freeze }) => freeze ?? []);
  const freezing = windows.filter(({ freeze, isFreezeWrong }) => isFreezeWrong || freeze?.covers(now));
  const frozen = freezing.length > 0;
  const freezeAt = frozen ? undefined : earliest(...freezes.map((freeze) => freeze.startFrom(now)));
  if (deciding.length === 0 && !frozen) return { freezeAt, wakeAt: freezeAt };

  const openers = deciding.flatMap((window) => openerOf(window, subject) ?? []);
  const closesAt = frozen ? undefined : latest(...openers.map((opener) => closingOf(opener, now)));
  const open = closesAt !== undefined;
  const opensAt =
    open || windows.some(({ isFreezeWrong }) => isFreezeWrong)
      ? undefined
      : nextOpening(deciding.length > 0 ? openers : undefined, freezes, now);
  const overrules = windows.some((window) => window.isScheduled && !deciding.includes(window));
  const heldBy = namesOf(windows.filter((one) => freezing.includes(one) || (overrules && deciding.includes(one))));
  const invalid = [...freezing, ...deciding].find(({ problem }) => problem);
  const status: GateStatus = {
    open,
    rule,
    setBy: someOf(namesOf(frozen ? freezing : deciding)),
    frozen: frozen || undefined,
    heldBy: heldBy.length > 0 ? heldBy : undefined,
    closeTime: open ? timeOf(earliest(closesAt, freezeAt)) : undefined,
    nextOpenTime: timeOf(opensAt),
    problem: invalid && `${rule} ${invalid.name} ${invalid.problem?.message}`,
  };
  const changes = frozen
    ? freezing.map(({ freeze }) => freeze?.endFrom(now))
    : [closesAt, freezeAt, ...openers.map(({ slots }) => slots.next(now))];
  return { status, freezeAt, wakeAt: earliest(opensAt, ...changes) };
}

/** A GitOps tool renames a MaintenanceWindow by deleting it and creating another. A gate waits this long for the new one. */
export const RENAME_TIME = 5 * MINUTE;

/** The part of a gate's status that must be stored, to notice later that a window has disappeared. */
export function closedGate(gate: GateStatus | undefined): GateStatus | undefined {
  if (gate?.rule !== rule) return undefined;
  const { setBy, paused, pausedBy, frozen, heldBy, holdUntil } = gate;
  return { open: false, rule, setBy, paused, pausedBy, frozen, heldBy, holdUntil };
}

/** Rule 3. It applies if the last schedule has gone, or a window that paused the gate, froze it or overruled another. */
function gateAfterDeletion(before: GateStatus | undefined, windows: Window[], now: number): WindowGate | undefined {
  const closed = closedGate(before);
  if (!closed || (before?.open && !hasCome(instantOf(before.closeTime), now))) return undefined;
  const { pausedBy = [], heldBy = [], paused, frozen } = closed;
  const lostOne = [...pausedBy, ...heldBy].some((name) => !namesOf(windows).includes(name));
  const lostLast = windows.length === 0 || (!paused && !frozen && highestPriority(windows).length === 0);
  if (!lostOne && !lostLast) return undefined;
  const until = earliest(instantOf(closed.holdUntil), wholeSecond(now) + RENAME_TIME);
  return hasCome(until, now) ? undefined : { status: { ...closed, holdUntil: timeOf(until) }, wakeAt: until };
}

function gateWithoutBypass(
  subject: KubeObject,
  windows: Window[],
  before: GateStatus | undefined,
  now: number,
): WindowGate {
  const pausedBy = namesOf(windows.filter(({ paused }) => paused));
  if (pausedBy.length > 0) return { status: { open: false, rule, setBy: someOf(pausedBy), paused: true, pausedBy } };
  return gateAfterDeletion(before, windows, now) ?? scheduledGate(windows, now, subject);
}

/** `windows` are those that select `subject`, and `before` is the gate that was last stored for it. */
export function windowGate(
  subject: KubeObject,
  windows: Window[],
  before: GateStatus | undefined,
  now: number,
): WindowGate {
  const bypass = bypassOf(subject);
  if (!bypass || bypass.until <= now) return gateWithoutBypass(subject, windows, before, now);
  const { until } = bypass;
  const status = { open: true, rule: 'Bypass', setBy: bypass.user, closeTime: timeOf(until) } as const;
  return { status, wakeAt: until };
}
