/**
 * The CEL that finds which kinds a write involves, for each verb that is checked. The chart uses it too. Each subject
 * defines these variables:
 * - `named`: the kinds that the spec names.
 * - `implied`: the kinds that it affects without naming them.
 * - `anyKind`: true if it could later affect any enabled kind without passing admission again.
 * - `home`: the namespace in which the author needs the rights, or '' for all namespaces.
 * `enabled` and `clusterTemplateNamespaces` come from the install's settings.
 */

import {
  BACKFILL_ANNOTATION,
  CONTROLLER_UID_LABEL,
  KEEP_ANNOTATION,
  REDEPLOY_ANNOTATION,
  RERUN_ANNOTATION,
  RUN_NOW_ANNOTATION,
} from '../api/markers.ts';
import type { JsonMap } from '../api/objects.ts';
import { EFFECT_FIELDS, EFFECT_NEEDED } from '../api/override.ts';
import { requestsTo } from './admission-policy.ts';

export interface Expression {
  name: string;
  expression: string;
}

export interface PolicySubject {
  matchConstraints: JsonMap;
  matchConditions: Expression[];
  variables: Expression[];
  /** The checks that need no authorizer. */
  validations: JsonMap[];
  /** Appended to the message when a write is denied for a missing right. */
  explanation: string;
}

export const expressions = (entries: Record<string, string>): Expression[] =>
  Object.entries(entries).map(([name, expression]) => ({ name, expression }));

export const TEMPLATE_HOLDERS = [
  'cronresources',
  'clustercronresources',
  'scheduledenvironments',
  'cronresourcetemplates',
];

const newValueOf = (annotation: string): string => {
  const value = `metadata.?annotations[?'${annotation}']`;
  return `(object.${value}.hasValue() && object.${value} != oldObject.${value})`;
};

const sameExceptSuspendOrPause = (one: string, other: string): string =>
  `dyn(${one}).spec.all(key, (key in ['suspend', 'paused'] && key in dyn(object).spec && dyn(object).spec[key] == true) || (key in dyn(${other}).spec && dyn(${one}).spec[key] == dyn(${other}).spec[key]))`;

/**
 * True if an edit only sets `suspend` or `paused`. That needs no further rights, just as deleting the schedule needs
 * none.
 */
const ONLY_SUSPENDS_OR_PAUSES = `${sameExceptSuspendOrPause('object', 'oldObject')} && ${sameExceptSuspendOrPause('oldObject', 'object')}`;

/**
 * Matches a create, or an edit that can create objects. Edits of finalizers, owners and labels are not checked, because
 * that would block the garbage collector and Metacontroller.
 */
const asksForSomething = (...otherWays: string[]): Expression[] =>
  expressions({
    'asks-for-something': [
      'oldObject == null',
      `(object.spec != oldObject.spec && !(${ONLY_SUSPENDS_OR_PAUSES}))`,
      ...otherWays,
    ].join(' || '),
  });

/** Denies kinds that are not enabled. If they were stored, they would be created unchecked when the kind is enabled. */
const onlyEnabledKinds = (fix: string): JsonMap => ({
  expression: 'variables.named.all(kind, kind in variables.enabled)',
  messageExpression: `variables.named.filter(kind, !(kind in variables.enabled))[0] + ' is not enabled; ${fix}. Enabled: ' + variables.enabled.join(', ')`,
});

const keysOf = (objects: string): string =>
  `${objects}.filter(o, has(o.kind) && has(o.apiVersion)).map(o, string(o.kind) + '.' + string(o.apiVersion))`;

const kindsNamedBy = (objects: string, spec: string): string =>
  `${keysOf(objects)} + ${spec}.?schedules.orValue([]).filter(s, has(s.workflows)).map(s, 'Job.batch/v1')`;

/**
 * An environment runs the workflows that are stored in this status field, so writes to it are checked like the spec.
 */
const HELD_SCHEDULES = '?status.?takenFromTemplate.?rules';

const sourceOf = (spec: string): string => `variables.isTemplate ? ${spec} : ${spec}.?template.orValue({})`;
export const objectsOf = (source: string): string =>
  `${source}.?resources.orValue([]) + [${source}.?state.orValue({})]`;

/** The variables that describe the template of the new or the old object. */
const templateIn = (subject: 'object' | 'oldObject'): Record<string, string> => ({
  spec: `dyn(${subject}).spec`,
  isTemplate: "request.kind.kind == 'CronResourceTemplate'",
  isCluster: "request.kind.kind == 'ClusterCronResource'",
  source: sourceOf('variables.spec'),
  objects: objectsOf('variables.source'),
  declarer: 'variables.isTemplate ? variables.spec : variables.source.?objectReference.orValue({})',
  declared: 'variables.declarer.?kinds.orValue([])',
  home: "variables.isCluster || (variables.isTemplate && request.namespace in variables.clusterTemplateNamespaces) ? '' : request.namespace",
});

const DECLARED_KINDS =
  "variables.enabled.filter(key, key in variables.declared || key.split('.')[0] in variables.declared)";

