import { describe, expect, it } from 'vitest';
import { configMap, deploy, deployment, destroy, iso, World } from './world.ts';

const of = (...resources) => ({ template: { resources } });
const WEB = 'Deployment/web';
const web = (more = {}) => deployment('web', { replicas: 2, progressDeadlineSeconds: 300, ...more });
const running = (spec = {}) => new World({ ...of(web()), ...spec }).settle().report(WEB).settle();
const DOWN = { readyReplicas: 0, availableReplicas: 0 };
const states = (world, ...times) =>
  times.map((time) => {
    const { status, reason } = world.runTo(time).settle().ready;
    return `${status} ${reason}`;
  });

describe('Ready', () => {
  it('is Unknown until the Pods are ready', () => {
    const world = new World(of(web())).settle();
    expect(world.ready).toMatchObject({ status: 'Unknown', message: 'Deployment.apps/web has 0 of 2 Pods created' });
    expect(world.report(WEB).settle().ready.status).toBe('True');
  });

  it('is False once a Deployment has passed its progress deadline', () => {
    const conditions = [{ type: 'Progressing', status: 'False', reason: 'ProgressDeadlineExceeded' }];
    const world = running().edit(of(web({ image: 'broken' })));
    expect(states(world.settle().report(WEB, { conditions }), 'Mon 12:00')).toEqual(['False RolloutFailed']);
  });

  it('is False when Pods that were healthy stay down, and recovers with them', () => {
    const world = running({ rollback: true }).runTo('Mon 15:00').report(WEB, DOWN);
    expect(states(world, 'Mon 15:04:59', 'Mon 15:05')).toEqual(['Unknown Progressing', 'False NotHealthy']);
    expect(world.ready.message).toContain('has 0 of 2 Pods ready, and has made no progress for 5m');
    expect(states(world.report(WEB), 'Mon 15:06')).toEqual(['True Deployed']);
  });

  it('gives a rollout more time when it gets further, and none when a Pod only restarts', () => {
    const world = new World(of(web())).settle().report(WEB, DOWN).runTo('Mon 12:04');
    world.report(WEB, { readyReplicas: 1 }).runTo('Mon 12:06').report(WEB, DOWN).runTo('Mon 12:07');
    world.report(WEB, { readyReplicas: 1 });
    expect(states(world, 'Mon 12:08:59', 'Mon 12:09')).toEqual(['Unknown Progressing', 'False NotHealthy']);
  });

  it('gives an object its whole time from when a refusal ends', () => {
    const world = new World(of(web()));
    world.refused.add(WEB);
    world.runTo('Mon 13:00').refused.clear();
    expect(states(world, 'Mon 13:04:59', 'Mon 13:05')).toEqual(['Unknown Progressing', 'False NotHealthy']);
  });

  it.each([
    ['10 minutes', {}, {}, 'Mon 12:09:59', 'Mon 12:10'],
    ['healthTimeout', { healthTimeout: '1h' }, {}, 'Mon 12:59:59', 'Mon 13:00'],
    ['its activeDeadlineSeconds', {}, { activeDeadlineSeconds: 7200 }, 'Mon 13:59:59', 'Mon 14:00'],
  ])('waits for a Job for %s, and rolls nothing back', (_limit, more, spec, ...times) => {
    const job = { apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'migrate' }, spec };
    const world = running({ rollback: true, ...more }).edit(of(web(), job));
    world.settle().objects.get('Job/migrate').status = { active: 1, ready: 1 };
    expect(states(world, ...times)).toEqual(['Unknown Progressing', 'False NotHealthy']);
    expect(states(world.finish('migrate'), 'Mon 15:00')).toEqual(['True Deployed']);
  });

  it('does not wait out the deadline of a Job that cannot start', () => {
    const spec = { activeDeadlineSeconds: 7200, template: { spec: { containers: [{ name: 'a' }] } } };
    const world = new World(of({ apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'migrate' }, spec })).settle();
    world.objects.get('Job/migrate').status = {};
    expect(states(world, 'Mon 12:09:59', 'Mon 12:10')).toEqual(['Unknown Progressing', 'False NotHealthy']);
    expect(world.ready.message).toContain('has not started: it could not create a Pod');
  });

  it('waits for an unbound claim only if a wave does', () => {
    const claim = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'backups' } };
    expect(states(new World(of(claim)), 'Mon 13:00')).toEqual(['True Deployed']);
    expect(states(new World(of(claim, web({ wave: 1 }))), 'Mon 13:00')).toEqual(['False NotHealthy']);
  });

  it('reports an object that a finalizer keeps from being destroyed', () => {
    const world = new World({ ...of(configMap('a')), schedules: [destroy('down', '0 22 * * *')] }).settle();
    const { metadata, ...object } = world.objects.get('ConfigMap/a');
    const held = { ...object, metadata: { ...metadata, deletionTimestamp: iso('Mon 22:00') } };
    world.runTo('Mon 22:00');
    const reasons = ['Mon 22:09:59', 'Mon 22:10'].map((time) => {
      world.jumpTo(time).sync({ children: [...world.objects.values(), held] });
      return world.ready.reason;
    });
    expect(reasons).toEqual(['Progressing', 'DeletionRefused']);
  });

  it('is True while the first revision waits for its gate, unless that never opens', () => {
    const gated = (schedule) => new World({ ...of(web()), schedules: [deploy('up', '', undefined, { schedule })] });
    const schedule = { cron: '0 6 * * 5', scheduleWindow: '1h' };
    expect(states(gated(schedule), 'Thu 12:00')).toEqual(['True Waiting']);
    expect(states(gated({ ...schedule, endTime: iso('Tue 00:00') }), 'Mon 12:00')).toEqual(['False GateNeverOpens']);
  });
});

