/** One sync of a CronResource or a ScheduledScaling: from the spec, the status, the children and the time to a plan. */

import type { Verdict } from '../api/conditions.ts';
import { extended } from '../api/extended.ts';
import type { KubeObject } from '../api/objects.ts';
import { APPEARANCE_TIMEOUT, type Observation, type Plan } from '../api/planning.ts';
import { attempt, SpecError } from '../api/problems.ts';
import type { RunStatus } from '../api/run-status.ts';
import { type OptOutResult, resolveOptOuts } from '../opt-outs/opt-outs.ts';
import { withKeeper } from '../template/keep-always.ts';
import { recorded } from '../template/readiness.ts';
import { birthOf, isRestored, restoreVerdict, strays } from '../template/restore.ts';
import { earliest, formatTime } from '../time/instants.ts';
import { deadlineOf } from './bars.ts';
import { stayingOf, wantedOf } from './children.ts';
import { LARGEST_SKEW, presentOf, reachedBy } from './cursor.ts';
import { concluded, decisionOf, settled, started } from './engine.ts';
import { stayingChild } from './keep.ts';
import { Observed } from './observed.ts';
import { Pods } from './pods.ts';
import { type Summary, summarize } from './report.ts';
import type { Rules, Timing } from './rules.ts';
import { runName } from './run-names.ts';
import { isScheduled, type State } from './state.ts';
import { accountOf } from './status.ts';
import { decode, encode, firstState } from './stored.ts';
import { isValid, rendererOf, type Sync, type ValidSync } from './sync.ts';
import { nextSlot, wakeAt } from './wake.ts';

export interface RunKind<R extends Rules = Rules> {
  /** Throws a SpecError. */
  compile(observation: Observation<RunStatus>): R;
  /** What can be read of a spec that does not compile. */
  salvage(observation: Observation<RunStatus>): Timing;
  /** For children that are updated in place: the whole of one, new or observed. Default: a stub if it is observed. */
  whole?(child: KubeObject, state: State, sync: Sync & { rules?: R }): KubeObject;
  /** A last word on `Ready` for a valid spec, and when to look again. */
  review?(ready: Verdict, state: State, sync: Sync): { ready: Verdict; wakeAt?: number };
}

/**
 * Until when a request for the announced slot goes unrecorded, if that is all that has happened. Its objects appear
 * within milliseconds, so starting a run costs one status write and not two. Half of its time is left to record it.
 */
function silentUntil(stored: State, state: State, sync: ValidSync): number | undefined {
  const [transition, other] = state.transitions;
  if (other || transition?.action !== 'Requested' || transition.scheduledTime !== sync.announced) return undefined;
  const run = state.runs.find(({ name }) => name === transition.subject);
  if (run?.stage !== 'Requested' || !isScheduled(run) || state.runNow !== stored.runNow) return undefined;
  const [deadline = Number.POSITIVE_INFINITY] = deadlineOf(sync, { ...run, stage: 'Queued' }) ?? [];
  const until = run.scheduledTime + Math.min(APPEARANCE_TIMEOUT, Math.ceil((deadline - run.scheduledTime) / 2));
  return sync.now < until ? until : undefined;
}

export function planRuns<R extends Rules>(observation: Observation<RunStatus>, kind: RunKind<R>): Plan<RunStatus> {
  const { parent, children, related, kinds } = observation;
  const before = parent.status ?? {};
  const compiled = attempt(() => kind.compile(observation));
  const readable = compiled instanceof SpecError ? kind.salvage(observation) : compiled;
  const observed = new Observed(parent, children, kinds, (slot) => runName(parent, slot));
  const decoded = decode(before);
  const { now, wentBack } = presentOf(observation.now, decoded && reachedBy(decoded.cursor));
  const stored = decoded ?? firstState(parent, readable.hash, now, observed.runs.size > 0);

  // With a clock that went back the schedule is as good as unknown, until an edit says to start again.
  const isStopped = wentBack && !(readable.calendar && readable.hash !== stored.cursor.hash);
  const problem: Verdict | undefined =
    compiled instanceof SpecError
      ? { status: 'False', reason: compiled.reason, message: compiled.message }
      : isStopped
        ? wentBack
        : undefined;
  const rules = problem ? undefined : (compiled as R);
  const target = rules && { policy: rules.optOuts, calendar: rules.calendar };
  const optOuts: OptOutResult = target
    ? resolveOptOuts(parent, related, (name) => (name === undefined ? target : undefined), now)
    : { status: { optOuts: before.optOuts, optOutUses: before.optOutUses }, exemptions: [], decisions: [] };
  const sync = {
    parent,
    now,
    observed,
    pods: new Pods(related),
    related,
    timing: isStopped ? { ...kind.salvage(observation), calendar: undefined } : readable,
    rules,
    lacksKind: problem?.reason === 'KindNotEnabled',
    announced: before.nextScheduleTime === undefined ? undefined : Date.parse(before.nextScheduleTime),
    exemptions: optOuts.exemptions,
    strays: strays(observation),
    bornAt: isRestored(parent) ? birthOf(parent) : undefined,
    ...rendererOf(rules),
  };

  const quiet = settled(stored, sync);
  const admitted = started(quiet, sync);
  const state = concluded(stored, admitted, sync);
  const silence = isValid(sync) ? silentUntil(stored, state, sync) : undefined;
  const told = silence === undefined ? state : concluded(stored, quiet, sync);

  const next = !isValid(sync) || told.held ? undefined : silence ? sync.announced : nextSlot(told, sync);
  const summary: Summary = isValid(sync)
    ? summarize(told, sync, next, recorded(parent, 'Ready')?.message)
    : { phase: compiled instanceof SpecError ? 'Invalid' : 'Waiting', ready: problem as Verdict };
  const review = isValid(sync) ? kind.review?.(summary.ready, told, sync) : undefined;
  const ready = problem ?? restoreVerdict(observation) ?? review?.ready ?? summary.ready;
  const account = accountOf(observation, told, sync, ready);
  // A state that is as it came is stored as it came, in whichever release's form.
  const status: RunStatus = extended(told === decoded ? before : encode(told), {
    phase: summary.phase,
    observedGeneration: parent.metadata.generation,
    schedule: rules?.summary ?? before.schedule,
    nextScheduleTime: next === undefined ? undefined : formatTime(next),
    optOuts: optOuts.status.optOuts,
    optOutUses: optOuts.status.optOutUses,
    ...account.status,
  });

  const { staying, decisions } = stayingOf(stored, state, sync);
  const created = [...wantedOf(admitted, sync)].filter(([key]) => !observed.byKey.has(key));
  return {
    status,
    children: [
      ...staying.map((child) => kind.whole?.(child, state, sync) ?? stayingChild(state, sync, child)),
      ...created.map(([, child]) => kind.whole?.(child, state, sync) ?? withKeeper(child, observation)),
    ],
    wakeAt: earliest(
      wakeAt(state, sync),
      silence,
      optOuts.wakeAt,
      review?.wakeAt,
      account.wakeAt,
      isStopped ? reachedBy(stored.cursor) - LARGEST_SKEW : undefined,
    ),
    decisions: [...optOuts.decisions, ...state.transitions.map(decisionOf), ...decisions, ...account.decisions],
  };
}
