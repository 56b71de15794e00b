import { describe, expect, it } from 'vitest';
import { ALL_RELEASES, ours, RELEASE, release, window, world } from './world.ts';

const nightly = window('nightly', '0 2 * * *');
const readyOf = ({ status }) => status.conditions.find(({ type }) => type === 'Ready');

describe('a window', () => {
  it('pauses its targets except while it is open, and leaves nothing behind', async () => {
    const w = await world(release(), nightly);
    expect(await w.until('Tue 03:00')).toEqual(['12:00 pause shop', 'Tue 02:00 resume shop']);
    expect(w.get(release()).spec).toEqual(release().spec);
    expect(w.get(release()).metadata.annotations).toEqual({});
    expect(await w.until('Wed 02:00')).toEqual(['Tue 04:00 pause shop', 'Wed 02:00 resume shop']);
  });

  it('selects by namespace, namespace labels, labels and name', async () => {
    const namespace = (name, labels) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } });
    const labels = { tier: 'web' };
    const w = await world(
      ...['a', 'b'].map((name) => namespace(name, { stage: 'prod' })),
      namespace('c', {}),
      release('selected', { namespace: 'a', labels }),
      release('other-name', { namespace: 'a', labels }),
      release('no-label', { namespace: 'a' }),
      release('not-listed', { namespace: 'b', labels }),
      release('not-prod', { namespace: 'c', labels }),
      window('w', '0 2 * * *', {
        namespaces: ['a', 'c'],
        namespaceSelector: { matchLabels: { stage: 'prod' } },
        selector: { matchLabels: labels },
        targetRefs: [{ ...RELEASE, names: ['selected', 'no-label', 'not-listed', 'not-prod'] }],
      }),
    );
    expect(await w.until('13:00')).toEqual(['12:00 pause selected']);
  });

  it('combines with another of the same priority', async () => {
    const w = await world(release(), nightly, window('early', '0 3,14 * * *'));
    expect(await w.until('Tue 12:00')).toEqual([
      ...['12:00 pause shop', '14:00 resume shop', '16:00 pause shop'],
      ...['Tue 02:00 resume shop', 'Tue 05:00 pause shop'],
    ]);
  });

  it('overrules a lower priority, for the objects that both select', async () => {
    const cluster = window('cluster', '0 2 * * *', { priority: 10, targetRefs: [{ ...RELEASE, name: 'shop' }] });
    const w = await world(release(), release('blog'), cluster, window('application', '0 14 * * *'));
    await w.until('13:00');
    expect(await w.until('Tue 03:00')).toEqual(['14:00 resume blog', '16:00 pause blog', 'Tue 02:00 resume shop']);
  });

  it('spreads staggered targets within the window, and closes on all of them together', async () => {
    const releases = ['a', 'b', 'c', 'd', 'e'].map((name) => release(name));
    const w = await world(...releases, window('w', '0 2 * * *', {}, { staggered: { maxInterval: '1h' } }));
    await w.until('Tue 01:59');
    const openings = await w.until('Tue 03:00');
    expect(new Set(openings.map((line) => line.split(' ')[1])).size).toBe(5);
    expect(await w.until('Tue 12:00')).toEqual(releases.map(({ metadata }) => `Tue 04:00 pause ${metadata.name}`));
  });

  it('makes a target wait for the next window if the controller was down throughout', async () => {
    const w = await world(release(), nightly);
    await w.until('Tue 01:00');
    w.simulation.now += 4 * 3_600_000;
    expect(await w.until('Wed 03:00')).toEqual(['Wed 02:00 resume shop']);
  });

  it('has a status', async () => {
    const w = await world(release(), release('blog', {}, { suspend: true }), nightly);
    expect(w.get(nightly).status).toMatchObject({
      phase: 'Closed',
      nextOpenTime: '2027-03-02T02:00:00Z',
      targets: { selected: 2, held: 1, pausedByOthers: 1, bypassed: 0 },
    });
    expect(readyOf(w.get(nightly))).toMatchObject({ status: 'True', reason: 'Closed' });
    await w.until('Tue 02:00');
    expect(w.get(nightly).status).toMatchObject({
      phase: 'Open',
      closeTime: '2027-03-02T04:00:00Z',
      targets: { held: 0 },
    });
  });
});

