import { REDEPLOY_ANNOTATION, RUN_NOW_ANNOTATION } from '../../api/markers.ts';
import { activeRuns } from '../../api/run-status.ts';
import { parametersOf, runNowOf } from '../../controllers/runs/annotations.ts';
import { runName } from '../../controllers/runs/run-names.ts';
import { checked, rulesOf } from '../rules.ts';
import {
  commandFor,
  environmentStatus,
  isCron,
  isEnvironment,
  runStatus,
  type Schedule,
  titleOf,
} from '../schedules.ts';
import type { View } from '../view.ts';
import { type Action, annotate, usageError } from './action.ts';

export interface RunRequest {
  /** Any text that no earlier request had. */
  id: string;
  variables?: Record<string, string>;
}

/** `run` is the name that the run will have; an environment has none. */
export type RunAction = Action & { run?: string };

export function planRedeploy(environment: Schedule, id: string): Action {
  if (environment.spec.suspend)
    throw usageError(environment, `is suspended; ${commandFor('resume', environment)} comes first`);
  const { pendingChanges } = environmentStatus(environment);
  return {
    title: `Deploy ${titleOf(environment)} now`,
    writes: [annotate(environment, REDEPLOY_ANNOTATION, id)],
    schedule: environment,
    notes: pendingChanges
      ? ['The pending revision is rolled out, unless a MaintenanceWindow or the template sets the gate.']
      : [],
  };
}

export function planRun(schedule: Schedule, view: View, { id, variables = {} }: RunRequest): RunAction {
  if (!isCron(schedule) && !isEnvironment(schedule)) throw usageError(schedule, 'has no runs to start');
  if (isEnvironment(schedule)) {
    if (Object.keys(variables).length > 0) throw usageError(schedule, 'takes its variables from its spec alone');
    return planRedeploy(schedule, id);
  }
  if (schedule.spec.suspend) throw usageError(schedule, `is suspended; ${commandFor('resume', schedule)} comes first`);
  checked(() => rulesOf(schedule, view)?.blueprintWith?.(parametersOf(variables, 'variables') ?? {}, 'variables'));
  const value = Object.keys(variables).length > 0 ? JSON.stringify({ id, variables }) : id;
  const asked = { ...schedule, metadata: { ...schedule.metadata, annotations: { [RUN_NOW_ANNOTATION]: value } } };
  const replaced = schedule.spec.concurrencyPolicy === 'Replace' ? activeRuns(runStatus(schedule)) : [];
  return {
    title: `Run ${titleOf(schedule)} now`,
    run: runName(schedule, 0, runNowOf(asked)),
    writes: [annotate(schedule, RUN_NOW_ANNOTATION, value)],
    schedule,
    notes: replaced.map(({ name }) => `It replaces the run ${name}, which is under way.`),
  };
}
