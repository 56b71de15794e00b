import { describe, expect, it } from 'vitest';
import { DEFAULT_CHILD_KINDS } from '../../src/api/child-kinds.ts';
import { isNotificationJob } from '../../src/controllers/signals/receivers.ts';
import { CONFIG_MAP, JOB, optOut } from '../support/world.ts';
import { bodyOf, ENVIRONMENT, HTTP, SignalWorld, SLEEP } from './world.ts';

const TROUBLE = [{ on: ['Failed', 'Missed', 'Recovered'], http: HTTP }];
const ENDING = [{ on: 'EndingSoon', before: '15m', http: HTTP }];
const hourly = (spec = {}, options = {}) =>
  new SignalWorld({ schedule: { cron: '0 * * * *' }, notify: TROUBLE, ...spec }, { from: '00:30', ...options });
const liveJobs = (w) => w.children.filter(isNotificationJob);
const notified = (w) => `${w.condition('Notified').status} ${w.condition('Notified').reason}`;

async function failAt(w, time) {
  await (await w.until(time)).finishRun(false);
  return w;
}

describe.each([
  ['as syncs come', (w) => w],
  ['with every status write lost once', (w) => w.repeatSyncs()],
])('%s', (_, disturb) => {
  it('sends each failure and missed slot once, and Recovered when all of those slots have succeeded', async () => {
    const w = disturb(hourly({ schedule: { cron: '0 * * * *', scheduleWindow: '5m' } }));
    await (await w.until('01:10')).finishRun(true);
    await (await failAt(w, '02:10')).until('02:20');
    await w.downUntil('03:30');
    await (await w.until('04:10')).finishRun(true);
    await (await w.until('05:10')).finishRun(true);
    await w.annotate('rerun', { id: 'a', slots: [{ time: '2027-03-01 02:00' }, { time: '2027-03-01 03:00' }] });
    await (await w.until('05:20')).finishRun(true);
    await (await w.until('05:30')).finishRun(true);
    await w.until('05:40');
    expect(w.sent).toEqual(['02:10 Failed', '03:30 Missed', '05:30 Recovered']);
    expect([liveJobs(w), notified(w), w.status.runCount]).toEqual([[], 'True Sent', 6]);
  });

  it('sends one notification for a backfill that ends with failed slots', async () => {
    const w = disturb(hourly({ paused: true }));
    await w.annotate('backfill', { id: 'a', from: '2027-02-01 01:00', to: '2027-02-01 03:00' });
    for (const [time, succeeded] of [
      ['00:35', false],
      ['00:40', false],
      ['00:45', true],
    ])
      await (await w.until(time)).finishRun(succeeded);
    expect((await w.until('00:55')).sent).toEqual(['00:45 Failed']);
    expect(bodyOf(w.notificationJobs[0]).message).toContain('1 of 3 slots succeeded, and 2 failed');
  });

  it('warns before a window ends', async () => {
    const schedule = { cron: '0 9 * * *', duration: '8h' };
    const w = disturb(new SignalWorld({ schedule, template: { state: CONFIG_MAP }, notify: ENDING }));
    expect((await w.until('Tue 18:00')).sent).toEqual(['16:45 EndingSoon', 'Tue 16:45 EndingSoon']);
    expect(bodyOf(w.notificationJobs[0])).toMatchObject({
      subject: 's-20270301-0900',
      endTime: '2027-03-01T17:00:00Z',
    });
  });

  it.each([SLEEP, ENVIRONMENT])('warns before a $kind sleeps, which an opt-out puts off', async ({ kind, spec }) => {
    const w = disturb(new SignalWorld({ ...spec, notify: ENDING }, { kind, from: '09:00' }));
    await w.until('Tue 12:00');
    const scheduleName = kind === ENVIRONMENT.kind ? 'down' : undefined;
    await w.apply(optOut('late', { duration: '10h', targetRef: { kind, name: 's' }, scheduleName }));
    await w.until('Wed 12:00');
    // This one ends in the morning, when nothing is to sleep.
    await w.apply(optOut('night', { duration: '22h', targetRef: { kind, name: 's' }, scheduleName }));
    expect((await w.until('Thu 12:00')).sent).toEqual(['19:45 EndingSoon', 'Tue 21:45 EndingSoon']);
  });
});

it.each(['01:00:20', '01:00:45', '01:01:30'])(
  'sends nothing if the first sync after a slot comes at %s',
  async (time) => {
    const w = await hourly().until('00:59');
    await w.downUntil(time);
    await w.until('01:20');
    expect([w.told, w.sent]).toEqual([[`${time} Started`], []]);
  },
);

