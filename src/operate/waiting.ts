/**
 * Waiting for the controller's answer. It polls, which needs only the permission `get` and survives a lost connection.
 */
import { digest } from '../api/hash.ts';
import type { KubeObject } from '../api/objects.ts';
import type { OptOutStatus } from '../api/opt-out.ts';
import { originOf } from '../controllers/runs/run-names.ts';
import { conditionOf } from '../kube/conditions.ts';
import { formatDuration } from '../time/duration.ts';
import { SECOND } from '../time/instants.ts';
import type { Action } from './actions/action.ts';
import { optOutStatusOf } from './actions/approval.ts';
import type { Cluster, Write } from './cluster.ts';
import { hasOutcome, type RunRow, runsOf } from './detail.ts';
import { despite, OperateError } from './errors.ts';
import {
  commandFor,
  environmentStatus,
  isCurrent,
  placeOf,
  runStatus,
  type Schedule,
  titleOf,
  typeOf,
} from './schedules.ts';

/** Reads a schedule until `answerOf` gives something. Fails with `Unanswered` after `limit` milliseconds. */
export async function waitFor<T>(
  cluster: Cluster,
  schedule: Schedule,
  what: string,
  limit: number,
  answerOf: (current: Schedule) => T | undefined | Promise<T | undefined>,
): Promise<T> {
  const deadline = cluster.now() + limit;
  for (let pause = SECOND / 10; ; pause = Math.min(pause * 1.5, SECOND)) {
    const current = await cluster
      .get(typeOf(schedule), placeOf(schedule))
      .catch(despite(['Unreachable'], (error) => error));
    if (!(current instanceof OperateError)) {
      if (!current || current.metadata.uid !== schedule.metadata.uid)
        throw new OperateError('NotFound', `${titleOf(schedule)} was deleted`);
      const answer = await answerOf(current as Schedule);
      if (answer !== undefined) return answer;
    }
    if (cluster.now() >= deadline) {
      if (current instanceof OperateError) throw current;
      throw new OperateError(
        'Unanswered',
        `waited ${formatDuration(limit)} for ${what}. The request stands; see ${commandFor('why', schedule)}`,
      );
    }
    await cluster.sleep(pause);
  }
}

export function requireValid(schedule: Schedule): void {
  if (runStatus(schedule).phase !== 'Invalid' || !isCurrent(schedule)) return;
  throw new OperateError(
    'Unanswered',
    `${titleOf(schedule)} is invalid, and acts on the request once its spec is corrected: ${conditionOf(schedule)?.message}`,
  );
}

/** Waits until a `run-now` run is in the status, or with `toEnd` until its last attempt has an outcome. */
export function waitForRun(
  cluster: Cluster,
  schedule: Schedule,
  name: string,
  toEnd: boolean,
  limit: number,
): Promise<RunRow> {
  return waitFor(cluster, schedule, `the run ${name} to ${toEnd ? 'end' : 'start'}`, limit, (current) => {
    // The newest comes first, so this is the latest attempt.
    const run = runsOf(current).find((one) => originOf(one.name).token === originOf(name).token);
    if (!run) requireValid(current);
    return toEnd && run && !hasOutcome(run) ? undefined : run;
  });
}

/** Waits until a redeploy is answered, or with `toEnd` until the environment is also healthy or has failed. */
export function waitForDeploy(
  cluster: Cluster,
  environment: Schedule,
  id: string,
  toEnd: boolean,
  limit: number,
): Promise<{ ok: boolean; message: string }> {
  return waitFor(cluster, environment, 'the deploy', limit, (current) => {
    requireValid(current);
    const { redeploy, exists } = environmentStatus(current);
    if (redeploy?.hash !== digest(id)) return undefined;
    if (!exists || !toEnd)
      return { ok: Boolean(exists), message: `The request ${exists ? '' : 'was '}${redeploy.message}.` };
    const ready = conditionOf(current);
    if (ready?.status === 'False') return { ok: false, message: ready.message };
    return !redeploy.pending && ready?.status === 'True' ? { ok: true, message: ready.message } : undefined;
  });
}

/** Waits until the target's status has an entry for the opt-out that `isFinal` accepts. */
export function waitForRuling(
  cluster: Cluster,
  target: Schedule,
  optOut: { name: string; uid?: string },
  limit: number,
  isFinal: (ruling: OptOutStatus) => boolean = () => true,
): Promise<OptOutStatus> {
  return waitFor(cluster, target, `the answer to opt-out ${optOut.name}`, limit, (current) => {
    requireValid(current);
    const ruling = optOutStatusOf(optOut, current);
    return ruling && isFinal(ruling) ? ruling : undefined;
  });
}

export const rulingLine = ({ name, state, message }: OptOutStatus): string =>
  `Opt-out ${name} is ${state}: ${message}.`;
export const counts = ({ state }: OptOutStatus): boolean => state === 'Active' || state === 'Scheduled';

/** Waits until the controller has accepted or rejected the opt-out that `write` created. Deletes a rejected opt-out. */
async function waitForOptOut(cluster: Cluster, target: Schedule, write: Write, limit: number): Promise<OptOutStatus> {
  const ruling = await waitForRuling(cluster, target, write.place, limit);
  // If a rejected opt-out stayed, it would take effect unexpectedly when someone raises the limit that rejected it.
  if (ruling.state === 'Rejected')
    await cluster.write({ ...write, verb: 'delete' }).catch(despite(['Forbidden', 'NotFound'], () => {}));
  return ruling;
}

/** The controller's answers to the opt-outs that an action has created, and to the `earlier` ones that it relies on. */
export async function waitForOptOuts(
  cluster: Cluster,
  target: Schedule,
  { writes, earlier = [] }: Action & { earlier?: string[] },
  limit: number,
): Promise<OptOutStatus[]> {
  const rulings: OptOutStatus[] = [];
  for (const name of earlier) rulings.push(await waitForRuling(cluster, target, { name }, limit));
  for (const write of writes) rulings.push(await waitForOptOut(cluster, target, write, limit));
  return rulings;
}

/**
 * Waits until the controller has reacted to an approver's decision. `target` was read before the decision was written.
 */
export function waitForDecision(
  cluster: Cluster,
  target: Schedule,
  optOut: KubeObject,
  decision: Action,
  limit: number,
): Promise<OptOutStatus> {
  const before = optOutStatusOf(optOut.metadata, target);
  const isAnswer = (ruling: OptOutStatus): boolean =>
    decision.writes.length === 0 ||
    ruling.state !== (before?.state ?? 'Pending') ||
    (before !== undefined && ruling.message !== before.message);
  return waitForRuling(cluster, target, optOut.metadata, limit, isAnswer);
}
