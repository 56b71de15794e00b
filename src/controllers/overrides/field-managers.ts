/**
 * Keeps `metadata.managedFields` correct. The API server makes us the manager of every field that we change, even if
 * the same request lists other managers. Returning a field to its previous manager therefore takes a second write,
 * called the handover. The override record stores what that write needs.
 */
import { isDeepStrictEqual } from 'node:util';
import { type FieldPath, fieldAt, isWithin } from '../../api/field-path.ts';
import { digest } from '../../api/hash.ts';
import { isMap, type JsonMap, type KubeObject } from '../../api/objects.ts';
import {
  type Change,
  type FieldOwner,
  LENT_PREFIX,
  OVERRIDDEN_LABEL,
  type OverrideRecord,
  RECORD_ANNOTATION,
} from '../../api/override-record.ts';
import { FIELD_MANAGER } from './api.ts';
import { addsItem, isIntact, sameValue } from './changes.ts';

interface Entry extends FieldOwner {
  time?: string;
}

/**
 * Argo CD and Flux force their applies, so our ownership of a field causes them no conflict. They can ignore a field
 * only if we own it. They may then apply its live value, which does not mean that a user asked for that value.
 */
const GITOPS_MANAGERS = ['argocd-controller', 'kustomize-controller'];
const KUBECTL_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
export const RECORD_PATH = ['metadata', 'annotations', RECORD_ANNOTATION];

function entriesOf(live: KubeObject): Entry[] {
  const entries = (fieldAt(live, ['metadata', 'managedFields']) ?? []) as Partial<Entry>[];
  return entries.map((entry) => ({ manager: '', operation: 'Update', fieldsV1: {}, ...entry }));
}

const otherManagersOf = (live: KubeObject): Entry[] =>
  entriesOf(live).filter(({ manager }) => manager !== FIELD_MANAGER);
const isGitOps = ({ manager }: FieldOwner): boolean => GITOPS_MANAGERS.includes(manager);
const applies = ({ operation, subresource }: FieldOwner): boolean => operation === 'Apply' && !subresource;

/** The key by which the API server identifies an entry of `managedFields`. */
const identityOf = ({ manager, operation, apiVersion, subresource = '' }: FieldOwner): string =>
  `${manager} ${operation} ${subresource} ${operation === 'Apply' ? '' : apiVersion}`;

/**
 * A label that we list as owned by another field manager, such as Helm. That manager's next apply removes the label,
 * which tells us that it has applied.
 */
export const lentLabel = (manager: string): string => `${LENT_PREFIX}${digest(manager, 8)}`;

/** In a set of fields, `{}` is a member with nothing below it, and `.` makes a member of one that has. */
function union(one: JsonMap, other: JsonMap): JsonMap {
  const sets = [one, other].filter((set) => Object.keys(set).length > 0);
  if (sets.length < 2) return sets[0] ? { '.': {}, ...sets[0] } : {};
  const merged = Object.entries(other).map(([key, set]) => {
    const mine = fieldAt(one, [key]);
    return [key, isMap(mine) && isMap(set) ? union(mine, set) : set];
  });
  return { ...one, ...Object.fromEntries(merged) };
}

/** A list's items may be keyed by other fields than the name that our paths use. */
function keyOf(set: JsonMap, step: FieldPath[number], item: unknown): string | undefined {
  if (typeof step === 'string') return `f:${step}`;
  const known = { ...(item as JsonMap), ...step } as JsonMap;
  return Object.keys(set).find(
    (key) =>
      key.startsWith('k:{') &&
      Object.entries(JSON.parse(key.slice(2))).every(([name, value]) => isDeepStrictEqual(known[name], value)),
  );
}

/**
 * The part of a field set that covers this field. With `around`, it includes the fields below it, or the atomic map
 * that contains it.
 */
function partAt(set: unknown, object: unknown, [step, ...rest]: FieldPath, around: boolean): JsonMap | undefined {
  if (!isMap(set)) return undefined;
  if (step === undefined) return around || Object.keys(set).length === 0 ? set : undefined;
  const inner = fieldAt(object, [step]);
  const key = keyOf(set, step, inner);
  const below = key === undefined ? undefined : fieldAt(set, [key]);
  const part = around && isDeepStrictEqual(below, {}) ? {} : partAt(below, inner, rest, around);
  return part && { [key as string]: part };
}

/** The other managers who have set a field. */
export function managersOf(live: KubeObject, path: FieldPath, around = false): FieldOwner[] {
  return otherManagersOf(live).flatMap(({ manager, operation, apiVersion, subresource, fieldsV1: all }) => {
    const fieldsV1 = partAt(all, live, path, around);
    return fieldsV1 ? { manager, operation, apiVersion, subresource, fieldsV1 } : [];
  });
}

function joined<T extends FieldOwner>(owners: T[]): T[] {
  const entries = new Map<string, T>();
  for (const owner of owners) {
    const first = entries.get(identityOf(owner));
    entries.set(identityOf(owner), first ? { ...first, fieldsV1: union(first.fieldsV1, owner.fieldsV1) } : owner);
  }
  return [...entries.values()];
}

export function appliedByKubectl(live: KubeObject): unknown {
  try {
    return JSON.parse(live.metadata.annotations?.[KUBECTL_APPLIED] ?? '{}');
  } catch {
    return {};
  }
}

const declares = (manifest: unknown, { path, value }: Change): boolean =>
  value !== undefined && sameValue(path, fieldAt(manifest, path), value);

/** Whether someone else wrote the record, as a rollback or a restore does. */
export const hasForeignRecord = (live: KubeObject): boolean => managersOf(live, RECORD_PATH).length > 0;

