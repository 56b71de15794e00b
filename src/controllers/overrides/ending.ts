/** Ends every override of a cluster, for an uninstall. The running controller puts the targets back. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { ChildKind } from '../../api/child-kinds.ts';
import type { KubeObject } from '../../api/objects.ts';
import { ApiError } from '../../kube/api-error.ts';
import { SECOND } from '../../time/instants.ts';
import { OVERRIDE_KIND } from './api.ts';
import type { KubernetesApi } from './kubernetes-api.ts';

export const CONTROLLER_KIND: ChildKind = {
  apiVersion: 'metacontroller.k8s.io/v1alpha1',
  kind: 'CompositeController',
  plural: 'compositecontrollers',
  namespaced: false,
};
export const SCHEDULES_CONTROLLER = 'cronresource-scheduledscalings';

function unlessGone(error: unknown): [] {
  if (error instanceof ApiError && error.status === 404) return [];
  throw error;
}

/** Returns the overrides that are still there after `timeout` milliseconds. */
export async function endOverrides(
  api: Pick<KubernetesApi, 'list' | 'delete'>,
  timeout: number,
): Promise<KubeObject[]> {
  const deadline = performance.now() + timeout;
  await api.delete(CONTROLLER_KIND, undefined, SCHEDULES_CONTROLLER).catch(unlessGone);
  for (;;) {
    // Also gives a sync that was under way the time to create its override.
    await sleep(SECOND);
    const overrides = await api.list(OVERRIDE_KIND, {}).catch(unlessGone);
    for (const { metadata } of overrides) {
      if (!metadata.deletionTimestamp)
        await api.delete(OVERRIDE_KIND, metadata.namespace, metadata.name).catch(unlessGone);
    }
    if (overrides.length === 0 || performance.now() > deadline) return overrides;
  }
}
