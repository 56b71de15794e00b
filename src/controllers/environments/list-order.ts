/**
 * Metacontroller pairs the items of a list by a key, leaves those that exist where they are, and appends the rest.
 * No single update can move an item, so one update removes the misplaced items, and the next appends them.
 */

import { fieldAt, withField } from '../../api/field-path.ts';
import { isMap, type JsonMap, type KubeObject, valueAt } from '../../api/objects.ts';
import { quote, SpecError } from '../../api/problems.ts';
import { mergeKeyOf } from '../../kube/merge-keys.ts';

export function itemsByKey(list: unknown, key: string): Map<unknown, JsonMap> {
  return new Map(Array.isArray(list) ? list.map((item) => [item[key], item]) : []);
}

/**
 * Metacontroller's updates replace each definition of an environment variable with the last one of that name. That is
 * harmless, because Kubernetes uses the last one too, unless a `$(NAME)` reads one of the earlier definitions.
 */
function checkRepeatedVariables(env: unknown, field: string): void {
  if (!Array.isArray(env) || !env.every(isMap)) return;
  const lastIndexes = new Map(env.map(({ name }, index) => [name, index]));
  const defined = new Set<unknown>();
  env.forEach(({ name, value }, index) => {
    // `$$` is an escaped dollar sign.
    for (const [, read] of String(value).matchAll(/\$\$|\$\(([^$()]+)\)/g)) {
      if (read === undefined || !defined.has(read) || Number(lastIndexes.get(read)) < index) continue;
      throw new SpecError(
        `${field}[${index}].value`,
        `reads the first of two variables named ${quote(read)}, and Metacontroller's updates would replace the first ` +
          'with the second. Give the first variable another name, or join the two values in one variable',
      );
    }
    defined.add(name);
  });
}

/**
 * Refuses a list with two items that Metacontroller would take for one, such as port 53 for both TCP and UDP. It
 * would create the object as written, and on the next sync overwrite the first item with the second.
 */
export function checkMergeKeys(value: unknown, field: string): void {
  if (isMap(value)) {
    for (const [key, inner] of Object.entries(value)) {
      if (key === 'env') checkRepeatedVariables(inner, `${field}.env`);
      else if (typeof inner === 'object') checkMergeKeys(inner, `${field}.${key}`);
    }
  }
  if (!Array.isArray(value) || !value.every(isMap)) return;
  // Metacontroller replaces a list without a merge key as a whole, so nothing inside it is merged.
  const mergeKey = mergeKeyOf(value);
  if (!mergeKey) return;
  const seen = new Map<unknown, unknown>();
  value.forEach((item, index) => {
    const identity = item[mergeKey];
    if (seen.has(identity) && JSON.stringify(seen.get(identity)) !== JSON.stringify(item)) {
      throw new SpecError(
        `${field}[${index}].${mergeKey}`,
        `${quote(identity)} is in this list twice, and Metacontroller's updates would merge the two items. ` +
          'Remove one, or move it to a separate object',
      );
    }
    seen.set(identity, item);
    checkMergeKeys(item, `${field}[${index}]`);
  });
}

/** A list that an update would leave in another order than the template's. */
export interface Misorder {
  field: string;
  /** The keys of its live items. */
  order: unknown[];
  /** Whether the live list has all the items, so that only their order is wrong. */
  isComplete: boolean;
  /** Whether Metacontroller applied the items that must be removed. It cannot remove any others. */
  isClaimed: boolean;
}

/** The lists of a container that name items of a list of its Pod, and are invalid without them. */
const REFERRERS = { volumeMounts: 'volumes', volumeDevices: 'volumes', claims: 'resourceClaims' } as JsonMap;

