/** The admission policy that requires an opt-out's requester and approver to be the user who writes that field. */
import { RESTORED_LABELS } from '../api/markers.ts';
import type { KubeObject } from '../api/objects.ts';
import { policyOnWrites } from './admission-policy.ts';
import { expressions } from './policy-subjects.ts';

const approvalOf = (object: string): string => `dyn(${object}).?status.?approval.orValue({})`;

/**
 * A backup tool restores opt-outs under other users' names. That is allowed if the tool may impersonate the user, since
 * it then gains no right that it did not have.
 */
const isOwn = (name: string): string =>
  [
    `variables.${name} in ['', request.userInfo.username]`,
    `(variables.isRestored && authorizer.group('').resource('users').name(variables.${name}).check('impersonate').allowed())`,
  ].join(' || ');

export function optOutPolicy(): KubeObject[] {
  return policyOnWrites('cronresource-opt-outs', 'Deny', ['scheduleoptouts', 'scheduleoptouts/status'], {
    variables: expressions({
      // The spec is immutable, so the requester is checked only at creation.
      requester: "oldObject == null ? dyn(object).spec.?requester.orValue('') : ''",
      // The approver is checked at any change of the approval. Otherwise a merge patch could turn another user's "no"
      // into a "yes" under their name.
      approver: `oldObject != null && ${approvalOf('object')} != ${approvalOf('oldObject')} ? ${approvalOf('object')}.?approver.orValue('') : ''`,
      isRestored: `${JSON.stringify(RESTORED_LABELS)}.exists(label, object.metadata.?labels[?label].hasValue())`,
    }),
    validations: [
      ['requester', 'spec.requester'],
      ['approver', 'status.approval.approver'],
    ].map(([name, field]) => ({
      expression: isOwn(name as string),
      messageExpression: `'${field} must be your own user name, ' + request.userInfo.username`,
      reason: 'Forbidden',
    })),
  });
}
