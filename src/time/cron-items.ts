import { SpecError } from '../api/problems.ts';
import type { Schedule } from '../api/schedule.ts';
import { cronWords } from './cron-fields.ts';

/**
 * Each distinct item costs one call of cron-parser. All single values of the five fields, including names, come to
 * about 200.
 */
const MAX_ITEMS = 500;

/** Refuses schedules whose expressions have too many different items, such as `5` or `9-17/2`, between them. */
export function checkCronItems(schedules: Schedule[], field: string): void {
  const expressions = schedules.flatMap(({ cron = '', crons = [], until = '' }) => [cron, until, ...crons]);
  if (expressions.reduce((length, expression) => length + expression.length, 0) <= MAX_ITEMS) return;
  const items = new Set<string>();
  for (const expression of expressions) {
    for (const [position, word] of cronWords(expression).entries()) {
      for (const item of word.split(',')) items.add(`${position} ${item}`);
    }
    if (items.size <= MAX_ITEMS) continue;
    throw new SpecError(
      field,
      `its cron expressions have over ${MAX_ITEMS} different values, ranges and steps, which is the limit; ` +
        'write single values in place of some ranges and steps',
    );
  }
}
