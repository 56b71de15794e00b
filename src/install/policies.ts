/** ValidatingAdmissionPolicies that stop users from doing through a schedule what their own rights do not allow. */
import type { ChildKind } from '../api/child-kinds.ts';
import { groupOf, type JsonMap, type KubeObject, kindKey } from '../api/objects.ts';
import { admissionPolicy } from './admission-policy.ts';
import { bypassGuard } from './bypass-guard.ts';
import { copyGuard } from './copy-guard.ts';
import { closedGatePolicy } from './gate-policies.ts';
import { notifyPolicy } from './notify-policy.ts';
import { optOutPolicy } from './opt-out-policy.ts';
import { expressions, POLICY_SUBJECTS } from './policy-subjects.ts';
import { requestPolicy } from './request-policy.ts';
import { grantRights, type Right } from './roles.ts';
import { scheduleWarnings } from './schedule-warnings.ts';
import { secretPolicy } from './secret-policy.ts';
import type { InstallSettings } from './settings.ts';

type Verb = keyof typeof POLICY_SUBJECTS;

/** A policy's cost budget pays for 28 calls of the authorizer; the rest is for walking a template of 500 objects. */
export const RIGHTS_PER_POLICY = 24;

function rightValidation(kind: ChildKind, { verb, resource }: Right): JsonMap {
  const group = groupOf(kind.apiVersion);
  const key = `'${kindKey(kind)}'`;
  const anyKind = kind.namespaced ? 'variables.anyKind' : "(variables.anyKind && variables.home == '')";
  const home = kind.namespaced ? 'variables.home' : "''";
  const check = `authorizer.group('${group}').resource('${resource}').namespace(${home}).check('${verb}').allowed()`;
  return {
    expression: `!(${anyKind} || ${key} in variables.named || ${key} in variables.implied) || ${check}`,
    messageExpression: `'you lack the right to ${verb} ${resource}${group && `.${group}`} ' + (${home} == '' ? 'across the cluster' : 'in ' + ${home}) + variables.explanation`,
    reason: 'Forbidden',
  };
}

function policiesFor(verb: Verb, kinds: readonly ChildKind[], templateNamespaces: readonly string[]): KubeObject[] {
  const { explanation, variables, validations, ...match } = POLICY_SUBJECTS[verb];
  const constants = expressions({
    enabled: JSON.stringify(kinds.map(kindKey)),
    clusterTemplateNamespaces: JSON.stringify(templateNamespaces),
    explanation: JSON.stringify(`; ${explanation}`),
  });
  const rights = kinds.flatMap((kind) =>
    [{ verb, resource: kind.plural }, ...(verb === 'delete' ? [] : grantRights(kind))].map((right) =>
      rightValidation(kind, right),
    ),
  );
  const count = Math.max(1, Math.ceil(rights.length / RIGHTS_PER_POLICY));
  return Array.from({ length: count }).flatMap((_, index): KubeObject[] => {
    const share = rights.slice(index * RIGHTS_PER_POLICY, (index + 1) * RIGHTS_PER_POLICY);
    return admissionPolicy(`cronresource-${verb}-${index + 1}`, 'Deny', {
      ...match,
      variables: [...constants, ...variables],
      validations: index === 0 ? [...validations, ...share] : share,
    });
  });
}

/** The policies that are the same in every install. */
export function fixedPolicies(): KubeObject[] {
  return [
    ...copyGuard(),
    ...bypassGuard(),
    ...closedGatePolicy(),
    ...optOutPolicy(),
    ...requestPolicy(),
    ...notifyPolicy(),
    ...secretPolicy(),
    ...scheduleWarnings(),
  ];
}

/**
 * The `patch` policies are installed even without the override controller. Otherwise overrides could be stored
 * unchecked, and would take effect when the controller is added.
 */
export function admissionPolicies(settings: InstallSettings): KubeObject[] {
  const templateNamespaces = [settings.namespace, ...settings.clusterTemplateNamespaces];
  return [
    ...policiesFor('create', settings.kinds, templateNamespaces),
    ...policiesFor('delete', settings.kinds, templateNamespaces),
    ...policiesFor('patch', settings.overrideKinds, templateNamespaces),
    ...fixedPolicies(),
  ];
}
