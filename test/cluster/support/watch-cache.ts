import type { ChildKind } from '../../../src/api/child-kinds.ts';
import type { KubeObject } from '../../../src/api/objects.ts';
import type { ClusterCache } from '../../../src/simulator/sync-loop.ts';
import type { ApiClient } from './api-client.ts';

export type ChangeListener = (kind: ChildKind, before: KubeObject | undefined, after: KubeObject | undefined) => void;

/** The objects of the kinds that have been asked for, kept current by one watch each. */
export class WatchCache implements ClusterCache {
  private readonly watches = new Map<string, Promise<ChildKind>>();
  private readonly kinds = new Map<string, ChildKind>();
  private readonly objects = new Map<ChildKind, Map<string, KubeObject>>();

  constructor(
    private readonly api: ApiClient,
    private readonly onChange: ChangeListener,
  ) {}

  /** Resolves once the kind has been listed. After a failure it can be called again. */
  track({ apiVersion, resource }: { apiVersion: string; resource: string }) {
    const key = `${apiVersion}/${resource}`;
    const start = async () => {
      const { kind: name, namespaced } = await this.api.resource(apiVersion, resource);
      const kind = { apiVersion, kind: name, plural: resource, namespaced };
      const objects = new Map<string, KubeObject>();
      this.objects.set(kind, objects);
      await this.api.watch(kind, {}, (event, object) => {
        const before = objects.get(object.metadata.uid);
        if (event === 'DELETED') objects.delete(object.metadata.uid);
        else objects.set(object.metadata.uid, object);
        this.onChange(kind, before, objects.get(object.metadata.uid));
      });
      this.kinds.set(key, kind);
      return kind;
    };
    const watch =
      this.watches.get(key) ??
      start().catch((error) => {
        this.watches.delete(key);
        throw error;
      });
    this.watches.set(key, watch);
    return watch;
  }

  kindOf(apiVersion: string, plural: string) {
    const kind = this.kinds.get(`${apiVersion}/${plural}`);
    if (!kind) throw new Error(`${plural} of ${apiVersion} are not watched`);
    return kind;
  }

  list(kind: ChildKind, namespace?: string) {
    const objects = [...(this.objects.get(kind)?.values() ?? [])];
    return namespace ? objects.filter(({ metadata }) => metadata.namespace === namespace) : objects;
  }
}
