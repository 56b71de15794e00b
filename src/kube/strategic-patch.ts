/** Strategic merge patches, as `kubectl patch` applies them to built-in kinds, except that a new item goes last. */
import { isMap, type JsonMap } from '../api/objects.ts';

/** By the name of a list: the key that Kubernetes merges it by. Any other list, `tolerations` too, is replaced. */
const MERGE_KEYS = new Map([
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

/** `path` has the names of the maps and lists down to a list. Of a Service's `spec.ports` the key is `port`. */
export function mergeKeyOf(path: readonly string[]): string | undefined {
  const [owner, list = ''] = path.slice(-2);
  if (list !== 'ports') return MERGE_KEYS.get(list);
  if (owner === 'containers' || owner === 'initContainers') return 'containerPort';
  return path.length === 2 ? 'port' : undefined;
}

function mergeList(target: unknown, patch: JsonMap[], key: string, path: string[]): unknown[] {
  const replaces = (item: JsonMap): boolean => item.$patch === 'replace' && !(key in item);
  let list: unknown[] = Array.isArray(target) && !patch.some(replaces) ? target : [];
  for (const item of patch.filter((each) => !replaces(each))) {
    const index = list.findIndex((each) => isMap(each) && each[key] === item[key]);
    const merged = item.$patch === 'delete' ? [] : [applyStrategicPatch(list[index], item, path)];
    list = index < 0 ? [...list, ...merged] : list.toSpliced(index, 1, ...merged);
  }
  return list;
}

export function applyStrategicPatch<T>(target: T, patch: unknown, path: string[] = []): T {
  const key = Array.isArray(patch) && mergeKeyOf(path);
  if (key) return mergeList(target, patch, key, path) as T;
  if (!isMap(patch)) return patch as T;
  const { $patch, ...fields } = patch;
  if ($patch === 'delete') return {} as T;
  const entries = new Map(isMap(target) && $patch !== 'replace' ? Object.entries(target) : []);
  for (const [name, value] of Object.entries(fields)) {
    const merged = applyStrategicPatch(entries.get(name), value, [...path, name]);
    // The API server stores no empty list.
    if (merged === null || (Array.isArray(merged) && merged.length === 0)) entries.delete(name);
    else entries.set(name, merged);
  }
  return Object.fromEntries(entries) as T;
}
