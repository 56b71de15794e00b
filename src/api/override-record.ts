import { type FieldPath, fieldAt, formatPath, withField } from './field-path.ts';
import { CONTROLLER_UID_LABEL, LAST_APPLIED_ANNOTATION } from './markers.ts';
import type { KubeObject } from './objects.ts';
import { EffectSchema } from './override.ts';
import { attempt, SpecError } from './problems.ts';
import { fields, flag, freeForm, integer, list, optional, type Static, text, timestamp, typed } from './schema.ts';
import { conformSpec } from './validation.ts';

/** On an overridden object: its original values, as JSON. It is written and removed together with the changes. */
export const RECORD_ANNOTATION = 'cronresource.io/override-record';
/** Set together with the record, because objects can be listed by label but not by annotation. */
export const OVERRIDDEN_LABEL = 'cronresource.io/overridden';

/**
 * The prefix of labels that are assigned to another field manager, such as Helm. That manager's next apply removes its
 * label, which shows that it has applied the object again.
 */
export const LENT_PREFIX = 'cronresource.io/lent-';

const FieldOwnerSchema = fields('Part of an entry of `metadata.managedFields`.', {
  manager: text(),
  operation: text(),
  apiVersion: optional(text()),
  subresource: optional(text()),
  fieldsV1: freeForm(''),
});
export type FieldOwner = Static<typeof FieldOwnerSchema>;

const ChangeSchema = fields('One changed field.', {
  path: typed<FieldPath>(list('', typed({ anyOf: [text(), fields('', { name: text() })] }), { minItems: 1 })),
  original: optional(typed<unknown>({ description: 'Absent if the field was.' })),
  value: optional(typed<unknown>({ description: 'As the API server stored it. Absent if the field was removed.' })),
  newParents: optional(integer('How many of the maps that contain the field were created with it.', { minimum: 1 })),
  index: optional(integer('Where a removed item stood in its list.', { minimum: 0 })),
  managers: optional(list('Who managed the original.', FieldOwnerSchema)),
  declared: optional(flag('Whether the last `kubectl apply` before the change had this very value.')),
});
export type Change = Static<typeof ChangeSchema>;

const HolderSchema = fields('An override that applies to the object.', {
  name: text(),
  uid: text(),
  // Used in place of the override's spec while that spec is invalid, so that a mistake in it changes nothing.
  effect: EffectSchema,
  overruled: optional(
    list('Under Revert and Yield: the first change of each field that others then set.', ChangeSchema),
  ),
});
export type Holder = Static<typeof HolderSchema>;

const RecordSchema = fields('What overrides did to an object.', {
  // Kubernetes copies a Deployment's annotations to its ReplicaSets. The kind shows that such a copy is to be ignored.
  kind: text(),
  // The UID and namespace are not recorded, because a restore from a backup can change them. 0.1.0 wrote no name.
  name: optional(text()),
  holders: list('The overrides that apply, lowest precedence first.', HolderSchema),
  fields: list('', ChangeSchema),
  asked: text('A hash of the changes as they were sent, which defaults and admission may have altered.'),
  pods: optional(integer('How many Pods ran before, where no field of the object says so.')),
  contested: optional(
    fields('The last time that a change by someone else was overridden again.', {
      time: timestamp(''),
      field: text(),
      manager: optional(text()),
      count: optional(integer('How many there were in a row.')),
    }),
  ),
  lent: optional(
    list(
      'Present if the changed fields are still owned by their original field managers. Lists the managers that apply the object, and when each last did.',
      fields('', { manager: text(), time: optional(text()) }),
    ),
  ),
  handover: optional(
    fields('Present between the write of the values and that of `managedFields`.', {
      to: list('', FieldOwnerSchema),
      from: list('The names of the overrides that have left.', text()),
    }),
  ),
});
export type OverrideRecord = Static<typeof RecordSchema>;

const RecordCopySchema = fields('The part of a record that an override keeps in its status.', {
  fields: RecordSchema.properties.fields,
  pods: RecordSchema.properties.pods,
  contested: RecordSchema.properties.contested,
  omitted: optional(
    list(
      'The changed fields whose values may be secret.',
      fields('', {
        path: ChangeSchema.properties.path,
        hash: text('Of the overridden value.'),
        lost: optional(flag('Whether the record on the target, which had the original, was removed.')),
      }),
    ),
  ),
});
export type RecordCopy = Static<typeof RecordCopySchema>;

