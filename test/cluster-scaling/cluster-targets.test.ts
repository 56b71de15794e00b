import { expect, it } from 'vitest';
import { DEFAULT_TARGET_KINDS } from '../../src/api/override.ts';
import { DEFAULT_SETTINGS } from '../../src/api/planning.ts';
import { place } from '../../src/controllers/cluster-scaling/placement.ts';
import { compilePolicy } from '../../src/controllers/cluster-scaling/policy.ts';
import { answerTimeoutOf } from '../../src/controllers/scaling/readiness.ts';
import { operatedCluster } from '../../src/operate/simulated-cluster.ts';
import { ask } from '../../src/operate/why/ask.ts';
import { overrideHooks } from '../../src/simulator/overrides.ts';
import { Simulation } from '../../src/simulator/simulation.ts';
import { deployment, override } from '../cluster/support/scaling-objects.ts';
import { API } from '../support/world.ts';
import { namespace, OFFICE_HOURS } from './world.ts';

const NODE_POOL = { apiVersion: 'karpenter.sh/v1', kind: 'NodePool' };
const POOL_KIND = { ...NODE_POOL, plural: 'nodepools', namespaced: false };
const POOL = { ...NODE_POOL, metadata: { name: 'dev' }, spec: { limits: { cpu: 400 } } };
const ENTRY = { ...NODE_POOL, name: 'dev', patch: { spec: { limits: { cpu: 16 } } } };
const OURS = deployment('cronresource', { namespace: 'cronresource-system' });
const NIGHT = Date.parse('2027-03-01T20:00:00Z');
const policy = (spec) => ({
  apiVersion: API,
  kind: 'ClusterScheduledScaling',
  metadata: { name: 'office' },
  spec: { namespaceSelector: { matchLabels: { env: 'dev' } }, ...OFFICE_HOURS, ...spec },
});

async function atNight(object) {
  const otherKinds = [...DEFAULT_TARGET_KINDS, POOL_KIND];
  const simulation = new Simulation({
    start: NIGHT,
    otherKinds,
    moreHooks: (cluster) => overrideHooks(cluster, otherKinds),
  });
  for (const each of [POOL, OURS, namespace('a'), deployment('web', { namespace: 'a' })]) simulation.apply(each);
  const stored = simulation.apply(object);
  const after = async (hours) => {
    await simulation.runUntil(simulation.now + hours * 3_600_000);
    return { cpu: simulation.cluster.get(POOL).spec.limits.cpu, ...simulation.cluster.get(stored)?.status };
  };
  return { simulation, after };
}

it('changes a cluster-scoped object with the namespaces, and counts it apart from them', async () => {
  const { after } = await atNight(policy({ clusterTargetRefs: [ENTRY] }));
  expect(await after(1)).toMatchObject({ cpu: 16, clusterTargets: 'Held', namespaces: { selected: 1, held: 1 } });
  expect(await after(11)).toMatchObject({ cpu: 400, clusterTargets: 'Free', namespaces: { selected: 1, free: 1 } });
});

it('names the policy when someone asks why the object has changed', async () => {
  const { simulation, after } = await atNight(policy({ clusterTargetRefs: [ENTRY] }));
  await after(1);
  const { sentences } = await ask(operatedCluster(simulation, [POOL_KIND]), 'nodepool/dev', 'default');
  expect(sentences.join(' ')).toContain('a copy of ClusterScheduledScaling office');
});

it('puts it back when it leaves the spec', async () => {
  const { simulation, after } = await atNight(policy({ clusterTargetRefs: [ENTRY] }));
  await after(1);
  simulation.apply(policy({}));
  const { cpu, clusterTargets } = await after(1);
  expect([cpu, clusterTargets]).toEqual([400, undefined]);
});

it.each([
  ['a cluster-scoped kind in targetRefs', policy({ targetRefs: [ENTRY] }), 'NodePool is cluster-scoped'],
  [
    'a namespaced kind in clusterTargetRefs',
    policy({ clusterTargetRefs: OFFICE_HOURS.targetRefs }),
    'Deployment is namespaced',
  ],
  [
    "a team's override",
    override('o', { targetRefs: [ENTRY], clusterScoped: true }, { namespace: 'a' }),
    'NodePool is cluster-scoped',
  ],
  [
    'a wrong entry',
    policy({ clusterTargetRefs: [{ ...ENTRY, patch: {} }] }),
    'spec.clusterTargetRefs[0].patch: must not be empty',
  ],
  [
    'targetRefs without a selector',
    policy({ namespaceSelector: undefined }),
    'namespaceSelector and targetRefs go together',
  ],
])('changes nothing for %s, and says why', async (_, object, message) => {
  const { simulation, after } = await atNight(object);
  const { cpu, conditions } = await after(1);
  expect([cpu, simulation.cluster.get(OURS).spec.replicas]).toEqual([400, 3]);
  expect(conditions[0]).toMatchObject({ status: 'False', message: expect.stringContaining(message) });
});

it.each([
  [249, 90],
  [250, 150],
  [1000, 330],
])('gives the override controller, with %i namespaces, %i s to answer', (count, seconds) => {
  const parent = { ...policy({}), metadata: { name: 'office', creationTimestamp: '2027-03-01T00:00:00Z' } };
  const related = Array.from({ length: count }, (_, index) => namespace(`team-${index}`));
  const { children } = place({ parent, children: [], related, settings: DEFAULT_SETTINGS }, compilePolicy(parent, []));
  expect(answerTimeoutOf(children[0])).toBe(seconds * 1000);
});
