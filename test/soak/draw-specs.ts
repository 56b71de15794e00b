/** For each kind: a spec, and what its users do. */
import type { Pace } from './draw-schedules.ts';
import { AUTOSCALER } from './model/targets.ts';
import { HOLD, NAME, NAMESPACE } from './objects.ts';
import type { Scenario, Step } from './scenario.ts';

export interface Cast {
  spec: Record<string, unknown>;
  /** The kinds whose watches may lag, and whose objects may be deleted by hand. */
  kinds: string[];
  setUp?: Step[];
  actions: [weight: number, draw: () => Step | Step[]][];
}

const KEEP = { 'cronresource.io/keep': 'true' };
const jobSpec = (name: string) => ({ template: { spec: { containers: [{ name, image: 'busybox' }] } } });
const edit = (spec: Record<string, unknown>): Step => ({ do: 'edit', spec });
const pause = (pace: Pace): Step => ({ do: 'wait', for: pace.seconds(3) * 1000 });

/** Something that a user does and takes back, mostly with time in between. */
function forAWhile(pace: Pace, change: Record<string, unknown>, undo: Record<string, unknown>): Step[] {
  return pace.random.chance(70)
    ? [edit(change), pause(pace), edit(undo)]
    : [edit(pace.random.pick(change, undo, undo))];
}

function sharedActions(pace: Pace, kind: string, scheduleNames?: string[]): Cast['actions'] {
  const { random } = pace;
  let optOuts = 0;
  const optOut = (): Step[] => {
    const name = `leave-${++optOuts}`;
    const spec = {
      targetRef: { kind, name: NAME },
      scheduleName: scheduleNames && random.pick(...scheduleNames),
      duration: pace.duration(4),
      startTime: random.maybe(40, () => pace.soon(-1, 3)),
    };
    const approval: Step[] = random.chance(30) ? [pause(pace)] : [];
    return [{ do: 'apply', kind: 'ScheduleOptOut', name, spec }, ...approval, { do: 'approve', name }];
  };
  return [
    [3, () => forAWhile(pace, { suspend: true }, { suspend: null })],
    [kind === 'ClusterCronResource' ? 0 : 3, optOut],
  ];
}

function annotator(key: string): () => Step {
  let value = 0;
  return () => ({ do: 'annotate', key: `cronresource.io/${key}`, value: String(++value) });
}

