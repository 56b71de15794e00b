/** How `install` marks its objects and remembers its flags, and how it finds them again. */
import { CRON_RESOURCE } from '../../api/cron-resource.ts';
import { GROUP, type JsonMap, type KubeObject } from '../../api/objects.ts';
import type { CompositeController } from '../../install/controllers.ts';
import type { Cluster, Type } from '../cluster.ts';
import { ourControllers } from '../doctor/controllers.ts';
import { despite, OperateError } from '../errors.ts';

export const CRDS: Type = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  plural: 'customresourcedefinitions',
  namespaced: false,
};

/** On every object that an upgrade or an uninstall may delete. */
const INSTALLED_LABEL = 'cronresource.io/installed';

/** The record is on a CRD because an uninstall leaves the CRDs, and because only an administrator can change one. */
const RECORD_CRD = `${CRON_RESOURCE.plural}.${GROUP}`;
const RECORD_ANNOTATION = 'cronresource.io/install';

/** The kinds that can have the label, in the order in which they are deleted. */
export const REMOVABLE_KINDS: Record<string, string[]> = {
  'metacontroller.k8s.io/v1alpha1': ['CompositeController', 'DecoratorController'],
  'apps/v1': ['Deployment'],
  'rbac.authorization.k8s.io/v1': ['ClusterRoleBinding', 'ClusterRole', 'RoleBinding', 'Role'],
  v1: ['Service', 'ServiceAccount', 'ConfigMap'],
  'policy/v1': ['PodDisruptionBudget'],
  'networking.k8s.io/v1': ['NetworkPolicy'],
  'admissionregistration.k8s.io/v1': [
    'ValidatingAdmissionPolicyBinding',
    'ValidatingAdmissionPolicy',
    'MutatingAdmissionPolicyBinding',
    'MutatingAdmissionPolicy',
  ],
  'admissionregistration.k8s.io/v1beta1': ['MutatingAdmissionPolicyBinding', 'MutatingAdmissionPolicy'],
};

export interface InstallRecord {
  version: string;
  namespace: string;
  /** The flags that were given, by the names of their options. */
  options: JsonMap;
}

export interface EarlierInstall {
  record?: InstallRecord;
  controllers: CompositeController[];
  /** True if something other than `install` created the controllers. */
  isForeign: boolean;
}

export const withAnnotation = (object: KubeObject, name: string, value: string): KubeObject => ({
  ...object,
  metadata: { ...object.metadata, annotations: { ...object.metadata.annotations, [name]: value } },
});

export function marked(object: KubeObject, record: InstallRecord): KubeObject {
  const { apiVersion, kind, metadata } = object;
  if (metadata.name === RECORD_CRD) return withAnnotation(object, RECORD_ANNOTATION, JSON.stringify(record));
  if (!REMOVABLE_KINDS[apiVersion]?.includes(kind)) return object;
  return { ...object, metadata: { ...metadata, labels: { ...metadata.labels, [INSTALLED_LABEL]: 'true' } } };
}

/** Fails if Helm manages the install, because Helm would undo our changes at its next upgrade. */
export async function earlierInstall(cluster: Cluster): Promise<EarlierInstall> {
  const controllers = (await ourControllers(cluster).catch(despite(['NotFound'], () => []))).filter(({ metadata }) =>
    metadata.name.startsWith('cronresource-'),
  );
  const helm = controllers
    .map(({ metadata }) => metadata.annotations)
    .find((one) => one?.['meta.helm.sh/release-name']);
  if (helm) {
    const release = `${helm['meta.helm.sh/release-name']} in the namespace ${helm['meta.helm.sh/release-namespace']}`;
    throw new OperateError(
      'Refused',
      `CronResource is the Helm release ${release}. Use \`helm upgrade\` or \`helm uninstall\``,
    );
  }
  const text = (await cluster.get(CRDS, { name: RECORD_CRD }))?.metadata.annotations?.[RECORD_ANNOTATION];
  const isForeign = controllers.length > 0 && !controllers.some(({ metadata }) => metadata.labels?.[INSTALLED_LABEL]);
  return { record: text === undefined ? undefined : JSON.parse(text), controllers, isForeign };
}

export interface InstalledObject {
  type: Type;
  object: KubeObject;
}

/** The objects that earlier runs of `install` created, in the order in which they are deleted. */
export async function installedObjects(cluster: Cluster, namespace: string): Promise<InstalledObject[]> {
  const served = await Promise.all(
    Object.entries(REMOVABLE_KINDS).map(async ([apiVersion, kinds]) => {
      const types = await cluster.types(apiVersion);
      return kinds.flatMap((kind) => types.find((type) => type.kind === kind) ?? []);
    }),
  );
  const found = served.flat().map(async (type) => {
    const scope = { namespace: type.namespaced ? namespace : undefined, labelSelector: INSTALLED_LABEL };
    return (await cluster.list(type, scope)).map((object) => ({ type, object }));
  });
  return (await Promise.all(found)).flat();
}

export async function deleteObjects(cluster: Cluster, objects: InstalledObject[]): Promise<void> {
  for (const { type, object } of objects) {
    const { name, namespace } = object.metadata;
    await cluster.write({ verb: 'delete', type, place: { name, namespace } }).catch(despite(['NotFound'], () => {}));
  }
}
