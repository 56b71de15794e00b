import { CronExpressionParser } from 'cron-parser';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changes, holding, imported, instants, workload } from './imported.ts';

const cron = (start, end, desiredReplicas = '4', more = {}) => ({
  type: 'cron',
  metadata: { timezone: 'UTC', start, end, desiredReplicas },
  ...more,
});
const DAYS = cron('0 8 * * *', '0 18 * * *');
const scaledObject = (spec, metadata = {}) => ({
  apiVersion: 'keda.sh/v1alpha1',
  kind: 'ScaledObject',
  metadata: { name: 'web', namespace: 'default', ...metadata },
  spec: { scaleTargetRef: { name: 'web' }, triggers: [DAYS], ...spec },
});

test.each([
  [{}, ['01T00:00 0', '01T08:00 4', '01T18:00 0']],
  [{ minReplicaCount: 1, maxReplicaCount: 3 }, ['01T00:00 1', '01T08:00 3', '01T18:00 1']],
  [{ minReplicaCount: 5, idleReplicaCount: 0 }, ['01T00:00 0', '01T08:00 5', '01T18:00 0']],
  [
    { triggers: [cron('0 12 * * *', '0 13 * * *', '9'), DAYS, cron('0 17 * * *', '0 20 * * *', '2')] },
    ['01T00:00 0', '01T08:00 4', '01T12:00 9', '01T13:00 4', '01T18:00 2', '01T20:00 0'],
  ],
  [
    { triggers: [DAYS, cron('0 18 * * *', '0 20 * * *', '1'), cron('0 6 * * *', '0 8 * * *', '2')] },
    ['01T00:00 0', '01T06:00 2', '01T08:00 4', '01T18:00 1', '01T20:00 0'],
  ],
  [{ triggers: [cron('0 6 1 1 *', '0 7 1 1 *')] }, ['01T00:00 0', '01T06:00 4', '01T07:00 0']],
])('cron triggers alone, with %j, give the workload the replicas that KEDA would', async (spec, expected) => {
  expect(await changes((await imported(scaledObject(spec))).objects, workload('web', 7), 2)).toEqual(expected);
});

test('leaves no instant between windows that touch in which nothing holds the workload up', async () => {
  const { objects } = await imported(scaledObject({ triggers: [DAYS, cron('0 18 * * *', '0 20 * * *', '1')] }));
  expect(objects[1].spec).toMatchObject({ schedule: { cron: '0 8 * * *', until: '0 20 * * *' }, replicas: 1 });
});

test('beside other triggers, a window is a floor of the ScaledObject', async () => {
  const { objects, findings } = await imported(scaledObject({ triggers: [{ type: 'kafka' }, DAYS] }));
  expect(findings).toEqual([
    expect.stringMatching(/enable ScaledObject/),
    expect.stringMatching(/take the cron triggers out/),
  ]);
  const read = ({ spec }) => spec.minReplicaCount;
  const kept = scaledObject({ triggers: [{ type: 'kafka' }] });
  expect(await changes(objects, kept, 2, { read })).toEqual(['01T08:00 4', '01T18:00 undefined']);
});

test('beside a cpu trigger, which never wakes a workload, it stays at 0 between the windows', async () => {
  const { objects } = await imported(scaledObject({ triggers: [{ type: 'cpu' }, DAYS] }));
  const read = ({ metadata, spec }) =>
    metadata.annotations?.['autoscaling.keda.sh/paused-replicas'] ?? `${spec.minReplicaCount} or more`;
  const kept = scaledObject({ minReplicaCount: 1, triggers: [{ type: 'cpu' }] });
  expect(await changes(objects, kept, 2, { read })).toEqual(['01T00:00 0', '01T08:00 4 or more', '01T18:00 0']);
});

test('says where KEDA does not do what the expressions suggest', async () => {
  const { findings } = await imported(scaledObject({ triggers: [cron('0 8 * * 1-5', '0 18 * * *')] }));
  expect(findings).toEqual([expect.stringMatching(/under KEDA the trigger is active from Fri 18:00 to Sun 18:00/)]);
});

test('holds just while the next end comes no later than the next start', async () => {
  const expression = fc
    .tuple(fc.constantFrom('0', '8', '18', '8,20', '*/6', '9-11'), fc.constantFrom('*', '1-5', '0,6', '5', '1,3'))
    .map(([hours, days]) => `0 ${hours} * * ${days}`);
  const next = (text, at) => CronExpressionParser.parse(text, { currentDate: at, tz: 'UTC' }).next().getTime();
  for (const [start, end] of fc.sample(fc.uniqueArray(expression, { minLength: 2, maxLength: 2 }), {
    seed: 1,
    numRuns: 15,
  })) {
    const { objects } = await imported(scaledObject({ triggers: [cron(start, end)] }));
    const isHeld = holding(objects.filter(({ spec }) => spec.replicas === 4));
    const wrong = instants(7, 60).filter((at) => isHeld(at) !== next(end, at) <= next(start, at));
    expect(wrong, `${start} to ${end}`).toEqual([]);
  }
});

test.each([
  [scaledObject({ triggers: [cron('0 8 1 * *', '0 18 * * *')] }), /do not alternate/],
  [scaledObject({ triggers: [cron('0 8 31 * *', '0 8 1 * *')] }), /do not alternate/],
  [scaledObject({ triggers: [cron('0 8 * * *', '0 8 * * *')] }), /same as start/],
  [scaledObject({ triggers: [cron('0 8 * * *', '0 9 * * *', '0')] }), /desiredReplicas: is 0, .*remove the trigger/],
  [scaledObject({ triggers: [{ ...DAYS, metricType: 'Value' }] }), /metricType/],
  [scaledObject({ advanced: { scalingModifiers: { formula: 'a + b' } } }), /formula/],
  [scaledObject({}, { annotations: { 'autoscaling.keda.sh/paused-replicas': '0' } }), /paused-replicas/],
  [{ ...scaledObject({}), kind: 'ScaledJob' }, /ScaledJob keeps starting/],
])('refusal %#', async (input, message) => {
  const { objects, findings, code } = await imported(input);
  expect([objects, findings, code]).toEqual([[], [expect.stringMatching(message)], 1]);
});

test('passes over a ScaledObject without a cron trigger', async () => {
  await expect(imported(scaledObject({ triggers: [{ type: 'cpu' }] }))).rejects.toThrow(/nothing to import/);
});