describe('a freeze', () => {
  const freeze = { dates: ['03-02'] };

  it('cuts short the window of the evening before, whatever its priority', async () => {
    const evening = window('evening', '0 23 * * *', { priority: 100 });
    const w = await world(release(), evening, window('freeze', undefined, { freeze }));
    expect(await w.until('Wed 12:00')).toEqual([
      ...['12:00 pause shop', '23:00 resume shop', 'Tue 00:00 pause shop'],
      ...['Wed 00:00 resume shop', 'Wed 01:00 pause shop'],
    ]);
  });

  it('by itself closes the gate only on its days, in its zone', async () => {
    const calendar = ours('HolidayCalendar', 'sales', { dates: ['2027-03-02'] });
    const only = window('freeze', undefined, { freeze: { calendars: ['sales'], timeZone: 'Asia/Tokyo' } });
    const w = await world(release(), calendar, only);
    expect(w.get(only).status).toMatchObject({ phase: 'Open', closeTime: '2027-03-01T15:00:00Z' });
    expect(await w.until('Fri 12:00')).toEqual(['15:00 pause shop', 'Tue 15:00 resume shop']);
  });

  it("is in the schedule's zone by default, and the status gives the first opening after it", async () => {
    const frozen = window('w', '0 2 * * *', { freeze: { dates: ['03-02..03-03'] } }, { timeZone: 'Asia/Tokyo' });
    const w = await world(release(), frozen);
    await w.until('16:00');
    expect(w.get(frozen).status).toMatchObject({ phase: 'Frozen', nextOpenTime: '2027-03-03T17:00:00Z' });
  });

  it.each([['01-01..12-31'], ['12-25']])('of %s that covers every window never opens the gate', async (date) => {
    const never = window('w', '0 2 25 12 *', { freeze: { dates: [date] } });
    expect((await world(release(), never)).get(never).status.nextOpenTime).toBeUndefined();
  });
});

describe('a closed gate stays closed', () => {
  it.each([
    ['a wrong cron expression', window('nightly', '0 25 * * *'), 'InvalidSpec'],
    ['a missing calendar', window('nightly', '0 2 * * *', { freeze: { calendars: ['gone'] } }), 'CalendarNotFound'],
    ['a wrong date', window('nightly', undefined, { freeze: { dates: ['24-12'] } }), 'InvalidSpec'],
    [
      'a misspelt kind',
      window('nightly', '0 2 * * *', { targetRefs: [{ ...ALL_RELEASES, kind: 'HelmRelase' }] }),
      'InvalidSpec',
    ],
    [
      'a wrong label',
      window('nightly', '0 2 * * *', { targetRefs: [{ ...RELEASE, labelSelector: { matchLabels: { a: 'eu-*' } } }] }),
      'InvalidSpec',
    ],
    ['too long a stagger', window('nightly', '0 2 * * *', {}, { staggered: { maxInterval: '2h' } }), 'InvalidSpec'],
  ])('after an edit with %s', async (_, edited, reason) => {
    const w = await world(release(), nightly);
    await w.until('13:00');
    w.apply(edited);
    expect(await w.until('Wed 12:00')).toEqual([]);
    expect(readyOf(w.get(nightly))).toMatchObject({ status: 'False', reason });
    w.apply(nightly);
    expect(await w.until('Thu 03:00')).toEqual(['Thu 02:00 resume shop']);
  });

  it('beside an open window, while the calendar of a freeze is missing', async () => {
    const w = await world(release(), nightly, window('freeze', undefined, { freeze: { calendars: ['gone'] } }));
    expect(await w.until('Wed 12:00')).toEqual(['12:00 pause shop']);
  });

  const open = window('open', '0 * * * *');
  it.each([
    ['the only window', nightly, []],
    ['the only schedule', nightly, [window('freeze', undefined, { freeze: { dates: ['12-25'] } })]],
    ['a freeze', window('freeze', undefined, { freeze: { dates: ['03-01'] } }), [open]],
    ['a higher priority', window('cluster', '0 2 * * *', { priority: 1 }), [open]],
    ['a paused window', window('stop', '0 * * * *', { paused: true }), [open]],
  ])('through the rename of %s, and opens 5 minutes after its deletion', async (_, old, others) => {
    const w = await world(release(), old, ...others);
    await w.until('13:00');
    w.remove(old);
    await w.until('13:04');
    const renamed = { ...old, metadata: { name: 'renamed' } };
    w.apply(renamed);
    expect(await w.until('15:00')).toEqual([]);
    expect(w.get(release()).spec.suspend).toBe(true);
    w.remove(renamed);
    expect(await w.until('16:00')).toEqual(['15:05 resume shop']);
  });

  it('if someone resumes the object', async () => {
    const w = await world(release(), nightly);
    await w.until('13:00');
    w.apply(release('shop', {}, { suspend: false }));
    expect(await w.until('Tue 03:00')).toEqual(['13:00 resume shop', '13:00 pause shop', 'Tue 02:00 resume shop']);
    expect(w.get(release()).spec.suspend).toBe(false);
  });
});

