import type { Scenario } from './scenario.ts';
import { play } from './world.ts';

const OPTIONAL = ['retention', 'completionCriteria', 'pauseAfterFailures', 'staggered', 'concurrencyPolicy'];
const OPTIONAL_IN_SCHEDULE = [
  'scheduleWindow',
  'endTime',
  'maxCount',
  'eligibleDays',
  'excludeDates',
  'staggered',
  'timeZone',
];

function* simplerSpecs(spec): Generator<object> {
  for (const key of OPTIONAL) if (spec[key]) yield { ...spec, [key]: undefined };
  for (const key of OPTIONAL_IN_SCHEDULE) {
    if (spec.schedule?.[key]) yield { ...spec, schedule: { ...spec.schedule, [key]: undefined } };
  }
  for (const index of spec.schedules?.keys() ?? []) yield { ...spec, schedules: spec.schedules.toSpliced(index, 1) };
}

/** Scenarios that are one change simpler, the boldest first. */
function* simpler(scenario: Scenario): Generator<Scenario> {
  const { steps } = scenario;
  const spliced = (index, length, ...others) => ({ ...scenario, steps: steps.toSpliced(index, length, ...others) });
  for (let size = steps.length >> 1; size > 0; size >>= 1) {
    // Leaving steps out changes the time of all later ones, which a race rarely survives. An outage costs no syncs.
    for (let index = 0; size > 1 && index + size <= steps.length; index += size) {
      const length = steps.slice(index, index + size).reduce((sum, step) => sum + (step.for ?? 0), 0);
      if (length > 0) yield spliced(index, size, { do: 'outage', for: length });
    }
    for (let index = steps.length - size; index >= 0; index -= size) yield spliced(index, size);
  }
  for (const spec of simplerSpecs(scenario.spec)) yield { ...scenario, spec };
  for (const [index, step] of steps.entries()) {
    const next = steps[index + 1];
    if (step.do === 'wait' && next?.do === 'wait') yield spliced(index, 2, { ...step, for: step.for + next.for });
    if (step.do === 'edit' && index < 3 && !Object.values(step.spec).includes(null))
      yield { ...spliced(index, 1), spec: { ...scenario.spec, ...step.spec } };
    if (step.do === 'edit') for (const spec of simplerSpecs(step.spec)) yield spliced(index, 1, { ...step, spec });
    if (step.for > 1000) yield spliced(index, 1, { ...step, for: Math.ceil(step.for / 2000) * 1000 });
  }
}

/** Drops the steps that were never reached. */
async function cutShort(scenario: Scenario): Promise<Scenario> {
  const counts = { steps: 0 };
  await play(scenario, counts);
  return { ...scenario, steps: scenario.steps.slice(0, counts.steps) };
}

/** A scenario that breaks the same rule, and from which nothing more can be taken. */
export async function shrink(failing: Scenario, rule: string): Promise<Scenario> {
  let best = await cutShort(failing);
  for (let isSmaller = true; isSmaller; ) {
    isSmaller = false;
    let candidates = [...simpler(best)];
    for (let index = 0; index < candidates.length; index++) {
      const candidate = JSON.parse(JSON.stringify(candidates[index]));
      if ((await play(candidate))?.rule !== rule) continue;
      [best, candidates, isSmaller] = [candidate, [...simpler(candidate)], true];
      index--;
    }
  }
  return best;
}
