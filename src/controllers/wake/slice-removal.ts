/**
 * Removes the wake page's EndpointSlices that lead to no working server.
 *
 * A Pod deletes its own slices when it is stopped. It cannot if it crashes, if its node fails, or if its role is deleted
 * together with it. Kubernetes then gives its address to another Pod, which would get the visitors' requests and
 * cookies. So the override controller, which runs whenever anything is asleep, checks the slices too.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { ChildKind } from '../../api/child-kinds.ts';
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { MANAGED_BY_LABEL, WAKE_SLICE_MANAGER } from '../../api/wake-on-visit.ts';
import { hasStatus } from '../../kube/api-error.ts';
import type { KubeClient } from '../../kube/client.ts';
import { isTrue } from '../../kube/conditions.ts';
import { MINUTE, SECOND } from '../../time/instants.ts';
import { SLICE_KIND, sliceOf } from './watched.ts';

const POD_KIND: ChildKind = { apiVersion: 'v1', kind: 'Pod', plural: 'pods', namespaced: true };
const CHECK_INTERVAL = 10 * SECOND;
const WAKE_PODS = 'app.kubernetes.io/name=cronresource,app.kubernetes.io/component=wake';

export interface PageSlice {
  namespace?: string;
  name: string;
  address?: string;
}

/** For `catch`: ignores an error with this HTTP status. */
export const unless =
  (status: number) =>
  (error: unknown): void => {
    if (!hasStatus(error, status)) throw error;
  };

export async function listSlices(client: KubeClient): Promise<PageSlice[]> {
  const { items } = await client.list(SLICE_KIND, { labelSelector: `${MANAGED_BY_LABEL}=${WAKE_SLICE_MANAGER}` });
  return items.map((object) => {
    const { name, page } = sliceOf(object);
    return { namespace: object.metadata.namespace, name, address: page?.address };
  });
}

export async function deleteSlices(client: KubeClient, slices: PageSlice[]): Promise<void> {
  await Promise.all(slices.map(({ namespace, name }) => client.delete(SLICE_KIND, namespace, name).catch(unless(404))));
}

/** A server creates its slices a few seconds before the kubelet's first probe finds it ready. */
function isWorking(pod: KubeObject): boolean {
  const containers = (valueAt(pod, ['status', 'containerStatuses']) ?? []) as unknown[];
  const starts = containers.map((each) => Date.parse(String(valueAt(each, ['state', 'running', 'startedAt']))));
  return isTrue(pod, 'Ready') || (starts.length > 0 && starts.every((start) => Date.now() - start < MINUTE));
}

/** Deletes the slices whose address is not that of a working wake server, and returns how many there were. */
async function removeStaleSlices(client: KubeClient, namespace: string): Promise<number> {
  const slices = await listSlices(client);
  if (slices.length === 0) return 0;
  // Only Pods in the install's namespace count, because a tenant can give its own Pods the same labels.
  const { items: pods } = await client.list(POD_KIND, { namespace, labelSelector: WAKE_PODS });
  const addresses = pods.filter(isWorking).map((pod) => valueAt(pod, ['status', 'podIP']));
  const stale = slices.filter(({ address }) => !addresses.includes(address));
  await deleteSlices(client, stale);
  return stale.length;
}

/** `namespace` is that of the install. */
export async function removeStaleSlicesForEver(client: KubeClient, namespace: string, log: Logger): Promise<never> {
  for (;;) {
    await sleep(CHECK_INTERVAL, undefined, { ref: false });
    try {
      const count = await removeStaleSlices(client, namespace);
      if (count > 0) log.info({ count }, 'removed EndpointSlices of wake servers that are not ready');
    } catch (error) {
      log.warn({ cause: (error as Error).message }, "could not check the wake page's EndpointSlices");
    }
  }
}
