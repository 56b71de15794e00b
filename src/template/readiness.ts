/**
 * Readiness logic that runs, workflows and environments share: what a wave waits for, which wave is deleted first, and
 * how conditions are built.
 */
import { type Condition, conditionFrom, type Verdict } from '../api/conditions.ts';
import type { KubeObject } from '../api/objects.ts';
import { type HealthProblem, healthProblemOf } from '../kube/health.ts';
import { canFinish } from '../kube/workload-state.ts';
import { formatTime, wholeSecond } from '../time/instants.ts';
import { awaitedWaves, waveOf } from './waves.ts';

/** An object that is not ready, and why. */
export interface Finding extends HealthProblem {
  key: string;
  /** Waves after this one wait for the object. */
  wave: number;
  /** Whether it is a Job or a Pod. */
  isWork: boolean;
}

/**
 * The live object to check, or a message that says why there is none yet. Undefined if the object need not be waited
 * for.
 */
type ObjectToCheck = KubeObject | string | undefined;

/** Those of `manifests` that are not ready, in their order. */
export function findingsOf(
  manifests: ReadonlyMap<string, KubeObject>,
  look: (key: string, manifest: KubeObject) => ObjectToCheck,
): Finding[] {
  const findings: Finding[] = [];
  let awaitedIn: typeof waveOf | undefined;
  for (const [key, manifest] of manifests) {
    const seen = look(key, manifest);
    const problem = typeof seen === 'string' ? { failed: false, why: seen } : seen && healthProblemOf(seen);
    if (!problem) continue;
    awaitedIn ??= awaitedWaves([...manifests.values()]);
    const wave = typeof seen === 'string' ? waveOf(manifest) : awaitedIn(manifest);
    findings.push({ key, wave, isWork: canFinish(manifest), ...problem });
  }
  return findings;
}

/** The objects of the highest wave, which are deleted first. Lower waves wait until they are gone. */
export function highestWave(objects: [string, KubeObject][]): [string, KubeObject][] {
  const highest = objects.reduce((most, [, object]) => Math.max(most, waveOf(object)), Number.NEGATIVE_INFINITY);
  return objects.filter(([, object]) => waveOf(object) === highest);
}

export const ready = (reason: string, message: string): Verdict => ({ status: 'True', reason, message });
export const notReady = (reason: string, message: string): Verdict => ({ status: 'False', reason, message });
export const undecided = (reason: string, message: string): Verdict => ({ status: 'Unknown', reason, message });

type Parent = Parameters<typeof conditionFrom>[2];

/** A condition for each type that has a verdict. */
export function conditionsAt(now: number, parent: Parent, verdicts: Record<string, Verdict | undefined>): Condition[] {
  const time = (): string => formatTime(wholeSecond(now));
  return Object.entries(verdicts)
    .filter(([, verdict]) => verdict)
    .map(([type, verdict]) => conditionFrom(type, verdict as Verdict, parent, time));
}
