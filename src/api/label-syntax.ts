import type { LabelSelector } from './label-selector.ts';
import { quote, SpecError } from './problems.ts';

const WORD = '[A-Za-z0-9](?:[-\\w.]{0,61}[A-Za-z0-9])?';
const KEY = new RegExp(`^(?:[a-z0-9][-a-z0-9.]{0,252}/)?${WORD}$`);
const VALUE = new RegExp(`^(?:${WORD})?$`);

const WORD_RULE = 'up to 63 letters, digits, "-", "_" and ".", and starts and ends with a letter or digit';

/** Why the API server would refuse a label, or undefined if it would not. */
export function labelProblem(key: string, value: string): string | undefined {
  if (!KEY.test(key))
    return `is not a valid label key: after an optional prefix such as example.com/, a key has ${WORD_RULE}`;
  return VALUE.test(value) ? undefined : `${quote(value)} is not a valid label value: a value has ${WORD_RULE}`;
}

/**
 * Rejects a key or value that no label can have, such as `dev-*`. It would match nothing, or with `NotIn` everything.
 */
export function checkLabelSyntax({ matchLabels = {}, matchExpressions = [] }: LabelSelector, field: string): void {
  const check = (place: string, key: string, values: string[] = []): void => {
    const wrong = KEY.test(key) ? values.find((value) => !VALUE.test(value)) : key;
    if (wrong === undefined) return;
    const advice = 'a label has up to 63 letters, digits, "-", "_" and "."; for several values use the operator In';
    throw new SpecError(`${field}.${place}`, `${quote(wrong)} cannot be in a label: ${advice}`);
  };
  for (const [key, value] of Object.entries(matchLabels)) check('matchLabels', key, [value]);
  matchExpressions.forEach(({ key, values }, index) => {
    check(`matchExpressions[${index}]`, key, values);
  });
}
