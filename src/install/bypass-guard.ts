/**
 * The admission policies that require the `bypass` right to set the bypass-gate annotation or the bypass label, and the
 * role that grants it.
 */
import { BYPASS_GATE_ANNOTATION, SCHEDULED_ENVIRONMENT } from '../api/environment.ts';
import { BYPASS_LABEL, BYPASSED_BY_ANNOTATION, MAINTENANCE_WINDOW } from '../api/maintenance-window.ts';
import { GROUP, type JsonMap, type KubeObject } from '../api/objects.ts';
import { admissionPolicy, policyOnWrites } from './admission-policy.ts';
import { bypassLabelOf } from './gate-policies.ts';
import { expressions } from './policy-subjects.ts';

const NAME = 'cronresource-bypass';

const reasonOf = (object: string): string =>
  `${object}.metadata.?annotations[?'${BYPASS_GATE_ANNOTATION}'].orValue('')`;

/** The check is cluster-wide. A namespaced check would pass for any user who has `*` verbs in their own namespace. */
const needsRight = (what: string): JsonMap => ({
  expression: `authorizer.group('${GROUP}').resource('${MAINTENANCE_WINDOW.plural}').check('bypass').allowed()`,
  message: `${what} takes the right to bypass ${MAINTENANCE_WINDOW.plural}.${GROUP} across the cluster, which the ClusterRole cronresource-gate-bypasser gives`,
  reason: 'Forbidden',
});

/** A target may be of any kind. The label includes the object's UID, so it cannot be valid when the object is created. */
function labelGuard(): KubeObject[] {
  return admissionPolicy(`${NAME}-label`, 'Deny', {
    matchConstraints: {
      objectSelector: { matchExpressions: [{ key: BYPASS_LABEL, operator: 'Exists' }] },
      resourceRules: [{ apiGroups: ['*'], apiVersions: ['*'], operations: ['UPDATE'], resources: ['*'] }],
    },
    matchConditions: expressions({
      'has-a-new-bypass': `!(${bypassLabelOf('object')} in ['', ${bypassLabelOf('oldObject')}])`,
    }),
    validations: [
      needsRight('a bypass'),
      {
        expression: `object.metadata.?annotations[?'${BYPASSED_BY_ANNOTATION}'].orValue('') == request.userInfo.username`,
        messageExpression: `'the annotation ${BYPASSED_BY_ANNOTATION} must be your user name, ' + request.userInfo.username`,
      },
    ],
  });
}

export function bypassGuard(): KubeObject[] {
  const spec = {
    matchConditions: expressions({
      'has-a-new-reason': `${reasonOf('object')} != '' && (oldObject == null || ${reasonOf('object')} != ${reasonOf('oldObject')})`,
    }),
    validations: [needsRight(BYPASS_GATE_ANNOTATION)],
  };
  return [
    ...policyOnWrites(NAME, 'Deny', [SCHEDULED_ENVIRONMENT.plural], spec),
    ...labelGuard(),
    {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRole',
      metadata: { name: 'cronresource-gate-bypasser' },
      rules: [{ apiGroups: [GROUP], resources: [MAINTENANCE_WINDOW.plural], verbs: ['bypass'] }],
    },
  ];
}
