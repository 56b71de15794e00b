/** The admission policy that requires the name on a request to a schedule to be that of the user who makes it. */
import { CLUSTER_SCHEDULED_SCALING } from '../api/cluster-scaling.ts';
import { CLUSTER_CRON_RESOURCE, CRON_RESOURCE } from '../api/cron-resource.ts';
import { SCHEDULED_ENVIRONMENT } from '../api/environment.ts';
import { MAINTENANCE_WINDOW } from '../api/maintenance-window.ts';
import type { KubeObject } from '../api/objects.ts';
import { SCHEDULED_SCALING } from '../api/scaling.ts';
import { REQUEST_ANNOTATION, REQUESTED_BY_ANNOTATION } from '../api/user-request.ts';
import { admissionPolicy, requestsTo } from './admission-policy.ts';
import { expressions } from './policy-subjects.ts';

const SCHEDULES = [
  CRON_RESOURCE,
  CLUSTER_CRON_RESOURCE,
  SCHEDULED_ENVIRONMENT,
  SCHEDULED_SCALING,
  CLUSTER_SCHEDULED_SCALING,
  MAINTENANCE_WINDOW,
].map(({ plural }) => plural);

const annotation = (object: string, key: string): string => `${object}.metadata.?annotations[?'${key}'].orValue('')`;
const hasChanged = (key: string): string => `${annotation('object', key)} != ${annotation('oldObject', key)}`;

/** A create is not checked, so that a schedule can be copied or restored. The hook ignores the name on a new schedule. */
export function requestPolicy(): KubeObject[] {
  return admissionPolicy('cronresource-requests', 'Deny', {
    matchConstraints: requestsTo(['UPDATE'], SCHEDULES),
    matchConditions: expressions({
      'has-a-new-request': `${hasChanged(REQUEST_ANNOTATION)} || ${hasChanged(REQUESTED_BY_ANNOTATION)}`,
    }),
    validations: [
      {
        expression: `${annotation('object', REQUESTED_BY_ANNOTATION)} in ['', request.userInfo.username]`,
        messageExpression: `'${REQUESTED_BY_ANNOTATION} must be your own user name, ' + request.userInfo.username + '. If you are applying an exported manifest, remove that annotation and ${REQUEST_ANNOTATION} from it'`,
        reason: 'Forbidden',
      },
    ],
  });
}
