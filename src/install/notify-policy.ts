/**
 * The admission policy for `spec.notify`. Notifications are sent by Jobs, which may read Secrets, so the author needs
 * the rights to create Jobs and to read Secrets.
 */
import type { KubeObject } from '../api/objects.ts';
import { policyOnWrites } from './admission-policy.ts';
import { expressions } from './policy-subjects.ts';
import { SCHEDULE_CONTROLLERS } from './settings.ts';

const notifyOf = (object: string): string => `dyn(${object}).spec.?notify.orValue([])`;

function right(needed: string | undefined, verb: string, group: string, resource: string, why: string): object {
  const check = `authorizer.group('${group}').resource('${resource}').namespace(variables.home).check('${verb}').allowed()`;
  return {
    expression: needed ? `!${needed} || ${check}` : check,
    messageExpression: `'you lack the right to ${verb} ${resource}${group && `.${group}`} ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + '; ${why}'`,
    reason: 'Forbidden',
  };
}

export function notifyPolicy(): KubeObject[] {
  return policyOnWrites('cronresource-notify', 'Deny', [...SCHEDULE_CONTROLLERS], {
    matchConditions: expressions({
      'changes-notify': `size(${notifyOf('object')}) > 0 && (oldObject == null || ${notifyOf('object')} != ${notifyOf('oldObject')})`,
    }),
    variables: expressions({
      home: "request.kind.kind.startsWith('Cluster') ? '' : request.namespace",
      readsSecrets: `${notifyOf('object')}.exists(n, has(n.http.endpointFrom) || n.http.?headers.orValue([]).exists(h, has(h.valueFrom)))`,
    }),
    validations: [
      right(undefined, 'create', 'batch', 'jobs', 'notify is sent by Jobs'),
      right('variables.readsSecrets', 'get', '', 'secrets', 'notify reads a Secret'),
    ],
  });
}
