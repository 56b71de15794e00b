/**
 * Decides whether an opt-out is approved. The admission policy ensures that `requester` and `approver` name the users
 * who wrote them.
 */
import { type KubeObject, valueAt } from '../../api/objects.ts';
import type { OptOutPolicy } from './policy.ts';

export interface Approval {
  /** Undefined until there is a valid decision. */
  approved?: boolean;
  /** The message to show while `approved` is undefined. */
  awaited: string;
}

const requesterOf = (request: KubeObject): unknown => valueAt(request, ['spec', 'requester']);

export function requesterRefusal({ needsNames }: OptOutPolicy, request: KubeObject): string | undefined {
  if (!needsNames || requesterOf(request)) return undefined;
  return 'optOutOptions.approval requires your user name in spec.requester; delete the opt-out and create it again with that field';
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
