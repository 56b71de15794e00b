/** Which manifests an environment can hold, and in what form. */
import { isClaim, KEEP_ANNOTATION } from '../../api/markers.ts';
import { groupOf, isMap, type JsonMap, type KubeObject, kindKey, objectKey, valueAt } from '../../api/objects.ts';
import { quote } from '../../api/problems.ts';
import { describeKind } from '../../documents/offline-kinds.ts';
import { type Document, defined } from '../../documents/read.ts';
import { FORBIDDEN_GROUPS } from '../../install/kind-list.ts';
import { clean } from '../../template/cleaning.ts';
import { literal } from '../literal.ts';
import { SYNC_OPTIONS } from './differences.ts';
import { annotationOf, fieldOf, hookObstacle, isToolAnnotation } from './hooks.ts';
import { orderingAnnotations } from './order.ts';

export type WarnAt = (document: Document, field: string, message: string) => void;

const KEPT = { [KEEP_ANNOTATION]: 'always' };
const APART = 'apply it by itself';

const LOCAL_CONFIG = 'config.kubernetes.io/local-config';

/** Whether the object, as `kubectl get` prints it, is one that Kubernetes or Helm creates for its own use. */
function isMadeByCluster({ kind, metadata: { name, uid }, type, subsets }: KubeObject): boolean {
  if (kind === 'Secret') return type === 'helm.sh/release.v1';
  if (kind === 'ConfigMap') return name === 'kube-root-ca.crt';
  const isOfPods = kind === 'Endpoints' && JSON.stringify(subsets ?? 'targetRef').includes('targetRef');
  return uid !== undefined && (kind === 'Event' || isOfPods || (kind === 'ServiceAccount' && name === 'default'));
}

/** Whether Helm, Argo CD, Flux or kpt is told not to delete the object, or not without asking. */
function isKeptByTool(object: KubeObject): boolean {
  const has = (key: string, value: string): boolean => annotationOf(object, key)?.toLowerCase() === value;
  const fluxPrune = 'kustomize.toolkit.fluxcd.io/prune';
  return (
    has('helm.sh/resource-policy', 'keep') ||
    /\b(Delete|Prune)=(false|confirm)/.test(annotationOf(object, SYNC_OPTIONS) ?? '') ||
    has(fluxPrune, 'disabled') ||
    valueAt(object, ['metadata', 'labels', fluxPrune]) === 'disabled' ||
    has('cli-utils.sigs.k8s.io/on-remove', 'keep') ||
    has('client.lifecycle.config.k8s.io/deletion', 'detach')
  );
}

/** Why an environment in `namespace` cannot hold the object. */
function obstacleTo(
  object: KubeObject,
  namespace: string | undefined,
  all: KubeObject[],
): [string, string] | undefined {
  const ofHook = hookObstacle(object);
  if (ofHook) return ofHook;
  if (annotationOf(object, LOCAL_CONFIG) === 'true') return [fieldOf(LOCAL_CONFIG), 'it is not meant for a cluster'];
  if (isMadeByCluster(object)) return ['kind', 'Kubernetes or Helm creates it for its own use'];
  if (FORBIDDEN_GROUPS.includes(groupOf(object.apiVersion))) return ['kind', `no template may hold one; ${APART}`];
  if (!describeKind(object, all).namespaced) return ['kind', `it is cluster-scoped; ${APART}`];
  const { namespace: own, ownerReferences } = object.metadata;
  if (namespace && own && own !== namespace) return ['metadata.namespace', `it is not in ${namespace}; ${APART}`];
  const owner = Array.isArray(ownerReferences) ? ownerReferences.find((one) => one?.controller) : undefined;
  return owner && ['metadata.ownerReferences', `its owner ${quote(owner.name)} creates it`];
}

/** The documents that an environment can hold. Of two of one name the later counts, as with kubectl. */
export function wrappable(documents: Document[], namespace: string | undefined, warn: WarnAt): Document[] {
  const definitions = documents.map(({ object }) => object).filter(({ kind }) => kind === 'CustomResourceDefinition');
  const kept = new Map<unknown, Document>();
  for (const document of documents) {
    const { object } = document;
    const obstacle = obstacleTo(object, namespace, definitions);
    if (obstacle) {
      warn(document, obstacle[0], `left out: ${obstacle[1]}`);
      continue;
    }
    const key = object.metadata.name ? objectKey(object, namespace) : document;
    const earlier = kept.get(key);
    if (earlier) warn(earlier, 'metadata.name', `left out: ${document.file}:${document.line} defines it again`);
    kept.set(key, document);
  }
  return [...kept.values()];
}

/**
 * Removes what a cluster or Helm added, turns `generateName` into a name, and adds the annotations `marks`. The
 * object's own annotations take precedence.
 */
function standalone(object: KubeObject, marks: JsonMap | undefined, namespace?: string): KubeObject {
  const { apiVersion, kind, metadata, ...body } = clean(object) as KubeObject;
  const { name, namespace: _home, annotations: given, ...rest } = metadata;
  const own = Object.entries(isMap(given) ? given : {}).filter(
    ([key, value]) => !isToolAnnotation(key) && value !== null,
  );
  const annotations = { ...marks, ...Object.fromEntries(own) };
  const stem = valueAt(object, ['metadata', 'generateName']);
  const named = { name: name ?? (typeof stem === 'string' ? stem.replace(/[-.]+$/, '') : undefined), namespace };
  const annotated = Object.keys(annotations).length > 0 && { annotations };
  return defined({ apiVersion, kind, metadata: { ...named, ...rest, ...annotated }, ...body }) as KubeObject;
}

/** The objects as the `resources` of a template. `waits` is the meaning of Helm's `--wait`. */
export function resourcesOf(objects: KubeObject[], waits: boolean): KubeObject[] {
  const marks = orderingAnnotations(objects, waits);
  return objects.map((object, index) => {
    // Claims are kept by default. The annotation is documented output of `wrap`, and shows this in the template.
    const keep = (isClaim(object) || isKeptByTool(object)) && KEPT;
    return literal(standalone(object, { ...keep, ...marks[index] })) as KubeObject;
  });
}

export const isSecret = ({ object }: Document): boolean => kindKey(object) === 'Secret.v1';

/**
 * Secrets stay outside the environment, because more users may read an environment than a Secret. They get `keep:
 * always` in case an existing environment has them in its template: it would otherwise delete them when the new
 * template is applied.
 */
export function plainSecrets(documents: Document[], namespace: string | undefined): KubeObject[] {
  return documents.filter(isSecret).map(({ object }) => standalone(object, KEPT, namespace));
}
