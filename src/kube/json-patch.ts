/** JSON patches (RFC 6902). One patch serves many objects, so `add` makes missing parents, and appends no duplicate. */
import { isDeepStrictEqual } from 'node:util';
import { isMap, valueAt } from '../api/objects.ts';
import { quote, SpecError } from '../api/problems.ts';

export interface Operation {
  op: 'add' | 'remove' | 'replace' | 'move' | 'copy' | 'test';
  path: string;
  from?: string;
  value?: unknown;
}

export function stepsOf(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

type Edit = 'add' | 'replace' | 'remove';

/** Undefined if the steps lead nowhere. */
function edited(parent: unknown, [step = '', ...rest]: string[], edit: Edit, value: unknown): unknown {
  const container = parent === undefined && edit === 'add' ? (step === '-' ? [] : {}) : parent;
  const child = valueAt(container, [step]);
  const next = rest.length > 0 ? edited(child, rest, edit, value) : value;
  if (rest.length > 0 ? next === undefined : child === undefined && edit !== 'add') return undefined;
  const here = rest.length > 0 ? 'replace' : edit;
  if (isMap(container)) {
    const { [step]: _, ...others } = container;
    return here === 'remove' ? others : { ...container, [step]: next };
  }
  if (!Array.isArray(container)) return undefined;
  if (step === '-' && here === 'add') {
    return container.some((item) => isDeepStrictEqual(item, next)) ? container : [...container, next];
  }
  const index = /^(0|[1-9]\d*)$/.test(step) ? Number(step) : Number.POSITIVE_INFINITY;
  if (index >= container.length + Number(here === 'add')) return undefined;
  return container.toSpliced(index, Number(here !== 'add'), ...(here === 'remove' ? [] : [next]));
}

function applyOperation(object: unknown, { op, path, from = '', value }: Operation): unknown {
  const [to, source] = [stepsOf(path), stepsOf(from)];
  if (op === 'test') return isDeepStrictEqual(valueAt(object, to), value) ? object : undefined;
  if (op !== 'move' && op !== 'copy') return edited(object, to, op, value);
  const rest = edited(object, source, 'remove', undefined);
  return rest && edited(op === 'move' ? rest : object, to, 'add', valueAt(object, source));
}

/** Throws a SpecError for the first operation that does not fit the object. */
export function applyJsonPatch<T>(object: T, operations: readonly Operation[]): T {
  return operations.reduce((before, operation, index) => {
    const after = applyOperation(before, operation);
    if (after !== undefined) return after as T;
    const { op, path, from = path } = operation;
    const cause = op === 'test' ? `${quote(path)} has another value` : `there is no ${quote(from)} to ${op}`;
    throw new SpecError(`patch[${index}]`, cause);
  }, object);
}
