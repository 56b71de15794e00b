import { type KubeObject, valueAt } from '../../api/objects.ts';
import { type OptOutStatus, SCHEDULE_OPT_OUT, type ScheduleOptOutSpec } from '../../api/opt-out.ts';
import { activeRuns } from '../../api/run-status.ts';
import { isCron, runStatus, type Schedule, titleOf } from '../schedules.ts';
import type { View } from '../view.ts';
import { type Action, patchOf } from './action.ts';

export interface OptOutRow extends ScheduleOptOutSpec {
  namespace?: string;
  name: string;
  createdTime?: string;
  requester?: string;
}

export function targetOf(optOut: KubeObject, view: View): Schedule | undefined {
  const { kind, name } = (optOut.spec as ScheduleOptOutSpec).targetRef;
  return view.find(kind, optOut.metadata.namespace, name) as Schedule | undefined;
}

/** An opt-out's entry in its target's status, where the controller records whether it has accepted the opt-out. */
export function optOutStatusOf(
  { name, uid }: { name: string; uid?: string },
  target: Schedule | undefined,
): OptOutStatus | undefined {
  return target && runStatus(target).optOuts?.find((entry) => entry.name === name && (uid ?? entry.uid) === entry.uid);
}

/** Oldest first. */
export function awaitingApproval(view: View): OptOutRow[] {
  return view
    .ofKind(SCHEDULE_OPT_OUT.kind)
    .filter((optOut) => optOutStatusOf(optOut.metadata, targetOf(optOut, view))?.state === 'Pending')
    .map(({ metadata: { namespace, name, creationTimestamp }, spec }) => ({
      namespace,
      name,
      createdTime: creationTimestamp,
      ...(spec as ScheduleOptOutSpec),
    }))
    .sort((a, b) => Date.parse(a.createdTime ?? '') - Date.parse(b.createdTime ?? ''));
}

export interface Decision {
  approved: boolean;
  message?: string;
  /** The user's name, as the API server knows it. */
  approver?: string;
}

export function planDecision(optOut: KubeObject, view: View, { approved, message, approver }: Decision): Action {
  const target = targetOf(optOut, view);
  const { startTime } = optOut.spec as ScheduleOptOutSpec;
  const title = `${approved ? 'Approve' : 'Decline'} ${titleOf(optOut)}`;
  const state = optOutStatusOf(optOut.metadata, target)?.state ?? 'Pending';
  const isWaiting = state === 'Pending';
  const recorded = valueAt(optOut, ['status', 'approval', 'approved']);
  if (recorded === approved && valueAt(optOut, ['status', 'approval', 'approver']) === approver) {
    return { title, writes: [], notes: ['You have made that decision already.'] };
  }
  // An opt-out that is not pending is decided again only to reverse an earlier decision, and only until it expires.
  if (!isWaiting && (state === 'Expired' || recorded === undefined || recorded === approved)) {
    return { title, writes: [], notes: ['The opt-out is not waiting for that decision.'] };
  }
  const open =
    approved && isWaiting && target && isCron(target)
      ? activeRuns(runStatus(target)).filter(({ endTime }) => endTime)
      : [];
  const approval = { approved, approver, message: message ?? null };
  return {
    title,
    writes: [{ ...patchOf(optOut, { status: { approval } }), subresource: 'status' }],
    schedule: target,
    notes: open.map(
      ({ name }) => `The window of ${name} is interrupted${startTime ? `, if it is still open at ${startTime}` : ''}.`,
    ),
  };
}
