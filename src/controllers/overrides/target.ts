/** An object that overrides could apply to, and what it would be without them. */
import type { ChildKind } from '../../api/child-kinds.ts';
import { type FieldPath, fieldAt, isWithin } from '../../api/field-path.ts';
import { canonicalJson } from '../../api/hash.ts';
import { type KubeObject, objectKey } from '../../api/objects.ts';
import {
  type Change,
  type Holder,
  LENT_PREFIX,
  labelOf,
  OVERRIDDEN_LABEL,
  type OverrideRecord,
  RECORD_ANNOTATION,
  readRecord,
} from '../../api/override-record.ts';
import { SpecError } from '../../api/problems.ts';
import { applyMergePatch } from '../../kube/merge-patch.ts';
import { isIntact, remainder, undo } from './changes.ts';
import { appliedByOthers, lentLabel } from './field-managers.ts';
import { groupKind, isAutoscaler, isScaledObject } from './scalers.ts';

export interface TargetKind extends ChildKind {
  /** From the scale subresource of a custom kind. */
  replicasPath?: FieldPath;
  /** For a cluster-scoped kind: the one namespace whose overrides may change its objects. */
  home?: string;
}

/** The kinds, with each cluster-scoped one given to the overrides of this namespace. */
export const withHome = (kinds: readonly ChildKind[], home: string | undefined): TargetKind[] =>
  kinds.map((kind) => (kind.namespaced ? kind : { ...kind, home }));

/** Whether the overrides of a namespace may change objects of this kind. */
export const isReachable = (kind: TargetKind, namespace: string | undefined): boolean =>
  kind.namespaced || (kind.home !== undefined && kind.home === namespace);

/** The namespace of the overrides that may change an object. */
export const homeOf = (kind: TargetKind, { metadata }: KubeObject): string => metadata.namespace ?? kind.home ?? '';

export interface Target {
  /** `Deployment.apps/web`. */
  key: string;
  kind: TargetKind;
  live: KubeObject;
  /**
   * The object without overrides. Selectors are matched against this, so that a patch of labels cannot deselect its
   * own target.
   */
  base: KubeObject;
  record?: OverrideRecord;
  /** The recorded changes that are still in place, wholly or partly. */
  ours: Change[];
  /** The recorded changes whose field someone else has set since. */
  theirs: Change[];
  /** What is wrong with its record. Such an object is never written to, since the originals may yet be saved. */
  damage?: SpecError;
  /** Set if the record is not on the object, and comes from a copy. */
  unmarked?: boolean;
}

/**
 * The object without our labels and annotation. It always has both maps, so that a change in either is a change of one
 * key.
 */
export function withoutMarks(object: KubeObject): KubeObject {
  const marks = Object.keys(object.metadata.labels ?? {}).filter((key) => key.startsWith(LENT_PREFIX));
  const labels = Object.fromEntries([OVERRIDDEN_LABEL, ...marks].map((key) => [key, null]));
  return applyMergePatch(object, { metadata: { labels, annotations: { [RECORD_ANNOTATION]: null } } });
}

export function withRecord(object: KubeObject, record: OverrideRecord | undefined): KubeObject {
  if (!record) return object;
  const marks = (record.lent ?? []).map(({ manager }) => lentLabel(manager));
  const labels = { [OVERRIDDEN_LABEL]: labelOf(record), ...Object.fromEntries(marks.map((key) => [key, 'true'])) };
  return applyMergePatch(object, { metadata: { labels, annotations: { [RECORD_ANNOTATION]: canonicalJson(record) } } });
}

/**
 * After a window, `kubectl rollout undo` copies an old record from a ReplicaSet back to the Deployment, without its
 * label. The rollback restored only the Pod template, so only that part of the record applies.
 */
function applicablePartOf(
  record: OverrideRecord,
  live: KubeObject,
  inForce: (name: string) => boolean,
): OverrideRecord {
  const labelled = live.metadata.labels?.[OVERRIDDEN_LABEL] !== undefined;
  if (live.kind !== 'Deployment' || labelled || record.holders.some(({ name }) => inForce(name))) return record;
  const fields = record.fields.filter(({ path }) => isWithin(path, ['spec', 'template']));
  return { kind: record.kind, holders: [], fields, asked: '' };
}

/** `inForce` tells by its name whether an override exists and has not ended. */
export function targetOf(kind: TargetKind, live: KubeObject, inForce: (name: string) => boolean = () => true): Target {
  const stored = readRecord(live);
  const base = withoutMarks(live);
  const target = { key: objectKey(live, live.metadata.namespace), kind, live, base, ours: [], theirs: [] };
  if (stored instanceof SpecError) return { ...target, damage: stored };
  if (!stored) return target;
  return underRecord(target, applicablePartOf(stored, live, inForce));
}

/** The target as it would be if it still had this record. */
export function withCopiedRecord(target: Target, record: OverrideRecord): Target {
  return { ...underRecord(target, record), unmarked: true };
}

function underRecord(target: Target, record: OverrideRecord): Target {
  const { live } = target;
  const applied = appliedByOthers(live, record);
  const left = record.fields.map((change) => {
    if (applied.includes(change)) return undefined;
    return isIntact(live, change) ? change : remainder(live, change);
  });
  const ours = left.filter((change) => change !== undefined);
  const theirs = record.fields.filter((_, index) => !left[index]);
  // Values that others set are kept. Maps that we created are removed if they are now empty.
  const standing = theirs.map((change) => ({ ...change, original: fieldAt(live, change.path) }));
  return { ...target, record, ours, theirs, base: undo(withoutMarks(live), [...ours, ...standing]) };
}

/** By name, since a restore from a backup gives the override a new UID. */
export function holderOf({ record }: Target, { name }: { name: string }): Holder | undefined {
  return record?.holders.find((holder) => holder.name === name);
}

/** Whether an override has changed a target and not yet given all of it back. */
export function holds(override: { name: string }, target: Target): boolean {
  return Boolean(holderOf(target, override) ?? target.record?.handover?.from.includes(override.name));
}

/**
 * Whether the target's record names no override, or one that no longer exists, as when a finalizer was removed by
 * hand.
 */
export function isStranded({ record }: Target, storedUids: ReadonlySet<string | undefined>): boolean {
  return (
    record !== undefined && (record.holders.length === 0 || record.holders.some(({ uid }) => !storedUids.has(uid)))
  );
}

/** For an HPA or a ScaledObject, the key of the workload that it scales. */
export function scaledKey({ base }: Target): string | undefined {
  if (!isAutoscaler(base)) return undefined;
  const ref = fieldAt(base, ['spec', 'scaleTargetRef']) as { apiVersion?: string; kind?: string; name: string };
  const defaults = isScaledObject(base) ? { apiVersion: 'apps/v1', kind: 'Deployment' } : { apiVersion: '', kind: '' };
  return (
    ref &&
    `${groupKind({ apiVersion: ref.apiVersion || defaults.apiVersion, kind: ref.kind || defaults.kind })}/${ref.name}`
  );
}
