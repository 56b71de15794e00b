import { GROUP, type JsonMap, type KubeObject } from '../api/objects.ts';

type Action = 'Deny' | 'Warn';

/** A ValidatingAdmissionPolicy and its binding. */
export function admissionPolicy(name: string, action: Action, spec: JsonMap): KubeObject[] {
  const object = (kind: string, body: JsonMap): KubeObject => ({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind,
    metadata: { name },
    spec: body,
  });
  return [
    object('ValidatingAdmissionPolicy', { failurePolicy: 'Fail', ...spec }),
    object('ValidatingAdmissionPolicyBinding', { policyName: name, validationActions: [action] }),
  ];
}

/** The `matchConstraints` for some of our resources. */
export function requestsTo(operations: string[], resources: string[]): JsonMap {
  return { resourceRules: [{ apiGroups: [GROUP], apiVersions: ['*'], operations, resources }] };
}

/** A policy that checks each create and update of some of our resources, and its binding. */
export function policyOnWrites(name: string, action: Action, resources: string[], spec: JsonMap): KubeObject[] {
  return admissionPolicy(name, action, { matchConstraints: requestsTo(['CREATE', 'UPDATE'], resources), ...spec });
}
