import { describe, expect, it } from 'vitest';
import { DEFAULT_CHILD_KINDS } from '../../src/api/child-kinds.ts';
import { cronResource, MINUTE, named, World, world } from '../support/world.ts';

const POD_SPEC = { terminationGracePeriodSeconds: 20, containers: [{ name: 'main', image: 'report:1' }] };
const JOB = { apiVersion: 'batch/v1', kind: 'Job', spec: { template: { spec: POD_SPEC } } };
const DEPLOYMENT = { apiVersion: 'apps/v1', kind: 'Deployment', spec: { template: { spec: POD_SPEC } } };
const HOURLY = { cron: '0 * * * *' };
const WITHOUT_PODS = { kinds: DEFAULT_CHILD_KINDS.filter(({ kind }) => kind !== 'Pod') };

/** Creates the Pod of a workload, as its controller would. The Pod has no owner here, so it outlives the workload. */
async function podOf(w, workload, status = { phase: 'Running' }, namespace = workload.metadata.namespace) {
  const metadata = { ...workload.spec.template.metadata, name: `${workload.metadata.name}-x`, namespace };
  return w.apply({ apiVersion: 'v1', kind: 'Pod', metadata, spec: POD_SPEC, status });
}

describe('the next run waits until the Pods of a deleted workload have stopped', () => {
  const timeout = { completionCriteria: { timeout: '59m55s' } };

  it.each([
    ['Forbid', JOB, timeout, '+00:00 -00:59:55 +01:00:15'],
    ['Queue', JOB, timeout, '+00:00 -00:59:55 +01:00:15'],
    ['Replace', JOB, {}, '+00:00 -01:00 +01:00:15'],
    ['Forbid', DEPLOYMENT, { schedule: { ...HOURLY, duration: '1h' } }, '+00:00 -01:00 +01:00:15'],
    ['Allow', JOB, timeout, '+00:00 -00:59:55 +01:00'],
  ])('under %s', async (concurrencyPolicy, state, more, log) => {
    const w = await world({ schedule: HOURLY, concurrencyPolicy, template: { state }, ...more }).until('00:01');
    const pod = await podOf(w, w.children[0]);
    await w.until('01:00:15');
    await w.remove(pod);
    expect((await w.until('01:10')).log).toBe(log);
  });

  it('and names them meanwhile', async () => {
    const w = await world({ schedule: HOURLY, concurrencyPolicy: 'Replace', template: { state: JOB } }).until('00:01');
    const pod = await podOf(w, w.children[0]);
    expect((await w.until('01:00:10')).condition().message).toContain('Pod/s-20270301-0000-x');
    await w.setStatus(pod, { phase: 'Failed' });
    expect(w.names).toEqual(['s-20270301-0100']);
  });

  it('but not for the Pods of a kept workload', async () => {
    const resources = [JOB, named(DEPLOYMENT, 'cache', { 'cronresource.io/keep': 'true' })];
    const w = await world({ schedule: HOURLY, template: { resources } }, { jobDuration: MINUTE }).until('00:00:10');
    await podOf(w, w.children[1]);
    expect((await w.until('01:10')).history).toEqual(['00:00 Succeeded', '01:00 Succeeded']);
  });

  it('nor for a Pod that has its labels in a namespace where it creates nothing', async () => {
    const state = { ...JOB, metadata: { namespace: 'ours' } };
    const spec = { schedule: HOURLY, concurrencyPolicy: 'Replace', template: { state } };
    const w = await new World(cronResource(spec, {}, 'ClusterCronResource')).until('00:01');
    await podOf(w, w.children[0], { phase: 'Running' }, 'theirs');
    expect((await w.until('01:10')).log).toBe('+00:00 -01:00 +01:00');
  });

  it.each([
    ['Pod is turned off', JOB, WITHOUT_PODS],
    ['it has too many to watch', { ...JOB, spec: { ...JOB.spec, completions: 5000 } }, {}],
  ])('or waits out their grace period if %s', async (_, state, options) => {
    const w = world({ schedule: HOURLY, concurrencyPolicy: 'Replace', template: { state } }, options);
    expect((await w.until('01:10')).log).toBe('+00:00 -01:00 +01:00:25');
  });

  it('which a Job that finished does not have', async () => {
    const w = world({ schedule: HOURLY, template: { state: JOB } }, { ...WITHOUT_PODS, jobDuration: MINUTE });
    expect((await w.until('02:10')).log).toBe('+00:00 +01:00 -01:00 +02:00 -02:00');
  });
});

it.each([
  [undefined, '+00:00 +00:00 -01:00 -01:00 +01:00 +01:00'],
  [{ failedRuns: 1 }, '+00:00 +00:00 +01:20 +01:20'],
])('no run starts beside a Job whose run has failed: retention %j', async (retention, log) => {
  const w = await world({ schedule: { ...HOURLY, replicas: 2 }, template: { state: JOB }, retention }).until('00:10');
  const [first, second] = w.children;
  await w.finish(first, false);
  await w.until('01:20');
  if (w.cluster.get(second)) await w.finish(second);
  expect(w.log).toBe(log);
});

describe('a run with no started Pod', () => {
  const waiting = (reason, message?) => ({
    phase: 'Pending',
    containerStatuses: [{ name: 'main', image: 'report:1', state: { waiting: { reason, message } } }],
  });
  const unschedulable = { type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message: 'Insufficient cpu' };
  async function started(jobStatus, podStatus?, options?) {
    const w = await world({ schedule: HOURLY, template: { state: JOB } }, options).until('00:00');
    await w.setStatus(w.children[0], jobStatus);
    return { w, pod: podStatus && (await podOf(w, w.children[0], podStatus)) };
  }

  it.each([
    [waiting('ErrImagePull'), 'the image report:1 of container main cannot be pulled (ImagePullBackOff)'],
    [waiting('CreateContainerConfigError', 'secret "db" not found'), 'secret "db" not found'],
    [waiting('ContainerCreating'), 'is still pending'],
    [{ phase: 'Pending', conditions: [unschedulable] }, 'Unschedulable: Insufficient cpu'],
  ])('is reported after 5 minutes, until one starts: %j', async (status, cause) => {
    const { w, pod } = await started({ active: 1 }, status);
    expect((await w.until('00:04:59')).condition().status).toBe('True');
    expect((await w.until('00:05')).condition()).toMatchObject({
      status: 'False',
      reason: 'PodsNotStarted',
      message: expect.stringContaining(cause),
    });
    await w.until('00:30');
    await w.setStatus(pod, { phase: 'Running' });
    expect([w.condition().status, w.log]).toEqual(['True', '+00:00']);
  });

  it('has one message while the kubelet retries a pull', async () => {
    const { w, pod } = await started({ active: 1 }, waiting('ErrImagePull', 'not found'));
    const { statusWrites } = await w.until('00:06');
    await w.setStatus(pod, waiting('ImagePullBackOff', 'Back-off pulling image'));
    expect(w.statusWrites).toBe(statusWrites);
  });

  it.each([
    [{ ready: 0 }, 'ResourceQuota'],
    [{ active: 1, ready: 0 }, 'none is running'],
  ])('is reported from the status of its Job alone: %j', async (status, cause) => {
    const { w } = await started(status, undefined, WITHOUT_PODS);
    expect((await w.until('00:05')).condition().message).toContain(cause);
  });

  it('is not one whose init container takes long', async () => {
    const initContainerStatuses = [{ name: 'fetch', state: { running: {} } }];
    const { w } = await started({ active: 1 }, { ...waiting('PodInitializing'), initContainerStatuses });
    expect((await w.until('00:30')).condition().status).toBe('True');
  });
});
