/**
 * Most syncs change nothing, because Metacontroller syncs an override again after each write of its status. Such a
 * sync is answered from the watch cache, with no request to the API server.
 */
import { canonicalJson } from '../../api/hash.ts';
import type { OverrideStatus } from '../../api/override.ts';
import type { Plan } from '../../api/planning.ts';
import { OVERRIDE_KIND, type OverrideApi } from './api.ts';

class RequestNeeded extends Error {}

const needsRequest = (): Promise<never> => Promise.reject(new RequestNeeded());

function cacheOnly(api: OverrideApi): OverrideApi {
  return {
    get: async (kind, namespace = '', name) =>
      (kind === OVERRIDE_KIND && api.getCached?.(kind, namespace, name)) || needsRequest(),
    list: needsRequest,
    patch: needsRequest,
    unfinishedPods: needsRequest,
    listCached: api.listCached?.bind(api),
    getCached: api.getCached?.bind(api),
    replicasPath: api.replicasPath?.bind(api),
  };
}

/** Without the conditions that the server derives from `Ready` after a sync. */
function contentOf({ conditions, ...rest }: OverrideStatus = {}): string {
  return canonicalJson([rest, conditions?.filter(({ type }) => type === 'Ready' || type === 'Contested')]);
}

/** The result of `sync` on the cache alone. Undefined if it would write anything, or needs a request. */
export async function idlePlan(
  api: OverrideApi,
  stored: OverrideStatus | undefined,
  sync: (api: OverrideApi) => Promise<Plan<OverrideStatus>>,
): Promise<Plan<OverrideStatus> | undefined> {
  if (!api.getCached) return undefined;
  try {
    const plan = await sync(cacheOnly(api));
    return !plan.finalized && contentOf(plan.status) === contentOf(stored) ? plan : undefined;
  } catch (error) {
    if (error instanceof RequestNeeded) return undefined;
    throw error;
  }
}
