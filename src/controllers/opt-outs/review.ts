import { type KubeObject, valueAt } from '../../api/objects.ts';
import { ONE_LENGTH, type OptOutStatus, type OptOutUse, ScheduleOptOutSpecSchema } from '../../api/opt-out.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import { conformSpec } from '../../api/validation.ts';
import { formatDuration, parseDurationOrMinutes } from '../../time/duration.ts';
import { formatTime, wholeSecond } from '../../time/instants.ts';
import { parseTime } from '../../time/timestamp.ts';
import type { Zone } from '../../time/zone.ts';
import { approvalOf, requesterRefusal } from './approval.ts';
import type { Coverage, Span } from './coverage.ts';
import type { OptOutPolicy, OptOutTarget } from './policy.ts';
import type { Uses } from './uses.ts';

interface ReviewInput {
  request: KubeObject;
  /** The opt-out's entry in the stored status of the target. */
  before: OptOutStatus | undefined;
  /** Gains an entry if this opt-out is accepted for the first time. */
  uses: Uses;
  coverage: Coverage;
  targetOf: (scheduleName: string | undefined) => OptOutTarget | undefined;
  now: number;
}

/** The decision on one opt-out. `start` is set only if the opt-out is accepted. */
export interface ReviewResult extends Pick<OptOutStatus, 'state' | 'message' | 'scheduleName' | 'approvalTime'> {
  start?: number;
  end?: number;
}

/** What an opt-out asks for: from `start`, a `length` of time or a number of `slots`. */
interface RequestedSpan {
  start: number;
  length?: number;
  slots?: number;
}

/** Throws a SpecError. */
export function requestedSpan(request: KubeObject, zone: Zone, createdAt: number): RequestedSpan {
  const { startTime, duration, slots } = conformSpec(ScheduleOptOutSpecSchema, request.spec);
  if ((duration === undefined) === (slots === undefined)) throw new SpecError('spec.duration', ONE_LENGTH);
  const start = startTime === undefined ? createdAt : parseTime(startTime, zone, 'spec.startTime');
  return {
    start,
    slots,
    length: duration === undefined ? undefined : parseDurationOrMinutes(duration, 'spec.duration'),
  };
}

const rejected = (message: string): ReviewResult => ({ state: 'Rejected', message });

function countRefusal({ maxTimes, resetPeriod }: OptOutPolicy, uses: Uses, use: OptOutUse): string | undefined {
  if (maxTimes === undefined) return undefined;
  const used = uses.near(use, resetPeriod);
  if (used < maxTimes) return undefined;
  const period = resetPeriod === undefined ? '' : ` within the resetPeriod of ${formatDuration(resetPeriod)}`;
  return `maxAllowedTimes is ${maxTimes}, and ${used} ${used === 1 ? 'has' : 'have'} been used${period}`;
}

function acceptedResult(start: number, end: number, { before, now }: ReviewInput): ReviewResult {
  // A hook replica whose clock is behind must not undo the start or end that another replica recorded.
  if (now >= end || before?.state === 'Expired') {
    return { state: 'Expired', message: `it ended at ${formatTime(end)}`, start, end };
  }
  if (now >= start || before?.state === 'Active') {
    return { state: 'Active', message: `it lasts until ${formatTime(end)}`, start, end };
  }
  return { state: 'Scheduled', message: `it lasts from ${formatTime(start)} until ${formatTime(end)}`, start, end };
}

function lengthRefusal({ maxDuration }: OptOutPolicy, { start, end }: Span): string | undefined {
  if (maxDuration === undefined || end - start <= maxDuration) return undefined;
  return `its duration, ${formatDuration(end - start)}, is over the maxAllowedDuration of ${formatDuration(maxDuration)}`;
}

const countsFromApproval = (request: KubeObject): boolean => valueAt(request, ['spec', 'countFrom']) === 'Approval';

export const wakes = (request: KubeObject): boolean => valueAt(request, ['spec', 'wake']) === true;

