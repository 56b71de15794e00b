/** The simulator's cluster as the verbs and the dashboard see a real one. Its user may do everything. */
import { DEFAULT_CHILD_KINDS } from '../api/child-kinds.ts';
import { KINDS } from '../api/kinds.ts';
import { type KubeObject, kindKey, valueAt } from '../api/objects.ts';
import { applyMergePatch } from '../kube/merge-patch.ts';
import { type Reference, Refusal } from '../simulator/memory-cluster.ts';
import type { Simulation } from '../simulator/simulation.ts';
import { type Cluster, ourType, type Place, type Scope, type Type, type Write } from './cluster.ts';
import { OperateError } from './errors.ts';

/** Selectors of the forms `key`, `key=value` and `key!=value`, joined by commas. */
function holds(selector: string | undefined, read: (key: string) => unknown): boolean {
  return (selector ? selector.split(',') : []).every((term) => {
    const [, key = '', operator, value] = /^(.*?)(?:(!=|==?)(.*))?$/.exec(term.trim()) ?? [];
    return operator ? (read(key) === value) !== (operator === '!=') : read(key) !== undefined;
  });
}

function isIn(object: KubeObject, type: Type, { namespace, labelSelector, fieldSelector }: Scope): boolean {
  return (
    kindKey(object) === kindKey(type) &&
    (!type.namespaced || !namespace || object.metadata.namespace === namespace) &&
    holds(labelSelector, (key) => object.metadata.labels?.[key]) &&
    holds(fieldSelector, (path) => valueAt(object, path.split('.')))
  );
}

const referenceTo = ({ apiVersion, kind }: Type, metadata: Place): Reference => ({ apiVersion, kind, metadata });

/** A write is answered by the controllers before it resolves, and `sleep` moves the clock. */
export function operatedCluster(simulation: Simulation, otherTypes: readonly Type[] = []): Cluster {
  const { cluster } = simulation;
  const types = new Map(
    [...otherTypes, ...DEFAULT_CHILD_KINDS, ...KINDS.map(ourType)].map((type) => [kindKey(type), type]),
  );
  const list = (type: Type, scope: Scope = {}): KubeObject[] =>
    cluster.list(type).filter((object) => isIn(object, type, scope));
  const store = (write: Write): void => {
    const reference = referenceTo(write.type, write.place);
    const live = cluster.get(reference);
    if (write.verb === 'create') cluster.create(JSON.parse(JSON.stringify(write.object)));
    else if (write.verb === 'delete' || !live) cluster.delete(reference);
    else
      cluster[write.subresource ? 'updateStatus' : 'update'](
        applyMergePatch(live, JSON.parse(JSON.stringify(write.patch))),
      );
  };
  const sleep = async (milliseconds: number): Promise<void> => {
    await simulation.runUntil(simulation.now + Math.round(milliseconds));
  };
  return {
    name: 'the simulator',
    namespace: 'default',
    now: () => simulation.now,
    sleep,
    list: async (type, scope) => list(type, scope),
    get: async (type, place) => cluster.get(referenceTo(type, place)),
    async *logs() {},
    close: () => {},
    may: async () => true,
    version: async () => 'simulated',
    user: async () => 'you',
    types: async (apiVersion) =>
      [...types.values()].filter((type) => (apiVersion ?? type.apiVersion) === type.apiVersion),
    async write(write, dryRun) {
      if (dryRun) return;
      try {
        store(write);
      } catch (error) {
        throw error instanceof Refusal
          ? new OperateError(error.status === 404 ? 'NotFound' : 'Refused', error.message)
          : error;
      }
      await sleep(0);
    },
    watch(type, scope, see, signal) {
      see({ listed: list(type, scope) });
      cluster.watch(({ before, after }) => {
        if (signal.aborted) return;
        if (after && isIn(after, type, scope)) see({ changed: after });
        else if (before && isIn(before, type, scope)) see({ deleted: before });
      });
      return new Promise((resolve) => signal.addEventListener('abort', () => resolve()));
    },
  };
}
