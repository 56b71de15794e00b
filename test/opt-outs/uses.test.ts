import { expect, it } from 'vitest';
import { Uses } from '../../src/controllers/opt-outs/uses.ts';

const HOUR = 3_600_000;
const use = (hour, scheduleName?) => ({
  uid: `u${hour}`,
  scheduleName,
  startTime: new Date(hour * HOUR).toISOString(),
});

it('counts the uses of one schedule that start less than a period before or after', () => {
  const uses = new Uses([use(9), use(1), use(5), use(4, 'other'), use(3)]);
  expect([2 * HOUR, 2 * HOUR + 1, 4 * HOUR + 1, undefined].map((period) => uses.near(use(5), period))).toEqual([
    1, 2, 4, 4,
  ]);
});
