import { describe, expect, it } from 'vitest';
import { planOptOut } from '../../src/controllers/signals/opt-out-state.ts';
import { appAt } from '../support/app.ts';
import { optOut, world } from '../support/world.ts';

const hourly = (options) =>
  world({ schedule: { cron: '0 * * * *' }, optOutOptions: { allowOptOut: true, ...options } }, { from: '00:30' });
const optOutStatus = (request, related) => {
  const { conditions, observedGeneration, ...rest } = planOptOut(request, related, 0).status;
  return rest;
};
const stateOf = (w, request) => optOutStatus(w.cluster.get(request), [w.parent]);

describe("an opt-out's own state", () => {
  it('follows its target from Pending to Expired, beside the approval, and stays so without the target', async () => {
    const w = hourly({ approval: { required: true } });
    const request = await w.apply(optOut('o', { duration: '2h' }));
    expect(stateOf(w, request).state).toBe('Pending');
    const approval = { approved: true, message: 'fine' };
    await w.setStatus(request, { approval });
    expect(stateOf(w, request)).toMatchObject({ approval, state: 'Active', endTime: '2027-03-01T02:30:00Z' });
    const status = stateOf(await w.until('02:30'), request);
    expect(status.state).toBe('Expired');
    expect(optOutStatus({ ...request, status }, [])).toEqual(status);
  });

  it('is Rejected with the limit, though it is approved', async () => {
    const w = hourly({ maxAllowedDuration: '1h', approval: { required: true } });
    const request = await w.apply(optOut('o', { duration: '2h' }));
    await w.setStatus(request, { approval: { approved: true } });
    expect(stateOf(w, request)).toMatchObject({ state: 'Rejected', message: expect.stringContaining('of 1h') });
  });

  it('says that the target is missing or invalid', async () => {
    const w = world({ schedule: { cron: 'never' } });
    const [stray, waiting] = [
      await w.apply(optOut('stray', { duration: '1h', targetRef: { kind: 'ScheduledScaling', name: 's' } })),
      await w.apply(optOut('waiting', { duration: '1h' })),
    ];
    expect([stateOf(w, stray), stateOf(w, waiting)]).toEqual([
      { state: 'TargetNotFound', message: 'there is no ScheduledScaling named s in default' },
      { state: 'Pending', message: 'it waits until the spec of CronResource s is valid' },
    ]);
  });

  it('is not that of an earlier opt-out of its name, nor what somebody wrote there', async () => {
    const w = hourly({});
    const first = await w.apply(optOut('o', { duration: '2h' }));
    const second = { ...first, metadata: { ...first.metadata, uid: 'another' } };
    expect(optOutStatus(second, [w.parent])).toEqual({});
    expect(optOutStatus({ ...second, status: { state: 'Active' } }, [w.parent])).toEqual({});
  });

  it.each([
    ['in force', { allowOptOut: true }, 's', 0, ['Ready True Active']],
    ['waiting for approval', { allowOptOut: true, approval: { required: true } }, 's', 600, ['Ready True Pending']],
    ['rejected', { allowOptOut: false }, 's', 0, ['Ready False Rejected', 'Stalled True Rejected']],
    ['applied before its target', {}, 'later', 89, ['Ready Unknown Progressing', 'Reconciling True Progressing']],
    ['without a target', {}, 'typo', 90, ['Ready False TargetNotFound', 'Stalled True TargetNotFound']],
  ])('has the conditions for kstatus when it is %s', async (_, options, name, seconds, expected) => {
    const w = hourly(options);
    const object = await w.apply(optOut('o', { duration: '2h', targetRef: { kind: 'CronResource', name } }));
    const { http } = await appAt(new Date(w.simulation.now + seconds * 1000).toISOString());
    const { body } = await http.post('/decorate').send({ object, related: { targets: { s: w.parent } } });
    expect(body.status.conditions.map(({ type, status, reason }) => `${type} ${status} ${reason}`)).toEqual(expected);
    expect([body.status.observedGeneration, body.resyncAfterSeconds]).toEqual([1, seconds === 89 ? 1 : 0]);
  });

  it('is served, and a body that is no request is refused', async () => {
    const { http } = await appAt('2027-03-01T00:00:00Z');
    const object = optOut('o', {}, { metadata: { name: 'o', namespace: 'shop' } });
    const { body } = await http.post('/decorate/customize').send({ parent: object });
    expect(body.relatedResources).toMatchObject([{ resource: 'cronresources', namespace: 'shop', names: ['s'] }]);
    expect((await http.post('/decorate').send({ object })).body.status.state).toBe('TargetNotFound');
    const target = { ...object, kind: 'CronResource', status: { optOuts: [null] } };
    const wrong = [
      { object: [] },
      { object: { ...object, spec: { targetRef: { name: { toString: 1 } } } } },
      { object, related: { a: { target } } },
    ];
    for (const request of wrong) await http.post('/decorate').send(request).expect(400);
  });
});

describe('the names on an opt-out', () => {
  const SELF = { allowSelf: false };
  const NAMES = { required: true, requireNames: true };
  it.each([
    [{ required: true }, undefined, { approved: true }, 'Active', 'until'],
    [{ required: true }, 'ann', { approved: true, approver: 'ann' }, 'Active', 'until'],
    [NAMES, undefined, { approved: true, approver: 'bob' }, 'Rejected', 'spec.requester'],
    [NAMES, 'ann', { approved: true }, 'Pending', 'status.approval.approver'],
    [NAMES, 'ann', { approved: true, approver: 'ann' }, 'Active', 'until'],
    [SELF, undefined, { approved: true, approver: 'ann' }, 'Rejected', 'spec.requester'],
    [SELF, 'ann', undefined, 'Pending', 'status.approval.approved'],
    [SELF, 'ann', { approved: true }, 'Pending', 'status.approval.approver'],
    [SELF, 'ann', { approved: true, approver: 'ann' }, 'Pending', 'allowSelf is false'],
    [SELF, 'ann', { approved: true, approver: 'bob' }, 'Active', 'until'],
    [SELF, 'ann', { approved: false }, 'Rejected', 'declined'],
  ])('under %j, from %s, with %j: %s', async (policy, requester, approval, state, words) => {
    const w = hourly({ approval: policy });
    await w.setStatus(await w.apply(optOut('o', { duration: '2h', requester })), { approval });
    expect(w.status.optOuts).toMatchObject([{ state, message: expect.stringContaining(words) }]);
  });

  it('counts from the approval that counts', async () => {
    const w = hourly({ approval: SELF });
    const request = await w.apply(optOut('o', { duration: '2h', requester: 'ann', countFrom: 'Approval' }));
    await w.setStatus(request, { approval: { approved: true, approver: 'ann' } });
    await w.until('01:10');
    await w.setStatus(request, { approval: { approved: true, approver: 'bob' } });
    expect(w.status.optOuts[0].endTime).toBe('2027-03-01T03:10:00Z');
  });
});
