/** Without a cluster, the enabled kinds are unknown. So every kind that the files name counts as enabled. */
import { type ChildKind, DEFAULT_CHILD_KINDS } from '../api/child-kinds.ts';
import { API_VERSION, groupOf, isMap, type KubeObject, kindKey, valueAt } from '../api/objects.ts';
import { FORBIDDEN_GROUPS } from '../install/kind-list.ts';
import { KNOWN_KINDS } from '../install/known-kinds.ts';
import { builtInKind } from '../kube/built-in-kinds.ts';

type ObjectType = Pick<ChildKind, 'apiVersion' | 'kind'>;

function typesInTemplate(object: KubeObject): ObjectType[] {
  if (object.apiVersion !== API_VERSION) return [];
  const template = object.kind === 'CronResourceTemplate' ? object.spec : valueAt(object, ['spec', 'template']);
  return [template, valueAt(template, ['versions'])]
    .flat()
    .flatMap((holder) => [valueAt(holder, ['state']), valueAt(holder, ['resources'])])
    .flat()
    .filter(isMap)
    .flatMap(({ apiVersion, kind }) =>
      typeof apiVersion === 'string' && typeof kind === 'string' ? [{ apiVersion, kind }] : [],
    );
}

function pluralOf(kind: string): string {
  const name = kind.toLowerCase();
  return /(s|x|z|ch|sh)$/.test(name) ? `${name}es` : `${name.replace(/([^aeiou])y$/, '$1ie')}s`;
}

/**
 * The plural and scope of a kind: from the known kinds, else from its CRD in `definitions`, else guessed from its name.
 */
export function describeKind({ apiVersion, kind }: ObjectType, definitions: KubeObject[]): ChildKind {
  const type = { apiVersion, kind };
  const known = KNOWN_KINDS.find((one) => kindKey(one) === kindKey(type)) ?? builtInKind(type);
  if (known) return known;
  const spec = definitions.find(
    ({ spec }) =>
      valueAt(spec, ['group']) === groupOf(type.apiVersion) && valueAt(spec, ['names', 'kind']) === type.kind,
  )?.spec;
  const plural = valueAt(spec, ['names', 'plural']);
  return {
    ...type,
    plural: typeof plural === 'string' ? plural : pluralOf(type.kind),
    namespaced: spec ? valueAt(spec, ['scope']) !== 'Cluster' : !type.kind.startsWith('Cluster'),
  };
}

/** Whether an operator could enable a kind. `Job` in `v1`, or `job` in `batch/v1`, is a typo and not another kind. */
function canBeEnabled({ apiVersion, kind }: ObjectType): boolean {
  const group = groupOf(apiVersion);
  const isBuiltIn = !group.includes('.') || group.endsWith('.k8s.io');
  const isTypo = isBuiltIn && DEFAULT_CHILD_KINDS.some((known) => known.kind.toLowerCase() === kind.toLowerCase());
  return !isTypo && !FORBIDDEN_GROUPS.includes(group) && /^[A-Z][A-Za-z0-9]*$/.test(kind);
}

/** The default kinds and the `declared` ones, then the others that the templates among `objects` name. */
export function kindsFor(objects: readonly KubeObject[], declared: readonly ChildKind[] = []): ChildKind[] {
  const definitions = objects.filter(({ kind }) => kind === 'CustomResourceDefinition');
  const kinds = new Map([...DEFAULT_CHILD_KINDS, ...declared].map((kind) => [kindKey(kind), kind]));
  for (const type of objects.flatMap(typesInTemplate)) {
    if (!kinds.has(kindKey(type)) && canBeEnabled(type)) kinds.set(kindKey(type), describeKind(type, definitions));
  }
  return [...kinds.values()];
}
