/** `status.targets` of each MaintenanceWindow, from what became of the objects that it selects. */
import {
  type TargetProblem,
  type TargetsStatus,
  WINDOW_LIMITS,
  type WindowScope,
} from '../../api/maintenance-window.ts';
import type { JsonMap } from '../../api/objects.ts';
import { earliest } from '../../time/instants.ts';
import { groupKind } from '../overrides/scalers.ts';
import type { Window } from './compile.ts';
import { mayOverlap, pausedRefsOf } from './scope.ts';
import { stateOf } from './status.ts';
import type { TargetGate, TargetState } from './target.ts';

export interface Outcome {
  gate: TargetGate;
  /** Undefined if the object could not be read or written. */
  state?: TargetState;
  problem?: TargetProblem;
}

export interface Reports {
  byWindow: Map<Window, TargetsStatus>;
  wakeAt?: number;
}

/**
 * An admission policy sees one window at a time, and has no clock. So a closed window lists the open windows that let
 * an object through in spite of it. If there are too many, admission leaves its objects to the controller.
 */
function exceptionsTo(window: Window, open: Window[]): JsonMap[] | undefined {
  const scope = window.scope as WindowScope;
  const exceptions = open
    .filter((other) => other.priority >= window.priority && mayOverlap(scope, other.scope as WindowScope))
    .map((other) => JSON.parse(JSON.stringify(other.scope)));
  return exceptions.length <= WINDOW_LIMITS.exceptions ? exceptions : undefined;
}

/** `problemOfKind` says why the objects of a kind, written as `Kind.group`, cannot be paused. */
export function reportsOf(
  all: Window[],
  outcomes: Iterable<Outcome>,
  problemOfKind: (kind: string) => TargetProblem | undefined,
  now: number,
): Reports {
  const windows = all.filter(({ scope }) => pausedRefsOf(scope).length > 0);
  const states = new Map(windows.map((window) => [window, stateOf(window, now)]));
  const open = windows.filter((window) => window.isScheduled && states.get(window)?.phase === 'Open');
  const selected = new Map<string, Outcome[]>(windows.map(({ name }) => [name, []]));
  for (const outcome of outcomes) for (const name of outcome.gate.windows) selected.get(name)?.push(outcome);

  const byWindow = new Map<Window, TargetsStatus>();
  for (const [window, { phase }] of states) {
    const own = selected.get(window.name) ?? [];
    const kinds = [...new Set(pausedRefsOf(window.scope).map(groupKind))];
    const problems = [
      ...kinds.flatMap((kind) => problemOfKind(kind) ?? []),
      ...own.flatMap(({ problem }) => problem ?? []).sort((a, b) => (a.target < b.target ? -1 : 1)),
    ];
    const overrulesAll = window.paused || window.isFreezeWrong || window.freeze?.covers(now);
    byWindow.set(window, {
      observedGeneration: window.object.metadata.generation ?? 0,
      phase,
      selected: own.length,
      held: own.filter(({ state }) => state === 'Held').length,
      pausedByOthers: own.filter(({ state }) => state === 'PausedByOthers').length,
      bypassed: own.filter(({ gate }) => gate.bypass).length,
      problems: problems.length > 0 ? problems.slice(0, WINDOW_LIMITS.problems) : undefined,
      closedExcept: phase === 'Open' ? undefined : exceptionsTo(window, overrulesAll ? [] : open),
    });
  }
  return { byWindow, wakeAt: earliest(...[...states.values()].map(({ wakeAt }) => wakeAt)) };
}
