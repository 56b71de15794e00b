/**
 * Admission for the targets of MaintenanceWindows. A controller pauses an object only after it has been stored, and by
 * then Flux or the Deployment controller may have started to roll it out. These policies close that gap for the kinds
 * whose pause field is known. Each is evaluated once for every MaintenanceWindow, which is its `params`.
 */
import { BYPASS_LABEL, HELD_ANNOTATION, MAINTENANCE_WINDOW } from '../api/maintenance-window.ts';
import { API_VERSION, GROUP, type JsonMap, type KubeObject } from '../api/objects.ts';
import { PAUSE_FIELDS, type PauseField } from '../controllers/windows/pause-fields.ts';
import { WINDOWS_MANAGER } from '../controllers/windows/target.ts';
import { expressions } from './policy-subjects.ts';

const ADMISSION_GROUP = 'admissionregistration.k8s.io';

/** CEL that chooses, by the kind of the request, among the expressions that `celOf` gives for the pause fields. */
const byKind = (celOf: (field: PauseField) => string): string =>
  PAUSE_FIELDS.map((field, index) =>
    index < PAUSE_FIELDS.length - 1 ? `request.kind.kind == '${field.kind}' ? ${celOf(field)} : ` : celOf(field),
  ).join('');

const optionalAt = (object: string, path: string[]): string => `dyn(${object}).?${path.join('.?')}`;

const isPaused = (object: string): string =>
  byKind(({ path, value }) => {
    const hasValue = `${optionalAt(object, path)}.orValue(${!value}) == ${value}`;
    return path.length > 2 ? `(!${optionalAt(object, path.slice(0, -1))}.hasValue() || ${hasValue})` : hasValue;
  });

function selectsLabels(selector: string, labels: string): string {
  const isIn = `(e.key in ${labels} && ${labels}[e.key] in e.?values.orValue([]))`;
  const meets = `e.operator in ['In', 'NotIn'] ? ${isIn} == (e.operator == 'In') : (e.key in ${labels}) == (e.operator == 'Exists')`;
  return [
    `${selector}.?matchLabels.orValue({}).all(key, key in ${labels} && ${labels}[key] == ${selector}.value().matchLabels[key])`,
    `${selector}.?matchExpressions.orValue([]).all(e, ${meets})`,
  ].join(' && ');
}

/** Whether the entry `r` of `targetRefs` selects the object. */
const REF_SELECTS = [
  'r.kind == request.kind.kind',
  "r.apiVersion.split('/')[0] == request.kind.group",
  '(!has(r.name) || r.name == variables.name)',
  '(!has(r.names) || variables.name in r.names)',
  selectsLabels('r.?labelSelector', 'variables.labels'),
].join(' && ');

/** The rules of src/controllers/windows/scope.ts, for the scope `s`. */
const scopeSelects = (refSelects: string): string =>
  [
    '(!has(s.namespaces) || request.namespace in s.namespaces)',
    `s.?targetRefs.orValue([]).exists(r, ${refSelects})`,
    selectsLabels('s.?selector', 'variables.labels'),
    selectsLabels('s.?namespaceSelector', 'variables.namespaceLabels'),
  ].join(' && ');

const EXCEPTIONS = 'dyn(params).?status.?targets.?closedExcept';

function policyAndBinding(
  kind: string,
  version: string,
  name: string,
  operations: string[],
  spec: JsonMap,
  binding: JsonMap,
): KubeObject[] {
  const apiVersion = `${ADMISSION_GROUP}/${version}`;
  const resourceRules = PAUSE_FIELDS.map(({ group, plural }) => ({
    apiGroups: [group],
    apiVersions: ['*'],
    operations,
    resources: [plural],
    scope: 'Namespaced',
  }));
  const { matchConditions = [], ...rest } = spec;
  return [
    {
      apiVersion,
      kind,
      metadata: { name },
      spec: {
        // With `Fail`, a missing MaintenanceWindow CRD would block every Deployment of the cluster.
        failurePolicy: 'Ignore',
        paramKind: { apiVersion: API_VERSION, kind: MAINTENANCE_WINDOW.kind },
        matchConstraints: { resourceRules },
        matchConditions: [
          ...expressions({
            'window-is-closed': `${EXCEPTIONS}.hasValue()`,
            'is-not-paused': `!(${isPaused('object')})`,
          }),
          ...(matchConditions as object[]),
        ],
        variables: expressions({
          name: "dyn(object).metadata.?name.orValue('')",
          labels: 'dyn(object).metadata.?labels.orValue({})',
          namespaceLabels: 'dyn(namespaceObject.metadata).?labels.orValue({})',
          // An entry with its own patch pauses by another field than the known one.
          isSelected: `[dyn(params).spec].exists(s, ${scopeSelects(`!has(r.patch) && ${REF_SELECTS}`)})`,
          isExcepted: `${EXCEPTIONS}.orValue([]).exists(s, ${scopeSelects(REF_SELECTS)})`,
        }),
        ...rest,
      },
    },
    {
      apiVersion,
      kind: `${kind}Binding`,
      metadata: { name },
      spec: { policyName: name, paramRef: { selector: {}, parameterNotFoundAction: 'Allow' }, ...binding },
    },
  ];
}