const create: PolicySubject = {
  matchConstraints: requestsTo(
    ['CREATE', 'UPDATE'],
    [...TEMPLATE_HOLDERS, 'scheduledenvironments/status', 'environmentrevisions'],
  ),
  matchConditions: asksForSomething(
    newValueOf(RUN_NOW_ANNOTATION),
    newValueOf(BACKFILL_ANNOTATION),
    newValueOf(RERUN_ANNOTATION),
    newValueOf(REDEPLOY_ANNOTATION),
    `dyn(object).${HELD_SCHEDULES} != dyn(oldObject).${HELD_SCHEDULES}`,
  ),
  variables: expressions({
    ...templateIn('object'),
    named: kindsNamedBy('variables.objects', 'variables.spec'),
    holdsWorkflows: `dyn(object).${HELD_SCHEDULES}.?schedules.orValue([]).exists(s, has(s.workflows))`,
    implied: `${DECLARED_KINDS} + (variables.holdsWorkflows ? ['Job.batch/v1'] : [])`,
    unknown:
      "variables.declared.filter(kind, !variables.enabled.exists(key, kind == key || kind == key.split('.')[0]))",
    anyKind:
      "((variables.isTemplate || has(variables.source.objectReference)) && !has(variables.declarer.kinds)) || request.kind.kind == 'EnvironmentRevision'",
  }),
  validations: [
    onlyEnabledKinds('an operator enables it with `cronresource install --kinds`, or extraKinds in the chart'),
    {
      expression: 'size(variables.unknown) == 0',
      messageExpression:
        "'kinds lists ' + string(variables.unknown[0]) + ', which is not enabled. Enabled: ' + variables.enabled.join(', ')",
    },
    {
      // A version needs no check of rights: the check of the template covers every kind that its versions may create.
      expression: `variables.spec.?versions.orValue([]).all(v, (${kindsNamedBy('(v.?resources.orValue([]) + [v.?state.orValue({})])', 'v')}).all(kind, kind in variables.enabled))`,
      messageExpression: "'a version names a kind that is not enabled. Enabled: ' + variables.enabled.join(', ')",
    },
    {
      // Otherwise a tenant who edits the template would create objects in every namespace.
      expression:
        "!variables.isCluster || !has(variables.source.objectReference) || variables.source.objectReference.?objectNamespace.orValue('') in variables.clusterTemplateNamespaces",
      messageExpression:
        "'a ClusterCronResource may refer only to a template whose objectNamespace is ' + variables.clusterTemplateNamespaces.join(' or ')",
    },
  ],
  explanation:
    'an author needs it for each kind that the spec names (Job, for a workflow), and to write or refer to a template, for the kinds that it lists in `kinds`, or else for every enabled kind',
};

/** CEL for `map[key]`. If `map` is a placeholder string instead of a map, the result is that string. */
export const fieldOf = (map: string, key: string): string =>
  `(type(${map}) == map ? ${map}[?'${key}'].orValue('') : ${map})`;

export const metadataOf = (key: string): string => fieldOf("o.?metadata.orValue(dyn(''))", key);

/**
 * CEL that identifies the object `o` within its template. Adding `keep: "false"` changes the identity, because it
 * allows the object to be deleted.
 */
const IDENTITY = `[o.?kind.orValue(''), ${metadataOf('name')}, ${metadataOf('namespace')}, dyn(${fieldOf(metadataOf('annotations'), KEEP_ANNOTATION)} == 'false')]`;

const changes = (field: string): string => `variables.spec.?${field} != variables.newSpec.?${field}`;
const destroys = (spec: string): string => `${spec}.?schedules.orValue([]).exists(s, s.?type.orValue('') == 'destroy')`;
const unnamedKinds = (objects: string): string => keysOf(`${objects}.filter(o, ${metadataOf('name')} == '')`);

