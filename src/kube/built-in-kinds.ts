/**
 * The published schemas of Kubernetes' own kinds. They stay two strings, and a line is taken apart when it is first
 * asked for, so a server holds only the types that its templates use.
 */
import type { ChildKind } from '../api/child-kinds.ts';
import { kindKey } from '../api/objects.ts';
import { KIND_LINES, TYPE_LINES } from './built-in-schemas.ts';

/**
 * `s` text, `i` a whole number, `n` a number, `b` a boolean, `q` text or a number, `*` anything, `[T` a list of T,
 * `{T` a map of T with any keys, or the name of a type with fields.
 */
export type FieldType = string;

const KINDS = new Map(KIND_LINES.split('\n').map((line) => [line.slice(0, line.indexOf(' ')), line.split(' ')]));

export function builtInKind(of: { apiVersion: string; kind: string }): (ChildKind & { type: FieldType }) | undefined {
  const [, plural, scope, type] = KINDS.get(kindKey(of)) ?? [];
  if (plural === undefined || type === undefined) return undefined;
  return { apiVersion: of.apiVersion, kind: of.kind, plural, namespaced: scope === 'Namespaced', type };
}

const FIELDS = new Map<FieldType, Map<string, FieldType>>();

/** Undefined for a type that has no fixed fields. */
export function fieldsOf(type: FieldType): ReadonlyMap<string, FieldType> | undefined {
  if (type.length === 1 || type[0] === '[' || type[0] === '{') return undefined;
  let fields = FIELDS.get(type);
  if (!fields) {
    const start = TYPE_LINES.indexOf(`\n${type} `) + type.length + 2;
    const words = TYPE_LINES.slice(start, TYPE_LINES.indexOf('\n', start)).split(' ');
    fields = new Map(words.map((word) => word.split(':') as [string, FieldType]));
    FIELDS.set(type, fields);
  }
  return fields;
}
