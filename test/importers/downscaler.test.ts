import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changes, holding, imported, instants, workload } from './imported.ts';

const annotated = (settings) => ({
  annotations: Object.fromEntries(Object.entries(settings).map(([key, value]) => [`downscaler/${key}`, value])),
});
const web = (settings, name = 'web') => workload(name, 3, annotated(settings));
const namespace = (settings) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name: 'default', ...annotated(settings) },
});
const OFFICE = 'Mon-Fri 08:00-18:00 UTC';
const between = (from, to) => `2027-01-${from}:00+00:00-2027-01-${to}:00+00:00`;
const [PYTHON, GO] = ['kube-downscaler', 'gokubedownscaler'].map((tool) => ['--from', tool]);

test.each([
  [{ uptime: OFFICE }, [], ['01T00:00 0', '01T08:00 3', '01T18:00 0', '04T08:00 3', '04T18:00 0']],
  [{ downtime: 'Sat-Sun 00:00-24:00 CET, fri-fri 20:00-24:00 CET' }, [], ['01T19:00 0', '03T23:00 3']],
  [{ downtime: 'Sat-Sat 01:00-02:00' }, ['--time-zone', 'Asia/Tokyo'], ['01T16:00 0', '01T17:00 3']],
  [{ downtime: 'always', 'downtime-replicas': '1' }, [], ['01T00:00 1']],
  [{ downtime: 'always', 'downscale-replicas': '5' }, [], []],
  [{ downtime: 'Sat-Sat 20:00-08:00 UTC' }, GO, ['02T00:00 0', '02T08:00 3', '02T20:00 0', '03T00:00 3']],
  [
    { uptime: 'Sat-Sun 00:00-24:00 UTC', downtime: 'Sun-Sun 12:00-13:00 UTC' },
    [],
    ['01T00:00 0', '02T00:00 3', '03T12:00 0', '03T13:00 3', '04T00:00 0'],
  ],
  [
    { 'downscale-period': 'Mon-Fri 19:00-20:00 UTC', 'upscale-period': 'Mon-Fri 07:00-08:00 UTC' },
    [],
    ['01T00:00 0', '01T07:00 3', '01T19:00 0', '04T07:00 3', '04T19:00 0'],
  ],
  [{ downtime: between('02T10:00', '03T11:00') }, [], ['02T10:00 0', '03T11:00 3']],
  [{ uptime: between('02T10:00', '03T11:00') }, [], ['01T00:00 0', '02T10:00 3', '03T11:00 0']],
  [{ downtime: 'from 2027-01-03T00:00:00Z' }, [], ['03T00:00 0']],
  [
    { downtime: `Mon-Sun 00:00-06:00 UTC,${between('02T03:00', '04T03:00')}` },
    [],
    ['01T00:00 0', '01T06:00 3', '02T00:00 0', '04T06:00 3'],
  ],
  [
    { uptime: `${OFFICE},${between('02T10:00', '02T12:00')}` },
    [],
    ['01T00:00 0', '01T08:00 3', '01T18:00 0', '02T10:00 3', '02T12:00 0', '04T08:00 3', '04T18:00 0'],
  ],
  [{ uptime: OFFICE, 'exclude-until': '2027-01-03' }, [], ['03T00:00 0', '04T08:00 3', '04T18:00 0']],
  [{ uptime: OFFICE, 'force-uptime': 'Fri-Sun 00:00-24:00 UTC' }, GO, ['04T00:00 0', '04T08:00 3', '04T18:00 0']],
])('%j %j scales at the times of the original', async (settings, flags, expected) => {
  const { objects, findings } = await imported(web(settings), ...flags);
  expect([await changes(objects, web({}), 5), findings]).toEqual([expected, []]);
});