const PROTECTED_KEYS: Record<string, unknown[]> = {
  labels: [OVERRIDDEN_LABEL, CONTROLLER_UID_LABEL],
  annotations: [RECORD_ANNOTATION, LAST_APPLIED_ANNOTATION],
};

/**
 * Whether overrides are forbidden to write a field: identity, ownership, finalizers, status, and our own labels and
 * annotations.
 */
export function isProtected([first, second, third]: FieldPath): boolean {
  if (first !== 'metadata') return first === 'apiVersion' || first === 'kind' || first === 'status';
  if (second !== 'labels' && second !== 'annotations') return true;
  return typeof third !== 'string' || third.startsWith(LENT_PREFIX) || Boolean(PROTECTED_KEYS[second]?.includes(third));
}

function parseJson(json: string, field: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw new SpecError(field, 'is not JSON');
  }
}

/** Undefined for a copy that is missing or damaged. */
export function readRecordCopy(json: string | undefined): RecordCopy | undefined {
  if (json === undefined) return undefined;
  const copy = attempt(() => conformSpec(RecordCopySchema, parseJson(json, 'copy'), 'copy'));
  return copy instanceof SpecError || copy.fields.some(({ path }) => isProtected(path)) ? undefined : copy;
}

function annotatedRecord(object: KubeObject): OverrideRecord | SpecError | undefined {
  const json = object.metadata.annotations?.[RECORD_ANNOTATION];
  if (json === undefined) return undefined;
  const record = attempt(() => conformSpec(RecordSchema, parseJson(json, RECORD_ANNOTATION), RECORD_ANNOTATION));
  if (record instanceof SpecError) return record;
  if (record.kind !== object.kind) return undefined;
  const changes = [...record.fields, ...record.holders.flatMap(({ overruled = [] }) => overruled)];
  const forged = changes.some(({ path }) => isProtected(path));
  return forged ? new SpecError(RECORD_ANNOTATION, 'names a field that no override may change') : record;
}

const isReplicas = ({ path }: Change): boolean => formatPath(path) === 'spec.replicas';

/**
 * The value of `OVERRIDDEN_LABEL`. It repeats the replicas of a Deployment, because `kubectl rollout undo` replaces
 * the annotations with those of an older revision, and leaves the labels and the replicas as they are.
 */
export function labelOf({ kind, fields }: OverrideRecord): string {
  const change = kind === 'Deployment' ? fields.find(isReplicas) : undefined;
  const known = typeof change?.original === 'number' && typeof change.value === 'number';
  return known ? `replicas-${change.original}-to-${change.value}` : 'true';
}

/**
 * The record of an object, or undefined if it has none. Anyone who can edit the object can damage the record, which
 * gives a SpecError.
 */
export function readRecord(object: KubeObject): OverrideRecord | SpecError | undefined {
  const record = annotatedRecord(object);
  if (record instanceof SpecError) return record;
  const blank = { kind: object.kind, holders: [], fields: [], asked: '' };
  // Someone copied an overridden object under a new name. The copy has no values to restore, only our label and
  // annotation to remove.
  if (record?.name !== undefined && record.name !== object.metadata.name) return blank;
  const label = object.metadata.labels?.[OVERRIDDEN_LABEL];
  if (label === undefined || (record && labelOf(record) === label)) return record;
  const [, original, value] = /^replicas-(\d+)-to-(\d+)$/.exec(label) ?? [];
  if (!original && (!record || label !== 'true')) return record;
  const replicas = original ? [{ path: ['spec', 'replicas'], original: Number(original), value: Number(value) }] : [];
  const others = record?.fields.filter((change) => !isReplicas(change)) ?? [];
  return { ...blank, holders: record?.holders ?? [], fields: [...replicas, ...others] };
}

/**
 * The overridden fields of a live object, with their values. The value is undefined if an override removed the field.
 */
export function overriddenFields(object: KubeObject): { path: FieldPath; value?: unknown }[] {
  const record = readRecord(object);
  return record === undefined || record instanceof SpecError ? [] : record.fields;
}

/**
 * `desired`, with the overridden values of `live` in the fields that `desired` already sets. No field is added.
 * Otherwise Metacontroller would record that field as applied, and would remove it after the override had restored the
 * original.
 */
export function keepOverridden(desired: KubeObject, live: KubeObject): KubeObject {
  return overriddenFields(live).reduce(
    (object, { path, value }) => (fieldAt(object, path) === undefined ? object : withField(object, path, value)),
    desired,
  );
}
