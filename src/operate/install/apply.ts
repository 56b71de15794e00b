/** Carries out an install. Every step can be repeated, so an install that was interrupted is finished by running it again. */
import type { KubeObject } from '../../api/objects.ts';
import { isTrue } from '../../kube/conditions.ts';
import { counted } from '../../text/terminal.ts';
import { MINUTE, SECOND } from '../../time/instants.ts';
import type { Cluster } from '../cluster.ts';
import { OperateError } from '../errors.ts';
import { titleOf } from '../schedules.ts';
import { CRDS, deleteObjects, installedObjects } from './installed.ts';
import { kubectl } from './kubectl.ts';
import type { InstallPlan } from './plan.ts';
import { waitForRollouts } from './rollout.ts';

export interface ApplyOptions {
  /** kubectl's flags for the same cluster and user. */
  kubectlFlags: string[];
  /** How long to wait for the Pods. */
  timeout: number;
  say(line: string): void;
}

/** Server-side, because a bundle is too large for the annotation that a client-side apply writes. */
const APPLY = ['apply', '--server-side', '--force-conflicts', '--field-manager=cronresource-install', '--filename=-'];

const isCrd = ({ kind }: KubeObject): boolean => kind === CRDS.kind;
const isController = ({ apiVersion }: KubeObject): boolean => apiVersion.startsWith('metacontroller.k8s.io/');

async function waitUntilEstablished(cluster: Cluster, { metadata: { name } }: KubeObject): Promise<void> {
  const deadline = cluster.now() + MINUTE;
  for (; ; await cluster.sleep(SECOND / 4)) {
    const crd = await cluster.get(CRDS, { name });
    if (crd && isTrue(crd, 'Established')) return;
    if (cluster.now() > deadline) throw new OperateError('Unanswered', `timed out waiting for the CRD ${name}`);
  }
}

export async function applyInstall(
  cluster: Cluster,
  { namespace, metacontroller, objects }: InstallPlan,
  { kubectlFlags, timeout, say }: ApplyOptions,
): Promise<void> {
  const apply = (items: KubeObject[]): Promise<string> => kubectl([...APPLY, ...kubectlFlags], items);
  const all = [...metacontroller.objects, ...objects];

  // Metacontroller looks for new kinds only every 20 s, so ours are there before it starts.
  const crds = all.filter(isCrd);
  say(`Applying ${counted(crds.length, 'CRD')}`);
  await apply(crds);
  for (const crd of crds) await waitUntilEstablished(cluster, crd);

  say(`Applying ${metacontroller.objects.length > 0 ? 'Metacontroller, and ' : ''}the policies, roles and servers`);
  await apply(all.filter((object) => !isCrd(object) && !isController(object)));
  const servers = objects.filter(({ kind }) => kind === 'Deployment');
  await waitForRollouts(cluster, [...metacontroller.workloads, ...servers], cluster.now() + timeout, say);

  // They come last, because Metacontroller backs off from every schedule that it syncs while no server answers.
  say('Applying the controllers');
  await apply(all.filter(isController));

  const wanted = new Set(objects.map(titleOf));
  const obsolete = (await installedObjects(cluster, namespace)).filter(({ object }) => !wanted.has(titleOf(object)));
  for (const { object } of obsolete) say(`Deleting ${titleOf(object)}, which is no longer part of the install`);
  await deleteObjects(cluster, obsolete);
}