it('sends nothing, and keeps the failed run, if each sync waits 40 s in a queue', async () => {
  const w = await failAt(hourly(), '01:10');
  await w.until('01:30');
  w.cluster.watch(({ before, after }) => {
    if (after?.kind === 'CronResource' && before.status !== after.status) w.simulation.now += 40_000;
  });
  await w.runNow('a');
  await w.until('01:50');
  expect(w.sent).toEqual(['01:10 Failed']);
  expect(w.told).toEqual(['01:00 Started', '01:10 Failed!', '01:31:20 Started']);
  expect(w.names).toContain('s-20270301-0100');
});

it('sends a failure after the last attempt alone, and nothing when a retry succeeds', async () => {
  const w = await failAt(hourly({ retry: { limit: 1 } }), '01:10');
  await (await w.until('01:20')).finishRun(true);
  await (await failAt(await failAt(w, '02:10'), '02:20')).until('02:30');
  expect(w.sent).toEqual(['02:20 Failed']);
  expect(w.told.filter((one) => one.endsWith('Started'))).toHaveLength(4);
});

it('warns before the end of working hours under when: Outside, and not before the morning', async () => {
  const spec = { ...SLEEP.spec, when: 'Outside', schedule: { cron: '0 8 * * *', duration: '12h' }, notify: ENDING };
  expect((await new SignalWorld(spec, { kind: SLEEP.kind }).until('Tue 09:00')).sent).toEqual(['19:45 EndingSoon']);
});

it('does not warn of an end that the next slot puts off', async () => {
  const schedule = { cron: '0 9,10 * * *', duration: '1h' };
  const spec = { schedule, concurrencyPolicy: 'Extend', template: { state: CONFIG_MAP }, notify: ENDING };
  expect((await new SignalWorld(spec).until('12:00')).sent).toEqual(['10:45 EndingSoon']);
});

it('sends a failed workflow and a failed rollout, and Recovered when both are well', async () => {
  const workflows = { tasks: [{ name: 'call', http: HTTP }] };
  const schedules = [{ name: 'w', type: 'workflows', schedule: { cron: '0 * * * *' }, workflows }];
  const w = new SignalWorld(
    { ...ENVIRONMENT.spec, schedules, notify: TROUBLE },
    { kind: ENVIRONMENT.kind, from: '00:30' },
  );
  await (await failAt(w, '01:10')).until('01:20');
  await w.edit({ template: { state: JOB } });
  await (await failAt(w, '01:25')).until('02:10');
  await w.finishRun(true);
  await w.until('02:20');
  await w.edit({ template: ENVIRONMENT.spec.template });
  expect((await w.until('02:30')).sent).toEqual(['01:10 Failed', '01:25 Failed', '02:20 Recovered']);
});

it("keeps a stranger's words text in every body", async () => {
  const reason = '<!channel> <https://evil.example|x> & "}, $(ENDPOINT) ${vars.x} ${notification.id} \\ \n\0';
  const on = 'OptOutRequested';
  const notify = [
    { on, http: HTTP },
    { true: [on], http: { ...HTTP, format: 'Slack' } },
    { on, http: { ...HTTP, body: '{"content": "See ${notification.message}"}' } },
  ];
  const w = hourly({ notify, optOutOptions: { allowOptOut: true, approval: { required: true } } });
  const request = await w.apply(optOut('o', { duration: '1h', reason, requester: 'ann' }));
  await w.setStatus(request, { approval: { approved: true } });
  const message = `an opt-out by ann is Pending; it waits for status.approval.approved. Its reason: ${reason}`;
  const [json, slack, own, ...more] = (await w.until('00:40')).notificationJobs.map(bodyOf);
  expect([json.message, own, more]).toEqual([message, { content: `See ${message}` }, []]);
  expect(slack.text).toContain('&lt;!channel&gt; &lt;https://evil.example|x&gt; &amp; "}');
});

