import { expect, it } from 'vitest';
import { parseQuantity } from '../../src/api/quantity.ts';
import { asChildSpec } from '../../src/controllers/overrides/child-spec.ts';
import { compileOverride } from '../../src/controllers/overrides/compile.ts';
import { ref } from './world.ts';

const web = ref('Deployment', 'web');
const floor = (resources) => ({ minResources: [{ containerName: 'app', resources }] });
const metadata = (value) => ({ patch: { metadata: value } });

it.each([
  [{}, 'spec: set replicas, minReplicas'],
  [{ replicas: 1, minReplicas: 1 }, 'not both'],
  [{ replicas: -1 }, 'spec.replicas: must be at least 0'],
  [{ replicas: 0, targetRefs: [] }, 'spec.targetRefs: must not be empty'],
  [{ replicas: 0, targetRefs: [{ ...web, name: undefined }] }, 'spec.targetRefs[0]: set one of name, names'],
  [{ replicas: 0, targetRefs: Array(501).fill(web) }, 'the limit is 500'],
  [{ replicas: 0, excludeRefs: [{}] }, 'spec.excludeRefs[0]: set kind'],
  [{ replicas: 0, excludeRefs: [{ name: 'db-*' }] }, 'use names or labelSelector'],
  [{ replicas: 0, staggered: { enabled: true } }, 'spec.staggered.maxInterval: is required'],
  [floor({ memory: '2GB' }), 'resources.memory: "2GB" is not a quantity'],
  [floor({ CPU: 1 }), '"CPU" is not a resource'],
  [floor({ requests: { cpu: 1 } }), 'write the quantities directly'],
  [{ patch: {} }, 'spec.patch: must not be empty'],
  [{ patch: { spec: { big: 'x'.repeat(17_000) } } }, 'the limit is 16 KiB'],
  [{ patch: { kind: 'Job' } }, 'spec.patch.kind: a patch may not'],
  [{ patch: { status: {} } }, 'spec.patch.status: a patch may not'],
  [metadata(null), 'spec.patch.metadata: a patch may not'],
  [metadata({ name: 'x' }), 'metadata.name: a patch may not'],
  [metadata({ ownerReferences: [] }), 'metadata.ownerReferences: a patch may not'],
  [metadata({ finalizers: null }), 'metadata.finalizers: a patch may not'],
  [metadata({ annotations: null }), 'metadata.annotations: a patch may not'],
  [metadata({ annotations: { 'cronresource.io/override-record': null } }), 'override-record: a patch may not'],
  [metadata({ labels: { 'cronresource.io/overridden': 'x' } }), 'overridden: a patch may not'],
  [metadata({ annotations: { paused: true } }), 'must be text, not true; put it in quotes'],
])('refuses mistake %#: $1', (spec, message) => {
  expect(() => compileOverride({ targetRefs: [web], ...spec })).toThrow(message);
});

it('gives Metacontroller no list that it would merge by a key with repeats', () => {
  const twins = [web, ref('CronJob', 'web')];
  const apart = twins.map(({ name, ...type }) => ({ ...type, names: [name] }));
  expect(asChildSpec({ targetRefs: twins, excludeRefs: twins })).toEqual({ targetRefs: apart, excludeRefs: apart });
  expect(asChildSpec({ targetRefs: [web], replicas: 0 })).toStrictEqual({ targetRefs: [web], replicas: 0 });
  const ports = ['TCP', 'UDP'].map((protocol) => ({ port: 53, protocol }));
  expect(() => asChildSpec({ targetRefs: [web], patch: { spec: { ports } } })).toThrow(
    'spec.patch.spec.ports: two items',
  );
});

it('lets a patch set and remove labels and annotations', () => {
  const effect = metadata({ labels: { mode: 'peak' }, annotations: { old: null } });
  expect(compileOverride({ targetRefs: [web], ...effect }).effects.get(web)).toEqual(effect);
});

it.each([
  ['1Gi', '1073741824'],
  ['1.5Ki', '1536'],
  ['500m', '.5'],
  ['1e3', '1k'],
  ['1E', '1e18'],
  ['+100M', '0.1G'],
  [0.25, '250000u'],
  ['0.1n', '1n'],
])('takes %s and %s for the same quantity', (one, other) => {
  expect(parseQuantity(one)).toBeTypeOf('bigint');
  expect(parseQuantity(one)).toBe(parseQuantity(other));
});

it.each(['', '.', 'Gi', '1K', '1gi', '-1', '1,5', '1e999', null])('takes %j for no quantity', (text) => {
  expect(parseQuantity(text)).toBeUndefined();
});
