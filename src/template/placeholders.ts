import { parseMarked } from '../api/inexact-integers.ts';
import { formatBytes, LIMITS } from '../api/limits.ts';
import { isMap, type JsonMap } from '../api/objects.ts';
import { attempt, clip, quote, SpecError, someOf } from '../api/problems.ts';
import type { Variables } from '../api/template.ts';
import { checkNesting } from '../api/validation.ts';

/** The value of a placeholder: `text` inside a longer string, and `whole` if the string is only the placeholder. */
export interface Value {
  text: string;
  whole: unknown;
  /** Present only for times. Applies filters such as `add:-1d|format:%F`. Throws a SpecError without a field. */
  withFilters?(filters: string): string;
}

/** The placeholders that may be used, by their full names: `run.name`, `vars.size`. */
export type Scope = Map<string, Value>;

/**
 * Other languages write `${...}` too, so text with a space inside is a placeholder only where it is plainly a time
 * with a filter: `${run.date | add:-1d}` is one, and `${run.date || today}` is not.
 */
const INSIDE = /((?:run|vars)\.[^{} ]{0,100}|run\.(?:startTime|endTime|previousTime|date) *\| *[A-Za-z][^{}\n]{0,200})/;
const PLACEHOLDER = new RegExp(String.raw`\$(\$?)\{ *${INSIDE.source} *\}`, 'g');

/** `text`, written so that nothing in it is taken for a placeholder. */
export function escapePlaceholders(text: string): string {
  return text.replace(PLACEHOLDER, '$$$&');
}

interface Placeholder {
  written: string;
  /** The text between the braces. `name` and `filters` are its parts before and after the first `|`. */
  inside: string;
  name: string;
  filters?: string;
}

/** A string, split into placeholders and the literal text between them. */
type Parts = (string | Placeholder)[];

function partsOf(text: string): Parts {
  const parts: Parts = [];
  let end = 0;
  for (const { 0: written, 1: escaped, 2: inside = '', index } of text.matchAll(PLACEHOLDER)) {
    const [name = '', ...filters] = inside.split('|');
    if (index > end) parts.push(text.slice(end, index));
    parts.push(
      escaped
        ? written.slice(1)
        : { written, inside, name: name.trimEnd(), filters: filters.length > 0 ? filters.join('|') : undefined },
    );
    end = index + written.length;
  }
  return end < text.length ? [...parts, text.slice(end)] : parts;
}

/** The name in each placeholder of `text`. */
export function placeholdersIn(text: string): string[] {
  return text.includes('${') ? partsOf(text).flatMap((part) => (typeof part === 'string' ? [] : part.name)) : [];
}

export function textValue(text: string): Value {
  return { text, whole: text };
}

function jsonValue(text: string, field: string): Value {
  let whole: unknown;
  try {
    whole = parseMarked(text);
  } catch {
    throw new SpecError(field, `${quote(text)} is not JSON; put a string in double quotes, or use valueType text`);
  }
  checkNesting(whole, field);
  return { text: typeof whole === 'string' ? whole : JSON.stringify(whole), whole };
}

/** The scope of several lists of variables, each with its field. A later list wins. */
export function variableScope(...lists: [variables: Variables | undefined, field: string][]): Scope {
  const scope: Scope = new Map();
  for (const [variables = [], field] of lists) {
    variables.forEach(({ name, value, valueType }, index) => {
      if (variables.findIndex((other) => other.name === name) < index) {
        throw new SpecError(`${field}[${index}].name`, `${quote(name)} is defined twice`);
      }
      scope.set(`vars.${name}`, valueType === 'json' ? jsonValue(value, `${field}[${index}].value`) : textValue(value));
    });
  }
  return scope;
}

function unknownPlaceholder(name: string, inside: string, scope: Scope): string {
  const prefix = name.slice(0, name.indexOf('.') + 1);
  const known = [...scope.keys()].filter((key) => key.startsWith(prefix));
  let advice = known.length > 0 ? `use ${someOf(known, 10)}` : 'define it in spec.variables';
  if (prefix === 'run.' && known.length === 0) advice = 'run placeholders are available only in the objects of a run';
  else if (name === 'run.endTime') advice = 'it needs schedule.duration, until or endTime';
  else if (name === 'run.previousTime') advice = 'it needs a schedule that repeats';
  return `\${${name}} is not defined; ${advice}. For the text itself, write $\${${inside}}`;
}

