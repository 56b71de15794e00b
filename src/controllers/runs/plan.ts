/** One sync of a CronResource or a ScheduledScaling: from the spec, the status, the children and the time to a plan. */

import type { Verdict } from '../../api/conditions.ts';
import type { KubeObject } from '../../api/objects.ts';
import type { Observation, Plan } from '../../api/planning.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import type { RunStatus } from '../../api/run-status.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { withNamespaceOwner } from '../../template/keep-always.ts';
import { isRestored, restoreVerdict, slotsCountFrom, unadoptedObjects } from '../../template/restore.ts';
import { earliest, timeOf } from '../../time/instants.ts';
import { type OptOutResult, resolveOptOuts } from '../opt-outs/opt-outs.ts';
import { LARGEST_SKEW, presentOf, reachedBy } from './cursor.ts';
import { type Step, step } from './engine.ts';
import { firstState, isNew } from './first-state.ts';
import { stayingChild } from './keep.ts';
import { Observed } from './observed.ts';
import { Pods } from './pod-index.ts';
import { firstProblem } from './problems.ts';
import { type Summary, summarize } from './report.ts';
import type { Rules, Timing } from './rules.ts';
import { runName } from './run-names.ts';
import type { State } from './state.ts';
import { historyAndConditions } from './status.ts';
import { decode, encode } from './stored.ts';
import { isValid, rendererOf, type Sync } from './sync.ts';

export interface RunKind<R extends Rules = Rules> {
  /** Throws a SpecError. */
  compile(observation: Observation<RunStatus>): R;
  /** Reads what it can of a spec that does not compile. */
  salvage(observation: Observation<RunStatus>): Timing;
  /** For children that are updated in place: the complete manifest of a new or observed child. */
  whole?(child: KubeObject, state: State, sync: Sync & { rules?: R }): KubeObject;
}

/** While a wrong clock has stopped the schedule, nothing is decided, created or deleted. */
function stoppedStep(stored: State, { observed }: Sync): Step {
  const wakeAt = reachedBy(stored.cursor) - LARGEST_SKEW;
  const staying = [...observed.byKey.values()];
  return { state: stored, stateToStore: stored, staying, created: new Map(), decisions: [], wakeAt };
}

export function planRuns<R extends Rules>(observation: Observation<RunStatus>, kind: RunKind<R>): Plan<RunStatus> {
  const { parent, children, related, kinds } = observation;
  const before = parent.status ?? {};
  const compiled = attempt(() => kind.compile(observation));
  const mistake = compiled instanceof SpecError ? compiled : undefined;
  const timing = mistake ? kind.salvage(observation) : (compiled as R);
  const decoded = decode(before, parent);
  const { now, wentBack } = presentOf(observation.now, decoded && reachedBy(decoded.cursor));
  // An edit of the schedule is how the user says that the present clock is the right one.
  const clockProblem = timing.calendar && timing.hash !== decoded?.cursor.hash ? undefined : wentBack;
  const rules = mistake || clockProblem ? undefined : (compiled as R);

  const target = rules && { policy: rules.optOuts, calendar: rules.calendar };
  const optOuts: OptOutResult = target
    ? resolveOptOuts(parent, related, (name) => (name === undefined ? target : undefined), now)
    : { status: { optOuts: before.optOuts, optOutUses: before.optOutUses }, exemptions: [], decisions: [] };
  const sync = {
    parent,
    now,
    observed: new Observed(parent, children, kinds, (slot) => runName(parent, slot)),
    pods: new Pods(related),
    related,
    timing,
    rules,
    exemptions: optOuts.exemptions,
    unadoptedObjects: unadoptedObjects(observation),
    historyLostUntil: isRestored(parent) ? slotsCountFrom(parent) : undefined,
    ...rendererOf(rules),
  };
  const stored = decoded ?? firstState(sync, before);
  const result = clockProblem ? stoppedStep(stored, sync) : step(stored, sync, !decoded && isNew(sync));
  const state = result.stateToStore;

  const invalid: Verdict | undefined = mistake && { status: 'False', reason: mistake.reason, message: mistake.message };
  const summary: Summary = isValid(sync)
    ? summarize(state, sync)
    : { phase: invalid ? 'Invalid' : 'Waiting', ready: (invalid ?? clockProblem) as Verdict };
  const isRunnable = isValid(sync) && summary.phase !== 'Suspended';
  const problem = isRunnable ? firstProblem(state, sync, conditionOf(parent)?.message) : {};
  const ready = (rules && restoreVerdict(observation)) ?? problem.verdict ?? summary.ready;
  const report = historyAndConditions(observation, state, sync, ready);
  return {
    status: {
      phase: summary.phase,
      observedGeneration: parent.metadata.generation,
      schedule: rules?.summary ?? before.schedule,
      nextScheduleTime: timeOf(rules && state.next?.scheduledTime),
      ...encode(state),
      ...optOuts.status,
      ...report.status,
    },
    children: [
      ...result.staying.map(
        (child) => kind.whole?.(child, result.state, sync) ?? stayingChild(result.state, sync, child),
      ),
      ...[...result.created.values()].map(
        (child) => kind.whole?.(child, result.state, sync) ?? withNamespaceOwner(child, observation),
      ),
    ],
    wakeAt: earliest(result.wakeAt, optOuts.wakeAt, problem.wakeAt, report.wakeAt),
    decisions: [...optOuts.decisions, ...state.transitions, ...result.decisions],
  };
}
