/** The admission policies that limit what the wake server writes. RBAC cannot tell its objects from those of others. */
import { API_VERSION, type JsonMap, type KubeObject } from '../api/objects.ts';
import { MANAGED_BY_LABEL, WAKE_OPT_OUT_LABEL, WAKE_PORTS, WAKE_SLICE_MANAGER } from '../api/wake-on-visit.ts';
import { admissionPolicy, requestsTo } from './admission-policy.ts';
import { expressions } from './policy-subjects.ts';

/** Matches the service accounts in any namespace, so that the policies are the same in every install. */
const sentBy = (servers: string): JsonMap => ({
  matchConditions: expressions({
    'is-our-server': `request.userInfo.username.matches('^system:serviceaccount:[^:]+:cronresource-(${servers})$')`,
  }),
});

const denials = (...checks: [expression: string, message: string][]): JsonMap[] =>
  checks.map(([expression, message]) => ({ expression, message, reason: 'Forbidden' }));

const hasLabel = (key: string, value: string): string =>
  `dyn(object == null ? oldObject : object).metadata.?labels[?'${key}'].orValue('') == '${value}'`;

/** Installed with the override controller, which removes the slices of wake servers that are gone. */
export function slicePolicy(): KubeObject[] {
  const rule = { apiGroups: ['discovery.k8s.io'], apiVersions: ['*'], resources: ['endpointslices'] };
  return admissionPolicy('cronresource-wake-slices', 'Deny', {
    matchConstraints: { resourceRules: [{ ...rule, operations: ['CREATE', 'DELETE'] }] },
    ...sentBy('wake|overrides'),
    validations: denials(
      [
        hasLabel(MANAGED_BY_LABEL, WAKE_SLICE_MANAGER),
        `this server may create and delete only EndpointSlices that are managed by ${WAKE_SLICE_MANAGER}`,
      ],
      [
        // The garbage collector deletes a slice whose owners do not exist.
        `object == null || has(object.metadata.ownerReferences) && object.metadata.ownerReferences.all(owner, owner.apiVersion == '${API_VERSION}' && owner.kind == 'ResourceOverride')`,
        'an EndpointSlice of the wake page must be owned by ResourceOverrides',
      ],
      [
        `object == null || size(object.endpoints) == 1 && size(object.ports) > 0 && object.ports.all(port, port.port >= ${WAKE_PORTS.first} && port.port <= ${WAKE_PORTS.last})`,
        `an EndpointSlice of the wake page must lead to one endpoint, and to a port from ${WAKE_PORTS.first} to ${WAKE_PORTS.last}`,
      ],
    ),
  });
}

/** The API server evaluates this policy once for each ScheduledScaling in the opt-out's namespace, as `params`. */
function schedulePolicy(): KubeObject[] {
  const [policy, binding] = admissionPolicy('cronresource-wake-schedules', 'Deny', {
    paramKind: { apiVersion: API_VERSION, kind: 'ScheduledScaling' },
    matchConstraints: {
      ...requestsTo(['CREATE'], ['scheduleoptouts']),
      // A namespace without a ScheduledScaling is refused before the match conditions are read. This selector keeps
      // that from happening to the opt-outs of users.
      objectSelector: { matchLabels: { [WAKE_OPT_OUT_LABEL]: 'true' } },
    },
    ...sentBy('wake'),
    validations: denials([
      "dyn(params).metadata.name != dyn(object).spec.targetRef.name || has(dyn(params).spec.wakeOnVisit) && dyn(object).spec.?duration.orValue('') == dyn(params).spec.wakeOnVisit.duration",
      'the wake server may opt out only of a schedule that has wakeOnVisit, and only for its duration',
    ]),
  }) as [KubeObject, KubeObject];
  const paramRef = { selector: {}, parameterNotFoundAction: 'Deny' };
  return [policy, { ...binding, spec: { ...(binding.spec as JsonMap), paramRef } }];
}

export function wakePolicies(): KubeObject[] {
  return [
    ...admissionPolicy('cronresource-wake-opt-outs', 'Deny', {
      matchConstraints: requestsTo(['CREATE', 'DELETE'], ['scheduleoptouts']),
      ...sentBy('wake'),
      validations: denials(
        [
          hasLabel(WAKE_OPT_OUT_LABEL, 'true'),
          `the wake server may create and delete only opt-outs that have the label ${WAKE_OPT_OUT_LABEL}`,
        ],
        [
          "object == null || dyn(object).spec.targetRef.kind == 'ScheduledScaling' && !has(dyn(object).spec.startTime)",
          'the wake server may opt out only of a ScheduledScaling, and only from now on',
        ],
      ),
    }),
    ...schedulePolicy(),
  ];
}
