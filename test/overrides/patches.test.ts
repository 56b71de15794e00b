import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { asChildSpec } from '../../src/controllers/overrides/child-spec.ts';
import { compileOverride } from '../../src/controllers/overrides/compile.ts';
import { applyJsonPatch } from '../../src/kube/json-patch.ts';
import { undoInList } from '../../src/kube/lists.ts';
import { conditionOf, object, ref, World } from './world.ts';

const WEB = [ref('Deployment', 'web')];
const inPod = (spec) => ({ spec: { template: { spec } } });
const web = (spec) => object('Deployment', 'web', inPod(spec).spec);
const [APP, PROXY, LOGS] = ['app', 'proxy', 'logs'].map((name) => ({ name, image: `${name}:1` }));
const [SPOT, GPU, ARM] = ['spot', 'gpu', 'arm'].map((key) => ({ key, operator: 'Exists' }));
const merge = (spec) => ({ patch: inPod(spec) });
const strategic = (spec) => ({ patchType: 'Strategic', patch: inPod(spec) });
const json = (op, path, value?) => ({ patchType: 'JSON', patch: [{ op, path: `/spec/template/spec/${path}`, value }] });
const lists =
  (field) =>
  (...stages) =>
    stages.map((items) => ({ [field]: items }));
const [containers, tolerations] = [lists('containers'), lists('tolerations')];

describe.each([false, true])('put back, with a sync after the edit: %s', (synced) => {
  // The Pod as it was, in the window, after someone's edit, and at the end.
  it.each([
    [
      'an added container',
      strategic({ containers: [PROXY] }),
      ...containers([APP], [APP, PROXY], [APP, PROXY, LOGS], [APP, LOGS]),
    ],
    [
      'an added container that was edited with the rest',
      strategic({ containers: [PROXY] }),
      ...containers(
        [APP],
        [APP, PROXY],
        [APP, PROXY].map((each) => ({ ...each, tty: true })),
        [{ ...APP, tty: true }],
      ),
    ],
    [
      'a deleted container',
      strategic({ containers: [{ name: 'proxy', $patch: 'delete' }] }),
      ...containers([PROXY, APP], [APP], [APP, LOGS], [PROXY, APP, LOGS]),
    ],
    [
      'a merged container',
      strategic({ containers: [{ name: 'app', env: [{ name: 'A' }] }] }),
      ...containers(
        [APP],
        [{ ...APP, env: [{ name: 'A' }] }],
        [{ ...APP, env: [{ name: 'A' }, { name: 'B' }] }],
        [{ ...APP, env: [{ name: 'B' }] }],
      ),
    ],
    [
      'an added toleration',
      json('add', 'tolerations/-', SPOT),
      ...tolerations([GPU], [GPU, SPOT], [GPU, SPOT, ARM], [GPU, ARM]),
    ],
    ['the first toleration', json('add', 'tolerations/-', SPOT), ...tolerations(undefined, [SPOT], [ARM, SPOT], [ARM])],
    [
      'a toleration that a deploy dropped',
      json('add', 'tolerations/-', SPOT),
      ...tolerations([GPU], [GPU, SPOT], [ARM], [ARM]),
    ],
    ['a replaced list', merge({ tolerations: [SPOT] }), ...tolerations([GPU], [SPOT], [SPOT, ARM], [GPU, ARM])],
    ['a list that was replaced again', merge({ tolerations: [SPOT] }), ...tolerations([GPU], [SPOT], [ARM], [ARM])],
  ])('%s', async (_, effect, before, during, edited, after) => {
    const world = new World(web(before));
    const plan = await world.start('o', asChildSpec({ targetRefs: WEB, ...effect }));
    expect([world.get('web').spec, conditionOf(plan).reason]).toEqual([web(during).spec, 'Applied']);
    await world.sync('o');
    expect(world.writes).toHaveLength(1);
    world.edit('web', inPod(edited));
    if (synced) await world.sync('o');
    await world.end('o');
    expect(world.get('web')).toEqual(web(after));
  });
});

it('takes any edit out of a list, and keeps what was appended since', () => {
  const items = (from) => fc.uniqueArray(fc.integer({ min: from, max: from + 5 }), { maxLength: 4 });
  const property = fc.property(items(0), items(0), items(10), items(20), (original, dropped, added, theirs) => {
    const ours = [...original.filter((item) => !dropped.includes(item)), ...added];
    expect(undoInList([...ours, ...theirs], ours, original)).toEqual([...original, ...theirs]);
  });
  fc.assert(property, { seed: 1 });
});