/** The value of a placeholder, or the reason why it has none. */
function evaluate({ inside, name, filters }: Placeholder, scope: Scope): Value | string {
  const value = scope.get(name);
  if (!value) return unknownPlaceholder(name, inside, scope);
  if (filters === undefined) return value;
  const text = attempt(() => value.withFilters?.(filters));
  if (typeof text === 'string') return textValue(text);
  return `\${${clip(inside, 120)}}: ${text?.problem ?? `${name} is not a time, so it takes no filter`}`;
}

/** Lists and maps in which `fill` found no placeholder, so that 500 replicas do not each search them. */
const plain = new WeakSet<object>();
/** Fewer values are quicker to search again than to remember. */
const MIN_CACHED_VALUES = 64;
/** A cache of the strings that `fill` has parsed. The replicas of a run share one cache. */
export type KnownTexts = Map<string, Parts>;

/**
 * A copy of `object` with its placeholders replaced, in keys too. Values are inserted into the parsed object and are
 * not searched for placeholders again, so they cannot inject structure. Nested parts without placeholders are shared,
 * not copied.
 */
export function fill(object: JsonMap, scope: Scope, field: string, known: KnownTexts = new Map()): JsonMap {
  const path: (string | number)[] = [];
  const hasRun = scope.has('run.name');
  let added = 0;
  let visited = 0;
  let placeholderTexts = 0;
  const lookUp = (placeholder: Placeholder): Value => {
    // Outside a run, a placeholder with spaces is assumed to belong to another language, and is left as it is.
    if (!hasRun && placeholder.inside.includes(' ')) return textValue(placeholder.written);
    const value = evaluate(placeholder, scope);
    if (typeof value !== 'string') {
      added += value.text.length;
      if (added <= LIMITS.objectBytes) return value;
    }
    const where = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
    const tooLarge = `its placeholders make the object larger than ${formatBytes(LIMITS.objectBytes)}`;
    throw new SpecError(field + where, typeof value === 'string' ? value : tooLarge);
  };
  const partsIn = (text: string): Parts => {
    const parts = known.get(text) ?? partsOf(text);
    known.set(text, parts);
    return parts;
  };
  const joined = (parts: Parts): string =>
    parts.map((part) => (typeof part === 'string' ? part : lookUp(part).text)).join('');
  const fillMap = (map: JsonMap): JsonMap => {
    const keys = Object.keys(map);
    if (keys.some((key) => key.includes('${'))) {
      placeholderTexts++;
      return Object.fromEntries(keys.map((key) => [joined(partsIn(key)), visit(map[key], key)]));
    }
    let copy = map;
    for (const key of keys) {
      const filled = visit(map[key], key);
      if (filled === map[key]) continue;
      if (copy === map) copy = { ...map };
      copy[key] = filled;
    }
    return copy;
  };
  const fillList = (list: unknown[]): unknown[] => {
    const filled = list.map(visit);
    return filled.some((item, index) => item !== list[index]) ? filled : list;
  };
  const visit = (value: unknown, step?: string | number): unknown => {
    visited++;
    if (typeof value === 'string' ? !value.includes('${') : typeof value !== 'object' || value === null) return value;
    if (typeof value === 'object' && plain.has(value as object)) return value;
    const [visitedBefore, placeholderTextsBefore] = [visited, placeholderTexts];
    if (step !== undefined) path.push(step);
    let filled: unknown;
    if (isMap(value)) {
      filled = fillMap(value);
    } else if (Array.isArray(value)) {
      filled = fillList(value);
    } else {
      placeholderTexts++;
      const parts = partsIn(value as string);
      filled = parts.length === 1 && typeof parts[0] === 'object' ? lookUp(parts[0]).whole : joined(parts);
    }
    path.pop();
    if (placeholderTexts === placeholderTextsBefore && visited - visitedBefore >= MIN_CACHED_VALUES)
      plain.add(value as object);
    return filled;
  };
  return { ...fillMap(object) };
}
