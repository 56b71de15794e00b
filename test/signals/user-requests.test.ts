import { expect, it } from 'vitest';
import { requestIdOf } from '../../src/api/user-request.ts';
import { cronResource, optOut, World } from '../support/world.ts';
import { SignalWorld } from './world.ts';

const SPEC = { schedule: { cron: '0 2 * * *' }, optOutOptions: { allowOptOut: true, approval: { required: true } } };
const signed = (request, user, more = {}) => ({
  'cronresource.io/request': request,
  'cronresource.io/requested-by': user,
  ...more,
});
const annotate = (w, annotations) => w.apply({ ...w.parent, metadata: { ...w.parent.metadata, annotations } });
const events = (w) => w.creates.filter(({ reason }) => reason === 'UserRequest').map(({ message }) => message);

it('names the user of a run in one Event and in the history, and not on a later run that nobody signed', async () => {
  const w = await new SignalWorld(SPEC, { jobDuration: 60_000 }).repeatSyncs().until('00:10');
  await annotate(w, signed(`run ${requestIdOf('a')}`, 'alice', { 'cronresource.io/run-now': 'a' }));
  await w.until('00:20');
  await w.runNow('b');
  await w.until('00:30');
  expect(events(w)).toEqual([`${w.status.history[1].name}: alice asked for this run`]);
  expect(w.status.history.map(({ requestedBy }) => requestedBy)).toEqual([undefined, 'alice']);
});

it('gives no name to a value that replaced the signed one before the controller saw it', async () => {
  const w = await new SignalWorld(SPEC).until('00:10');
  await annotate(w, signed(`run ${requestIdOf('a')}`, 'alice', { 'cronresource.io/run-now': 'b' }));
  expect([w.status.active.length, w.status.requests]).toEqual([1, undefined]);
});

it('ignores the name on a new schedule, which admission has not checked', async () => {
  const w = await new World(cronResource(SPEC, { annotations: signed('pause 1', 'alice') })).until('03:00');
  expect(w.status.requests).toBeUndefined();
});

it('remembers who asked for an opt-out and who decided, after it is deleted', async () => {
  const w = await new SignalWorld(SPEC).until('00:10');
  const request = await w.apply(optOut('o', { duration: '4h', startTime: '2027-03-01 01:00', requester: 'alice' }));
  await w.setStatus(request, { approval: { approved: true, approver: 'bob' } });
  await w.until('06:00');
  await w.remove(request);
  expect(events(w)).toEqual(['o: alice asked for this opt-out', 'o: bob approved this opt-out']);
  expect(w.status.requests.map(({ action, user }) => `${action} ${user}`)).toEqual(['approve bob', 'opt-out alice']);
});