const IS_HELD = 'variables.isSelected && !variables.isExcepted';

/** CEL for the value of the object's bypass label, or '' if it has none or the label was copied from another object. */
export const bypassLabelOf = (object: string): string =>
  `[dyn(${object}).metadata.?labels[?'${BYPASS_LABEL}'].orValue('')].map(value, value.endsWith('.' + dyn(${object}).metadata.uid) ? value : '')[0]`;

/** Refuses to create an object that is not paused, or to resume one, while its gate is closed. */
export function closedGatePolicy(): KubeObject[] {
  const isController = `request.?options.?fieldManager.orValue('') == '${WINDOWS_MANAGER}' && authorizer.group('${GROUP}').resource('${MAINTENANCE_WINDOW.plural}').subresource('status').check('patch').allowed()`;
  const [bypass, oldBypass] = [bypassLabelOf('object'), bypassLabelOf('oldObject')];
  const pausing = byKind(({ path, value }) => `'${path.join('.')}: ${value}'`);
  const spec = {
    matchConditions: expressions({
      'was-paused': `oldObject == null || (${isPaused('oldObject')})`,
      // The policy cronresource-bypass-label checks a new bypass. This is the way out while the controller is down.
      'has-no-new-bypass': `oldObject == null || ${bypass} in ['', ${oldBypass}]`,
    }),
    validations: [
      {
        expression: `!(${IS_HELD}) || (${isController})`,
        messageExpression: [
          `'the MaintenanceWindow ' + string(dyn(params).metadata.name) + ' is closed' + dyn(params).status.?nextOpenTime.optMap(time, ' until ' + string(time)).orValue('')`,
          `(oldObject == null ? '. Create the object then, or now with ' + (${pausing}) + ' and the annotation ${HELD_ANNOTATION}: "true", and it is resumed in the window' : ', so the object must stay paused. In an emergency, use cronresource bypass')`,
        ].join(' + '),
        reason: 'Forbidden',
      },
    ],
  };
  return policyAndBinding('ValidatingAdmissionPolicy', 'v1', 'cronresource-closed-gates', ['CREATE', 'UPDATE'], spec, {
    validationActions: ['Deny'],
  });
}

/** The versions of MutatingAdmissionPolicy that the policy is written for, the preferred one first. */
export const MUTATING_POLICY_VERSIONS = ['v1', 'v1beta1'];

/** Where the cluster has MutatingAdmissionPolicies, a new object is paused instead of being refused. */
export function pauseOnCreatePolicy(version: string): KubeObject[] {
  const pause = byKind(({ path, value }) => `JSONPatch{op: 'add', path: '/${path.join('/')}', value: ${value}}`);
  const mark = `has(dyn(object).metadata.annotations) ? JSONPatch{op: 'add', path: '/metadata/annotations/${HELD_ANNOTATION.replace('/', '~1')}', value: 'true'} : JSONPatch{op: 'add', path: '/metadata/annotations', value: {'${HELD_ANNOTATION}': 'true'}}`;
  const spec = {
    reinvocationPolicy: 'IfNeeded',
    mutations: [{ patchType: 'JSONPatch', jsonPatch: { expression: `${IS_HELD} ? [${pause}, ${mark}] : []` } }],
  };
  return policyAndBinding('MutatingAdmissionPolicy', version, 'cronresource-pause-on-create', ['CREATE'], spec, {});
}
