/** `npm run bench -- [--only hook,growth,one,untuned,thousand,first-burst,unwatched,canned,ten-thousand,least-ten-thousand] [--rounds 3] [--plot docs/lateness.svg]` */
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { table } from '../../src/text/terminal.ts';
import { REAL_METACONTROLLER } from '../cluster/support/index.ts';
import { median, percentile } from './figures.ts';
import { GROWTH, microsecondsPerSync } from './growth.ts';
import { hookAndBareCost } from './hook-cost.ts';
import { cannedHook, cronJobs, cronResources, firstBurst, leastHook, plainPosts } from './lateness.ts';
import { latenessPlot } from './plot.ts';

const { values: options } = parseArgs({
  options: { only: { type: 'string' }, rounds: { type: 'string', default: '3' }, plot: { type: 'string' } },
});

/** Every figure, with one value from each round. */
const figures = new Map<string, number[]>();
const curves = new Map<string, number[][]>();

function note(name: string, value: number) {
  figures.set(name, [...(figures.get(name) ?? []), value]);
  console.error(`${name}: ${format(value)}`);
}

function noteLateness(name: string, samples: number[]) {
  curves.set(name, [...(curves.get(name) ?? []), samples]);
  note(name, percentile(samples, 0.99));
}

const format = (value: number) => String(Number(value.toPrecision(value >= 1000 ? 5 : 3)));
const figure = (name: string) => median(figures.get(name) ?? [Number.NaN]);

const OURS = '1,000 due, p99 s: CronResource';
const STOCK = '1,000 due, p99 s: CronJob as shipped';
const LEAST = '1,000 due, p99 s: the least hook under Metacontroller';
const CANNED = '1,000 due, p99 s: our answers, canned';
const BESIDE_CANNED = '1,000 due, p99 s: CronResource, beside the canned answers';
const POSTS = '1,000 due, p99 s: plain POSTs';
const burst = (start: string) => `1,000 new, p99 s of their first slot: ${start} start`;
const tuned = (workers: number) => `1,000 due, p99 s: CronJob at our rate limit, ${workers} workers`;
/** The first round tries them all, and later ones repeat the best. */
let workerCounts = [20, 50, 200];

const PARTS = {
  async hook() {
    for (const [name, cost] of Object.entries(await hookAndBareCost())) {
      note(`CPU µs a request: ${name}`, cost.microseconds);
      note(`peak MiB: ${name}`, cost.memory);
    }
  },
  async growth() {
    for (const [name, requestAt] of Object.entries(GROWTH)) {
      note(`µs a sync, ${name}: usual`, await microsecondsPerSync(await requestAt(1)));
      note(`µs a sync, ${name}: large`, await microsecondsPerSync(await requestAt(10)));
    }
  },
  async one() {
    note('1 due, s: CronResource', (await cronResources(1)).samples[0]);
    note('1 due, s: CronJob', (await cronJobs(1))[0]);
  },
  async untuned() {
    const flags = ['--client-go-qps=5', '--client-go-burst=10', '--workers=5'];
    const { samples } = await cronResources(50, { flags, secondsEach: 0.8 });
    noteLateness("50 due, p99 s: CronResource at Metacontroller's defaults", samples);
    noteLateness('50 due, p99 s: CronJob as shipped', await cronJobs(50));
  },
  async thousand() {
    const { samples, requests, cpu } = await cronResources(1000);
    noteLateness(OURS, samples);
    for (const [name, seconds] of Object.entries(cpu)) note(`1,000 due, CPU s: ${name}`, seconds);
    for (const [name, count] of Object.entries(requests)) note(`to start one run: ${name}`, count / 1000);
    const least = await leastHook(1000);
    noteLateness(LEAST, least.samples);
    for (const [name, seconds] of Object.entries(least.cpu)) note(`1,000 due, least hook, CPU s: ${name}`, seconds);
    noteLateness(POSTS, await plainPosts(1000));
    for (const workers of workerCounts) noteLateness(tuned(workers), await cronJobs(1000, workers));
    workerCounts = workerCounts.toSorted((a, b) => figure(tuned(a)) - figure(tuned(b))).slice(0, 1);
    // It waits on its rate limit, so one round says all.
    if (!figures.has(STOCK)) noteLateness(STOCK, await cronJobs(1000));
  },
  async 'first-burst'() {
    for (const start of ['warm', 'cold'] as const) noteLateness(burst(start), await firstBurst(1000, start));
  },
  async unwatched() {
    noteLateness(burst('unwatched'), await firstBurst(1000, 'unwatched'));
  },
  async canned() {
    note(BESIDE_CANNED, percentile((await cronResources(1000)).samples, 0.99));
    const { samples, requests, cpu } = await cannedHook(1000);
    note(CANNED, percentile(samples, 0.99));
    note('1,000 due, canned answers: status writes', requests.statusWrites);
    for (const [name, seconds] of Object.entries(cpu)) note(`1,000 due, canned answers, CPU s: ${name}`, seconds);
  },
  async 'ten-thousand'() {
    const { samples, memory, idle } = await cronResources(10_000, { waiting: true });
    note('10,000 due, p99 s', percentile(samples, 0.99));
    note('10,000 due, Jobs seen', samples.length);
    for (const [name, value] of Object.entries(memory)) note(`10,000 due, peak MiB: ${name}`, value);
    for (const [name, value] of Object.entries(idle)) note(`10,000 waiting: ${name}`, value);
  },
  async 'least-ten-thousand'() {
    const { samples, cpu } = await leastHook(10_000);
    note('10,000 due, p99 s: the least hook', percentile(samples, 0.99));
    for (const [name, seconds] of Object.entries(cpu)) note(`10,000 due, least hook, CPU s: ${name}`, seconds);
  },
};

