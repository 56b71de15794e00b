import type { OverrideApi } from '../../src/controllers/overrides/api.ts';
import { ApiError } from '../../src/kube/api-error.ts';
import { applyMergePatch } from '../../src/kube/merge-patch.ts';
import { type MemoryCluster, Refusal } from '../../src/simulator/memory-cluster.ts';
import type { ClusterWriter } from '../../src/simulator/sync-loop.ts';
import { type Counts, count } from './scenario.ts';

/** The API server as the controllers reach it. */
export class FaultyApi {
  /** `verb`, or `verb Kind`. */
  readonly refused = new Set<string>();
  /** How many more writes Metacontroller lives for. Below 0 it is dead. */
  writesLeft = Number.POSITIVE_INFINITY;
  readonly writer: ClusterWriter;
  readonly overrides: OverrideApi;

  constructor(cluster: MemoryCluster, counts: Counts) {
    const guard = (verb: string, kind: string): void => {
      if (--this.writesLeft < 0) throw new Refusal(503, 'Metacontroller is dead');
      if (!this.refuses(verb, kind)) return;
      count(counts, `faults: refused ${verb}`);
      throw new Refusal(503, 'refused');
    };
    const guarded = (verb: string, method: string) => (object) => {
      guard(verb, object.kind);
      return cluster[method](object);
    };
    this.writer = {
      get: (object) => cluster.get(object),
      create: guarded('create', 'create'),
      update: guarded('update', 'update'),
      updateStatus: guarded('status', 'updateStatus'),
      delete: guarded('delete', 'delete'),
    };

    const get = async ({ apiVersion, kind }, namespace, name) => {
      const stored = cluster.get({ apiVersion, kind, metadata: { namespace, name } });
      if (!stored) throw new ApiError(404, 'not found');
      return stored;
    };
    this.overrides = {
      get,
      list: async (kind, { label }) => cluster.list(kind).filter(({ metadata }) => !label || metadata.labels?.[label]),
      patch: async (kind, namespace, name, patch, dryRun) => {
        const patched = applyMergePatch(await get(kind, namespace, name), patch);
        try {
          guard('patch', kind.kind);
          return dryRun ? patched : cluster.update(patched);
        } catch (error) {
          throw error instanceof Refusal ? new ApiError(error.status, error.message) : error;
        }
      },
    };
  }

  refuses(verb: string, kind: string): boolean {
    return this.refused.size > 0 && (this.refused.has(verb) || this.refused.has(`${verb} ${kind}`));
  }
}
