import { CRON_RESOURCE_TEMPLATE, CronResourceTemplateSpecSchema } from '../api/cron-resource-template.ts';
import { API_VERSION, groupOf, type JsonMap, type KubeObject, valueAt } from '../api/objects.ts';
import type { RelatedRule } from '../api/planning.ts';
import { quote, SpecError } from '../api/problems.ts';
import type { Template } from '../api/template.ts';
import { conformSpec } from '../api/validation.ts';
import { clean } from './cleaning.ts';
import { checkKinds, checkWorkflowKind, declarations } from './declared-kinds.ts';
import { mergeOver } from './merge.ts';
import type { SharedTemplate, TemplateObject } from './shared-template.ts';
import { atVersion, chooseVersion } from './versions.ts';

const REFERENCE = 'spec.template.objectReference';

/** The rule that makes Metacontroller send the template which an unchecked spec refers to. */
export function templateRules(parent: KubeObject): RelatedRule[] {
  const reference = valueAt(parent, ['spec', 'template', 'objectReference']);
  const name = valueAt(reference, ['objectName']);
  const namespace = valueAt(reference, ['objectNamespace']) ?? parent.metadata.namespace;
  // Without a namespace the rule would search them all.
  if (typeof name !== 'string' || typeof namespace !== 'string' || namespace === '') return [];
  return [{ apiVersion: API_VERSION, resource: CRON_RESOURCE_TEMPLATE.plural, namespace, names: [name] }];
}

export function findSharedTemplate(
  { objectReference }: Template,
  parent: KubeObject,
  related: KubeObject[],
): SharedTemplate | undefined {
  if (!objectReference) return undefined;
  const home = parent.metadata.namespace;
  const { objectName, objectNamespace = home } = objectReference;
  if (objectNamespace === undefined)
    throw new SpecError(
      `${REFERENCE}.objectNamespace`,
      'is required, because a cluster-scoped object has no namespace of its own',
    );
  const title = `CronResourceTemplate ${objectNamespace}/${objectName}`;
  const found = related.find(
    ({ kind, metadata }) =>
      kind === CRON_RESOURCE_TEMPLATE.kind && metadata.name === objectName && metadata.namespace === objectNamespace,
  );
  if (!found) throw new SpecError(REFERENCE, `${title} does not exist`, 'TemplateNotFound');
  // Check sharing first, so that no error message reveals the template's contents to a namespace that it is not shared
  // with.
  const allowed = valueAt(found, ['spec', 'allowedNamespaces']);
  const isShared = Array.isArray(allowed) && (allowed.includes('*') || allowed.includes(home));
  if (home !== undefined && home !== objectNamespace && !isShared) {
    throw new SpecError(REFERENCE, `${title} does not list ${home} in spec.allowedNamespaces`, 'TemplateNotShared');
  }
  const field = `${title} spec`;
  const spec = conformSpec(CronResourceTemplateSpecSchema, found.spec, field);
  const template = `${objectNamespace}/${objectName}`;
  const version = chooseVersion(spec, template, objectReference.version, parent);
  const shared = { ...atVersion(spec, version, field), inUse: version && { template, version: version.name } };
  // Only an environment runs a template's workflows.
  if (parent.kind === 'ScheduledEnvironment') checkWorkflowKind(shared, declarations(shared, objectReference));
  return shared;
}

/**
 * An object of the schedule, merged over one of the shared template. Admission checks the author's rights by kind, so
 * a merge that turned a Secret into a ConfigMap would show its data to someone who may not read Secrets.
 */
function merged(base: JsonMap, own: JsonMap, field: string): JsonMap {
  const object = mergeOver(base, own) as JsonMap;
  const refuse = (key: string): never => {
    const problem = `must stay ${quote(base[key])}, as in the shared template; a merge may not change an object's kind`;
    throw new SpecError(`${field}.${key}`, problem);
  };
  if (object.kind !== base.kind) refuse('kind');
  if (groupOf(String(object.apiVersion)) !== groupOf(String(base.apiVersion))) refuse('apiVersion');
  return object;
}

/** The objects of a template, merged over those of the shared one, and cleaned. */
export function templateObjects(
  template: Template,
  shared?: SharedTemplate,
  field = 'spec.template',
): TemplateObject[] {
  const objects: TemplateObject[] = [];
  const state = shared?.spec.state;
  if (template.state) {
    objects.push({
      field: `${field}.state`,
      object: state ? merged(state, template.state, `${field}.state`) : template.state,
    });
  } else if (state) {
    objects.push({ field: shared.fieldOf('state'), object: state });
  }
  const inherited = (shared?.spec.resources ?? []).map((object, index) => ({
    field: `${shared?.fieldOf('resources')}[${index}]`,
    object,
  }));
  objects.push(...inherited);
  const fromShared = objects.slice(template.state && !state ? 1 : 0);
  const identity = (object: JsonMap): unknown[] => [
    object.kind,
    valueAt(object, ['metadata', 'name']),
    valueAt(object, ['metadata', 'namespace']),
  ];
  template.resources?.forEach((object, index) => {
    const own = { field: `${field}.resources[${index}]`, object };
    const [kind, name, namespace] = identity(object);
    const place = inherited.findIndex((candidate) => {
      const other = identity(candidate.object);
      return other[0] === kind && other[1] === name && (!namespace || !other[2] || other[2] === namespace);
    });
    const [base] = place < 0 ? [] : inherited.splice(place, 1);
    if (base) Object.assign(base, own, { object: merged(base.object, object, own.field) });
    else objects.push(own);
  });
  if (objects.length === 0) {
    throw shared
      ? new SpecError(shared.field, 'has no objects; set state or resources')
      : new SpecError(field, 'has no objects; set state, resources or objectReference');
  }
  // After the merge, which can change an object's API version.
  if (shared) checkKinds(fromShared, declarations(shared, template.objectReference));
  return objects.map((entry) => ({ field: entry.field, object: clean(entry.object) }));
}
