/**
 * The admission policy that requires the `bypass` right to set the bypass-gate annotation, and the role that grants it.
 */
import { BYPASS_GATE_ANNOTATION, SCHEDULED_ENVIRONMENT } from '../api/environment.ts';
import { MAINTENANCE_WINDOW } from '../api/maintenance-window.ts';
import { GROUP, type KubeObject } from '../api/objects.ts';
import { policyOnWrites } from './admission-policy.ts';
import { expressions } from './policy-subjects.ts';

const NAME = 'cronresource-bypass';

const reasonOf = (object: string): string =>
  `${object}.metadata.?annotations[?'${BYPASS_GATE_ANNOTATION}'].orValue('')`;

export function bypassGuard(): KubeObject[] {
  const spec = {
    matchConditions: expressions({
      'has-a-new-reason': `${reasonOf('object')} != '' && (oldObject == null || ${reasonOf('object')} != ${reasonOf('oldObject')})`,
    }),
    validations: [
      {
        // The check is cluster-wide. A namespaced check would pass for any user who has `*` verbs in their own
        // namespace.
        expression: `authorizer.group('${GROUP}').resource('${MAINTENANCE_WINDOW.plural}').check('bypass').allowed()`,
        message: `${BYPASS_GATE_ANNOTATION} takes the right to bypass ${MAINTENANCE_WINDOW.plural}.${GROUP} across the cluster, which the ClusterRole cronresource-gate-bypasser gives`,
        reason: 'Forbidden',
      },
    ],
  };
  return [
    ...policyOnWrites(NAME, 'Deny', [SCHEDULED_ENVIRONMENT.plural], spec),
    {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRole',
      metadata: { name: 'cronresource-gate-bypasser' },
      rules: [{ apiGroups: [GROUP], resources: [MAINTENANCE_WINDOW.plural], verbs: ['bypass'] }],
    },
  ];
}
