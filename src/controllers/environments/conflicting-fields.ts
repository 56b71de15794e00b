/**
 * Finds fields that must be removed for an update to be valid. For example, the API server defaults `rollingUpdate` on
 * a Deployment, the template changes to `type: Recreate`, and the API server rejects an object that has both.
 * Metacontroller removes only fields that it has applied, and null does not remove a map. So the update takes two
 * steps. The first applies the conflicting field with its live value. The second leaves the field out, which removes
 * it.
 */
import { isMap, type JsonMap, valueAt } from '../../api/objects.ts';
import { mergeKeyOf } from '../../kube/merge-keys.ts';
import { itemsByKey } from './list-order.ts';
import { TEXT_MAPS } from './stored-form.ts';

const HANDLERS = ['exec', 'httpGet', 'tcpSocket', 'grpc', 'sleep'];

/** The keys of the map `live` that conflict with `wanted`. `name` is the key under which the map is found. */
function conflictingKeys(wanted: JsonMap, live: JsonMap, applied: unknown, name: string): string[] {
  const others = Object.keys(live).filter((key) => !Object.hasOwn(wanted, key));
  const added = Object.keys(wanted).filter((key) => !Object.hasOwn(live, key));
  // A `type` decides which of its sibling fields are allowed. For a Service's `spec.type`, the API server drops the
  // others itself.
  if (name !== 'spec' && name !== '' && typeof wanted.type === 'string' && wanted.type !== live.type) return others;
  // A volume has one source, a variable one value, and a probe or a hook one action.
  if ((name === 'volumes' || name === 'env') && added.length > 0) return others;
  if (added.some((key) => HANDLERS.includes(key))) return others.filter((key) => HANDLERS.includes(key));
  // The API server copies `serviceAccountName` to the deprecated `serviceAccount`, from which a removed name would come
  // back.
  const dropsAccount = others.includes('serviceAccountName') && valueAt(applied, ['serviceAccountName']) !== undefined;
  return dropsAccount ? others.filter((key) => key === 'serviceAccount') : [];
}

/**
 * The fields of `live` that conflict with `wanted` and that Metacontroller would not remove. Undefined if there are
 * none.
 */
export function conflictingFields(wanted: unknown, live: unknown, applied: unknown, name = ''): unknown {
  if (Array.isArray(wanted) && Array.isArray(live)) {
    const key = mergeKeyOf(wanted, live, applied);
    if (!key) return undefined;
    const [liveItems, appliedItems] = [itemsByKey(live, key), itemsByKey(applied, key)];
    const items = wanted.flatMap((item) => {
      const part = conflictingFields(item, liveItems.get(item[key]), appliedItems.get(item[key]), name);
      return part ? [{ [key]: item[key], ...part }] : [];
    });
    return items.length > 0 ? items : undefined;
  }
  if (!isMap(wanted) || !isMap(live) || TEXT_MAPS.has(name) || name === 'selector') return undefined;
  const own = conflictingKeys(wanted, live, applied, name).filter((key) => valueAt(applied, [key]) === undefined);
  const entries = [
    ...own.map((key) => [key, live[key]]),
    ...Object.entries(wanted).map(([key, inner]) => [
      key,
      conflictingFields(inner, valueAt(live, [key]), valueAt(applied, [key]), key),
    ]),
  ].filter(([, part]) => part !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
