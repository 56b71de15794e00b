import { SpecError } from './problems.ts';
import { choice, fields, list, mapOf, optional, type Static, text } from './schema.ts';

const properties = {
  matchLabels: optional(mapOf('Labels that must have these values.', text())),
  matchExpressions: optional(
    list(
      'Requirements that must all hold.',
      fields('A requirement on one label.', {
        key: text('The label.', { minLength: 1 }),
        operator: choice('How the value of the label is compared with `values`.', [
          'In',
          'NotIn',
          'Exists',
          'DoesNotExist',
        ]),
        values: optional(
          list('The values to compare with. Required for `In` and `NotIn`, and not allowed otherwise.', text()),
        ),
      }),
      { maxItems: 64 },
    ),
  ),
};

/** A Kubernetes label selector. An empty one selects everything. */
export function labelSelector(description: string): ReturnType<typeof fields<typeof properties>> {
  return fields(description, properties);
}
export type LabelSelector = Static<ReturnType<typeof labelSelector>>;

/** Refuses `values` that do not suit the operator of a requirement. */
export function checkValues({ operator, values }: { operator: string; values?: unknown[] }, field: string): void {
  const takesValues = operator !== 'Exists' && operator !== 'DoesNotExist';
  if (takesValues !== Boolean(values?.length)) {
    throw new SpecError(`${field}.values`, `${takesValues ? 'is required' : 'must be empty'} with ${operator}`);
  }
}

export function checkLabelSelector(selector: LabelSelector, field: string): void {
  selector.matchExpressions?.forEach((requirement, index) => {
    checkValues(requirement, `${field}.matchExpressions[${index}]`);
  });
}

/** Whether a value, undefined if absent, meets a set-based requirement. */
export function meets(value: string | undefined, operator: string, values: readonly string[] = []): boolean {
  if (operator === 'Exists' || operator === 'DoesNotExist') return (value !== undefined) === (operator === 'Exists');
  return (value !== undefined && values.includes(value)) === (operator === 'In');
}

export function selectsLabels(selector: LabelSelector, labels: Record<string, string> = {}): boolean {
  const label = (key: string): string | undefined => (Object.hasOwn(labels, key) ? labels[key] : undefined);
  return (
    Object.entries(selector.matchLabels ?? {}).every(([key, value]) => label(key) === value) &&
    (selector.matchExpressions ?? []).every(({ key, operator, values }) => meets(label(key), operator, values))
  );
}