it.each([
  [
    { op: 'add', path: '/l/0', value: 9 },
    { l: [9, 1, 2], 'a/b': 0 },
  ],
  [
    { op: 'add', path: '/l/-', value: 2 },
    { l: [1, 2], 'a/b': 0 },
  ],
  [
    { op: 'add', path: '/m/n', value: null },
    { l: [1, 2], 'a/b': 0, m: { n: null } },
  ],
  [
    { op: 'replace', path: '/a~1b', value: 1 },
    { l: [1, 2], 'a/b': 1 },
  ],
  [
    { op: 'remove', path: '/l/0' },
    { l: [2], 'a/b': 0 },
  ],
  [{ op: 'move', from: '/a~1b', path: '/l/2' }, { l: [1, 2, 0] }],
  [
    { op: 'copy', from: '/l', path: '/a~1b' },
    { l: [1, 2], 'a/b': [1, 2] },
  ],
  [
    { op: 'test', path: '/l', value: [1, 2] },
    { l: [1, 2], 'a/b': 0 },
  ],
])('applies %j', (operation, expected) => {
  expect(applyJsonPatch({ l: [1, 2], 'a/b': 0 }, [operation])).toEqual(expected);
});

it.each([
  json('remove', 'volumes/0'),
  json('replace', 'containers/1', APP),
  json('add', 'containers/2', APP),
  json('test', 'containers/0/name', 'x'),
])('names the operation that does not fit, and changes nothing: $patch.0.op', async (effect) => {
  const world = new World(web({ containers: [APP] }));
  const plan = await world.start('o', { targetRefs: WEB, ...effect });
  expect(conditionOf(plan)).toMatchObject({ reason: 'NotApplicable', message: expect.stringContaining('patch[0]') });
  expect(world.writes).toEqual([]);
});

const operations = (...patch) => ({ patchType: 'JSON', patch });
it.each([
  [{ patch: json('remove', 'a').patch }, 'spec.patch: is a list of operations with patchType: JSON'],
  [{ patchType: 'JSON', patch: { spec: {} } }, 'spec.patch: is a list of operations'],
  [{ patchType: 'JSON', replicas: 0 }, 'spec.patchType: needs patch'],
  [operations({ op: 'add', path: 'spec.a', value: 1 }), 'spec.patch[0].path'],
  [operations({ op: 'add', path: '/spec/a' }), 'spec.patch[0].value: is required'],
  [operations({ op: 'remove', path: '/metadata/finalizers' }), 'may not touch'],
  [operations({ op: 'remove', path: '/metadata/annotations/cronresource.io~1override-record' }), 'may not touch'],
  [operations({ op: 'move', from: '/metadata/ownerReferences', path: '/spec/a' }), 'may not touch'],
  [operations({ op: 'add', path: '/metadata/labels/a', value: 1 }), 'must be text'],
  [operations(...Array(5).fill({ op: 'copy', from: '/spec', path: '/spec/a' })), 'at most 4 copy'],
  [strategic({ containers: [{ image: 'x' }] }), 'containers: each item needs its name'],
  [strategic({ $retainKeys: [] }), 'the directives are'],
  [{ patchType: 'Strategic', patch: { $patch: 'replace' } }, 'the directives are'],
  [{ ...strategic({}), targetRefs: [ref('Rollout', 'web')] }, 'Strategic is for built-in kinds'],
  [{ patchText: 'spec: {}' }, 'spec.patchText: is not JSON'],
  [{ patchText: '{"status":{}}' }, 'may not touch'],
  [{ patchText: '{}', patch: {} }, 'not both'],
  [{ replicas: 1, maxReplicas: 2 }, 'spec.maxReplicas: set replicas or maxReplicas'],
  [{ minReplicas: 3, maxReplicas: 2 }, 'spec.minReplicas: must not be above'],
  [{ maxReplicas: 0 }, 'write replicas: 0'],
  [{ replicas: 0, waveTimeout: '5' }, 'spec.waveTimeout'],
])('refuses %j', (spec, message) => {
  expect(() => compileOverride({ targetRefs: WEB, ...spec })).toThrow(message);
});

it.each([
  ['the field itself', { quota: 0 }, 'TargetRefused'],
  [
    'another item of its list',
    {
      tiers: [
        { name: 'gold', quota: 2 ** 60 },
        { name: 'free', quota: 0 },
      ],
    },
    'TargetRefused',
  ],
  ['a field beside it', { seats: 0 }, 'Applied'],
])('answers a patch of %s, where the target has an integer above 2^53', async (_, spec, reason) => {
  const tiers = [
    { name: 'gold', quota: 2 ** 60 },
    { name: 'free', quota: 1 },
  ];
  const world = new World(object('Booking', 'room', { quota: 2 ** 60, seats: 4, tiers }));
  const plan = await world.start('o', { targetRefs: [ref('Booking', 'room')], patch: { spec } });
  expect([conditionOf(plan).reason, world.writes.length]).toEqual([reason, reason === 'Applied' ? 1 : 0]);
});
