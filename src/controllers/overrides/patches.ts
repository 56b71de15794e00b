/** Validates and applies an override's `patch`, for each `patchType`. */

import { type FieldPath, formatPath } from '../../api/field-path.ts';
import { parseMarked } from '../../api/inexact-integers.ts';
import { formatBytes } from '../../api/limits.ts';
import { isMap, type JsonMap, type KubeObject } from '../../api/objects.ts';
import { type Effect, OVERRIDE_LIMITS } from '../../api/override.ts';
import { isProtected } from '../../api/override-record.ts';
import { quote, SpecError } from '../../api/problems.ts';
import { choice, fields, list, optional, text, typed } from '../../api/schema.ts';
import { checkNesting, conform } from '../../api/validation.ts';
import { applyJsonPatch, type Operation, stepsOf } from '../../kube/json-patch.ts';
import { strategicKeyOf } from '../../kube/merge-keys.ts';
import { applyMergePatch } from '../../kube/merge-patch.ts';
import { applyStrategicPatch } from '../../kube/strategic-patch.ts';

/** Each can double the size of the object. */
const MOST_COPIES = 4;

const pointer = text('', { pattern: '^(/[^/]*){1,32}$', hint: 'a path looks like /spec/template/spec/tolerations/-' });
const OperationsSchema = list(
  '',
  fields('', {
    op: choice('', ['add', 'remove', 'replace', 'move', 'copy', 'test']),
    path: pointer,
    from: optional(pointer),
    value: optional(typed<unknown>({})),
  }),
);

/** The same effect with `patch` for its `patchText`. Throws a SpecError. */
export function withParsedPatch({ patchText, ...effect }: Effect, holder = 'spec'): Effect {
  const field = `${holder}.patchText`;
  if (patchText === undefined) return effect;
  if (effect.patch) throw new SpecError(field, 'set patch or patchText, not both');
  let patch: unknown;
  try {
    patch = parseMarked(patchText);
  } catch (error) {
    throw new SpecError(field, `is not JSON: ${(error as Error).message}`);
  }
  if (typeof patch !== 'object' || patch === null) throw new SpecError(field, 'must be a map or a list');
  checkNesting(patch, field);
  return { ...effect, patch: patch as JsonMap };
}

function checkWrite(value: unknown, path: FieldPath, field: string): void {
  if (isProtected(path)) {
    throw new SpecError(field, "a patch may not touch a target's identity, owners, finalizers, status or record");
  }
  if (path[0] === 'metadata' && typeof (value ?? '') !== 'string') {
    throw new SpecError(field, `must be text, not ${quote(value)}; put it in quotes`);
  }
}

function checkFields(map: JsonMap, root: string, parent: FieldPath = []): void {
  for (const [key, value] of Object.entries(map)) {
    const path = [...parent, key];
    const holdsMarks =
      path[0] === 'metadata' && (path.length === 1 || (path.length === 2 && !isProtected([...path, ''])));
    if (holdsMarks && isMap(value)) checkFields(value, root, path);
    else checkWrite(value, path, `${root}.${formatPath(path)}`);
  }
}

function checkStrategic(value: unknown, root: string, path: string[]): void {
  const field = [root, ...path].join('.');
  if (Array.isArray(value)) {
    const key = strategicKeyOf(path);
    if (!key) return;
    if (!value.every((item) => isMap(item) && (key in item || item.$patch === 'replace'))) {
      throw new SpecError(field, `each item needs its ${key}, by which the list is merged`);
    }
    for (const item of value) checkStrategic(item, root, path);
  } else if (isMap(value)) {
    const takesDirective = path.length > 0 && path[0] !== 'metadata';
    for (const [key, inner] of Object.entries(value)) {
      if (!key.startsWith('$')) checkStrategic(inner, root, [...path, key]);
      else if (!takesDirective || key !== '$patch' || (inner !== 'delete' && inner !== 'replace')) {
        throw new SpecError(`${field}.${key}`, 'the directives are $patch: delete and $patch: replace, below spec');
      }
    }
  }
}

function checkOperations(patch: unknown[], root: string): void {
  const operations = conform(OperationsSchema, patch, root);
  operations.forEach(({ op, path, from, value }, index) => {
    const field = `${root}[${index}]`;
    const takesFrom = op === 'move' || op === 'copy';
    if (op !== 'remove' && (takesFrom ? from : value) === undefined) {
      throw new SpecError(`${field}.${takesFrom ? 'from' : 'value'}`, `is required with ${op}`);
    }
    if (op !== 'test') checkWrite(value, stepsOf(path), field);
    if (op === 'move') checkWrite(undefined, stepsOf(from as string), field);
  });
  if (operations.filter(({ op }) => op === 'copy').length > MOST_COPIES) {
    throw new SpecError(root, `may have at most ${MOST_COPIES} copy operations`);
  }
}

/** Throws a SpecError for what the schema lets through. */
export function checkPatch({ patch, patchType }: Effect, holder: string): void {
  const root = `${holder}.patch`;
  if (!patch) {
    if (patchType) throw new SpecError(`${holder}.patchType`, 'needs patch');
    return;
  }
  if (Object.keys(patch).length === 0) throw new SpecError(root, 'must not be empty');
  const bytes = Buffer.byteLength(JSON.stringify(patch));
  if (bytes > OVERRIDE_LIMITS.patchBytes) {
    throw new SpecError(root, `is ${formatBytes(bytes)}; the limit is ${formatBytes(OVERRIDE_LIMITS.patchBytes)}`);
  }
  if (Array.isArray(patch) !== (patchType === 'JSON')) {
    throw new SpecError(root, 'is a list of operations with patchType: JSON, and otherwise a map');
  }
  if (Array.isArray(patch)) checkOperations(patch, root);
  else checkFields(patch, root);
  if (patchType === 'Strategic') checkStrategic(patch, root, []);
}

/** Throws a SpecError for a JSON patch that does not fit the object. */
export function applyPatch(object: KubeObject, { patch, patchType }: Effect): KubeObject {
  if (!patch) return object;
  if (patchType === 'JSON') return applyJsonPatch(object, patch as Operation[]);
  return (patchType === 'Strategic' ? applyStrategicPatch : applyMergePatch)(object, patch);
}
