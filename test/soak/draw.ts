import { Pace } from './draw-schedules.ts';
import { sharing } from './draw-sharing.ts';
import { type Cast, drawCast } from './draw-specs.ts';
import { Random } from './random.ts';
import { iso, type Scenario, type Step } from './scenario.ts';

const YEAR = 365 * 86_400_000;
/** The most that a replica's clock is wrong by, either way. */
const SKEW = 4000;
const KIND_BY_SEED = [
  'CronResource',
  'ScheduledEnvironment',
  'CronResource',
  'ScheduledScaling',
  'ClusterCronResource',
] as const;

function drawFault(pace: Pace, kind: string, { kinds }: Cast): Step | Step[] {
  const { random } = pace;
  const watched = () => (random.chance(45) ? kind : random.pick(...kinds));
  const verbs =
    kind === 'ScheduledScaling' ? ['patch', 'update'] : [kind === 'ScheduledEnvironment' ? 'update' : 'finalize'];
  const outage = () =>
    random.pick(
      random.int(1, 90) * 1000,
      pace.seconds(3) * 1000,
      pace.seconds(20) * 1000,
      random.chance(30) ? random.int(1, 3 * YEAR) : 500,
    );
  const children = kinds.filter((each) => ['Job', 'ConfigMap', 'Secret'].includes(each));
  const owned = kinds.filter((each) => [...children, 'ResourceOverride', 'EnvironmentRevision'].includes(each));
  // It comes forward again within the 30 s that a missing object is given.
  const rewind = (back = random.pick(...owned)): Step[] => [
    { do: 'rewind', kind: back, events: random.pick(1, 1, 2, 8) },
    { do: 'wait', for: random.pick(0, random.int(1, 20_000)) },
    { do: 'deliver', kind: back, events: 1000 },
  ];
  return random.weighted<Step | Step[]>([
    [6, () => ({ do: 'lag', kind: watched() })],
    [8, () => ({ do: 'deliver', kind: watched(), events: random.pick(1, 1, 1, 2, 3, 8, 1000) })],
    [2, () => ({ do: 'refuse', verb: 'status' })],
    [2, rewind],
    [kind !== 'ScheduledScaling' ? 1 : 0, () => ({ do: 'hide', kind: random.pick(...children) })],
    [random.chance(30) ? 1 : 0, () => [{ do: 'calm' }, { do: 'wait', for: 1 }, { do: 'restore' }]],
    [
      3,
      () => ({
        do: 'refuse',
        verb: random.pick('create', 'delete', ...verbs),
        kind: random.maybe(50, () => random.pick(...kinds)),
      }),
    ],
    [2, () => ({ do: 'crash', after: random.int(0, 5) })],
    [2, () => ({ do: 'skew', clocks: [random.int(-SKEW, SKEW), random.int(-SKEW, SKEW)] })],
    [2, () => ({ do: 'outage', for: outage() })],
    [
      3,
      () => ({
        do: 'delete',
        kind: random.pick(...kinds),
        nth: random.pick(0, 0, 1, 2),
        force: random.maybe(20, () => true),
      }),
    ],
  ]);
}

/** Spells of faults and edits, each followed by a calm. */
export function drawScenario(seed: number): Scenario {
  const random = new Random(seed);
  const pace = new Pace(random);
  const kind = KIND_BY_SEED[seed % KIND_BY_SEED.length];
  const start = iso(pace.now);
  const cast = drawCast(pace, kind);
  const steps: Step[] = [...(cast.setUp ?? [])];
  let isFaulty = false;
  const add = (drawn: Step | Step[]): void => {
    for (const step of [drawn].flat()) {
      // What is refused is asked for again every 30 s, so a day of that is thousands of syncs that show nothing new.
      if (isFaulty && step.do === 'wait') step.for = Math.min(step.for, 1_800_000);
      if (['calm', 'lag', 'refuse', 'rewind', 'restore'].includes(step.do)) isFaulty = step.do !== 'calm';
      steps.push(step);
      pace.now += step.for ?? 0;
    }
  };
  for (let spell = random.int(2, 8); spell > 0; spell--) {
    const faults = random.pick(0, 60, 75, 90);
    for (let left = random.int(2, 20); left > 0; left--) {
      add(random.chance(faults) ? drawFault(pace, kind, cast) : random.weighted(cast.actions));
      if (random.chance(70))
        add({ do: 'wait', for: random.pick(0, random.int(1, 3000), pace.seconds(1) * 1000, pace.seconds(3) * 1000) });
    }
    add([{ do: 'calm' }, { do: 'wait', for: pace.seconds(8) * 1000 + 1 }]);
  }
  const jobs = [pace.seconds(1) * 250, pace.seconds(1) * 1000, pace.seconds(3) * 1000];
  const scenario = { seed, kind, start, spec: cast.spec, jobs, steps };
  // Through JSON, as the API server would store it.
  return JSON.parse(JSON.stringify(cast.spec.template && random.chance(20) ? sharing(scenario, random) : scenario));
}
