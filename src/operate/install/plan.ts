/** Decides what `install` applies. It only reads the cluster, so a refusal here leaves everything as it was. */
import { type JsonMap, type KubeObject, kindKey } from '../../api/objects.ts';
import { MUTATING_POLICY_VERSIONS, pauseOnCreatePolicy } from '../../install/gate-policies.ts';
import { installation } from '../../install/installation.ts';
import { LEFT_OUT_ANNOTATION, LEFT_OUT_CONTROLLER } from '../../install/left-out-kinds.ts';
import { VERSION } from '../../install/package.ts';
import { DEFAULT_SETTINGS, type InstallSettings } from '../../install/settings.ts';
import { onStockImage } from '../../install/stock-image.ts';
import { type Cluster, NAMESPACES, type Type } from '../cluster.ts';
import { checkKubernetes } from '../doctor/doctor.ts';
import { checkMetacontrollerVersion } from '../doctor/workloads.ts';
import { OperateError } from '../errors.ts';
import { type EarlierInstall, marked, withAnnotation } from './installed.ts';
import { kindsTurnedOff, servedKinds } from './kinds.ts';
import { findMetacontroller, type Metacontroller } from './metacontroller.ts';

export interface InstallRequest {
  settings: InstallSettings;
  /** The flags to remember for the next run. */
  options: JsonMap;
  /** If set, the servers run on this image and not on `settings.image`. */
  nodeImage?: string;
  /** A local copy of Metacontroller's manifests. */
  metacontrollerPath?: string;
}

export interface InstallPlan {
  namespace: string;
  metacontroller: Metacontroller;
  /** Our own objects. */
  objects: KubeObject[];
  /** Kinds that were asked for, but that the cluster does not serve. */
  leftOut: string[];
  /** Kinds that are enabled now, and will not be afterwards. */
  turnedOff: string[];
}

const SECRETS: Type = { apiVersion: 'v1', kind: 'Secret', plural: 'secrets', namespaced: true };

function refuse(message: string): never {
  throw new OperateError('Refused', message);
}

function requireUpgradable({ record, controllers }: EarlierInstall, namespace: string): void {
  // Older CRDs would drop the fields that the newer version has stored.
  if (record && record.version.localeCompare(VERSION, 'en', { numeric: true }) > 0) {
    refuse(`the cluster has version ${record.version}, which is newer than this command (${VERSION})`);
  }
  const url = controllers.map(({ spec }) => spec.hooks?.sync?.webhook.url).find(Boolean);
  const running = /^https?:\/\/[^.]+\.([^.]+)\.svc\b/.exec(url ?? '')?.[1];
  if (running && running !== namespace) {
    refuse(
      `CronResource runs in the namespace ${running}, and a cluster takes only one install. Give --namespace ${running}, or uninstall it first`,
    );
  }
}

async function requireNamespaceAndSecrets(cluster: Cluster, settings: InstallSettings): Promise<void> {
  const { namespace, tlsSecret, tokenSecret } = settings;
  if (namespace !== DEFAULT_SETTINGS.namespace && !(await cluster.get(NAMESPACES, { name: namespace }))) {
    refuse(`the namespace ${namespace} does not exist. Run \`kubectl create namespace ${namespace}\` first`);
  }
  for (const name of [tlsSecret, tokenSecret]) {
    if (name && !(await cluster.get(SECRETS, { namespace, name }))) {
      refuse(`the Secret ${name} does not exist in the namespace ${namespace}. Create it first`);
    }
  }
}

/** The NetworkPolicy admits this namespace, so a wrong one would keep Metacontroller from reaching the servers. */
function namespaceOf({ workloads }: Metacontroller, given: string | undefined): string {
  const found = [...new Set(workloads.map(({ metadata }) => metadata.namespace))];
  const chosen = given ?? found[0] ?? DEFAULT_SETTINGS.metacontrollerNamespace;
  if (found.length === 0 || (given ? found.includes(given) : found.length === 1)) return chosen;
  refuse(
    `Metacontroller's workload is in the namespace ${found.join(' or ')}. Give that as --metacontroller-namespace`,
  );
}

/** None if the cluster does not serve MutatingAdmissionPolicy. */
async function mutatingPolicies(cluster: Cluster): Promise<KubeObject[]> {
  for (const version of MUTATING_POLICY_VERSIONS) {
    const types = await cluster.types(`admissionregistration.k8s.io/${version}`);
    if (types.some(({ kind }) => kind === 'MutatingAdmissionPolicy')) return pauseOnCreatePolicy(version);
  }
  return [];
}

export async function planInstall(
  cluster: Cluster,
  earlier: EarlierInstall,
  { settings, options, nodeImage, metacontrollerPath }: InstallRequest,
): Promise<InstallPlan> {
  const { namespace } = settings;
  const kubernetes = checkKubernetes(await cluster.version());
  if (kubernetes.state === 'failed') refuse(`Kubernetes: ${kubernetes.message} ${kubernetes.cure}`);
  requireUpgradable(earlier, namespace);
  await requireNamespaceAndSecrets(cluster, settings);

  const found = await findMetacontroller(cluster, metacontrollerPath);
  const metacontrollerNamespace = namespaceOf(found, options.metacontrollerNamespace as string | undefined);
  const workloads = found.workloads.filter(({ metadata }) => metadata.namespace === metacontrollerNamespace);
  const tooOld = workloads.map(checkMetacontrollerVersion).find(({ state }) => state === 'failed');
  if (tooOld) refuse(`Metacontroller: ${tooOld.message} ${tooOld.cure}`);

  const kinds = await servedKinds(cluster, settings.kinds);
  const overrideKinds = await servedKinds(cluster, settings.overrideKinds);
  const served = new Set([...kinds, ...overrideKinds]);
  const leftOut = [
    ...new Set([...settings.kinds, ...settings.overrideKinds].filter((kind) => !served.has(kind)).map(kindKey)),
  ];

  const plain = [
    ...installation({ ...settings, overrides: true, kinds, overrideKinds, metacontrollerNamespace }),
    ...(settings.admissionPolicies ? await mutatingPolicies(cluster) : []),
  ];
  const objects = (nodeImage ? onStockImage(plain, nodeImage) : plain)
    .map((object) => marked(object, { version: VERSION, namespace, options }))
    .map((object) =>
      leftOut.length > 0 && object.metadata.name === LEFT_OUT_CONTROLLER
        ? withAnnotation(object, LEFT_OUT_ANNOTATION, leftOut.join(','))
        : object,
    );
  const controllers = objects.filter(({ kind }) => kind === 'CompositeController');
  const turnedOff = await kindsTurnedOff(cluster, earlier.controllers, controllers);
  return { namespace, metacontroller: { ...found, workloads }, objects, leftOut, turnedOff };
}