function cronResource(pace: Pace, kind: string): Cast {
  const { random } = pace;
  const windowed = random.chance(50);
  const hasFixedNames = random.chance(20);
  const kinds = random.pick(['Job'], ['Job'], ['ConfigMap'], ['ConfigMap'], ['Job', 'ConfigMap']);
  const finalizers = random.maybe(15, () => [HOLD]);
  const keeps = random.chance(8);
  const replicas = random.maybe(hasFixedNames ? 0 : 10, () => 2);
  const namespace = kind === 'ClusterCronResource' ? NAMESPACE : undefined;
  const template = () => {
    const labels = { replica: 'r${run.replica}', version: `v${random.int(1, 99)}` };
    const metadata = { name: hasFixedNames ? 'fixed' : undefined, namespace, labels, finalizers };
    const resources = kinds.map((each) =>
      each === 'Job'
        ? { apiVersion: 'batch/v1', kind: each, metadata, spec: jobSpec('main') }
        : { apiVersion: 'v1', kind: each, metadata },
    );
    const kept = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'kept', namespace, annotations: KEEP } };
    return { resources: keeps ? [...resources, kept] : resources };
  };
  const catchesUp = !windowed && random.chance(15);
  const schedule = (isWindow = windowed) => ({
    ...pace.schedule(isWindow),
    ...(catchesUp && { catchUp: 'All', scheduleWindow: pace.duration(8) }),
    replicas,
  });
  let backfills = 0;
  const backfill = (): Step => {
    const request = {
      id: `b${++backfills}`,
      from: pace.soon(-8, -4),
      to: pace.soon(-3, -1),
      maxParallel: random.int(1, 2),
    };
    return { do: 'annotate', key: 'cronresource.io/backfill', value: random.chance(80) ? JSON.stringify(request) : '' };
  };
  const policy = () =>
    random.pick('Forbid', 'Replace', hasFixedNames ? 'Forbid' : 'Allow', windowed ? 'Extend' : 'Queue');
  const retention = windowed
    ? { afterWindow: pace.duration() }
    : {
        successfulRuns: random.maybe(hasFixedNames ? 0 : 60, () => random.int(0, 3)),
        failedRuns: random.maybe(hasFixedNames ? 0 : 60, () => random.int(0, 2)),
        ttl: random.maybe(40, () => pace.duration(4)),
      };
  const spec = {
    schedule: schedule(),
    template: template(),
    concurrencyPolicy: policy(),
    retention: random.maybe(30, () => retention),
    completionCriteria: random.maybe(windowed ? 0 : 20, () => ({ timeout: pace.duration(3) })),
    retry: random.maybe(windowed ? 0 : 25, () => ({
      limit: random.int(1, 2),
      backoff: pace.duration(1),
      maxBackoff: '9999999s',
    })),
    pauseAfterFailures: random.maybe(4, () => random.int(2, 4)),
    optOutOptions: namespace ? undefined : pace.optOutOptions(),
  };
  const reschedule = (): Step => {
    spec.schedule = random.chance(50)
      ? schedule(random.chance(90) ? windowed : !windowed)
      : {
          ...spec.schedule,
          ...(spec.schedule.duration ? { duration: pace.duration(3) } : { staggered: pace.stagger(50) }),
        };
    return edit({ schedule: spec.schedule });
  };
  const missing = { objectReference: { objectName: 'missing', objectNamespace: NAMESPACE } };
  return {
    spec: { ...spec },
    kinds: [...kinds, ...kinds, ...(keeps ? ['Secret'] : []), ...(namespace ? [] : ['ScheduleOptOut'])],
    actions: [
      ...sharedActions(pace, kind),
      [4, reschedule],
      [1, () => edit({ template: template() })],
      [1, () => edit({ concurrencyPolicy: policy() })],
      [1, () => forAWhile(pace, { template: missing }, { template: template() })],
      [1, () => forAWhile(pace, { schedule: pace.wrongSchedule() }, { schedule: spec.schedule })],
      [3, annotator('run-now')],
      [1, () => forAWhile(pace, { paused: true }, { paused: null })],
      [!windowed && kinds.includes('Job') && random.chance(35) ? 2 : 0, backfill],
    ],
  };
}

function scheduledScaling(pace: Pace, kind: string): Cast {
  const { random } = pace;
  // Users and overrides never ask for the same number, which would hide a change.
  let replicas = 0;
  const scale = (name: string): Step => {
    const spec = { replicas: ++replicas, minReadySeconds: random.maybe(50, () => replicas) };
    return { do: 'apply', kind: 'Deployment', name, spec };
  };
  const autoscale = (): Step => {
    const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
    const spec = { scaleTargetRef, minReplicas: ++replicas, maxReplicas: replicas + random.pick(500, 2000) };
    return { do: 'apply', kind: AUTOSCALER, name: 'web', spec };
  };
  const isAutoscaled = random.chance(40);
  const effect = () => {
    const ref = random.pick({ name: 'web' }, { name: 'worker' }, { labelSelector: {} });
    const [field, other] = random.pick(['replicas', 'minReplicas'], ['minReplicas', 'replicas']);
    const value = field === 'replicas' && random.chance(30) ? 0 : random.int(1000, 1099);
    const patch = random.chance(25) ? { spec: { minReadySeconds: random.int(1000, 1099) } } : null;
    return {
      targetRefs: [{ apiVersion: 'apps/v1', kind: 'Deployment', ...ref }],
      [field]: value,
      [other]: null,
      patch,
    };
  };
  const withoutNulls = (fields: object) =>
    Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
  let schedule = pace.schedule(true);
  const spec = {
    schedule,
    ...withoutNulls(effect()),
    staggered: pace.stagger(10),
    optOutOptions: pace.optOutOptions(),
  };
  const reschedule = (): Step => {
    schedule =
      schedule.duration && random.chance(50) ? { ...schedule, duration: pace.duration(3) } : pace.schedule(true);
    return edit({ schedule });
  };
  const byHand = (): Step => ({
    do: 'apply',
    kind: 'ResourceOverride',
    name: 'by-hand',
    spec: { ...withoutNulls(effect()), priority: 1 },
  });
  return {
    spec,
    kinds: [
      'ResourceOverride',
      'ResourceOverride',
      'ResourceOverride',
      'Deployment',
      'ScheduleOptOut',
      ...(isAutoscaled ? [AUTOSCALER] : []),
    ],
    setUp: [scale('web'), scale('worker'), ...(isAutoscaled ? [autoscale()] : [])],
    actions: [
      ...sharedActions(pace, kind),
      [4, reschedule],
      [2, () => edit(effect())],
      [1, () => forAWhile(pace, { schedule: pace.wrongSchedule() }, { schedule })],
      [3, () => scale(random.pick('web', 'worker'))],
      [isAutoscaled ? 2 : 0, autoscale],
      [1, byHand],
    ],
  };
}

