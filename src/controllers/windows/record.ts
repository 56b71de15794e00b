/** The annotation in which a paused object remembers why it is paused, and how to resume it. */

import { isDeepStrictEqual } from 'node:util';
import { GateStatusSchema } from '../../api/environment-status.ts';
import { HELD_ANNOTATION } from '../../api/maintenance-window.ts';
import { isMap, type JsonMap, type KubeObject, valueAt } from '../../api/objects.ts';
import { fields, freeForm, list, optional, type Static, text } from '../../api/schema.ts';
import { conformStored } from '../../api/validation.ts';
import { applyMergePatch } from '../../kube/merge-patch.ts';

const HoldRecordSchema = fields('', {
  windows: list('The windows that select the object.', text()),
  gate: GateStatusSchema,
  patch: freeForm('The merge patch that paused the object.'),
  before: freeForm('What the object had in the fields of the patch.'),
  declaredBy: optional(list('The field managers whose manifests had the paused values from the start.', text())),
});
export type HoldRecord = Static<typeof HoldRecordSchema>;

export const isMarked = ({ metadata }: KubeObject): boolean => metadata.annotations?.[HELD_ANNOTATION] !== undefined;

/** Undefined if the annotation is missing or has another value, such as the `true` with which an object may be created. */
export function readHoldRecord({ metadata }: KubeObject): HoldRecord | undefined {
  const stored = metadata.annotations?.[HELD_ANNOTATION];
  try {
    return stored === undefined ? undefined : conformStored(HoldRecordSchema, JSON.parse(stored), HELD_ANNOTATION);
  } catch {
    return undefined;
  }
}

/** The part of `object` that `patch` would change. */
export function partUnder(object: unknown, patch: JsonMap): JsonMap {
  return Object.fromEntries(
    Object.entries(patch).flatMap(([key, value]) => {
      const present = valueAt(object, [key]);
      if (present === undefined) return [];
      return [[key, isMap(value) && isMap(present) ? partUnder(present, value) : present]];
    }),
  );
}

/** The merge patch that takes `patch` back. It leaves a field alone that someone else has changed since. */
export function undoPatch(live: unknown, patch: JsonMap, before: unknown): JsonMap {
  return Object.fromEntries(
    Object.entries(patch).flatMap(([key, value]) => {
      const [present, original] = [valueAt(live, [key]), valueAt(before, [key])];
      if (!isMap(value)) return isDeepStrictEqual(present ?? null, value) ? [[key, original ?? null]] : [];
      if (!isMap(present)) return [];
      const inner = undoPatch(present, value, original);
      const wasAdded = !isMap(original) && Object.keys(applyMergePatch(present, inner)).length === 0;
      return [[key, wasAdded ? (original ?? null) : inner]];
    }),
  );
}

/** The paths of the fields that a merge patch sets. */
export function pathsOf(patch: JsonMap): string[][] {
  return Object.entries(patch).flatMap(([key, value]) =>
    isMap(value) ? pathsOf(value).map((path) => [key, ...path]) : [[key]],
  );
}