test('is down in just the minutes that its spans say', async () => {
  const DAYS = 'Sun Mon Tue Wed Thu Fri Sat'.split(' ');
  const [day, time] = [fc.nat(6), fc.constantFrom('00:00', '07:30', '12:00', '19:00', '24:00')];
  const spans = fc.array(fc.tuple(day, day, time, time), { minLength: 1, maxLength: 3 });
  for (const [key, given, flags] of fc.sample(
    fc.tuple(fc.constantFrom('uptime', 'downtime'), spans, fc.constantFrom(PYTHON, GO)),
    { seed: 1, numRuns: 25 },
  )) {
    const value = given.map(([first, last, from, to]) => `${DAYS[first]}-${DAYS[last]} ${from}-${to} UTC`).join();
    const covers = (at) =>
      given.some(([first, last, from, to]) => {
        const [today, now] = [new Date(at).getUTCDay(), new Date(at).toISOString().slice(11, 16)];
        const onDay = first <= last ? first <= today && today <= last : today >= first || today <= last;
        return onDay && (from > to && flags === GO ? now >= from || now < to : from <= now && now < to);
      });
    const isHeld = holding((await imported(web({ [key]: value }), ...flags)).objects);
    expect(
      instants(7, 30).filter((at) => isHeld(at) !== (covers(at) === (key === 'downtime'))),
      `${key} ${value}`,
    ).toEqual([]);
  }
});

test("a namespace's schedule leaves out the workloads with annotations, which inherit from it", async () => {
  const input = [
    namespace({ uptime: OFFICE }),
    web({}),
    web({ exclude: 'true' }, 'db'),
    web({ 'downtime-replicas': '1' }, 'api'),
  ];
  const { objects, findings } = await imported(input);
  const nights = await Promise.all(input.slice(1).map((target) => changes(objects, target, 2)));
  expect([nights.map((each) => each.at(-1)), findings]).toEqual([['01T18:00 0', undefined, '01T18:00 1'], []]);
});

test('takes Deployments alone in a namespace, unless told, and says that it saw no workloads', async () => {
  const kindsWith = async (...flags) =>
    (await imported(namespace({ uptime: OFFICE }), ...flags)).spec.targetRefs.map(({ kind }) => kind);
  expect(await kindsWith()).toEqual(['Deployment']);
  expect(await kindsWith('--include-resources', 'statefulsets, cronjobs')).toEqual(['StatefulSet', 'CronJob']);
  expect((await imported(namespace({ uptime: OFFICE }))).findings).toEqual([expect.stringMatching(/none is excluded/)]);
});

test('under periods, what a person scales up in the night stays up', async () => {
  const { objects } = await imported(
    web({ 'downscale-period': 'Fri-Fri 19:00-20:00 UTC', 'upscale-period': 'Sat-Sat 07:00-08:00 UTC' }),
  );
  expect(await changes(objects, web({}), 3, { edits: { '01T22:00': 2 } })).toEqual(['01T19:00 0', '01T22:00 2']);
});

test("lowers an HPA's floor alone", async () => {
  const hpa = {
    ...web({ uptime: OFFICE, 'downtime-replicas': '1' }),
    apiVersion: 'autoscaling/v2',
    kind: 'HorizontalPodAutoscaler',
    spec: { minReplicas: 4 },
  };
  expect((await imported(hpa)).spec.patch).toEqual({ spec: { minReplicas: 1 } });
});

