import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DEFAULT_CHILD_KINDS, enabledKinds } from '../../src/api/child-kinds.ts';
import { compileRules } from '../../src/controllers/runs/rules.ts';
import { parseDocuments } from '../../src/documents/read.ts';
import { changes, holding, imported, instants, MINUTE, NOW, workload } from './imported.ts';

describe('a CronJob', () => {
  const JOB = { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image: 'none' }] } } };
  const cronJob = (spec, metadata = {}) => ({
    apiVersion: 'batch/v1',
    kind: 'CronJob',
    metadata: { name: 'report', ...metadata },
    spec: { schedule: '0 4 * * *', timeZone: 'Europe/Berlin', jobTemplate: { spec: JOB }, ...spec },
  });

  test('has its defaults spelled out, and loses what the cluster added', async () => {
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{}', owner: 'on' };
    const jobTemplate = { metadata: { name: 'unused', creationTimestamp: null, labels: { a: 'b' } }, spec: JOB };
    const input = cronJob(
      { startingDeadlineSeconds: 90, suspend: false, jobTemplate },
      { namespace: 'shop', uid: '1', annotations },
    );
    const { objects, findings, code } = await imported({ ...input, status: {} });
    expect([findings, code]).toEqual([[], 0]);
    expect(objects).toEqual([
      {
        apiVersion: 'cronresource.io/v1alpha1',
        kind: 'CronResource',
        metadata: { name: 'report', namespace: 'shop', annotations: { owner: 'on' } },
        spec: {
          schedule: { cron: '0 4 * * *', timeZone: 'Europe/Berlin', scheduleWindow: '1m30s' },
          concurrencyPolicy: 'Allow',
          retention: { successfulRuns: 3, failedRuns: 1 },
          template: { state: { apiVersion: 'batch/v1', kind: 'Job', metadata: { labels: { a: 'b' } }, spec: JOB } },
        },
      },
    ]);
  });

  test('gives Jobs the very text that it had, also what looks like a placeholder', async () => {
    const args = ['${run.name}', '$${vars.a}', '${ vars.b }', '${HOME}', '0644', '2027-01-01'];
    const spec = { template: { spec: { containers: [{ name: 'main', args }] } } };
    const [object] = (await imported(cronJob({ jobTemplate: { spec } }))).objects;
    const metadata = { ...object.metadata, namespace: 'shop', creationTimestamp: '2027-01-01T00:00:00Z' };
    const { blueprint } = compileRules({ ...object, metadata }, [], enabledKinds(DEFAULT_CHILD_KINDS));
    expect([...blueprint.render({ name: 'a', scheduledTime: 0, index: 1 }).values()][0].spec).toMatchObject(spec);
  });

  test('is paused if it was suspended, which deletes no Job', async () => {
    const { spec } = await imported(cronJob({ suspend: true }));
    expect([spec.paused, spec.suspend]).toEqual([true, undefined]);
  });

  test('takes its zone from a prefix, or from --time-zone', async () => {
    const prefixed = await imported(cronJob({ schedule: 'CRON_TZ=Asia/Tokyo 0 4 * * *', timeZone: null }));
    const flagged = await imported(cronJob({ timeZone: null }), '--time-zone', 'Asia/Tokyo');
    for (const { spec, findings } of [prefixed, flagged]) {
      expect([spec.schedule, findings]).toEqual([{ cron: '0 4 * * *', timeZone: 'Asia/Tokyo' }, []]);
    }
  });

  test.each([
    [{ suspend: true }, [/warning: .*spec.suspend: .*does not run the last missed slot/]],
    [{ concurrencyPolicy: 'Forbid' }, [/warning: .*skipped for good/]],
    [{ timeZone: null }, [/warning: .*UTC is assumed/]],
    [
      { schedule: '30 2 * * *' },
      [/2027-03-28 02:30 in Europe\/Berlin does not exist/, /2027-10-31 02:30 .*comes twice/],
    ],
    [{ schedule: '30 2 * * 1-5' }, []],
    [{ schedule: '30 * * * *' }, []],
    [{ schedule: '@every 90m' }, [/warning: .*starts anew/]],
    [{ successfulJobsHistoryLimit: 0, failedJobsHistoryLimit: 500 }, [/stays until the next run/, /lowered to 100/]],
    [{ jobTemplate: { spec: { ...JOB, ttlSecondsAfterFinished: 0 } } }, []],
    [{ jobTemplate: { spec: { ...JOB, backofLimit: 1 } } }, [/error: .*did you mean backoffLimit/]],
    [{ timezone: 'UTC' }, [/error: .*spec.timezone: unknown field/]],
    [{ schedule: '0 0 4 * * *' }, [/input.yaml:6: error: .*spec.schedule: .*6 fields/]],
  ])('with %j is remarked on as it should be', async (spec, expected) => {
    expect((await imported(cronJob(spec))).findings).toEqual(expected.map((each) => expect.stringMatching(each)));
  });

  test('that cannot be imported holds up no other, and fails the command', async () => {
    const { objects, code } = await imported([cronJob({ schedule: 'x' }), cronJob({}, { name: 'good' })], '-o', 'json');
    expect([objects.map(({ metadata }) => metadata.name), code]).toEqual([['good'], 1]);
  });
});

