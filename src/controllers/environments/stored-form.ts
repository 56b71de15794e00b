/**
 * Metacontroller compares literally, so a value that the API server stores in another form (`cpu: 0.5`, `data: {}`)
 * would be written again on every sync. These are given in the stored form for as long as the two mean the same.
 */
import { groupOf, isMap, type KubeObject, valueAt } from '../../api/objects.ts';
import { parseQuantity } from '../../api/quantity.ts';

const BUILT_IN_GROUPS = new Set(['', 'apps', 'batch', 'autoscaling', 'networking.k8s.io', 'policy']);
export const isBuiltIn = ({ apiVersion }: KubeObject): boolean => BUILT_IN_GROUPS.has(groupOf(apiVersion));

/** Maps whose keys are the user's, and whose values are stored as they are. */
export const TEXT_MAPS = new Set(['data', 'binaryData', 'labels', 'annotations', 'nodeSelector', 'matchLabels']);
export const QUANTITY_MAPS = new Set(['limits', 'requests']);
const QUANTITIES = new Set(['sizeLimit', 'averageValue']);
/** Fields that are not stored when false, 0 or "". In most others, such as `replicas: 0`, that means something. */
const OMITTED_WHEN_ZERO = new Set([
  ...['value', 'readOnly', 'subPath', 'workingDir', 'stdin', 'stdinOnce', 'tty', 'initialDelaySeconds', 'host'],
  ...['hostNetwork', 'hostPID', 'hostIPC', 'serviceAccountName', 'priorityClassName', 'paused', 'minReadySeconds'],
  'publishNotReadyAddresses',
]);

function isOmitted(key: string, value: unknown): boolean {
  if (value === null) return true;
  if (Array.isArray(value)) return value.length === 0;
  if (isMap(value)) return (TEXT_MAPS.has(key) || QUANTITY_MAPS.has(key)) && Object.keys(value).length === 0;
  return !value && OMITTED_WHEN_ZERO.has(key);
}

function inStoredForm(value: unknown, live: unknown, key: string, parentKey: string): unknown {
  if (Array.isArray(value)) {
    const items: unknown[] = Array.isArray(live) ? live : [];
    return value.map((item, index) => inStoredForm(item, items[index], key, parentKey));
  }
  if (isMap(value)) {
    if (TEXT_MAPS.has(key)) return value;
    const entries: [string, unknown][] = [];
    for (const [name, inner] of Object.entries(value)) {
      const stored = valueAt(live, [name]);
      if (stored !== undefined || !isOmitted(name, inner)) entries.push([name, inStoredForm(inner, stored, name, key)]);
    }
    return Object.fromEntries(entries);
  }
  if (value === live || !(QUANTITY_MAPS.has(parentKey) || QUANTITIES.has(key))) return value;
  const amount = parseQuantity(value);
  return amount !== undefined && amount === parseQuantity(live) ? live : value;
}

/** `manifest` as the API server stores it. `live` is the object, if it exists; `isCurrent`, if it was made from this. */
export function storedForm(manifest: KubeObject, live?: KubeObject, isCurrent = false): KubeObject {
  if (!isBuiltIn(manifest)) return manifest;
  const object = inStoredForm(manifest, live, '', '') as KubeObject;
  // This list is replaced whole, so its defaults would be stripped each time. It cannot be edited, so it has not drifted.
  const claims = isCurrent && live?.kind === 'StatefulSet' && valueAt(live, ['spec', 'volumeClaimTemplates']);
  if (claims && isMap(object.spec)) object.spec.volumeClaimTemplates = claims;
  return object;
}
