/** What the wake page of a Service says, and what its button does. */
import { digest } from '../../api/hash.ts';
import type { KubeObject } from '../../api/objects.ts';
import type { OptOutStatus } from '../../api/opt-out.ts';
import { WAKE_OPT_OUT_LABEL } from '../../api/wake-on-visit.ts';
import { deriveName } from '../../template/names.ts';
import { DAY, instantOf, MINUTE } from '../../time/instants.ts';
import type { Hold, SleepingService } from './sleeping-services.ts';
import { OPT_OUT_KIND, type OptOut } from './watched.ts';

/** How long after a refused request the button comes back. Visitors are anonymous, and each request can notify an approver. */
const ASK_AGAIN_AFTER = 10 * MINUTE;
const SLOW_AFTER = 3 * MINUTE;
/** How long an expired opt-out is kept, so that its approver can be looked up. */
const KEEP_EXPIRED = 7 * DAY;

export type Refusal = 'declined' | 'limit' | 'other';

/** 0: the schedule has yet to act on the request. 1: earlier waves are starting. 2: the Service's own Pods are. */
export type Step = 0 | 1 | 2;

export type Phase =
  | { state: 'refused'; refusal: Refusal; canAsk: boolean }
  | { state: 'asleep' }
  | { state: 'awaitingApproval' }
  | { state: 'waking'; step: Step; isSlow: boolean };

export type PageState = Phase & {
  name: string;
  /** The `wakeOnVisit.duration` of each schedule. */
  durations: string[];
  /** When the schedule wakes it without a request. With `isEarliest`, another window follows directly. */
  scheduledWake?: { time: number; isEarliest: boolean; timeZone?: string };
};

/** The schedule's status has the decision first, before it is copied to the opt-out. */
const decisionOn = ({ uid }: OptOut, { schedule }: Hold): OptOutStatus | undefined =>
  schedule.optOuts.find((entry) => entry.uid === uid);

/** The message of a decision can name users and fields, so the page never shows it. */
function refusalOf({ isDeclined }: OptOut, { message }: OptOutStatus): Refusal {
  if (isDeclined) return 'declined';
  return message.startsWith('maxAllowedTimes') ? 'limit' : 'other';
}

function phaseOf(hold: Hold, isStarting: boolean, now: number): Phase {
  const waking = (step: Step, since: number): Phase => ({ state: 'waking', step, isSlow: now - since > SLOW_AFTER });
  const { override, optOuts } = hold;
  if (override.deletedAt) return waking(isStarting ? 2 : 1, override.deletedAt);
  const request = optOuts.at(-1);
  if (!request) return { state: 'asleep' };
  const decision = decisionOn(request, hold);
  if (decision?.state === 'Pending') return { state: 'awaitingApproval' };
  if (decision?.state === 'Expired') return { state: 'asleep' };
  if (decision?.state !== 'Rejected') return waking(0, instantOf(decision?.startTime) ?? request.createdAt);
  // A request from before this override belongs to an earlier night.
  if (request.createdAt < override.createdAt) return { state: 'asleep' };
  const canAsk = now - request.createdAt >= ASK_AGAIN_AFTER;
  return { state: 'refused', refusal: refusalOf(request, decision), canAsk };
}

export const hasButton = (phase: Phase): boolean =>
  phase.state === 'asleep' || (phase.state === 'refused' && phase.canAsk);

/** A Service wakes only when all of its holds have ended, so the page shows the one that is furthest from that. */
function progressOf(phase: Phase): number {
  if (phase.state === 'waking') return 4 + phase.step;
  if (phase.state === 'refused') return Number(phase.canAsk);
  return phase.state === 'asleep' ? 2 : 3;
}

function scheduledWakeOf(holds: Hold[]): PageState['scheduledWake'] {
  const ends = holds
    .filter(({ override }) => !override.deletedAt)
    .map(({ schedule: { endTime = Number.POSITIVE_INFINITY, willExtend = false, timeZone } }) => ({
      time: endTime,
      isEarliest: willExtend,
      timeZone,
    }));
  const last = ends.sort((a, b) => a.time - b.time).at(-1);
  return last && Number.isFinite(last.time) ? last : undefined;
}

export function pageStateOf({ name, holds, isStarting }: SleepingService, now: number): PageState {
  const phase = holds
    .map((hold) => phaseOf(hold, isStarting, now))
    .reduce((least, each) => (progressOf(each) < progressOf(least) ? each : least));
  const durations = holds.map(({ schedule }) => schedule.duration);
  return { ...phase, name, durations, scheduledWake: scheduledWakeOf(holds) };
}

export interface WakeRequest {
  optOut: KubeObject;
  /** The names of earlier opt-outs of the page that are to be deleted, so that they do not pile up. */
  obsolete: string[];
}

function requestFor(hold: Hold, service: string, now: number): WakeRequest {
  const { schedule, override, optOuts } = hold;
  // Every replica derives the same name, for every Service of the schedule, until it sees the new opt-out. The API
  // server refuses a second object of that name, so any number of presses create one opt-out.
  const name = deriveName(schedule.name, `-visit-${digest([override.uid, optOuts.at(-1)?.uid], 8)}`);
  const isObsolete = (each: OptOut): boolean => {
    const state = decisionOn(each, hold)?.state;
    return state === 'Rejected' || (state === 'Expired' && now - each.createdAt > KEEP_EXPIRED);
  };
  return {
    optOut: {
      apiVersion: OPT_OUT_KIND.apiVersion,
      kind: OPT_OUT_KIND.kind,
      metadata: { name, labels: { [WAKE_OPT_OUT_LABEL]: 'true' } },
      spec: {
        targetRef: { kind: 'ScheduledScaling', name: schedule.name },
        duration: schedule.duration,
        countFrom: 'Approval',
        reason: `An anonymous visitor pressed the button on the wake page of the Service ${service}.`,
      },
    },
    obsolete: optOuts.filter(isObsolete).map((each) => each.name),
  };
}

/** What a press of the button creates: an opt-out for each schedule that has no request under way. */
export function requestsOf(service: SleepingService, now: number): WakeRequest[] {
  if (!hasButton(pageStateOf(service, now))) return [];
  return service.holds
    .filter((hold) => hasButton(phaseOf(hold, service.isStarting, now)))
    .map((hold) => requestFor(hold, service.name, now));
}
