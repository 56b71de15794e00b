import { isDeepStrictEqual } from 'node:util';
import { isMap, type JsonMap } from './objects.ts';

/**
 * The steps to a field. A string is a map key. `{name}` is the list item with that name, wherever it is in the list.
 */
export type FieldPath = readonly (string | { name: string })[];

function child(parent: unknown, step: FieldPath[number]): unknown {
  if (typeof step === 'string') return isMap(parent) && Object.hasOwn(parent, step) ? parent[step] : undefined;
  return Array.isArray(parent) ? parent.find((item) => item?.name === step.name) : undefined;
}

export function fieldAt(root: unknown, path: FieldPath): unknown {
  return path.reduce(child, root);
}

/** A copy in which the field has `value`, or is absent for undefined. Nothing changes if its parent is missing. */
export function withField<T>(root: T, path: FieldPath, value: unknown): T {
  const [step, ...rest] = path;
  if (step === undefined) return value as T;
  if (typeof step !== 'string') {
    if (!Array.isArray(root)) return root;
    const items = root.map((item) => (item?.name === step.name ? withField(item, rest, value) : item));
    return items.filter((item) => item !== undefined) as T;
  }
  if (!isMap(root)) return root;
  const next = withField(child(root, step), rest, value);
  const copy: JsonMap = { ...root, [step]: next };
  if (next === undefined) delete copy[step];
  return copy as T;
}

/** Whether `path` is `outer` or lies inside it. */
export function isWithin(path: FieldPath, outer: FieldPath): boolean {
  return isDeepStrictEqual(path.slice(0, outer.length), outer);
}

export function formatPath(path: FieldPath): string {
  return path
    .map((step) => (typeof step === 'string' ? `.${step}` : `[${step.name}]`))
    .join('')
    .slice(1);
}