/** The hook deletes what an edit takes out of a template. Here `spec`, `source` and `objects` are the old ones. */
const remove: PolicySubject = {
  matchConstraints: requestsTo(['UPDATE'], TEMPLATE_HOLDERS),
  matchConditions: expressions({ 'changes-the-spec': 'object.spec != oldObject.spec' }),
  variables: expressions({
    ...templateIn('oldObject'),
    newSpec: 'dyn(object).spec',
    newSource: sourceOf('variables.newSpec'),
    newObjects: objectsOf('variables.newSource'),
    staying: `variables.newObjects.map(o, ${IDENTITY})`,
    gainsDestroy: `${destroys('variables.newSpec')} && !${destroys('variables.spec')}`,
    // A name may contain variables, and both the spec and its deploy schedules define them.
    mayRename: `${changes('variables')} || ${changes('schedules')}`,
    going: `variables.objects.filter(o, size(o) > 0 && (variables.gainsDestroy || !(${IDENTITY} in variables.staying) || (variables.mayRename && [${metadataOf('name')}, ${metadataOf('namespace')}].exists(name, type(name) == string && name.contains('vars.')))))`,
    // Unnamed objects cannot be matched one by one, so they are counted by kind.
    unnamed: unnamedKinds('variables.objects'),
    newUnnamed: unnamedKinds('variables.newObjects'),
    named: `${keysOf('variables.going')} + variables.enabled.filter(key, size(variables.unnamed.filter(k, k == key)) > size(variables.newUnnamed.filter(k, k == key)))`,
    // Admission cannot read a shared template, so it assumes that any of the template's objects may be deleted.
    dropsShared: `variables.isTemplate ? ${changes('versions')} : has(variables.source.objectReference) && (variables.gainsDestroy || variables.going.exists(o, !has(o.kind) || !has(o.apiVersion)) || ['objectName', 'objectNamespace', 'version'].exists(key, variables.declarer[?key] != variables.newSource.?objectReference[?key]))`,
    implied: `variables.dropsShared ? ${DECLARED_KINDS} : []`,
    anyKind: 'variables.dropsShared && !has(variables.declarer.kinds)',
  }),
  validations: [],
  explanation:
    'an edit needs it for each kind of object that it removes or renames, and if it changes which shared template or version is used, for every kind that the old one could create',
};

const differs = (field: string): string => `object.${field} != oldObject.${field}`;

const HAS_BOUNDS = 'has(v.minReplicas) || has(v.maxReplicas)';

/** Whether the new or the old spec, or an entry of either, changes an autoscaler kind that it does not name as a target. */
const CHANGES_AUTOSCALER = [
  `kind.startsWith('HorizontalPodAutoscaler.autoscaling/') && variables.values.exists(v, ${HAS_BOUNDS} || v.?replicas.orValue(0) > 0)`,
  `kind.startsWith('ScaledObject.keda.sh/') && variables.values.exists(v, ${HAS_BOUNDS} || has(v.replicas))`,
].join(' || ');

const entriesIn = (spec: string): string => `${spec}.?targetRefs.orValue([]) + ${spec}.?clusterTargetRefs.orValue([])`;
const hasValues = (holder: string): string => EFFECT_FIELDS.map((field) => `has(${holder}.${field})`).join(' || ');

/** Ending an override changes its targets as much as making one does, so the old spec is checked too. */
const patch: PolicySubject = {
  matchConstraints: requestsTo(
    ['CREATE', 'UPDATE', 'DELETE'],
    ['scheduledscalings', 'clusterscheduledscalings', 'resourceoverrides', 'maintenancewindows'],
  ),
  matchConditions: expressions({
    'changes-an-effect': [
      'object == null',
      'oldObject == null',
      differs('spec'),
      // By changing its owner, a user could make the garbage collector or Metacontroller delete the override.
      differs('metadata.?ownerReferences'),
      differs(`metadata.?labels[?'${CONTROLLER_UID_LABEL}']`),
    ].join(' || '),
  }),
  variables: expressions({
    spec: "object == null ? dyn({'targetRefs': []}) : dyn(object).spec",
    // The namespace controller has `delete` but not `patch`, so deletes in a terminating namespace are not checked.
    isSweptAway: 'object == null && namespaceObject != null && has(namespaceObject.metadata.deletionTimestamp)',
    former: "oldObject == null || variables.isSweptAway ? dyn({'targetRefs': []}) : dyn(oldObject).spec",
    isWindow: "request.kind.kind == 'MaintenanceWindow'",
    // A window does not patch an environment, whose own controller holds its changes back.
    entries: `(${entriesIn('variables.spec')}).filter(e, !(variables.isWindow && e.kind == 'ScheduledEnvironment'))`,
    formerEntries: entriesIn('variables.former'),
    values: '[variables.spec, variables.former] + variables.entries + variables.formerEntries',
    given: keysOf('variables.entries'),
    givenBefore: keysOf('variables.formerEntries'),
    // A target matches an enabled kind by its API group, whatever the version.
    named:
      "variables.given.map(key, (variables.enabled.filter(kind, kind.split('/')[0] == key.split('/')[0]) + [key])[0])",
    implied: `variables.enabled.filter(kind, ${CHANGES_AUTOSCALER} || variables.givenBefore.exists(key, kind.split('/')[0] == key.split('/')[0]))`,
    anyKind: 'false',
    home: "variables.isWindow || request.kind.kind == 'ClusterScheduledScaling' ? '' : request.namespace",
  }),
  validations: [
    onlyEnabledKinds(
      'an operator enables it with `cronresource install --target-kinds`, or overrides.extraKinds in the chart',
    ),
    {
      expression: `object == null || variables.isWindow || ${hasValues('variables.spec')} || variables.entries.all(e, ${hasValues('e')})`,
      message: EFFECT_NEEDED,
    },
  ],
  explanation:
    'whoever writes, suspends or deletes an override or a MaintenanceWindow needs it for each kind of target, and for the kinds of autoscaler that its numbers go to',
};

/** By the verb that an author needs. */
export const POLICY_SUBJECTS = { create, delete: remove, patch };