test.each([
  [web({ downtime: 'Mon-Fri 20:00-08:00 UTC' }), /error: .*read these differently; .*--from/],
  [[namespace({ downtime: OFFICE, exclude: 'true' }), web({ exclude: 'false' })], /error: .*read these differently/],
  [[namespace({ exclude: 'true' }), web({ uptime: OFFICE })], /warning: .*never scale anything down/],
  [web({ uptime: 'Mon-Fri 8:00-18:00 UTC' }), /:7: error: .*downscaler\/uptime: .*not a time span/],
  [web({ uptime: 'Mon-Fri 08:00-18:00' }), /error: .*--time-zone/],
  [web({ uptime: '08:00-18:00 UTC' }), /error: .*DEFAULT_WEEKFRAME/],
  [web({ uptime: `${OFFICE},Sat-Sat 08:00-12:00 CET` }), /error: .*one zone/],
  [web({ 'downscale-period': OFFICE }), /error: .*never up/],
  [web({ uptime: OFFICE, 'downtime-replicas': '50%' }), /error: .*"50%" is not a number/],
  [{ ...web({ uptime: OFFICE }), apiVersion: 'policy/v1', kind: 'PodDisruptionBudget' }, /error: .*not imported/],
  [{ ...web({ 'force-uptime': 'true' }), apiVersion: 'v1', kind: 'Pod' }, /error: .*opt-out/],
  [web({ uptime: OFFICE, exclude: 'Sat-Sun 00:00-24:00' }), /error: .*read these differently/],
  [web({ uptme: OFFICE }), /warning: .*uptme: is not carried over/],
])('names what it cannot carry over, case %#', async (input, message) => {
  const { objects, findings } = await imported(input);
  expect([objects, findings]).toEqual([[], [expect.stringMatching(message)]]);
});

test('warns of a workload that is down now, and of a CronJob that is imported twice over', async () => {
  const asleep = await imported(web({ uptime: OFFICE, 'original-replicas': '3' }));
  expect(asleep.findings).toEqual([expect.stringMatching(/scaled down now/)]);
  const cronJob = {
    ...web({ uptime: OFFICE }),
    apiVersion: 'batch/v1',
    kind: 'CronJob',
    spec: { schedule: '@hourly', timeZone: 'UTC', jobTemplate: { spec: {} } },
  };
  expect((await imported(cronJob)).findings).toEqual([expect.stringMatching(/downtime targets this object/)]);
  expect((await imported(cronJob, ...GO)).objects.map(({ kind }) => kind)).toEqual(['ScheduledScaling']);
});

test('names what the chosen tool ignores', async () => {
  const { spec, findings } = await imported(web({ uptime: OFFICE, 'downtime-replicas': '1' }), ...GO);
  expect([spec.replicas, findings]).toEqual([
    0,
    [expect.stringMatching(/downtime-replicas: gokubedownscaler ignores/)],
  ]);
});

const SCALED_OBJECT = { apiVersion: 'keda.sh/v1alpha1', kind: 'ScaledObject' };
const scaler = {
  ...SCALED_OBJECT,
  metadata: { name: 'queue', namespace: 'default' },
  spec: { scaleTargetRef: { name: 'web' }, triggers: [{ type: 'rabbitmq' }] },
};
const kedaHpa = {
  apiVersion: 'autoscaling/v2',
  kind: 'HorizontalPodAutoscaler',
  metadata: { name: 'keda-hpa-queue', namespace: 'default', ownerReferences: [{ ...SCALED_OBJECT, name: 'queue' }] },
  spec: { scaleTargetRef: { kind: 'Deployment', name: 'web' } },
};

test.each([scaler, kedaHpa])(
  'targets the ScaledObject of a workload that KEDA scales, given its $kind',
  async (given) => {
    const { objects, spec, findings } = await imported([web({ uptime: OFFICE }), given], ...PYTHON);
    expect(spec.targetRefs).toEqual([{ ...SCALED_OBJECT, name: 'queue' }]);
    expect(findings).toEqual([expect.stringContaining('--target-kinds ScaledObject')]);
    const read = ({ metadata }) => metadata.annotations?.['autoscaling.keda.sh/paused-replicas'];
    expect(await changes(objects, scaler, 2, { read })).toEqual(['01T00:00 0', '01T08:00 undefined', '01T18:00 0']);
  },
);

test('says to enable ScaledObjects for a namespace that has one', async () => {
  const { findings } = await imported([namespace({ uptime: OFFICE }), web({}), scaler], ...PYTHON);
  expect(findings).toEqual([expect.stringContaining('KEDA scales workloads in this namespace')]);
});
