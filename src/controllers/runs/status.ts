import type { Verdict } from '../../api/conditions.ts';
import { isKeptAlways } from '../../api/markers.ts';
import type { KubeObject } from '../../api/objects.ts';
import type { Observation, Plan } from '../../api/planning.ts';
import type { HistoryEntry, RunStatus } from '../../api/run-status.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { keepProblem } from '../../template/keep-problems.ts';
import { conditionsAt } from '../../template/readiness.ts';
import { SCHEMA_CONDITION } from '../../template/schema-check.ts';
import { holidayVerdict } from '../../time/holidays.ts';
import { causeOf } from './causes.ts';
import { updatedHistory } from './history.ts';
import { comparedAtOnce, keptByTemplate } from './keep.ts';
import { slotsVerdict, updatedNeedsRerun } from './needs-rerun.ts';
import { outdatedEnds } from './report.ts';
import type { State } from './state.ts';
import { isValid, type Sync } from './sync.ts';

const NO_RUN_YET: Verdict = { status: 'Unknown', reason: 'NoRunYet', message: 'No run has had an outcome yet.' };

/** The children of the newest runs that the template says are to outlive the parent. */
function keptAlwaysByTemplate(state: State, sync: Sync): Set<KubeObject | undefined> {
  const { runs, byKey } = sync.observed;
  const newest = [...runs.values()].sort((a, b) => b.scheduledTime - a.scheduledTime).slice(0, comparedAtOnce(sync));
  const kept = newest.flatMap((found) => keptByTemplate(state, sync, found));
  return new Set(kept.filter(([, manifest]) => isKeptAlways(manifest)).map(([key]) => byKey.get(key)));
}

/** Metacontroller's cache of Pods can be behind its cache of Jobs, so a cause may show only after the Job has failed. */
function withLateCauses(entries: HistoryEntry[] | undefined, sync: Sync): HistoryEntry[] | undefined {
  return entries?.map((entry) => {
    const cause = entry.outcome === 'Failed' && !entry.cause && causeOf(sync, entry);
    return cause ? { ...entry, cause } : entry;
  });
}

/** The part of a status that is for people: the history and the conditions. */
export function historyAndConditions(
  observation: Observation<RunStatus>,
  state: State,
  sync: Sync,
  ready: Verdict,
): Pick<Plan<RunStatus>, 'status' | 'wakeAt'> {
  const { parent } = observation;
  const { now, rules, timing } = sync;
  const before = parent.status ?? {};
  const needsRerun = withLateCauses(updatedNeedsRerun(before, state.transitions, sync), sync);
  const { lastRun, history, ...totals } = updatedHistory(before, state.transitions, needsRerun);
  const lasting = keptAlwaysByTemplate(state, sync);
  const holidays = holidayVerdict(timing.calendar?.holidays ?? [], now);
  const verdicts: Record<string, Verdict | undefined> = {
    Ready: ready,
    LastRunSucceeded: lastRun ?? conditionOf(parent, 'LastRunSucceeded') ?? NO_RUN_YET,
    EndTimeCurrent: isValid(sync) ? outdatedEnds(state, sync) : undefined,
    CalendarsCurrent: holidays.verdict,
    Kept: keepProblem(observation, (child) => lasting.has(child)),
    [SCHEMA_CONDITION]: rules?.schemaWarning,
    SlotsSucceeded: slotsVerdict(needsRerun),
  };
  return {
    status: {
      conditions: conditionsAt(now, parent, verdicts),
      history: withLateCauses(history, sync),
      ...totals,
      needsRerun,
    },
    wakeAt: holidays.wakeAt,
  };
}
