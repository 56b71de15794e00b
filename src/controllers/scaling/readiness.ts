/** A ScheduledScaling is ready only if its overrides are, including one that is still putting its targets back. */

import { POLICY_LIMITS, POLICY_SIZE_ANNOTATION, POLICY_SIZE_STEP } from '../../api/cluster-scaling.ts';
import type { Condition, Verdict } from '../../api/conditions.ts';
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { notReady, undecided } from '../../template/readiness.ts';
import { type Alarm, SECOND, wholeSecond } from '../../time/instants.ts';

const ANSWER_TIMEOUT = { least: 90 * SECOND, perSizeStep: 60 * SECOND };

/** How long the override controller may take to react. The overrides of a large policy queue up behind each other. */
export function answerTimeoutOf({ metadata }: KubeObject): number {
  const size = Math.min(Number(metadata.annotations?.[POLICY_SIZE_ANNOTATION]), POLICY_LIMITS.namespaces);
  return ANSWER_TIMEOUT.least + (size > 0 ? Math.floor(size / POLICY_SIZE_STEP) * ANSWER_TIMEOUT.perSizeStep : 0);
}

export interface ObservedOverride {
  object: KubeObject;
  /** Whether it is being deleted, or this sync deletes it. */
  isLeaving: boolean;
}

export interface Context {
  /** The schedule's stored `Ready` condition. */
  stored: (Verdict & { lastTransitionTime: string }) | undefined;
  answerTimeout: number;
  now: number;
  alarm: Alarm;
}

/** The override's `Ready` condition, unless that is left from before its latest edit or its deletion. */
export function currentReadyOf({ object, isLeaving }: ObservedOverride): Condition | undefined {
  const ready = conditionOf(object);
  const isOutdated = Number(ready?.observedGeneration) < Number(object.metadata.generation);
  return isOutdated || (isLeaving && ready?.status === 'True') ? undefined : ready;
}

/** Since when we have been waiting for the override controller to write a status. NaN if we are not waiting. */
function awaitedSince(override: ObservedOverride, { stored, now }: Context): number {
  const { creationTimestamp, deletionTimestamp } = override.object.metadata;
  const deadline = Date.parse(String(valueAt(override.object, ['status', 'deadline'])));
  if (currentReadyOf(override)) return deadline;
  const since = deletionTimestamp ?? (conditionOf(override.object) ? undefined : creationTimestamp);
  if (since) return Date.parse(since);
  // An edit leaves no time on the override, but it turned the schedule's own condition to Unknown.
  return stored?.status === 'Unknown'
    ? Math.max(Date.parse(stored.lastTransitionTime), deadline || 0)
    : wholeSecond(now);
}

/** Undefined if the override is ready. */
function verdictOn(override: ObservedOverride, context: Context): Verdict | undefined {
  const title = `ResourceOverride ${override.object.metadata.name}`;
  const ready = currentReadyOf(override);
  if (ready?.status === 'True') return undefined;
  if (ready?.status === 'False') return notReady(String(ready.reason), `${title}: ${ready.message}`);

  const cause = 'the override controller does not answer. Check that it is installed and that its Pods are running.';
  const unanswered = override.isLeaving
    ? notReady('OverrideNotRestored', `${title}: its targets have not been put back, because ${cause}`)
    : notReady('OverrideNotApplied', `${title}: its targets have not been changed, because ${cause}`);
  const deadline = awaitedSince(override, context) + context.answerTimeout;
  if (context.now >= deadline || (!ready && context.stored?.message === unanswered.message)) return unanswered;
  context.alarm.set(deadline || undefined);
  // The override's own message counts its targets. Repeating that would cost a status write for each step.
  return override.isLeaving
    ? undecided('Restoring', `${title} is putting its targets back.`)
    : undecided('Progressing', `${title} is changing its targets.`);
}

/** What keeps the schedule from being ready. Undefined if every override is ready. */
export function verdictOnOverrides(overrides: ObservedOverride[], context: Context): Verdict | undefined {
  const verdicts = overrides.flatMap((override) => verdictOn(override, context) ?? []);
  return verdicts.find(({ status }) => status === 'False') ?? verdicts[0];
}