/** `wanted`, with each list cut short before the first item that an update could not put in its place. */
export function cutToOrder(
  wanted: KubeObject,
  live: KubeObject,
  applied: JsonMap,
): { object: KubeObject; misorders: Misorder[] } {
  const misorders: Misorder[] = [];
  /** The removed items, each as `list/key`, such as `volumes/data`. */
  const taken = new Set<string>();
  const cutList = (items: JsonMap[], present: unknown, claimed: unknown, field: string, name: string): unknown[] => {
    const key = mergeKeyOf(items, present, claimed);
    if (!key) return items;
    const [liveItems, claimedItems] = [itemsByKey(present, key), itemsByKey(claimed, key)];
    const keys = [...itemsByKey(items, key).keys()];
    const known = new Set(keys);
    const merged = [...new Set([...liveItems.keys(), ...keys])].filter((one) => known.has(one));
    const places = new Map(merged.map((one, place) => [one, place]));
    const first = keys.findIndex((one, at) => Number(places.get(one)) < Number(places.get(keys[at - 1])));
    const tail = new Set(first < 0 ? [] : keys.slice(first));
    for (const one of tail) taken.add(`${name}/${one}`);
    if (tail.size > 0) {
      const isClaimed = [...tail].every((one) => claimedItems.has(one) || !liveItems.has(one));
      misorders.push({
        field,
        order: [...liveItems.keys()],
        isComplete: keys.every((one) => liveItems.has(one)),
        isClaimed,
      });
    }
    return items
      .filter((item) => !tail.has(item[key]))
      .map((item) => cut(item, liveItems.get(item[key]), claimedItems.get(item[key]), `${field}[${item[key]}]`, ''));
  };
  const cut = (value: unknown, present: unknown, claimed: unknown, field: string, name: string): unknown => {
    if (Array.isArray(value) && Array.isArray(present)) return cutList(value, present, claimed, field, name);
    if (!isMap(value) || !isMap(present)) return value;
    return mapValues(value, (inner, key) =>
      cut(inner, valueAt(present, [key]), valueAt(claimed, [key]), `${field}.${key}`, key),
    );
  };
  const dropDangling = (value: unknown, name = ''): unknown => {
    if (isMap(value)) return mapValues(value, dropDangling);
    if (!Array.isArray(value)) return value;
    const first = value.findIndex((item) => taken.has(`${valueAt(REFERRERS, [name])}/${valueAt(item, ['name'])}`));
    return (first < 0 ? value : value.slice(0, first)).map((item) => dropDangling(item));
  };
  const spec = cut(wanted.spec, live.spec, applied.spec, 'spec', 'spec');
  return { object: misorders.length > 0 ? { ...wanted, spec: dropDangling(spec) } : wanted, misorders };
}

function mapValues(map: JsonMap, change: (value: unknown, key: string) => unknown): JsonMap {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
}

/** The workload, paused so that its controller rolls out no Pods. Undefined for a kind that cannot be paused. */
export function withRolloutPaused(object: KubeObject, live: KubeObject, applied: JsonMap): KubeObject | undefined {
  const strategy = fieldAt(object, ['spec', 'updateStrategy']) as JsonMap | undefined;
  // If someone else set the flag, do not apply it too, or the next update would remove it.
  const flagged = (flag: string): KubeObject =>
    fieldAt(live, ['spec', flag]) && fieldAt(applied, ['spec', flag]) === undefined
      ? object
      : withField(object, ['spec', flag], true);
  switch (`${object.kind}.${object.apiVersion}`) {
    case 'Deployment.apps/v1':
      return flagged('paused');
    case 'CronJob.batch/v1':
      return flagged('suspend');
    case 'DaemonSet.apps/v1':
      return withField(object, ['spec', 'updateStrategy'], { ...strategy, type: 'OnDelete' });
    case 'StatefulSet.apps/v1':
      // Below the partition, even a Pod that is deleted comes back as it was.
      return withField(object, ['spec', 'updateStrategy'], {
        type: 'RollingUpdate',
        rollingUpdate: { partition: 1_000_000 },
      });
    default:
      return undefined;
  }
}
