/** `npm run bench:dashboard [-- SCHEDULES ROUNDS]`: the first view of a large cluster, and scrolling through it. */
import { cpus, loadavg } from 'node:os';
import { DEFAULT_CHILD_KINDS } from '../../src/api/child-kinds.ts';
import { buildDashboard, readPage } from '../../src/dashboard/app.ts';
import { Board } from '../../src/dashboard/board.ts';
import { operatedCluster } from '../../src/operate/simulated-cluster.ts';
import { MemoryCluster } from '../../src/simulator/memory-cluster.ts';
import { scenarioOf } from '../../src/simulator/scenario.ts';
import { launch, served } from '../browser/chromium.ts';
import { setup } from '../browser/setup.ts';
import { NOW, TOKEN } from '../dashboard/world.ts';

const COUNT = Number(process.argv[2] ?? 5000);
const ROUNDS = Number(process.argv[3] ?? 5);
const [FRAMES, PIXELS_A_FRAME, WRITES_A_SECOND] = [300, 40, 50];
const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

const JOB = {
  state: {
    apiVersion: 'batch/v1',
    kind: 'Job',
    spec: { template: { spec: { containers: [{ name: 'a', image: 'a' }] } } },
  },
};
const timeZone = 'Europe/Berlin';
const job = (cron, more) => ({ schedule: { cron, timeZone, ...more }, template: JOB });
const targetRefs = [{ apiVersion: 'apps/v1', kind: 'Deployment', labelSelector: {} }];

/** In each namespace: how many, of which kind, how long it takes to fill a history, and the spec. */
const MIX = [
  [20, 'CronResource', 11 * DAY, (more) => job('30 2 * * *', more)],
  [10, 'CronResource', 11 * HOUR, (more) => job('0 * * * *', more)],
  [4, 'CronResource', HOUR, (more) => job('*/5 * * * *', more)],
  [1, 'CronResource', MINUTE, () => job('@every 1s', {})],
  [
    8,
    'ScheduledScaling',
    11 * DAY,
    (more) => ({ schedule: { cron: '0 19 * * *', until: '0 7 * * 1-5', timeZone, ...more }, replicas: 0, targetRefs }),
  ],
  [
    7,
    'ScheduledEnvironment',
    3 * DAY,
    (more) => ({
      template: { state: { apiVersion: 'v1', kind: 'ConfigMap' } },
      schedules: [
        { name: 'up', type: 'deploy', schedule: { cron: '0 8 * * 1-5', timeZone, ...more } },
        { name: 'down', type: 'destroy', schedule: { cron: '0 20 * * *', timeZone, ...more } },
      ],
    }),
  ],
];

/** The hooks write one status for each shape, and its copies share it. Every second copy has a stagger of its own. */
async function schedules() {
  const shapes = [];
  for (const [share, kind, age, specWith] of MIX) {
    const object = {
      apiVersion: 'cronresource.io/v1alpha1',
      kind,
      metadata: { name: 'a', namespace: 'a' },
      spec: specWith({}),
    };
    const simulation = scenarioOf([object], { start: NOW - age, jobDuration: 500 });
    await simulation.runUntil(NOW);
    shapes.push(...Array(share).fill({ stored: simulation.cluster.get(object), specWith }));
  }
  return Array.from({ length: COUNT }, (_, index) => {
    const { stored, specWith } = shapes[(index * 17) % shapes.length];
    const metadata = {
      ...stored.metadata,
      name: `schedule-${index}`,
      namespace: `team-${Math.floor(index / shapes.length)}`,
      uid: `s${index}`,
    };
    return structuredClone({
      ...stored,
      metadata,
      spec: specWith(index % 2 ? { staggered: { maxInterval: '4m' } } : {}),
    });
  });
}

