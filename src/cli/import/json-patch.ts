import { isMap, type JsonMap } from '../../api/objects.ts';
import { quote, SpecError } from '../../api/problems.ts';
import type { Warn } from '../findings.ts';
import { parseYaml } from '../kubectl-yaml.ts';

function setAt(patch: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const map = isMap(patch) ? patch : {};
  return { ...map, [key]: setAt(Object.hasOwn(map, key) ? map[key] : undefined, rest, value) };
}

/** The merge patch that does what the text of an RFC 6902 patch does. Throws a SpecError where there is none. */
export function asMergePatch(text: string, field: string, warn: Warn): JsonMap {
  const [document] = parseYaml(text).documents;
  let operations: unknown;
  try {
    operations = document?.errors.length === 0 ? document.toJS() : undefined;
  } catch {
    // A stray alias; refused below like any other text that is no list.
  }
  if (!Array.isArray(operations) || operations.length === 0 || !operations.every(isMap)) {
    throw new SpecError(field, 'is not a list of JSON patch operations');
  }
  let patch: unknown = {};
  for (const { op, path, value } of operations) {
    if (typeof path !== 'string' || !path.startsWith('/')) throw new SpecError(field, `${quote(path)} is not a path`);
    if (op !== 'add' && op !== 'replace' && op !== 'remove') {
      throw new SpecError(field, `the operation ${quote(op)} has no counterpart in a merge patch`);
    }
    const [, ...steps] = path.split('/').map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
    if (steps.some((step) => /^(\d+|-)$/.test(step))) {
      throw new SpecError(field, `${quote(path)} points into a list, which a merge patch can only replace whole`);
    }
    if (op !== 'remove' && isMap(value)) warn(field, `the map at ${path} is merged in, where kube-green replaces it`);
    patch = setAt(patch, steps, op === 'remove' ? null : (value ?? null));
  }
  return patch as JsonMap;
}