describe('a pause by someone else', () => {
  it('lasts through the windows', async () => {
    const w = await world(release('shop', {}, { suspend: true }), nightly);
    expect(await w.until('Wed 03:00')).toEqual([]);
    expect(w.get(release()).spec.suspend).toBe(true);
  });

  it.each([
    ['the annotation', { annotations: { 'cronresource.io/keep-paused': 'true' } }],
    [
      'kubectl apply',
      { annotations: { 'kubectl.kubernetes.io/last-applied-configuration': '{"spec":{"suspend":true}}' } },
    ],
    [
      'a server-side apply',
      {
        managedFields: [
          { manager: 'kustomize-controller', operation: 'Apply', fieldsV1: { 'f:spec': { 'f:suspend': {} } } },
        ],
      },
    ],
  ])('lasts if it is made by %s while the object is held', async (_, more: Record<string, object>) => {
    const w = await world(release(), nightly);
    await w.until('13:00');
    const live = w.get(release());
    const annotations = { ...live.metadata.annotations, ...more.annotations };
    w.apply({ ...live, metadata: { ...live.metadata, ...more, annotations } });
    expect(await w.until('Wed 03:00')).toEqual([]);
  });

  it('is not what an object has that was created with the annotation `held`', async () => {
    const annotations = {
      'cronresource.io/held': 'true',
      'kubectl.kubernetes.io/last-applied-configuration': '{"spec":{"suspend":true}}',
    };
    const w = await world(release('shop', { annotations }, { suspend: true }), nightly);
    expect(await w.until('Tue 03:00')).toEqual(['Tue 02:00 resume shop']);
  });
});

describe('the pause field', () => {
  const pausedAndResumed = async (apiVersion, kind, spec, patch = undefined) => {
    const object = { apiVersion, kind, metadata: { name: 'a', namespace: 'default' }, spec };
    const targetRefs = [{ apiVersion, kind, name: 'a', ...(patch && { patch }) }];
    const w = await world(object, window('w', '0 2 * * *', { targetRefs }));
    const paused = w.get(object).spec;
    await w.until('Tue 03:00');
    expect(w.get(object).spec).toEqual(spec);
    return paused;
  };

  it.each([
    ['kustomize.toolkit.fluxcd.io/v1', 'Kustomization', {}, { suspend: true }],
    ['fleet.cattle.io/v1alpha1', 'Cluster', {}, { paused: true }],
    ['fleet.cattle.io/v1alpha1', 'GitRepo', { paused: false }, { paused: true }],
    ['fleet.cattle.io/v1alpha1', 'Bundle', {}, { paused: true }],
    ['apps/v1', 'Deployment', { replicas: 1 }, { replicas: 1, paused: true }],
    [
      'argoproj.io/v1alpha1',
      'Application',
      { syncPolicy: { automated: {} } },
      { syncPolicy: { automated: { enabled: false } } },
    ],
    // An empty `automated` that was left behind would turn automated sync on.
    ['argoproj.io/v1alpha1', 'Application', { syncPolicy: {} }, { syncPolicy: {} }],
  ])('of %s %s turns %j into %j and back', async (apiVersion, kind, spec, paused) => {
    expect(await pausedAndResumed(apiVersion, kind, spec)).toEqual(paused);
  });

  it('of another kind is given by a patch', async () => {
    const patch = { spec: { mode: 'hold', rollout: { stop: true }, timer: null } };
    expect(await pausedAndResumed('example.com/v1', 'Release', { mode: 'auto', timer: 5 }, patch)).toEqual({
      mode: 'hold',
      rollout: { stop: true },
    });
  });
});
