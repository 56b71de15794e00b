/** What runs, workflows and an environment's objects share: what a wave waits for, what goes first, and how it is said. */
import { type Condition, conditionOf, type Verdict } from '../api/conditions.ts';
import type { KubeObject } from '../api/objects.ts';
import { type HealthProblem, healthProblemOf } from '../kube/health.ts';
import { canFinish } from '../kube/workload-state.ts';
import { formatTime, wholeSecond } from '../time/instants.ts';
import { awaitedWaves, waveOf } from './waves.ts';

export interface Finding extends HealthProblem {
  key: string;
  /** Later waves wait for it. */
  wave: number;
  /** Whether it is a Job or a Pod. */
  isWork: boolean;
}

/** The live object to judge a manifest by, or why there is none yet. Undefined if nothing is to wait for it. */
type Sighting = KubeObject | string | undefined;

/** Those of `manifests` that are not ready, in their order. */
export function findingsOf(
  manifests: ReadonlyMap<string, KubeObject>,
  look: (key: string, manifest: KubeObject) => Sighting,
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

/** Of objects that are to go, those that go now. The lower waves wait until they are gone. */
export function highestWave(objects: [string, KubeObject][]): [string, KubeObject][] {
  const highest = objects.reduce((most, [, object]) => Math.max(most, waveOf(object)), Number.NEGATIVE_INFINITY);
  return objects.filter(([, object]) => waveOf(object) === highest);
}

export const ready = (reason: string, message: string): Verdict => ({ status: 'True', reason, message });
export const notReady = (reason: string, message: string): Verdict => ({ status: 'False', reason, message });
export const undecided = (reason: string, message: string): Verdict => ({ status: 'Unknown', reason, message });

type Parent = Parameters<typeof conditionOf>[2];

export const recorded = ({ status }: Parent, type: string): Condition | undefined =>
  status?.conditions?.find((condition) => condition.type === type);

/** A condition for each type that has a verdict. */
export function conditionsAt(now: number, parent: Parent, verdicts: Record<string, Verdict | undefined>): Condition[] {
  const time = (): string => formatTime(wholeSecond(now));
  return Object.entries(verdicts)
    .filter(([, verdict]) => verdict)
    .map(([type, verdict]) => conditionOf(type, verdict as Verdict, parent, time));
}
