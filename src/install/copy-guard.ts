/**
 * The admission policy that stops a namespace's users from changing or deleting the ScheduledScalings and
 * ResourceOverrides that a ClusterScheduledScaling creates there.
 */
import { POLICY_LABEL } from '../api/cluster-scaling.ts';
import { CONTROLLER_UID_LABEL } from '../api/markers.ts';
import { GROUP, type KubeObject } from '../api/objects.ts';
import { admissionPolicy, requestsTo } from './admission-policy.ts';
import { expressions } from './policy-subjects.ts';

const NAME = 'cronresource-copies';

const labelOf = (object: string, key: string): string =>
  `(${object} == null ? '' : ${object}.metadata.?labels[?'${key}'].orValue(''))`;
const changes = (key: string): string => `object != null && ${labelOf('object', key)} != ${labelOf('oldObject', key)}`;

/**
 * Whether the user has the right in all namespaces. Metacontroller, the garbage collector and cluster administrators
 * do, so the policy needs no list of accounts.
 */
const mayEverywhere = (verb: string): string =>
  `authorizer.group('${GROUP}').resource(request.resource.resource).check(${verb}).allowed()`;

export function copyGuard(): KubeObject[] {
  return admissionPolicy(NAME, 'Deny', {
    matchConstraints: requestsTo(['CREATE', 'UPDATE', 'DELETE'], ['scheduledscalings', 'resourceoverrides']),
    matchConditions: expressions({
      'concerns-a-copy': [
        `${labelOf('oldObject', POLICY_LABEL)} != ''`,
        changes(POLICY_LABEL),
        // With this label a user's own object would be adopted as the copy, and keep its extra fields.
        `request.resource.resource == 'scheduledscalings' && ${changes(CONTROLLER_UID_LABEL)}`,
      ].join(' || '),
    }),
    variables: expressions({ policy: labelOf('oldObject', POLICY_LABEL) }),
    validations: [
      {
        expression: [
          'has(namespaceObject.metadata.deletionTimestamp)',
          mayEverywhere('request.operation.lowerAscii()'),
          `request.operation == 'UPDATE' && ${mayEverywhere("'patch'")}`,
        ].join(' || '),
        messageExpression: `variables.policy == '' ? 'the labels ${POLICY_LABEL} and ${CONTROLLER_UID_LABEL} mark the copies of a ClusterScheduledScaling; leave them out' : 'the ClusterScheduledScaling ' + variables.policy + ' keeps this; to set it aside, create a ScheduleOptOut'`,
        reason: 'Forbidden',
      },
    ],
  });
}
