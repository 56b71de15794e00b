/** `npm run bench:events -- [ROUNDS]`: how late 1,000 runs that are due together are, with Events and without. */
import { table } from '../../src/text/terminal.ts';
import { REAL_METACONTROLLER } from '../cluster/support/index.ts';
import { median, percentile } from './figures.ts';
import { cronResources } from './lateness.ts';

if (!REAL_METACONTROLLER) throw new Error('Lateness is measured on the real Metacontroller: set METACONTROLLER_BIN');

const p99s = { on: [], off: [] };
for (let round = 0; round < Number(process.argv[2] ?? 4); round++) {
  // Each goes first as often as the other, so that a drift of the machine favours neither.
  for (const events of round % 2 === 0 ? ['on', 'off'] : ['off', 'on']) {
    const { samples, cpu, requests } = await cronResources(1000, {
      secondsEach: 0.04,
      hookFlags: ['--events', events],
    });
    p99s[events].push(percentile(samples, 0.99));
    const seconds = Object.values(cpu).reduce((sum, one) => sum + one);
    console.error(`${events}: p99 ${p99s[events].at(-1)} s, CPU ${seconds.toFixed(1)} s, ${JSON.stringify(requests)}`);
  }
}
const rows = Object.entries(p99s).map(([events, values]) => [events, median(values).toFixed(2), values.join(', ')]);
console.log(table([['Events', 'Median p99, s', 'Rounds'], ...rows]).join('\n'));
console.log(`\nOn, over off: ${(median(p99s.on) / median(p99s.off)).toFixed(2)}. The aim is at most 1.1.`);
