/**
 * The second record of a target's original values, which an override keeps in its own status. It is used when a tool
 * has removed the record from the target and left the overridden values in place.
 */
import { fieldAt, formatPath } from '../../api/field-path.ts';
import { canonicalJson, digest } from '../../api/hash.ts';
import type { KubeObject } from '../../api/objects.ts';
import { type Effect, namesOf, type TrackedTarget } from '../../api/override.ts';
import { type Change, type OverrideRecord, type RecordCopy, readRecordCopy } from '../../api/override-record.ts';
import { SpecError } from '../../api/problems.ts';
import { isIntact, sameValue } from './changes.ts';
import { entryFor, numbersOf } from './claims.ts';
import { groupKind } from './scalers.ts';
import type { Override } from './snapshot.ts';
import { holderOf, holds, scaledKey, type Target, type TargetKind, targetOf, withCopiedRecord } from './target.ts';

/** The entry of an override's status for this very object, and not for an earlier one of the same name. */
export function entryOf({ stored }: Override, { key, live }: Target): TrackedTarget | undefined {
  return stored.status?.tracked?.find(({ target, uid }) => target === key && uid === live.metadata.uid);
}

/** More people may read an override than its target, so text that a patch has replaced or copied is left out. */
function isSafeToCopy({ original, value }: Change, { holders }: OverrideRecord): boolean {
  const isText = (content: unknown): boolean => typeof content === 'string' || typeof content === 'object';
  return holders.every(
    ({ effect }) => !effect.patch || !(isText(original) || (effect.patchType === 'JSON' && isText(value))),
  );
}

const hashAt = (live: KubeObject, path: Change['path']): string => digest(fieldAt(live, path), 8);

/**
 * The copy to store for a target. `before` and `after` are the target before and after this sync's writes. If the
 * record has been removed, the original of a field that was not copied is lost. The field is reported as lost until
 * someone changes its value.
 */
export function copyOf(override: Override, before: Target, after: Target): RecordCopy | undefined {
  const record = holderOf(after, override) && after.record;
  const changes = record?.fields ?? [];
  const hadRecord = holds(override, before) && !before.unmarked;
  const lost = (readRecordCopy(entryOf(override, after)?.copy)?.omitted ?? [])
    .filter(({ path, hash, lost }) => (lost || !hadRecord) && hash === hashAt(after.live, path))
    .filter(({ path }) => !changes.some((change) => formatPath(change.path) === formatPath(path)))
    .map((field) => ({ ...field, lost: true }));
  if (!record) return lost.length > 0 ? { fields: [], omitted: lost } : undefined;
  const safe = changes.filter((change) => isSafeToCopy(change, record));
  const unsafe = changes.filter((change) => !safe.includes(change));
  const omitted = [...lost, ...unsafe.map(({ path }) => ({ path, hash: hashAt(after.live, path) }))];
  return {
    fields: safe.map(({ managers, declared, ...change }) => change),
    omitted: omitted.length > 0 ? omitted : undefined,
    pods: record.pods,
    contested: record.contested,
  };
}

/**
 * The overrides whose status has a copy that a sync would restore from, if the target were stored as `object` without
 * a record. The record must stay until there are none, or this could happen:
 *
 * 1. A workload with 3 replicas is asleep, and its owner deploys 0 replicas.
 * 2. Nothing is left to restore, so we remove the record. The status write that drops the copy is lost.
 * 3. The next sync finds 0 replicas and no record, assumes that a tool removed it, and restores 3 from the copy.
 */
export function overridesWithOutdatedCopy(overrides: Override[], target: Target, object: KubeObject): Override[] {
  return overrides.filter((override) => {
    const { fields = [], omitted = [] } = readRecordCopy(entryOf(override, target)?.copy) ?? {};
    return (
      fields.some((change) => isIntact(object, change) && !sameValue(change.path, change.original, change.value)) ||
      omitted.some(({ path, hash, lost }) => !lost && hash === hashAt(object, path))
    );
  });
}

/** An autoscaler that no entry selects has the numbers of its workload's entry, and the reverse. */
function effectOf({ compiled }: Override, target: Target): Effect {
  if (compiled instanceof SpecError) return {};
  const { spec, effects } = compiled;
  const own = entryFor(spec, target.base);
  const ofWorkload = spec.targetRefs.find((ref) =>
    namesOf(ref)?.some((name) => scaledKey(target) === `${groupKind(ref)}/${name}`),
  );
  return (own && effects.get(own)) ?? numbersOf((ofWorkload && effects.get(ofWorkload)) ?? spec);
}

/** Reads a target. If its record has been removed, rebuilds it from the copies in the statuses of these overrides. */
export function targetWithRecordCopies(overrides: Override[], kind: TargetKind, live: KubeObject): Target {
  const inForce = (name: string): boolean => overrides.some((each) => each.name === name && each.endedAt === undefined);
  const target = targetOf(kind, live, inForce);
  // A record without `asked` was rebuilt from the label, which holds only the replicas, so a copy may know more.
  if (target.damage || target.record?.asked || target.record?.handover) return target;
  const copies = overrides.flatMap((override) => {
    const copy = readRecordCopy(entryOf(override, target)?.copy);
    return copy?.fields.some((change) => isIntact(live, change)) ? { override, copy } : [];
  });
  const [first] = copies;
  if (!first) return target;
  const changes = [...copies.flatMap(({ copy }) => copy.fields), ...(target.record?.fields ?? [])];
  const standing = changes.filter((change) => isIntact(live, change));
  return withCopiedRecord(target, {
    kind: live.kind,
    holders: copies.map(({ override }) => ({
      name: override.name,
      uid: override.uid,
      effect: effectOf(override, target),
    })),
    fields: [...new Map([...changes, ...standing].map((change) => [canonicalJson(change.path), change])).values()],
    asked: '',
    pods: first.copy.pods,
    contested: first.copy.contested,
  });
}
