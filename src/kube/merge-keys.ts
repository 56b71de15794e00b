/** The keys by which the items of two lists are paired. Kubernetes and Metacontroller choose them differently. */
import { isMap } from '../api/objects.ts';

const METACONTROLLER_KEYS = ['containerPort', 'port', 'mountPath', 'name', 'uid', 'ip', 'path'];

/** Metacontroller has no schemas, so it uses the first of its keys that every item has. Without one it replaces the list. */
export function mergeKeyOf(...lists: unknown[]): string | undefined {
  const items = lists.filter(Array.isArray).flat();
  return METACONTROLLER_KEYS.find((key) => items.every((item) => isMap(item) && Object.hasOwn(item, key)));
}

/** The key of each list in a strategic merge patch. Kubernetes replaces any other list, including `tolerations`. */
const STRATEGIC_KEYS = new Map([
  ...[
    'containers',
    'initContainers',
    'env',
    'volumes',
    'imagePullSecrets',
    'resourceClaims',
    'schedulingGates',
    'secrets',
  ].map((list): [string, string] => [list, 'name']),
  ['volumeMounts', 'mountPath'],
  ['volumeDevices', 'devicePath'],
  ['hostAliases', 'ip'],
  ['topologySpreadConstraints', 'topologyKey'],
]);

/** `path` leads to the list and has no indexes, such as `['spec', 'ports']` for the ports of a Service. */
export function strategicKeyOf(path: readonly string[]): string | undefined {
  const [owner, list = ''] = path.slice(-2);
  if (list !== 'ports') return STRATEGIC_KEYS.get(list);
  if (owner === 'containers' || owner === 'initContainers') return 'containerPort';
  return path.length === 2 ? 'port' : undefined;
}