/** In the page. Scrolls on each frame, and counts the frames on which a row in sight had no marks yet. */
const SCROLL = `(async () => {
  const scroller = document.querySelector('.scroller');
  const gaps = [];
  let blank = 0;
  for (let last = await new Promise(requestAnimationFrame); gaps.length < ${FRAMES}; ) {
    scroller.scrollTop += ${PIXELS_A_FRAME};
    const time = await new Promise(requestAnimationFrame);
    gaps.push(time - last);
    last = time;
    const lane = document.elementFromPoint(innerWidth / 2, scroller.getBoundingClientRect().bottom - 20).closest('.row, .group');
    if (!lane || (lane.matches('.row') && !lane.querySelector('.lane path'))) blank++;
  }
  return { gaps, blank };
})()`;
/** In the page. When the frame after the one that first had such an element began. */
const paintOf = (selector) => `new Promise((resolve) => {
  const look = () => document.querySelector('${selector}') ? requestAnimationFrame(resolve) : requestAnimationFrame(look);
  look();
})`;

const quantile = (values, part) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * part)];
const cpu = () => Object.values(process.cpuUsage()).reduce((sum, part) => sum + part) / 1000;

async function round(browser, files, objects) {
  const memory = new MemoryCluster(DEFAULT_CHILD_KINDS, () => NOW);
  memory.load(objects);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(
    `window.firstView = ${paintOf('.row .lane path')}; window.collisions = ${paintOf('.collisions g')}`,
  );
  const tools = await page.context().newCDPSession(page);
  await tools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const pageCpu = async () =>
    (await tools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value * 1000;

  const [began, cpuBefore] = [performance.now(), cpu()];
  const board = await new Board({ namespaces: 'all', readOnly: true }).follow(
    operatedCluster({ cluster: memory, now: NOW }),
  );
  const app = buildDashboard({ boards: [board], token: TOKEN, files });
  // The page asks for these once it has drawn the marks.
  let cpuOfFirstView;
  app.addHook('onRequest', async ({ url }) => {
    if (url === '/api/starts') cpuOfFirstView ??= cpu() - cpuBefore;
  });
  const address = await served(app);
  const ready = performance.now() - began;
  await page.goto(address());
  const firstView = ready + (await page.evaluate('firstView'));
  const collisions = ready + (await page.evaluate('collisions'));
  const [serverCpu, cpuOfLoad] = [cpu() - cpuBefore, await pageCpu()];

  let writes = 0;
  const churn = setInterval(
    () => memory.updateStatus(memory.get(objects[(writes++ * 101) % COUNT])),
    1000 / WRITES_A_SECOND,
  );
  const { gaps, blank } = await page.evaluate(SCROLL);
  clearInterval(churn);
  const figures = {
    'first view, ms': firstView,
    "server's CPU for it, ms": cpuOfFirstView,
    'with the collisions, ms': collisions,
    "server's CPU for both, ms": serverCpu,
    "page's CPU for both, ms": cpuOfLoad,
    'frame, median, ms': quantile(gaps, 0.5),
    'frame, p95, ms': quantile(gaps, 0.95),
    "page's CPU for a frame, ms": ((await pageCpu()) - cpuOfLoad) / FRAMES,
    'frames with a row not yet drawn, %': (100 * blank) / FRAMES,
  };
  await Promise.all([page.close(), app.close()]);
  return figures;
}

await setup();
const [browser, files, objects] = [await launch(), await readPage(), await schedules()];
const rounds = [];
while (rounds.length < ROUNDS) rounds.push(await round(browser, files, objects));
console.log(
  `${COUNT} schedules, chromium ${browser.version()}, ${cpus().length} cores of ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`,
);
await browser.close();
const columnsOf = (values) => ({ first: values[0], median: quantile(values, 0.5), worst: Math.max(...values) });
console.table(
  Object.fromEntries(
    Object.keys(rounds[0]).map((name) => [name, columnsOf(rounds.map((figures) => Number(figures[name].toFixed(1))))]),
  ),
);
