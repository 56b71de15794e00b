/**
 * A field that the API server defaulted, or that someone else set, may be forbidden by a new value beside it:
 * `rollingUpdate` by `type: Recreate`. Metacontroller removes only what it has applied, and null does not remove a
 * map. So one update claims such a field as it is, and the next, which leaves it out, removes it.
 */
import { isMap, type JsonMap, valueAt } from '../../api/objects.ts';
import { itemsByKey, mergeKeyOf } from './list-order.ts';
import { TEXT_MAPS } from './stored-form.ts';

const HANDLERS = ['exec', 'httpGet', 'tcpSocket', 'grpc', 'sleep'];

/** The keys of `live`, a map at `name`, that cannot stay beside `wanted`. */
function displacedKeys(wanted: JsonMap, live: JsonMap, applied: unknown, name: string): string[] {
  const others = Object.keys(live).filter((key) => !Object.hasOwn(wanted, key));
  const added = Object.keys(wanted).filter((key) => !Object.hasOwn(live, key));
  // A `type` chooses among the fields beside it. For a Service's own, the API server drops what no longer fits.
  if (name !== 'spec' && name !== '' && typeof wanted.type === 'string' && wanted.type !== live.type) return others;
  // A volume has one source, a variable one value, and a probe or a hook one action.
  if ((name === 'volumes' || name === 'env') && added.length > 0) return others;
  if (added.some((key) => HANDLERS.includes(key))) return others.filter((key) => HANDLERS.includes(key));
  // The old spelling, which the server fills in, would bring a dropped name back.
  const dropsAccount = others.includes('serviceAccountName') && valueAt(applied, ['serviceAccountName']) !== undefined;
  return dropsAccount ? others.filter((key) => key === 'serviceAccount') : [];
}

/** The part of `live` that an update to `wanted` must remove and could not; undefined if there is none. */
export function displacedFields(wanted: unknown, live: unknown, applied: unknown, name = ''): unknown {
  if (Array.isArray(wanted) && Array.isArray(live)) {
    const key = mergeKeyOf(wanted, live, applied);
    if (!key) return undefined;
    const [liveItems, appliedItems] = [itemsByKey(live, key), itemsByKey(applied, key)];
    const items = wanted.flatMap((item) => {
      const part = displacedFields(item, liveItems.get(item[key]), appliedItems.get(item[key]), name);
      return part ? [{ [key]: item[key], ...part }] : [];
    });
    return items.length > 0 ? items : undefined;
  }
  if (!isMap(wanted) || !isMap(live) || TEXT_MAPS.has(name) || name === 'selector') return undefined;
  const own = displacedKeys(wanted, live, applied, name).filter((key) => valueAt(applied, [key]) === undefined);
  const entries = [
    ...own.map((key) => [key, live[key]]),
    ...Object.entries(wanted).map(([key, inner]) => [
      key,
      displacedFields(inner, valueAt(live, [key]), valueAt(applied, [key]), key),
    ]),
  ].filter(([, part]) => part !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
