import type { Selector, SelectorTerm } from '../../api/completion.ts';
import { canonicalJson } from '../../api/hash.ts';
import { checkValues, meets } from '../../api/label-selector.ts';
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { SpecError } from '../../api/problems.ts';
import type { Scalar } from '../../api/schema.ts';
import { conditionsOf } from '../../kube/conditions.ts';

export type Test = (object: KubeObject, parent: KubeObject) => boolean;

interface Requirement {
  key: string;
  operator: string;
  values?: Scalar[];
}

/** `status.phase`; `\.` is a dot, and `[0]` may stand for `.0`. */
function parsePath(path: string): string[] {
  if (!/^\.|[[\\]/.test(path)) return path.split('.');
  const dotted = path.replace(/\[(\d+)\]/g, '.$1').replace(/^\./, '');
  return dotted.split(/(?<!\\)\./).map((step) => step.replaceAll('\\.', '.'));
}

function textOf(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  return typeof value === 'object' ? canonicalJson(value) : String(value);
}

const numberOf = (value: unknown): number => (textOf(value)?.trim() ? Number(textOf(value)) : Number.NaN);

function valueTest(path: string[], requirement: Requirement, field: string): Test {
  const { operator, values = [] } = requirement;
  checkValues(requirement, field);
  if (operator !== 'Gt' && operator !== 'Lt') {
    const texts = values.map(String);
    return (object) => meets(textOf(valueAt(object, path)), operator, texts);
  }
  const bound = numberOf(values[0]);
  if (values.length > 1 || Number.isNaN(bound))
    throw new SpecError(`${field}.values`, `must be one number with ${operator}`);
  return (object) => (numberOf(valueAt(object, path)) - bound) * (operator === 'Gt' ? 1 : -1) > 0;
}

function sliceTest({ key, operator, values = [] }: Requirement, field: string): Test {
  const exact = operator.endsWith('Equals');
  if (!exact) checkValues({ operator, values }, field);
  const path = parsePath(key);
  const wanted = values.map(String).sort();
  return (object) => {
    const list = valueAt(object, path);
    const items = Array.isArray(list) ? list.map(textOf).sort() : [];
    const holds = exact
      ? items.length === wanted.length && wanted.every((value, index) => items[index] === value)
      : wanted.every((value) => items.includes(value));
    return holds !== operator.startsWith('Not');
  };
}

const WATCHED_PATHS: Record<string, string> = {
  EqualsWatchUID: 'metadata.uid',
  EqualsWatchName: 'metadata.name',
  EqualsWatchNamespace: 'metadata.namespace',
};

function referenceTest(reference: string | { key: string; refKey?: string; operator?: string }): Test {
  const { key, refKey = key, operator = 'Equals' } = typeof reference === 'string' ? { key: reference } : reference;
  const [path, parentPath] = [parsePath(key), parsePath(WATCHED_PATHS[operator] ?? refKey)];
  return (object, parent) => {
    const value = textOf(valueAt(object, path));
    // Two absent fields do not agree: a misspelt path would end every run at once.
    return (value !== undefined && value === textOf(valueAt(parent, parentPath))) !== (operator === 'NotEquals');
  };
}

function conditionTest({ type, status = 'True', reason }: NonNullable<SelectorTerm['matchConditions']>[number]): Test {
  // An unquoted True reaches us as a boolean.
  const wanted = String(status).toLowerCase();
  return (object) =>
    conditionsOf(object).some(
      (condition) =>
        condition.type === type &&
        textOf(condition.status)?.toLowerCase() === wanted &&
        (reason === undefined || condition.reason === reason),
    );
}

const VALUE_PARTS = [
  ['matchLabels', 'matchLabelExpressions', (key: string): string[] => ['metadata', 'labels', key]],
  ['matchAnnotations', 'matchAnnotationExpressions', (key: string): string[] => ['metadata', 'annotations', key]],
  ['matchFields', 'matchFieldExpressions', parsePath],
] as const;

function compileTerm(term: SelectorTerm, field: string): Test {
  const tests = [
    ...VALUE_PARTS.flatMap(([map, list, pathOf]) => [
      ...Object.entries(term[map] ?? {}).map(([key, value]) =>
        valueTest(pathOf(key), { key, operator: 'In', values: [value] }, field),
      ),
      ...(term[list] ?? []).map((item, index) => valueTest(pathOf(item.key), item, `${field}.${list}[${index}]`)),
    ]),
    ...Object.entries(term.matchSlice ?? {}).map(([key, values]) =>
      sliceTest({ key, operator: 'Equals', values }, field),
    ),
    ...(term.matchSliceExpressions ?? []).map((item, index) =>
      sliceTest(item, `${field}.matchSliceExpressions[${index}]`),
    ),
    ...[...(term.matchReference ?? []), ...(term.matchReferenceExpressions ?? [])].map(referenceTest),
    ...(term.matchConditions ?? []).map(conditionTest),
  ];
  if (tests.length === 0) throw new SpecError(field, 'is empty, and would match any object at once');
  return (object, parent) => tests.every((test) => test(object, parent));
}

export function compileSelector({ selectorTerms }: Selector, field: string): Test {
  const terms = selectorTerms.map((term, index) => compileTerm(term, `${field}.selectorTerms[${index}]`));
  return (object, parent) => terms.some((term) => term(object, parent));
}