function decide(input: ReviewInput, scheduleName: string | undefined, approvalTime: string | undefined): ReviewResult {
  const { request, before, uses, coverage, now } = input;
  const accepted =
    before?.startTime && before.endTime && ([Date.parse(before.startTime), Date.parse(before.endTime)] as const);
  if (accepted && (before.state === 'Expired' || now >= accepted[1])) return acceptedResult(...accepted, input);
  const target = input.targetOf(scheduleName);
  if (!target) {
    return rejected(
      scheduleName ? `the target has no schedule named ${scheduleName}` : 'spec.scheduleName is required',
    );
  }
  const { policy, calendar } = target;
  const createdAt = Date.parse(request.metadata.creationTimestamp ?? '') || wholeSecond(now);
  const asked = attempt(() => requestedSpan(request, calendar.zone, createdAt));
  if (asked instanceof SpecError) return rejected(asked.message);
  if (!policy.allowed)
    return rejected('the schedule does not allow opt-outs: its optOutOptions.allowOptOut is not true');
  if (wakes(request) && (!target.isDestroy || asked.slots))
    return rejected('spec.wake is only for a destroy schedule, and needs spec.duration');
  const missingRequester = requesterRefusal(policy, request);
  if (missingRequester) return rejected(missingRequester);
  const approval = approvalOf(request, policy);
  const approved = policy.needsApproval ? approval.approved : true;
  const pending: ReviewResult = { state: 'Pending', message: approval.awaited };
  const waitsForApproval = policy.needsApproval && countsFromApproval(request);
  const from = Math.max(asked.start, waitsForApproval && approvalTime ? Date.parse(approvalTime) : 0);
  const span =
    asked.length !== undefined
      ? { start: from, end: from + asked.length }
      : accepted
        ? { start: accepted[0], end: accepted[1] }
        : coverage.ofSlots(target, Math.max(from, createdAt), asked.slots as number);
  if (typeof span === 'string') return rejected(span);
  const tooLong = lengthRefusal(policy, span);
  // Until the approval it is not known which slots the opt-out covers, so its length cannot be checked yet.
  if (tooLong && !(waitsForApproval && approved !== true && asked.slots)) return rejected(tooLong);
  if (approved === false) return rejected('an approver declined it');
  if (approved === true && accepted) return acceptedResult(...accepted, input);

  // An opt-out that was pending or rejected before, or that needs approval, takes effect from now and not
  // retroactively.
  const { end } = span;
  const earliestStart = Math.max(span.start, createdAt);
  const start = before || policy.needsApproval ? Math.max(earliestStart, wholeSecond(now)) : earliestStart;
  const use = {
    uid: request.metadata.uid ?? request.metadata.name,
    scheduleName,
    startTime: formatTime(earliestStart),
  };
  const counted = uses.has(use);
  const limitReached = counted ? undefined : countRefusal(policy, uses, use);
  if (limitReached) return rejected(limitReached);
  if (waitsForApproval && approved !== true) return pending;
  // A wake needs no slot to cover, because it undoes a slot that has passed.
  const gapFrom = (from: number): string | undefined =>
    wakes(request) && from < end ? undefined : coverage.refusal(calendar, from, end);
  const refusal = gapFrom(earliestStart);
  if (refusal) return rejected(refusal);
  if (approved !== true) {
    return now < end ? { ...pending, end } : { state: 'Expired', message: 'it ended before it was approved', end };
  }
  if (start > earliestStart && gapFrom(start)) {
    return rejected('the slots that it covers had passed before it could be accepted');
  }
  if (!counted) uses.add(use);
  return acceptedResult(start, end, input);
}

/** Decides whether one opt-out is accepted, and for which period. */
export function review(input: ReviewInput): ReviewResult {
  const given = valueAt(input.request, ['spec', 'scheduleName']);
  const scheduleName = typeof given === 'string' ? given.slice(0, 63) : undefined;
  const isApproved =
    countsFromApproval(input.request) && approvalOf(input.request, input.targetOf(scheduleName)?.policy).approved;
  // The approval time is stored. Otherwise the period of a rejected opt-out would move with the clock until it was
  // accepted.
  const approvalTime = isApproved ? (input.before?.approvalTime ?? formatTime(wholeSecond(input.now))) : undefined;
  return { scheduleName, approvalTime, ...decide(input, scheduleName, approvalTime) };
}