/**
 * The overridden fields that someone has since applied with the same value as ours. Only the field managers can show
 * this.
 */
export function appliedByOthers(live: KubeObject, record: OverrideRecord): Change[] {
  // A record says nothing of the current managers if it was restored from a copy, was written by 0.1.0, or was rebuilt
  // from the label.
  if (hasForeignRecord(live) || record.name === undefined || otherManagersOf(live).some(isGitOps)) return [];
  const manifest = appliedByKubectl(live);
  // A manifest that contains our record was exported with `kubectl get`, so it only repeats the overridden values.
  const isOwnManifest = fieldAt(manifest, RECORD_PATH) === undefined;
  const hasApplied = (owner: FieldOwner): boolean =>
    applies(owner) &&
    live.metadata.labels?.[lentLabel(owner.manager)] === undefined &&
    (record.lent ?? []).some(({ manager, time }) => manager === owner.manager && time !== timeOf(live, owner));
  return record.fields.filter((change) => {
    if (!addsItem(change) && !isIntact(live, change)) return false;
    if (isOwnManifest && !change.declared && declares(manifest, change)) return true;
    const former = change.managers?.map(identityOf) ?? [];
    const present = managersOf(live, addsItem(change) ? [...change.path, 'name'] : change.path);
    return present.some((owner) => !former.includes(identityOf(owner)) || hasApplied(owner));
  });
}

function timeOf(live: KubeObject, owner: FieldOwner): string | undefined {
  return entriesOf(live).find((entry) => identityOf(entry) === identityOf(owner))?.time;
}

const overlap = (one: Change, other: Change): boolean =>
  isWithin(one.path, other.path) || isWithin(other.path, one.path);

/** What a write carries over from the target's previous record. */
export interface PreviousRecord {
  record?: OverrideRecord;
  /** The changes whose fields must still be returned to their previous managers. */
  owed: Change[];
}

/** Adds to a record who managed each field before us, and which fields the handover must return. */
export function withManagers(next: OverrideRecord, live: KubeObject, { record, owed }: PreviousRecord): OverrideRecord {
  const manifest = appliedByKubectl(live);
  // An unfinished handover is carried on, so its managers will have their fields. Unless the record names them as former
  // ones, they would then seem to have asked for our values, which would replace the originals.
  const entries = [...entriesOf(live), ...(record?.handover?.to ?? [])];
  const handedOver = { ...live, metadata: { ...live.metadata, managedFields: entries } };
  const fields = next.fields.map((change): Change => {
    const earlier = owed.filter((other) => overlap(change, other)).flatMap(({ managers = [] }) => managers);
    const managers = joined([...earlier, ...managersOf(handedOver, change.path, true)]);
    const declared = declares(manifest, change) || undefined;
    return { ...change, managers: managers.length > 0 ? managers : undefined, declared };
  });
  if (entriesOf(live).length === 0) return { ...next, fields };

  const present = [...otherManagersOf(live), ...fields.flatMap(({ managers = [] }) => managers)];
  const lends = fields.length > 0 && present.some(applies) && !present.some(isGitOps);
  const released = owed.filter((change) => !fields.some((other) => overlap(change, other)));
  if (!lends && released.length === 0 && !record?.handover && fields.length > 0) return { ...next, fields };

  const loans = lends ? joined(fields.flatMap(({ managers = [] }) => managers)) : [];
  const appliers = loans.filter(applies);
  const returned = released.flatMap(({ managers = [] }) => managers);
  const before = [...(record?.handover?.from ?? []), ...(record?.holders ?? []).map(({ name }) => name)];
  return {
    ...next,
    fields,
    lent: lends ? appliers.map((owner) => ({ manager: owner.manager, time: timeOf(live, owner) })) : undefined,
    handover: {
      to: joined([...(record?.handover?.to ?? []), ...returned, ...loans]),
      from: before.filter((name) => !next.holders.some((holder) => holder.name === name)),
    },
  };
}

/**
 * `managedFields` after the handover. We keep our label and annotation, and the overridden fields unless their
 * managers keep those (`lent`).
 */
export function managedFieldsAfterHandover(
  live: KubeObject,
  { fields, holders, lent, handover }: OverrideRecord,
): object[] | undefined {
  if (entriesOf(live).length === 0) return undefined;
  const marks = [RECORD_PATH, ['metadata', 'labels', OVERRIDDEN_LABEL]];
  const kept = holders.length === 0 ? [] : [...marks, ...(lent ? [] : fields.map(({ path }) => path))];
  const ours = entriesOf(live)
    .filter(({ manager }) => manager === FIELD_MANAGER)
    .flatMap((entry) =>
      kept.flatMap((path) => {
        const fieldsV1 = partAt(entry.fieldsV1, live, path, true);
        return fieldsV1 ? { ...entry, fieldsV1 } : [];
      }),
    );
  const to = handover?.to ?? [];
  // Only managers in `lent` get a label. `to` may include managers from an earlier write, whose labels have been
  // removed.
  const labels = to
    .filter((owner) => applies(owner) && lent?.some(({ manager }) => manager === owner.manager))
    .map((owner) => ({
      ...owner,
      fieldsV1: { 'f:metadata': { 'f:labels': { [`f:${lentLabel(owner.manager)}`]: {} } } },
    }));
  const entries = joined([...otherManagersOf(live), ...ours, ...to, ...labels]);
  // An empty list would leave the managers as they are.
  return entries.length > 0 ? entries.map((entry) => ({ ...entry, fieldsType: 'FieldsV1' })) : [{}];
}