const parts = options.only?.split(',') ?? Object.keys(PARTS);
const unknown = parts.find((part) => !Object.hasOwn(PARTS, part));
if (unknown) throw new Error(`--only takes ${Object.keys(PARTS).join(', ')}, not ${unknown}`);
if (!REAL_METACONTROLLER && parts.some((part) => part !== 'hook' && part !== 'growth')) {
  throw new Error(
    'Lateness is measured on the real Metacontroller: set METACONTROLLER_BIN, or pass --only hook,growth',
  );
}
for (let round = 0; round < Number(options.rounds); round++) for (const part of parts) await PARTS[part]();

const best = tuned(workerCounts[0]);
const RATIOS = [
  ['1,000 due: CronJob as shipped, over ours', STOCK, OURS, 'at least 25'],
  ['1,000 due: ours, over the tuned CronJob', OURS, best, 'at most 1'],
  ['1,000 due: ours, over plain POSTs', OURS, POSTS, 'at most 1.8'],
  ['1,000 due: ours, over the least hook', OURS, LEAST, 'at most 1.15'],
  ['1,000 due: the least hook, over the tuned CronJob', LEAST, best, ''],
  ['1,000 due: the least hook, over plain POSTs', LEAST, POSTS, ''],
  ['1,000 due: ours, over our answers canned', BESIDE_CANNED, CANNED, ''],
  ['A first burst: a cold start, over a warm one', burst('cold'), burst('warm'), 'at most 1.5'],
  ['1 due: ours, over CronJob', '1 due, s: CronResource', '1 due, s: CronJob', 'at most 0.5'],
  ['10,000 due, over 1,000', '10,000 due, p99 s', OURS, 'at most 12'],
  ['10,000 due, over 1,000: the least hook', '10,000 due, p99 s: the least hook', LEAST, ''],
  ['CPU, over a bare route', 'CPU µs a request: hook', 'CPU µs a request: bare route', 'at most 2'],
  ['Memory, over a bare route', 'peak MiB: hook', 'peak MiB: bare route', 'at most 2'],
  ...Object.keys(GROWTH).map((name) => [
    name,
    `µs a sync, ${name}: large`,
    `µs a sync, ${name}: usual`,
    name.startsWith('missed') ? 'about 1' : 'at most 12',
  ]),
];
const medians = [...figures].map(([name, values]) => [name, format(median(values)), values.map(format).join(', ')]);
const ratios = RATIOS.filter(([, over, under]) => figures.has(over) && figures.has(under)).map(
  ([name, over, under, aim]) => [name, format(figure(over) / figure(under)), aim],
);
console.log(
  [
    ...table([['Figure', 'Median', 'Rounds'], ...medians]),
    '',
    ...table([['Ratio of medians', '', 'Aim'], ...ratios]),
  ].join('\n'),
);

if (options.plot && curves.has(OURS)) {
  const medianRound = (name: string) => curves.get(name)[figures.get(name).indexOf(figure(name))];
  writeFileSync(
    options.plot,
    latenessPlot([OURS, STOCK, best, POSTS, LEAST].map((name) => [name.split(': ')[1], medianRound(name)])),
  );
}