describe('a SleepInfo', () => {
  const sleepInfo = (spec) => ({
    apiVersion: 'kube-green.com/v1alpha1',
    kind: 'SleepInfo',
    metadata: { name: 'night' },
    spec: { weekdays: '1-5', sleepAt: '20:00', wakeUpAt: '08:05', ...spec },
  });
  const [deployment, statefulSet] = ['Deployment', 'StatefulSet'].map((kind) => ({ apiVersion: 'apps/v1', kind }));
  const all = (type, labelSelector = {}) => ({ ...type, labelSelector });
  const patch = (text, kind = 'ScaledObject', group = 'keda.sh') => ({
    patches: [{ target: { group, kind }, patch: text }],
  });

  test('scales Deployments and StatefulSets to 0 until the next weekday morning', async () => {
    const { spec, findings } = await imported(sleepInfo({}));
    const schedule = { cron: '0 20 * * 1-5', until: '5 8 * * 1-5', timeZone: 'UTC' };
    expect([spec, findings]).toEqual([{ schedule, targetRefs: [all(deployment), all(statefulSet)], replicas: 0 }, []]);
  });

  test('excludes by any one label, and includes by all', async () => {
    const matchLabels = { a: '1', b: '2' };
    const excludeRef = [{ matchLabels }, { ...deployment, name: 'gateway' }];
    const { spec } = await imported(
      sleepInfo({
        suspendStatefulSets: false,
        suspendCronJobs: true,
        excludeRef,
        includeRef: [{ matchLabels: { c: '3' } }, { matchLabels: { d: '4' } }],
      }),
    );
    const included = { matchLabels: { c: '3', d: '4' } };
    expect(spec.targetRefs).toEqual([
      all(deployment, included),
      all({ apiVersion: 'batch/v1', kind: 'CronJob' }, included),
    ]);
    expect(spec.excludeRefs).toEqual([
      all({}, { matchLabels: { a: '1' } }),
      all({}, { matchLabels: { b: '2' } }),
      excludeRef[1],
    ]);
  });

  test('narrows only the kind that an included name has', async () => {
    const { spec, findings } = await imported(sleepInfo({ includeRef: [{ ...deployment, name: 'web' }] }));
    expect(spec.targetRefs).toEqual([{ ...deployment, name: 'web' }, all(statefulSet)]);
    expect(findings).toEqual([expect.stringMatching(/names no StatefulSet/)]);
  });

  test('gives each patch a ScheduledScaling of its own', async () => {
    const text = '- {op: add, path: /metadata/annotations/keda.sh~1paused, value: "0"}\n- {op: remove, path: /spec/a}';
    const { objects, findings } = await imported(sleepInfo(patch(text)));
    expect(objects.map(({ metadata }) => metadata.name)).toEqual(['night', 'night-scaledobject']);
    expect(objects[1].spec.patch).toEqual([
      { op: 'add', path: '/metadata/annotations/keda.sh~1paused', value: '0' },
      { op: 'remove', path: '/spec/a' },
    ]);
    expect(findings.at(-1)).toMatch(/without "\/spec\/a" gets none of the patch/);
  });

  test('replaces only what is there', async () => {
    const { objects } = await imported(
      sleepInfo(patch('- {op: replace, path: /spec/replicas, value: 1}', 'Deployment', 'apps')),
    );
    expect(await changes(objects, workload('web', 3), 2)).toEqual(['01T00:00 1', '01T08:05 3', '01T20:00 1']);
    expect(await changes(objects, workload('web', undefined), 2)).toEqual([]);
  });

  test('gives a patch with a null as text', async () => {
    const { objects } = await imported(sleepInfo(patch('- {op: add, path: /spec/a, value: null}')));
    expect(objects[1].spec.patchText).toBe('[{"op":"add","path":"/spec/a","value":null}]');
  });

  test('keeps the wake-up on which a sleepAt falls', async () => {
    const { objects, findings } = await imported(sleepInfo({ weekdays: '*', sleepAt: '*:*/5', wakeUpAt: '*:*/7' }));
    const isHeld = holding(objects);
    const turns = instants(1, 1)
      .slice(0, 60)
      .filter((at) => isHeld(at) !== isHeld(at - MINUTE));
    // The sleeps at :15 and the wake-ups at :21 and :56 are a minute after the turn before.
    expect(turns.map((at) => (at - NOW) / MINUTE)).toEqual([0, 5, 7, 10, 14, 20, 28, 30, 35, 40, 42, 45, 49, 55]);
    expect(findings).toEqual([expect.stringMatching(/warning: .*kube-green skips .*Sun 00:35/)]);
  });

  test('without wakeUpAt never wakes, and scales down at each sleepAt what was scaled up by hand', async () => {
    const { objects, findings } = await imported(sleepInfo({ wakeUpAt: undefined }));
    expect(await changes(objects, workload('web', 3), 8, { edits: { '02T09:00': 2, '06T09:00': 5 } })).toEqual([
      '01T20:00 0',
      '02T09:00 2',
      '04T20:00 0',
      '06T09:00 5',
      '06T20:00 0',
    ]);
    expect(findings).toEqual([
      expect.stringMatching(/warning: .*spec.wakeUpAt: .*new workload is scaled down at once/),
    ]);
  });

  test('lets a patch of Deployments take the place of scaling them', async () => {
    const { objects } = await imported(
      sleepInfo(patch('[{"op": "add", "path": "/spec/replicas", "value": 1}]', 'Deployment', 'apps')),
    );
    expect(objects.map(({ spec }) => spec.targetRefs)).toEqual([[all(statefulSet)], [all(deployment)]]);
  });

  test.each([
    [{ wakeUpAt: undefined, sleepAt: '*:*' }, /four minutes apart/],
    [{ wakeUpAt: '20:01' }, /within a minute/],
    [{ sleepAt: '8pm' }, /spec.sleepAt: "8pm" is not a time/],
    [{ wakeUpAt: '20:00' }, /means the same/],
    [{ suspendStatefulSets: false, includeRef: ['a', 'b'].map((name) => ({ ...deployment, name })) }, /selects none/],
    [patch('- {op: add, path: /spec/triggers/-1/a, value: 1}'), /from the end of a list/],
    [patch('- {op: swap, path: /spec/a}'), /"swap" is not one of/],
  ])('with %j is refused', async (spec, message) => {
    const { objects, findings, code } = await imported(sleepInfo(spec));
    expect([objects, findings, code]).toEqual([[], [expect.stringMatching(message)], 1]);
  });
});

