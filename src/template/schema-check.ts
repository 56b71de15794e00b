/**
 * Checks templates against the schemas of built-in kinds. The API server silently drops an unknown field that
 * Metacontroller sends, so the author would not find out.
 */
import type { Verdict } from '../api/conditions.ts';
import { isMap, valueAt } from '../api/objects.ts';
import { clip, quote } from '../api/problems.ts';
import { builtInKind, type FieldType, fieldsOf } from '../kube/built-in-kinds.ts';
import { KUBERNETES_RELEASE } from '../kube/built-in-schemas.ts';
import { adviceFor, type Level } from './field-advice.ts';
import { labelFaults } from './label-check.ts';
import type { TemplateObject } from './shared-template.ts';

/** With `"false"`, an object is not checked: it may use a field of another release. */
const CHECK_SCHEMA_ANNOTATION = 'cronresource.io/check-schema';

export interface SchemaFault {
  field: string;
  problem: string;
}

const SCALARS: Record<string, [words: string, fits: (value: unknown) => boolean] | undefined> = {
  s: ['text', (value) => typeof value === 'string'],
  i: ['a whole number', Number.isInteger],
  n: ['a number', (value) => typeof value === 'number'],
  b: ['true or false', (value) => typeof value === 'boolean'],
  q: ['text or a number', (value) => typeof value === 'string' || typeof value === 'number'],
};

/** Describes the type of a value. It never shows the value, which may come from a Secret. */
function wordsFor(value: unknown): string {
  if (typeof value === 'object') return quote(value);
  return typeof value === 'string' ? 'text' : `a ${typeof value}`;
}

type Step = string | number;
const pathOf = (steps: readonly Step[]): string =>
  steps.map((step) => (typeof step === 'number' ? `[${step}]` : `.${clip(step, 100)}`)).join('');

/** Adds the faults of one value to `faults`, until there are `most`. */
function check({ field, object }: TemplateObject, root: FieldType, faults: SchemaFault[], most: number): void {
  const steps: Step[] = [];
  /** The type of the value before each step. */
  const types: FieldType[] = [];
  const report = (problem: string): void => {
    faults.push({ field: field + pathOf(steps), problem });
  };
  const mismatch = (value: unknown, wanted: string): void => {
    // The value of a placeholder is not known yet, so its type cannot be checked.
    if (typeof value === 'string' && value.startsWith('${')) return;
    const advice = wanted === 'text' && typeof value !== 'object' ? '; put it in quotes' : '';
    report(`must be ${wanted}, not ${wordsFor(value)}${advice}`);
  };
  const unknown = (key: string): void => {
    const levels = types.map((type, depth): Level => ({ type, path: pathOf(steps.slice(0, depth)).slice(1) }));
    const advice = adviceFor(
      key,
      levels.filter(({ type }) => fieldsOf(type)),
    );
    const waiver = `if yours has it, annotate the object ${CHECK_SCHEMA_ANNOTATION}: "false"`;
    report(advice ? `unknown field; ${advice}` : `unknown field in Kubernetes ${KUBERNETES_RELEASE}; ${waiver}`);
  };
  const enter = (step: Step, value: unknown, holder: FieldType, type: FieldType | undefined): void => {
    if (value === null || value === undefined || faults.length >= most) return;
    steps.push(step);
    types.push(holder);
    if (type !== undefined) visit(value, type);
    else if (!String(step).includes('${')) unknown(String(step));
    steps.pop();
    types.pop();
  };
  const visit = (value: unknown, type: FieldType): void => {
    if (type.length === 1) {
      const scalar = SCALARS[type];
      if (scalar && !scalar[1](value)) mismatch(value, scalar[0]);
    } else if (type[0] === '[') {
      if (!Array.isArray(value)) mismatch(value, 'a list');
      else for (let index = 0; index < value.length; index++) enter(index, value[index], type, type.slice(1));
    } else if (isMap(value)) {
      const fields = fieldsOf(type);
      for (const key in value) enter(key, value[key], type, fields ? fields.get(key) : type.slice(1));
    } else {
      mismatch(value, 'a map');
    }
  };
  visit(object, root);
}

/** The first faults in the objects of built-in kinds, and in `jobSpecs`, each of which is the `spec` of a Job. */
export function schemaFaults(
  objects: readonly TemplateObject[],
  jobSpecs: readonly TemplateObject[] = [],
  most = 100,
): SchemaFault[] {
  const faults: SchemaFault[] = [];
  for (const source of objects) {
    const { apiVersion, kind } = source.object;
    const builtIn = typeof apiVersion === 'string' && typeof kind === 'string' && builtInKind({ apiVersion, kind });
    const isWaived = valueAt(source.object, ['metadata', 'annotations', CHECK_SCHEMA_ANNOTATION]) === 'false';
    if (builtIn && !isWaived) check(source, builtIn.type, faults, most);
    faults.push(...labelFaults(source).slice(0, most - faults.length));
  }
  for (const source of jobSpecs) {
    const waiver = valueAt(source.object, ['template', 'metadata', 'annotations', CHECK_SCHEMA_ANNOTATION]);
    if (waiver !== 'false') check(source, 'JobSpec', faults, most);
  }
  return faults;
}

/** The type of the condition that `schemaVerdict` returns. The condition is present only while it is False. */
export const SCHEMA_CONDITION = 'TemplateValid';
const MAX_FAULTS_IN_CONDITION = 3;

/**
 * A warning, or undefined. It does not block anything, because the API server accepts an object with an unknown field.
 */
export function schemaVerdict(
  objects: readonly TemplateObject[],
  jobSpecs: readonly TemplateObject[] = [],
): Verdict | undefined {
  const faults = schemaFaults(objects, jobSpecs, MAX_FAULTS_IN_CONDITION);
  if (faults.length === 0) return undefined;
  const message = faults.map(({ field, problem }) => `${clip(field, 400)}: ${clip(problem, 400)}`).join(' | ');
  return { status: 'False', reason: 'SchemaMismatch', message };
}
