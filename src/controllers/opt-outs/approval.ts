/** Whose word on an opt-out counts. Admission holds the two names to the users who wrote them. */
import { type KubeObject, valueAt } from '../../api/objects.ts';
import type { OptOutPolicy } from './policy.ts';

export interface Approval {
  /** Undefined while there is no decision that counts. */
  approved?: boolean;
  /** What it then waits for. */
  awaited: string;
}

const requesterOf = (request: KubeObject): unknown => valueAt(request, ['spec', 'requester']);

export function requesterRefusal({ needsNames }: OptOutPolicy, request: KubeObject): string | undefined {
  if (!needsNames || requesterOf(request)) return undefined;
  return 'optOutOptions.approval needs your user name in spec.requester; create it again with that';
}

export function approvalOf(request: KubeObject, policy: OptOutPolicy | undefined): Approval {
  const [given, approver] = ['approved', 'approver'].map((key) => valueAt(request, ['status', 'approval', key]));
  if (given === true && policy?.needsNames && !approver) {
    return { awaited: 'it waits for an approval with a user name in status.approval.approver' };
  }
  if (given === true && policy?.forbidsSelf && approver === requesterOf(request)) {
    return { awaited: 'it waits for another approver: approval.allowSelf is false, and its requester approved it' };
  }
  return { approved: typeof given === 'boolean' ? given : undefined, awaited: 'it waits for status.approval.approved' };
}