describe('trouble with a notification', () => {
  it('holds up no run under Forbid, and later ones wait their turn', async () => {
    const w = hourly();
    w.delivers = false;
    await failAt(await failAt(w, '01:10'), '02:10');
    await (await w.until('03:10')).finishRun(true);
    expect([w.history, w.sent]).toEqual([['01:00 Failed', '02:00 Failed', '03:00 Succeeded'], ['01:10 Failed']]);
    await w.annotate('rerun', { id: 'a', dismiss: w.status.needsRerun.map(({ name }) => name) });
    w.delivers = true;
    w.end(w.notificationJobs[0]);
    expect((await w.until('03:11')).sent).toEqual(['01:10 Failed', '03:10 Failed', '03:10 Recovered']);
  });

  it('shows in status and as an Event, and its Job stays until another is sent', async () => {
    const w = hourly();
    w.delivers = false;
    w.end((await failAt(w, '01:10')).notificationJobs[0], 'Failed');
    await w.until('01:50');
    expect([notified(w), w.condition().status, liveJobs(w).length]).toEqual(['False NotificationFailed', 'True', 1]);
    expect(w.told.at(-1)).toBe('01:10 NotificationFailed!');
    w.delivers = true;
    await (await failAt(w, '02:10')).until('02:20');
    expect([notified(w), liveJobs(w)]).toEqual(['True Sent', []]);
  });

  it('is not sent again when its Job is deleted', async () => {
    const w = hourly();
    w.delivers = false;
    await w.remove((await failAt(w, '01:10')).notificationJobs[0]);
    expect((await w.until('01:20')).sent).toHaveLength(1);
    expect(w.condition('Notified').message).toContain('deleted before it finished');
  });

  it('gives up on a Job that is refused', async () => {
    const w = hourly();
    w.refuse('create', isNotificationJob);
    await (await failAt(w, '01:10')).until('02:00');
    expect([w.condition('Notified').message, w.status.runCount]).toEqual([expect.stringContaining('not created'), 2]);
  });

  it('keeps the status small when none is ever sent', async () => {
    const w = hourly({ schedule: { repeatInterval: '1m' }, completionCriteria: { timeout: '10s' } });
    w.delivers = false;
    await w.until('01:30');
    expect(w.status.counts.timedOut).toBeGreaterThan(50);
    expect(w.status.notifications.length).toBeLessThanOrEqual(30);
    expect(notified(w)).toBe('False NotificationFailed');
  });

  it.each([
    [{ on: 'Fail', http: HTTP }, 'spec.notify[0].on: "Fail" is not valid; use any of Failed'],
    [{ http: HTTP }, 'spec.notify[0].on: is required'],
    [{ on: 'Failed', before: '5m', http: HTTP }, 'needs EndingSoon'],
    [{ on: 'Failed', http: { endpoint: 'file:///x' } }, 'spec.notify[0].http.endpoint: must be a URL'],
    [{ on: 'Failed', http: {} }, 'set either endpoint or endpointFrom'],
    [{ on: 'Failed', http: { ...HTTP, body: '{"a": ${notification.text}}' } }, 'inside a string'],
    [{ on: 'Failed', http: { ...HTTP, body: '"\\${notification.text}"' } }, 'inside a string'],
    [{ on: 'Failed', http: { ...HTTP, body: '"${notification.txt}"' } }, 'is not defined; use id, event'],
  ])('%j stops no run', async (rule, words) => {
    const w = await failAt(hourly({ notify: [rule] }), '01:10');
    expect([w.history, w.sent, w.condition('Notified').message]).toEqual([
      ['01:00 Failed'],
      [],
      expect.stringContaining(words),
    ]);
  });

  it('says that Jobs are not enabled', async () => {
    const kinds = DEFAULT_CHILD_KINDS.filter(({ kind }) => kind !== 'Job');
    const w = await hourly({ template: { state: CONFIG_MAP } }, { kinds }).until('01:10');
    expect([notified(w), w.status.runCount]).toEqual(['False KindNotEnabled', 1]);
  });
});

it('lets a Job that is under way outlive a suspension and the end of notify, and then leaves no trace', async () => {
  const w = hourly();
  w.delivers = false;
  await (await failAt(w, '01:10')).edit({ suspend: true, notify: undefined });
  expect(liveJobs(await w.until('01:20'))).toHaveLength(1);
  w.end(w.notificationJobs[0]);
  await w.until('01:21');
  const { notifications, unrecovered } = w.status;
  expect([liveJobs(w), notifications, unrecovered, w.condition('Notified')]).toEqual([
    [],
    undefined,
    undefined,
    undefined,
  ]);
});

it("takes a template's Job for a run, though it was pasted from a notification", async () => {
  const metadata = { name: 'pasted', labels: { 'cronresource.io/notification': 'pasted' } };
  const w = await hourly({ template: { state: { ...JOB, metadata } } }).until('01:10');
  expect(w.status.active).toHaveLength(1);
});

it("runs a ClusterCronResource's Job in the namespace that it names", async () => {
  const spec = {
    template: { state: { ...JOB, metadata: { namespace: 'shop' } } },
    notify: [{ ...TROUBLE[0], namespace: 'ops' }],
  };
  const w = await failAt(hourly(spec, { kind: 'ClusterCronResource' }), '01:10');
  expect(w.notificationJobs.map(({ metadata }) => metadata.namespace)).toEqual(['ops']);
});
