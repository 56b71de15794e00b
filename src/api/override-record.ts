import { Type } from 'typebox';
import { type FieldPath, fieldAt, formatPath, withField } from './field-path.ts';
import { CONTROLLER_UID_LABEL, LAST_APPLIED_ANNOTATION } from './markers.ts';
import type { KubeObject } from './objects.ts';
import { EffectSchema } from './override.ts';
import { attempt, SpecError } from './problems.ts';
import { fields, integer, list, optional, type Static, text, timestamp } from './schema.ts';
import { conformSpec } from './validation.ts';

/** On an overridden object: its original values, as JSON. It is written and removed together with the changes. */
export const RECORD_ANNOTATION = 'cronresource.io/override-record';
/** Stands beside the record, since objects cannot be listed by annotation. */
export const OVERRIDDEN_LABEL = 'cronresource.io/overridden';

const HolderSchema = fields('An override that applies to the object.', {
  name: text(),
  uid: text(),
  // Stands in for the spec while that is invalid, so that a mistake changes nothing.
  effect: EffectSchema,
});
export type Holder = Static<typeof HolderSchema>;

const ChangeSchema = fields('One changed field.', {
  path: Type.Unsafe<FieldPath>(list('', Type.Union([text(), fields('', { name: text() })]), { minItems: 1 })),
  original: optional(Type.Unknown({ description: 'Absent if the field was.' })),
  value: optional(Type.Unknown({ description: 'As the API server stored it. Absent if the field was removed.' })),
  newParents: optional(integer('How many of the maps around the field were made for it.', { minimum: 1 })),
});
export type Change = Static<typeof ChangeSchema>;

const RecordSchema = fields('What overrides did to an object.', {
  // A Deployment's annotations are copied to its ReplicaSets, where they must mean nothing.
  kind: text(),
  holders: list('', HolderSchema),
  fields: list('', ChangeSchema),
  asked: text('A hash of the changes as they were sent, which defaults and admission may have altered.'),
  contested: optional(
    fields('The last time that a change by someone else was overridden again.', {
      time: timestamp(''),
      field: text(),
      manager: optional(text()),
    }),
  ),
});
export type OverrideRecord = Static<typeof RecordSchema>;

const PROTECTED_KEYS: Record<string, unknown[]> = {
  labels: [OVERRIDDEN_LABEL, CONTROLLER_UID_LABEL],
  annotations: [RECORD_ANNOTATION, LAST_APPLIED_ANNOTATION],
};

/** Whether no override may write to a field: identity, ownership, finalizers, status and our own marks. */
export function isProtected([first, second, third]: FieldPath): boolean {
  if (first !== 'metadata') return first === 'apiVersion' || first === 'kind' || first === 'status';
  if (second !== 'labels' && second !== 'annotations') return true;
  return third === undefined || Boolean(PROTECTED_KEYS[second]?.includes(third));
}

function annotatedRecord(object: KubeObject): OverrideRecord | SpecError | undefined {
  const json = object.metadata.annotations?.[RECORD_ANNOTATION];
  if (json === undefined) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    return new SpecError(RECORD_ANNOTATION, 'is not JSON');
  }
  const record = attempt(() => conformSpec(RecordSchema, value, RECORD_ANNOTATION));
  if (record instanceof SpecError) return record;
  if (record.kind !== object.kind) return undefined;
  const forged = record.fields.some(({ path }) => isProtected(path));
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

/** The object's record, undefined if it has none, or what is wrong with it: anyone who can edit the object can. */
export function readRecord(object: KubeObject): OverrideRecord | SpecError | undefined {
  const record = annotatedRecord(object);
  const label = object.metadata.labels?.[OVERRIDDEN_LABEL] ?? '';
  const [, original, value] = /^replicas-(\d+)-to-(\d+)$/.exec(label) ?? [];
  if (!original || record instanceof SpecError || (record && labelOf(record) === label)) return record;
  const replicas = { path: ['spec', 'replicas'], original: Number(original), value: Number(value) };
  const others = record?.fields.filter((change) => !isReplicas(change)) ?? [];
  return { kind: object.kind, holders: record?.holders ?? [], fields: [replicas, ...others], asked: '' };
}

/** The fields of a live object that overrides hold, with their values; undefined for one that they removed. */
export function overriddenFields(object: KubeObject): { path: FieldPath; value?: unknown }[] {
  const record = readRecord(object);
  return record === undefined || record instanceof SpecError ? [] : record.fields;
}

/**
 * `desired`, with the overridden values of `live` in the fields that it sets. It gains no field: Metacontroller
 * would take that for its own, and remove it after the override had put the original back.
 */
export function keepOverridden(desired: KubeObject, live: KubeObject): KubeObject {
  return overriddenFields(live).reduce(
    (object, { path, value }) => (fieldAt(object, path) === undefined ? object : withField(object, path, value)),
    desired,
  );
}
