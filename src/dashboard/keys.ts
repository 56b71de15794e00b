/** `Kind/namespace/name`, by which the page names an object. */
export interface Named {
  kind: string;
  namespace?: string;
  name: string;
}

export const keyOf = ({ kind, namespace = '', name }: Named): string => `${kind}/${namespace}/${name}`;

export const keyOfObject = ({ kind, metadata }: { kind: string; metadata: Omit<Named, 'kind'> }): string =>
  keyOf({ kind, namespace: metadata.namespace, name: metadata.name });

export function parseKey(key: string): Named {
  const [kind = '', namespace, ...name] = key.split('/');
  return { kind, namespace: namespace || undefined, name: name.join('/') };
}

export const POLICY_KEY = 'ClusterScheduledScaling/';

const compare = (a = '', b = ''): number => Number(a > b) - Number(a < b);

/** Sorted by namespace and name, with cluster-scoped objects first. */
export const byPlace = (a: Named, b: Named): number =>
  compare(a.namespace, b.namespace) || compare(a.name, b.name) || compare(a.kind, b.kind);
