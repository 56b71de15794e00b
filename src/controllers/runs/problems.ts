/** Why the runs of a schedule are not as its spec asks. Each problem is reported from a deadline on. */
import type { Verdict } from '../../api/conditions.ts';
import { isKeptAlways } from '../../api/markers.ts';
import type { KubeObject } from '../../api/objects.ts';
import { someOf } from '../../api/problems.ts';
import { healthProblemOf } from '../../kube/health.ts';
import { startProblemOf } from '../../kube/pod-start.ts';
import { handOverAdvice } from '../../template/hand-over.ts';
import { notReady, undecided } from '../../template/readiness.ts';
import { earliest, instantOf, latest, MINUTE } from '../../time/instants.ts';
import { neededObjects } from './children.ts';
import { OBJECTS_MISSING, overdueAt, refusedFrom } from './overdue.ts';
import { stoppingPods } from './pods.ts';
import { nextWave } from './progress.ts';
import { isActive, isOver, type Run, type Running, type State, type Waiting } from './state.ts';
import type { ValidSync } from './sync.ts';
import { blockersOf, runAhead, unfinishedRuns } from './waits.ts';

/** How long a workload may have no started Pod, and how long an object may stay after it should be gone. */
export const POD_TIMEOUT = 5 * MINUTE;
/** How long later waves wait for an object that is not a Job. It is the default progress deadline of a Deployment. */
const WAVE_TIMEOUT = 10 * MINUTE;

type Problem = [from: number, reason: string, message: string];

function describeCommand({ kind, metadata: { name, namespace } }: KubeObject): string {
  return `\`kubectl describe ${kind.toLowerCase()} ${name}${namespace ? ` -n ${namespace}` : ''}\``;
}

function* runningProblems(sync: ValidSync, run: Running): Generator<Problem> {
  const { observed, pods } = sync;
  const unseen = run.objects.filter((key) => !observed.canSee(key));
  const cure = 'An operator must enable its kind again.';
  if (unseen.length > 0)
    yield [0, 'KindNotEnabled', `${someOf(unseen)} of run ${run.name} can be neither seen nor deleted. ${cure}`];
  const obstacle = run.awaited && nextWave(sync, run).obstacle;
  for (const [key, object] of observed.objectsOf(run)) {
    const subject = `${key} of run ${run.name}`;
    const health = healthProblemOf(object);
    const notStarted = startProblemOf(object, pods.of(run.name, key));
    if (notStarted) {
      const message = `${subject} has had no started Pod for 5 minutes: ${notStarted.cause}. See ${describeCommand(object)}.`;
      yield [notStarted.since + POD_TIMEOUT, 'PodsNotStarted', message];
    }
    if (obstacle?.key === key && obstacle.failed) {
      yield [0, 'WaveFailed', `${subject} ${obstacle.why}, so later waves are not created.`];
    } else if (health?.failed) {
      yield [0, 'ObjectFailed', `${subject} ${health.why}. See ${describeCommand(object)}.`];
    } else if (obstacle?.key === key && !obstacle.isWork) {
      const since = Math.max(run.startTime, instantOf(object.metadata.creationTimestamp) ?? 0);
      yield [
        since + WAVE_TIMEOUT,
        'WaveNotReady',
        `${subject} ${obstacle.why}, and later waves have waited for 10 minutes.`,
      ];
    }
  }
}

/** A run that waits only for objects or Pods of earlier runs, which a finalizer or an unreachable node can hold for ever. */
function* blockedProblems(state: State, sync: ValidSync, run: Waiting): Generator<Problem> {
  const keys =
    runAhead(state, sync, run) || unfinishedRuns(state, sync, run).length > 0 ? [] : blockersOf(state, sync, run);
  if (keys.length === 0) return;
  const pods = stoppingPods(sync, run);
  const deletions = keys.map((key) =>
    instantOf((pods.get(key) ?? sync.observed.byKey.get(key))?.metadata.deletionTimestamp),
  );
  const ends = state.runs.filter(isOver).map(({ finishTime }) => finishTime);
  const dueTime = run.stage === 'Queued' ? run.dueTime : undefined;
  const since = latest(run.scheduledTime, dueTime, state.unwatchedPods?.stopTime, ...ends, ...deletions) as number;
  const message = `Run ${run.name} has waited for 5 minutes for ${someOf(keys)} to go. Look for a finalizer, or a node that is down.`;
  yield [since + POD_TIMEOUT, 'RunBlocked', message];
}

function* problemsOf(state: State, sync: ValidSync, run: Run): Generator<Problem> {
  if (isActive(run)) yield* runningProblems(sync, run);
  if (run.stage === 'Queued') yield* blockedProblems(state, sync, run);
  const overdue = overdueAt(run);
  if (overdue === undefined) return;
  const needed = neededObjects(state, sync, run);
  if (needed.size === 0) return;
  const { kind, metadata } = sync.parent;
  const lasting = [...needed.values()].filter(isKeptAlways);
  const message =
    `${someOf([...needed.keys()])} of run ${run.name} did not appear within 30s, and is still asked for. A quota, ` +
    `admission or a name that is taken may be the cause; see \`kubectl describe ${kind.toLowerCase()} ${metadata.name}\`.` +
    (lasting.length > 0 ? ` ${handOverAdvice(sync.parent, lasting)}` : '');
  yield [overdue, OBJECTS_MISSING, message];
}

/**
 * The first problem that is past its deadline, and the next deadline. `reported` is the present message of `Ready`: a
 * replica whose clock is a little behind does not take a report back.
 */
export function firstProblem(state: State, sync: ValidSync, reported?: string): { verdict?: Verdict; wakeAt?: number } {
  const problems = state.runs.flatMap((run) => [...problemsOf(state, sync, run)]);
  const [, reason, message = ''] = problems.find(([from, , text]) => from <= sync.now || text === reported) ?? [];
  const wakeAt = earliest(...problems.map(([from]) => from).filter((from) => from > sync.now));
  if (reason === OBJECTS_MISSING && sync.now < refusedFrom(sync)) {
    return { verdict: undecided(reason, message), wakeAt: earliest(wakeAt, refusedFrom(sync)) };
  }
  return { verdict: reason === undefined ? undefined : notReady(reason, message), wakeAt };
}
