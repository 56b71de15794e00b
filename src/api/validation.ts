import { Ajv, type ErrorObject, type Options } from 'ajv';
import type { Static, TSchema } from 'typebox';
import { inexactError } from './inexact-integers.ts';
import { formatBytes, LIMITS } from './limits.ts';
import { quote, SpecError } from './problems.ts';

/** `Date.parse` reads every text that matches this, with the same result in any local time zone. */
const RFC_3339 =
  /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;

const OPTIONS: Options = {
  verbose: true,
  allowUnionTypes: true,
  strictTypes: false,
  // Our own schemas need no check against the meta-schema, which costs start-up time and memory.
  validateSchema: false,
  meta: false,
  keywords: ['hint', 'crd', 'x-kubernetes-preserve-unknown-fields'],
  formats: { 'date-time': RFC_3339 },
};
const strict = new Ajv(OPTIONS);
const lenient = new Ajv({ ...OPTIONS, removeAdditional: true });

const TYPE_WORDS: Record<string, string> = {
  object: 'a map',
  array: 'a list',
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  null: 'null',
};

function fieldOf(root: string, pointer: string): string {
  const steps = pointer.split('/').slice(1);
  const path = steps.map((step) => (/^\d+$/.test(step) ? `[${step}]` : `.${step.replaceAll('~1', '/')}`));
  return `${root}${path.join('')}`.replace(/^\./, '');
}

function explain({ keyword, params, data, parentSchema, message }: ErrorObject): string {
  switch (keyword) {
    case 'type': {
      const allowed = [params.type as string | string[]].flat().map((type) => TYPE_WORDS[type]);
      const quotable = allowed.includes('text') && typeof data !== 'object' && !parentSchema?.hint;
      return `must be ${allowed.join(' or ')}, not ${quote(data)}${quotable ? '; put it in quotes' : ''}`;
    }
    case 'enum':
      return `${quote(data)} is not one of ${(params.allowedValues as string[]).join(', ')}`;
    case 'pattern':
    case 'format':
      return `${quote(data)} is not valid`;
    case 'minimum':
      return `must be at least ${params.limit}, not ${data}`;
    case 'maximum':
      return `must be at most ${params.limit}, not ${data}`;
    case 'maxItems':
      return `has ${(data as unknown[]).length} items; the limit is ${params.limit}`;
    case 'maxLength':
      return `has ${(data as string).length} characters; the limit is ${params.limit}`;
    case 'minItems':
    case 'minLength':
      return 'must not be empty';
    default:
      return message ?? 'is not valid';
  }
}

function toSpecError(root: string, error: ErrorObject): SpecError {
  const { keyword, params, parentSchema, instancePath } = error;
  if (keyword === 'required') {
    return new SpecError(fieldOf(root, `${instancePath}/${params.missingProperty}`), 'is required');
  }
  if (keyword === 'additionalProperties') {
    const known = Object.keys(parentSchema?.properties ?? {}).join(', ');
    return new SpecError(`${fieldOf(root, instancePath)}.${params.additionalProperty}`, `unknown field; use ${known}`);
  }
  const hint = parentSchema?.hint ? `; ${parentSchema.hint}` : '';
  return new SpecError(fieldOf(root, instancePath), explain(error) + hint);
}

/**
 * Limits the depth and size of a user's value. Call it first, because the code that processes the value recurses and
 * copies.
 */
export function checkNesting(root: unknown, field: string): void {
  let bytes = 0;
  const visit = (value: unknown, levels: number): void => {
    bytes += typeof value === 'string' ? value.length + 2 : 2;
    if (bytes > LIMITS.specBytes) throw new SpecError(field, `is larger than ${formatBytes(LIMITS.specBytes)}`);
    if (Number.isNaN(value)) throw inexactError(root, field);
    if (typeof value !== 'object' || value === null) return;
    if (levels === 0) throw new SpecError(field, `is nested more than ${LIMITS.nesting} levels deep`);
    if (Array.isArray(value)) {
      for (const item of value) visit(item, levels - 1);
      return;
    }
    for (const key in value) {
      bytes += key.length + 3;
      visit((value as Record<string, unknown>)[key], levels - 1);
    }
  };
  visit(root, LIMITS.nesting);
}

function check<T extends TSchema>(ajv: Ajv, schema: T, value: unknown, field: string): Static<T> {
  if (value === undefined) throw new SpecError(field, 'is required');
  // ajv keeps each compiled schema, by identity.
  const validate = ajv.compile(schema);
  if (validate(value)) return value as Static<T>;
  throw toSpecError(field, validate.errors?.[0] as ErrorObject);
}

/** Returns `value` with the type of `schema`, or throws a SpecError for its first fault. */
export function conform<T extends TSchema>(schema: T, value: unknown, field: string): Static<T> {
  return check(strict, schema, value, field);
}

/** As `conform`, for what a hook stored. Unknown fields are removed: a later release may have written them. */
export function conformStored<T extends TSchema>(schema: T, value: unknown, field: string): Static<T> {
  checkNesting(value, field);
  return check(lenient, schema, value, field);
}

/** As `conform`, for a value with free-form parts. */
export function conformSpec<T extends TSchema>(schema: T, value: unknown, field = 'spec'): Static<T> {
  checkNesting(value, field);
  return conform(schema, value, field);
}
