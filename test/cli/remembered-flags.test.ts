import { expect, test } from 'vitest';
import { installSettings } from '../../src/cli/install-options.ts';
import { joinOptions, keptOptions } from '../../src/cli/remembered-flags.ts';
import { VERSION } from '../../src/install/package.ts';

/** What `install` remembers after it has been run once with each of these sets of flags. */
const after = (...runs) =>
  runs.reduce((options, given) => {
    const earlier = { record: { version: VERSION, namespace: 'a', options }, controllers: [], isForeign: false };
    return joinOptions(keptOptions(earlier, given), given);
  }, {});

const enabled = (...runs) =>
  installSettings({ resyncPeriod: '10m', ...after(...runs) })
    .kinds.filter(({ kind }) => ['Secret', 'Lease', 'Booking'].includes(kind))
    .map(({ kind, apiVersion }) => `${kind} ${apiVersion.split('/').at(-1)}`);

const booking = (version) => ({ kinds: [`Booking.example.com/${version}:bookings:Namespaced`] });
const [lease, noLease, noSecret] = [{ kinds: ['Lease'] }, { withoutKinds: ['Lease'] }, { withoutKinds: ['Secret'] }];

test.each([
  ['adds a kind to the earlier ones', [booking('v1'), lease, {}], ['Secret v1', 'Booking v1', 'Lease v1']],
  ['moves a kind to another version', [booking('v1'), booking('v2')], ['Secret v1', 'Booking v2']],
  ['turns off an added kind, also when repeated', [lease, noLease, noLease], ['Secret v1']],
  ['keeps off what was turned off earlier', [noSecret, lease, noLease], []],
  ['turns kinds on again', [lease, noLease, noSecret, { kinds: ['leases', 'Secret'] }], ['Secret v1', 'Lease v1']],
])('a later install %s', (_, runs, expected) => {
  expect(enabled(...runs)).toEqual(expected);
});

test('the same flags again leave the record as it is', () => {
  const flags = { ...lease, ...noSecret, tlsSecret: 'tls' };
  expect(after(flags, flags)).toEqual(flags);
});

test('--node-image and --image replace each other', () => {
  expect(after({ image: 'a', replicas: 1 }, { nodeImage: 'b' })).toEqual({ nodeImage: 'b', replicas: 1 });
  expect(after({ nodeImage: 'b' }, { image: 'a' })).toEqual({ image: 'a' });
});