test('docs/guides/migrate.md shows what import writes', async () => {
  const page = readFileSync(new URL('../../docs/guides/migrate.md', import.meta.url), 'utf8');
  const blocks = [...page.matchAll(/^```yaml\n(.*?)^```/gms)].map(([, block]) => block);
  expect(blocks).toHaveLength(4);
  for (const at of [0, 2]) {
    expect((await imported(blocks[at])).objects).toEqual([parseDocuments(blocks[at + 1], 'page')[0].object]);
  }
});

test.each([
  [{ apiVersion: 'batch/v1', kind: 'Cronjob' }, 'kind: must be CronJob for the object to be imported, not "Cronjob"'],
  [{ apiVersion: 'v1', kind: 'CronJob' }, 'apiVersion: must be batch/v1 for the object to be imported, not "v1"'],
])('names an object whose type is mistyped: %j', async (type, words) => {
  const { findings, code } = await imported({ ...type, metadata: { name: 'a' } });
  expect([findings, code]).toEqual([[expect.stringContaining(words)], 1]);
});

test('refuses JSON that starts with a comment, which YAML would read as text', async () => {
  const text = '// exported\n{"apiVersion":"batch/v1","kind":"CronJob","metadata":{"name":"a"}}';
  await expect(imported(text)).rejects.toThrow('input.yaml:1: has a comment, which JSON does not allow');
});