function scheduledEnvironment(pace: Pace, kind: string): Cast {
  const { random } = pace;
  const size = () => [{ name: 'size', value: random.pick('small', 'medium', 'large') }];
  const template = () => {
    const data = { version: `v${random.int(1, 3)}`, size: '${vars.size}' };
    const object = (name: string, annotations?: object) => ({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name, annotations },
      data,
    });
    return { resources: [object('app'), object('data', KEEP), ...(random.chance(50) ? [object('cache')] : [])] };
  };
  const when = (percent: number) => ({
    ...pace.slots()[0],
    scheduleWindow: random.maybe(percent, () => pace.duration(1)),
    staggered: pace.stagger(40),
  });
  const tasks = ['first', 'second'].map((name) => ({ name, job: jobSpec(name) }));
  const draws = {
    up: () => ({ type: 'deploy', schedule: when(70), variables: random.maybe(50, size) }),
    'up-too': () => ({ type: 'deploy', schedule: when(90), variables: random.maybe(50, size) }),
    down: () => ({ type: 'destroy', schedule: when(0) }),
    work: () => ({ type: 'workflows', schedule: when(20), workflows: { tasks } }),
  };
  const options = pace.optOutOptions();
  const draw = (name: string) => ({ name, ...draws[name](), optOutOptions: options });
  let schedules = Object.keys(draws).flatMap((name) =>
    random.chance(name === 'up-too' ? 25 : 70) ? [draw(name)] : [],
  );
  const reschedule = (): Step => {
    const name = random.pick(...Object.keys(draws));
    schedules = [...schedules.filter((each) => each.name !== name), ...(random.chance(85) ? [draw(name)] : [])];
    return edit({ schedules });
  };
  const redeploy = annotator('redeploy');
  const maintenance = (): Step => {
    const slots = random.chance(90) ? pace.slots()[0] : { ...pace.wrongSchedule(), duration: undefined };
    const spec = {
      schedule: { ...slots, scheduleWindow: pace.duration(1) },
      namespaces: random.maybe(15, () => ['other']),
    };
    return { do: 'apply', kind: 'MaintenanceWindow', name: random.pick('nightly', 'weekly'), spec };
  };
  return {
    spec: { template: template(), variables: size(), schedules },
    kinds: ['ConfigMap', 'ConfigMap', 'EnvironmentRevision', 'Job', 'Job', 'ScheduleOptOut', 'MaintenanceWindow'],
    actions: [
      ...sharedActions(pace, kind, ['up', 'down', 'work']),
      [3, reschedule],
      [5, () => edit({ template: template() })],
      [
        1,
        () => forAWhile(pace, { template: { objectReference: { objectName: 'missing' } } }, { template: template() }),
      ],
      [1, maintenance],
      [2, redeploy],
    ],
  };
}

export function drawCast(pace: Pace, kind: Scenario['kind']): Cast {
  const draw = { ScheduledScaling: scheduledScaling, ScheduledEnvironment: scheduledEnvironment }[kind] ?? cronResource;
  return draw(pace, kind);
}
