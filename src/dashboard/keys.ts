/** The page names an object by the key `Kind/namespace/name`. With several clusters, `@context` follows. */
export interface Named {
  kind: string;
  namespace?: string;
  name: string;
  cluster?: string;
}

export const inCluster = (key: string, cluster: string | undefined): string => (cluster ? `${key}@${cluster}` : key);

export const keyOf = ({ kind, namespace = '', name, cluster }: Named): string =>
  inCluster(`${kind}/${namespace}/${name}`, cluster);

export const keyOfObject = ({ kind, metadata }: { kind: string; metadata: Omit<Named, 'kind'> }): string =>
  keyOf({ kind, namespace: metadata.namespace, name: metadata.name });

export function parseKey(key: string): Named {
  // The name of a context can hold any character, and the name of one of our objects cannot hold an `@`.
  const [object = '', ...context] = key.split('@');
  const [kind = '', namespace, ...name] = object.split('/');
  return { kind, namespace: namespace || undefined, name: name.join('/'), cluster: context.join('@') || undefined };
}

export const POLICY_KEY = 'ClusterScheduledScaling/';

const compare = (a = '', b = ''): number => Number(a > b) - Number(a < b);

/** Sorted by namespace and name, with cluster-scoped objects first. */
export const byPlace = (a: Named, b: Named): number =>
  compare(a.namespace, b.namespace) ||
  compare(a.name, b.name) ||
  compare(a.kind, b.kind) ||
  compare(a.cluster, b.cluster);