describe('a revision that rolls out while its Deployment is asleep', () => {
  const ignoreFields = [{ kind: 'Deployment', paths: ['spec.replicas'] }];
  function scale(world, replicas, status = {}) {
    world.objects.get(WEB).spec.replicas = replicas;
    return world.report(WEB, status).settle();
  }
  function overnight() {
    const world = running({ ...of(web(), configMap('old')), rollback: true, ignoreFields });
    const first = world.status.healthyRevision;
    scale(world.runTo('Mon 20:00'), 0).edit(of(web({ image: 'app:2' })));
    return { world: world.runTo('Tue 07:00'), first };
  }

  it('is not healthy yet, and prunes nothing', () => {
    const { world, first } = overnight();
    expect([world.status.healthyRevision, world.names()]).toEqual([first, ['old']]);
    expect([world.ready.status, world.healthy.reason]).toEqual(['True', 'Asleep']);
  });

  it('becomes healthy when its Pods run', () => {
    const { world } = overnight();
    expect([scale(world, 2).status.healthyRevision, world.names()]).toEqual([world.status.appliedRevision, []]);
  });

  it('is rolled back when they do not, although Kubernetes applies no deadline to scaling up', () => {
    const { world, first } = overnight();
    expect(states(scale(world, 2, DOWN), 'Tue 07:04:59', 'Tue 07:05')).toEqual([
      'Unknown Progressing',
      'False RolledBack',
    ]);
    expect(world.status.appliedRevision).toBe(first);
    expect(world.objects.get(WEB).spec.template.spec.containers[0].image).toBe('app:1');
  });

  it('runs a migration only once the database that an override put to sleep is back', () => {
    const annotations = { 'cronresource.io/wave': '1' };
    const migrate = { apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'migrate', annotations }, spec: {} };
    const world = running({ rollback: true });
    const label = (value) =>
      Object.assign(world.objects.get(WEB).metadata.labels, { 'cronresource.io/overridden': value });
    world.server = (object) => object;
    label('replicas-2-to-0');
    scale(world, 0).edit(of(web(), migrate));
    expect([states(world, 'Tue 07:00'), world.names('Job')]).toEqual([['True RolloutHeld'], []]);
    expect(world.healthy.reason).toBe('Asleep');
    label(undefined);
    expect(scale(world, 2, DOWN).names('Job')).toEqual([]);
    expect(scale(world, 2).names('Job')).toEqual(['migrate']);
  });

  it('is healthy if the template itself asks for no Pods', () => {
    expect(running(of(web({ replicas: 0 }))).healthy.status).toBe('True');
  });
});
