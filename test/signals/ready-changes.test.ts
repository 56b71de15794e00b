import { describe, expect, it } from 'vitest';
import { CONFIG_MAP } from '../support/world.ts';
import { bodyOf, ENVIRONMENT, HTTP, SignalWorld, SLEEP } from './world.ts';

const notify = [{ on: ['Failed', 'Recovered'], http: HTTP }];
const NIGHTLY = { schedule: { cron: '0 23 * * *' } };

describe.each([
  ['as syncs come', (w) => w],
  ['with every status write lost once', (w) => w.repeatSyncs()],
])('%s', (_, disturb) => {
  it.each([{ kind: 'CronResource', spec: NIGHTLY }, SLEEP, ENVIRONMENT])(
    'a $kind that is not ready warns and notifies once, and recovers',
    async ({ kind, spec }) => {
      const w = disturb(new SignalWorld({ ...spec, notify }, { kind, from: '09:00' }));
      await (await w.until('10:00')).edit({ suspend: 's3cr3t' });
      await (await w.until('11:00')).edit({ suspend: 'still wrong' });
      await (await w.until('12:00')).edit({ suspend: undefined });
      await w.until('13:00');
      expect(w.told.filter((one) => one.includes('Ready'))).toEqual(['10:00 NotReady!', '12:00 Ready']);
      expect(w.sent).toEqual(['10:00 Failed', '12:10 Recovered']);
      expect(bodyOf(w.notificationJobs[0]).subject).toBe('InvalidSpec');
      expect(JSON.stringify(w.creates)).not.toContain('s3cr3t');
    },
  );
});

it('notifies once of a reason that comes back with every slot', async () => {
  const spec = { schedule: { cron: '*/2 * * * *' }, template: { state: CONFIG_MAP }, notify };
  const w = new SignalWorld(spec, { from: '00:01' });
  w.refuse('create', (object) => object.kind === 'ConfigMap');
  await w.until('01:00');
  expect(w.told.filter((one) => one.endsWith('NotReady!')).length).toBeGreaterThan(10);
  expect(w.sent).toEqual(['00:02:35 Failed']);
  expect(bodyOf(w.notificationJobs[0])).toMatchObject({
    subject: 'ObjectsMissing',
    message: expect.stringContaining('did not appear'),
  });
});
