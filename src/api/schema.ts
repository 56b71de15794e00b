/**
 * Builders for schemas that are always structural, so that one schema serves as TypeScript type, validator and CRD. Two
 * keywords are our own. `hint` is advice that is appended to a validation error. `crd` holds rules that only the API
 * server checks, because the hook has its own check with a better message. typebox is used only for types: loading it
 * would cost a server 15 MiB.
 */
import type { Static, TArray, TObject, TOptional, TProperties, TSchema, TUnsafe } from 'typebox';
import type { JsonMap } from './objects.ts';

export type { Static };

/** A schema as it is written, for values of type `T`. */
export const typed = <T>(schema: object): TUnsafe<T> => schema as TUnsafe<T>;

const optionals = new WeakSet<TSchema>();

/** For a property of `fields` that may be left out. */
export function optional<T extends TSchema>(schema: T): TOptional<T> {
  const copy = { ...schema };
  optionals.add(copy);
  return copy as TOptional<T>;
}

export interface CelRule {
  rule: string;
  message: string;
}

/** CEL rules for the API server to check at `kubectl apply`. */
export function celRules(...rules: CelRule[]): JsonMap {
  return { crd: { 'x-kubernetes-validations': rules } };
}

export function fields<P extends TProperties>(description: string, properties: P, more: JsonMap = {}): TObject<P> {
  const required = Object.keys(properties).filter((key) => !optionals.has(properties[key] as TSchema));
  const shape = { type: 'object', ...(required.length > 0 && { required }), properties };
  return { ...shape, description, additionalProperties: false, ...more } as unknown as TObject<P>;
}

export function list<T extends TSchema>(description: string, item: T, more: JsonMap = {}): TArray<T> {
  return { type: 'array', items: item, description, ...more } as unknown as TArray<T>;
}

export function mapOf<T extends TSchema>(
  description: string,
  value: T,
  more: JsonMap = {},
): TUnsafe<Record<string, Static<T>>> {
  return typed({ type: 'object', description, additionalProperties: value, ...more });
}

export function text(description?: string, more: JsonMap = {}): TUnsafe<string> {
  return typed({ type: 'string', description, ...more });
}

export function flag(description: string): TUnsafe<boolean> {
  return typed({ type: 'boolean', description });
}

export function integer(description: string, more: JsonMap = {}): TUnsafe<number> {
  return typed({ type: 'integer', description, ...more });
}

export function number(description: string): TUnsafe<number> {
  return typed({ type: 'number', description });
}

export function choice<const T extends readonly string[]>(description: string, values: T): TUnsafe<T[number]> {
  return typed({ type: 'string', description, enum: values });
}

/** A time that a hook or the API server wrote. Times that users type are plain text, read by src/time. */
export function timestamp(description: string): TUnsafe<string> {
  return text(description, { format: 'date-time' });
}

/** A map whose contents are not ours to check, such as a template. */
export function freeForm(description: string): TUnsafe<JsonMap> {
  return typed({ type: 'object', description, 'x-kubernetes-preserve-unknown-fields': true });
}

export type Scalar = string | number | boolean;

export function scalar(description?: string): TUnsafe<Scalar> {
  return typed({ type: ['string', 'number', 'boolean'], description });
}

export function textOr<T extends TObject>(map: T): TUnsafe<string | Static<T>> {
  return typed({ ...map, type: ['string', 'object'] });
}

export function integerOrText(description?: string, more: JsonMap = {}): TUnsafe<string | number> {
  return typed({ type: ['integer', 'string'], description, ...more });
}

export const DURATION_PATTERN = '^ *(([0-9]+([.][0-9]*)?|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h|d|w) *)+$';
export const DURATION_HINT = 'a duration is a number with a unit (s, m, h, d, w), such as 90s, 1h30m or 2d';

export function duration(description: string): TUnsafe<string> {
  return text(description, {
    maxLength: 40,
    hint: DURATION_HINT,
    ...celRules({ rule: `self.matches('${DURATION_PATTERN}') && self.matches('[1-9]')`, message: DURATION_HINT }),
  });
}

/** For the fields named `duration`, where a bare number is minutes. */
export function durationOrMinutes(description: string): TUnsafe<string | number> {
  return integerOrText(`${description} A bare number is minutes.`, {
    maxLength: 40,
    minimum: 1,
    hint: DURATION_HINT,
    crd: { pattern: `${DURATION_PATTERN}|^ *[0-9]+ *$` },
  });
}

export const NAME_PATTERN = '^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$';
export const LABEL_NAME_PATTERN = '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$';

export function objectName(description: string): TUnsafe<string> {
  const hint = 'a name has lower-case letters, digits, "-" and ".", and starts and ends with a letter or digit';
  return text(description, { maxLength: 253, pattern: NAME_PATTERN, hint });
}

/** The name of a namespace, or of an item in a list of ours. */
export function shortName(description: string): TUnsafe<string> {
  const hint = 'a name has lower-case letters, digits and "-", and starts and ends with a letter or digit';
  return text(description, { maxLength: 63, pattern: LABEL_NAME_PATTERN, hint });
}

export const descriptionField = optional(text('A free-text note. The controller ignores it.', { maxLength: 4096 }));
