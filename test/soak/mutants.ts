/**
 * `npx tsx test/soak/mutants.ts` shows that the judge can fail. It puts one fault at a time into the product, by
 * replacing `from` with `to`, and looks for a scenario that then breaks the expected rule.
 */
import { readFileSync } from 'node:fs';
import { mutantOf } from '../explore/mutant.ts';
import { drawScenario } from './draw.ts';
import { play } from './world.ts';

const SEEDS = 2000;
const MUTATIONS = [
  {
    fault: 'a window ends a second early',
    kind: 'CronResource',
    breaks: 'deletes early',
    file: 'src/controllers/runs/ends.ts',
    from: "undefined : run.endTime, 'Ended'",
    to: "undefined : run.endTime && run.endTime - 1000, 'Ended'",
  },
  {
    fault: 'an unfinished run is taken to have succeeded',
    kind: 'CronResource',
    breaks: 'deletes early',
    file: 'src/controllers/runs/progress.ts',
    from: '!judged.every((key) => succeeded.has(key))',
    to: 'false',
  },
  {
    fault: 'a finished Job of a window is created again',
    kind: 'CronResource',
    breaks: 'a slot runs twice',
    file: 'src/controllers/runs/progress.ts',
    from: '!finished.has(key) && ',
    to: '',
  },
  {
    fault: 'Forbid is treated as Allow',
    kind: 'CronResource',
    breaks: 'two runs overlap',
    file: 'src/controllers/runs/waits.ts',
    from: "if (rules.policy === 'Allow')",
    to: "if (rules.policy !== 'Queue')",
  },
  {
    fault: 'the slots of an outage get no entry',
    kind: 'CronResource',
    breaks: 'a slot is lost in silence',
    file: 'src/controllers/runs/enqueue.ts',
    from: 'passOver(state, sync, calendar, slot - 1, halt && halted(halt.cause))',
    to: 'state',
  },
  {
    fault: 'objects are created before the decision is stored',
    kind: 'CronResource',
    breaks: 'creates what the status does not ask for',
    file: 'src/controllers/runs/engine.ts',
    from: 'isFirstSync ? state : stored',
    to: 'state',
  },
  {
    fault: 'objects are deleted before the decision is stored',
    kind: 'CronResource',
    breaks: 'deletes what the status still wants',
    file: 'src/controllers/runs/children.ts',
    from: ' && isEmptyByNow(state, sync, record)',
    to: '',
  },
  {
    fault: 'a slot that Forbid refused starts later',
    kind: 'CronResource',
    breaks: 'runs a slot that was skipped',
    file: 'src/controllers/runs/cursor.ts',
    from: ' && start - calendar.offset !== refused',
    to: '',
  },
  {
    fault: 'the shared template is not asked for',
    kind: 'CronResource',
    breaks: 'status does not say whether the spec is valid',
    file: 'hooks/cron-resource.ts',
    from: '...templateRules(parent), ',
    to: '',
  },
  {
    fault: 'a late run starts on an excluded day',
    kind: 'CronResource',
    breaks: 'runs on an excluded day',
    // Few seeds have an outage that ends on such a day.
    regression: 'late-run-on-an-excluded-day.json',
    file: 'src/controllers/runs/skip-reasons.ts',
    from: 'rules.calendar.allowsDay(now)',
    to: 'true',
  },
  {
    fault: 'an override leaves its value behind',
    kind: 'ScheduledScaling',
    breaks: 'a target is not restored',
    file: 'src/controllers/overrides/target-plan.ts',
    from: "action: 'Restored', object: base,",
    to: "action: 'Restored', object: withoutMarks(live),",
  },
  {
    fault: 'a floor goes to a workload that has an autoscaler',
    kind: 'ScheduledScaling',
    breaks: 'a target is not overridden',
    file: 'src/controllers/overrides/scalers.ts',
    from: 'if (!scaledBy) return withValue',
    to: 'return withValue',
  },
  {
    fault: 'a revision is taken whatever the gate',
    kind: 'ScheduledEnvironment',
    breaks: 'rolls out through a closed gate',
    file: 'src/controllers/environments/revisions.ts',
    from: '!gateOpen || ',
    to: '',
  },
  {
    fault: 'a deploy wins a tie with a destroy',
    kind: 'ScheduledEnvironment',
    breaks: 'does not follow the latest deploy or destroy',
    file: 'src/controllers/environments/existence.ts',
    from: 'destroy >= deploy',
    to: 'destroy > deploy',
  },
];

function* scenariosFor({ kind, regression }: { kind: string; regression?: string }) {
  if (regression) yield JSON.parse(readFileSync(new URL(`regressions/${regression}`, import.meta.url), 'utf8'));
  for (let seed = 1; seed <= SEEDS; seed++) {
    const scenario = drawScenario(seed);
    if (scenario.kind === kind) yield scenario;
  }
}

async function findScenario(mutation): Promise<string | undefined> {
  const mutant = await mutantOf(mutation);
  for (const scenario of scenariosFor(mutation)) {
    const violation = await mutant.play(structuredClone(scenario));
    // A scenario that also fails without the fault shows nothing.
    if (violation?.rule === mutation.breaks && !(await play(scenario)))
      return scenario.seed ? `seed ${scenario.seed}` : mutation.regression;
  }
  return undefined;
}

for (const mutation of MUTATIONS) {
  const found = await findScenario(mutation);
  console.log(found ? `caught  ${mutation.fault}: ${found}, "${mutation.breaks}"` : `MISSED  ${mutation.fault}`);
  if (!found) process.exitCode = 1;
}
