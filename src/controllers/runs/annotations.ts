/** What the annotations `run-now` and `backfill` ask for. */
import { formatBytes, LIMITS } from '../../api/limits.ts';
import { BACKFILL_ANNOTATION, RUN_NOW_ANNOTATION } from '../../api/markers.ts';
import { isMap, type JsonMap, type KubeObject } from '../../api/objects.ts';
import { quote, SpecError } from '../../api/problems.ts';
import { fields, freeForm, integer, optional, scalar, text } from '../../api/schema.ts';
import { conformSpec } from '../../api/validation.ts';
import { DAY } from '../../time/instants.ts';
import { parseTime } from '../../time/timestamp.ts';
import type { Zone } from '../../time/zone.ts';
import { runNowToken } from './run-names.ts';
import type { Parameters } from './state.ts';

export function parseJson(value: string): unknown {
  try {
    return JSON.parse(value);
  } catch {
    return undefined;
  }
}

/** Throws a SpecError. Each run that has them keeps them in the status, which must stay small. */
export function parametersOf(given: JsonMap | undefined, field: string): Parameters | undefined {
  const entries = Object.entries(conformSpec(VARIABLES, given ?? {}, field));
  const texts = entries.map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]);
  if (JSON.stringify(texts).length > LIMITS.parameterBytes) {
    throw new SpecError(field, `are larger than ${formatBytes(LIMITS.parameterBytes)}`);
  }
  return texts.length > 0 ? Object.fromEntries(texts) : undefined;
}

export interface RunNow {
  token: string;
  variables?: JsonMap;
}

export function runNowOf({ metadata }: KubeObject): RunNow | undefined {
  const value = metadata.annotations?.[RUN_NOW_ANNOTATION];
  if (!value) return undefined;
  const json = value.trimStart().startsWith('{') ? parseJson(value) : undefined;
  const { id, variables = {}, ...others } = isMap(json) ? json : {};
  const hasId = (typeof id === 'string' && id !== '') || typeof id === 'number';
  if (!hasId || !isMap(variables) || Object.keys(others).length > 0) return { token: runNowToken(value) };
  return { token: runNowToken(String(id)), variables };
}

const VARIABLES = freeForm('');
const BackfillSchema = fields('', {
  id: scalar(),
  from: text(),
  to: text(),
  variables: optional(VARIABLES),
  maxParallel: optional(integer('', { minimum: 1, maximum: LIMITS.parallelBackfill })),
});

export interface BackfillRequest {
  id: string;
  /** The first and the last instant, before the stagger. */
  from: number;
  to: number;
  variables?: Parameters;
  maxParallel: number;
}

/** Reads the value of the `backfill` annotation. Throws a SpecError. */
export function parseBackfill(value: string, zone: Zone): BackfillRequest {
  const field = BACKFILL_ANNOTATION;
  const json = parseJson(value);
  if (!isMap(json)) {
    throw new SpecError(
      field,
      'is not a JSON object such as {"id": "march", "from": "2027-03-01", "to": "2027-03-07"}',
    );
  }
  const given = conformSpec(BackfillSchema, json, field);
  const id = String(given.id);
  if (id === '' || id.length > 63) throw new SpecError(`${field}.id`, 'must have 1 to 63 characters');
  const from = parseTime(given.from, zone, `${field}.from`);
  let to = parseTime(given.to, zone, `${field}.to`);
  const date = given.to.trim();
  if (/^[\d-]+$/.test(date)) to = zone.toInstant(Date.parse(date) + DAY) - 1;
  if (to < from) throw new SpecError(`${field}.to`, `${quote(given.to)} is before from`);
  return {
    id,
    from,
    to,
    variables: parametersOf(given.variables, `${field}.variables`),
    maxParallel: given.maxParallel ?? 1,
  };
}
