/**
 * Counts a ClusterScheduledScaling's namespaces by state, from the status of the ScheduledScaling (the copy) in each.
 */

import {
  type ClusterScalingStatus,
  type NamespaceCounts,
  type NamespaceProblem,
  POLICY_LABEL,
  POLICY_LIMITS,
  SPEC_HASH_ANNOTATION,
} from '../../api/cluster-scaling.ts';
import { digest } from '../../api/hash.ts';
import { CONTROLLER_UID_LABEL } from '../../api/markers.ts';
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { APPEARANCE_TIMEOUT, type Observation } from '../../api/planning.ts';
import { clip } from '../../api/problems.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { parentLabel } from '../../template/names.ts';
import { formatTime, wholeSecond } from '../../time/instants.ts';
import type { SelectedNamespace } from './placement.ts';

export interface NamespaceSummary extends Pick<ClusterScalingStatus, 'awaited' | 'clusterTargets'> {
  namespaces: NamespaceCounts;
  problems: NamespaceProblem[];
  wakeAt?: number;
}

type Problem = Omit<NamespaceProblem, 'namespace'>;

function isCurrent({ observed, wanted }: SelectedNamespace): boolean {
  if (!observed || observed.metadata.deletionTimestamp) return false;
  const hashOf = (copy?: KubeObject): string | undefined => copy?.metadata.annotations?.[SPEC_HASH_ANNOTATION];
  return (
    hashOf(observed) === hashOf(wanted) &&
    valueAt(observed, ['status', 'observedGeneration']) === observed.metadata.generation
  );
}

function overdue({ metadata: { name, uid } }: KubeObject, { observed }: SelectedNamespace): Problem {
  const events = `see \`kubectl describe clusterscheduledscaling ${name}\``;
  if (observed) {
    const message = `its ScheduledScaling does not have the current spec yet. Check that the controller of scheduledscalings is enabled. If the update was refused, ${events}`;
    return { reason: 'CopyNotCurrent', message };
  }
  const adoption = `kubectl label -A scheduledscalings -l ${POLICY_LABEL}=${parentLabel(name)} --overwrite ${CONTROLLER_UID_LABEL}=${uid}`;
  const message = `its ScheduledScaling has not been created. If that was refused, ${events}. If another ScheduledScaling has the same name, delete it. After a restore from backup, run \`${adoption}\``;
  return { reason: 'CopyMissing', message };
}

function problemOf(copy: KubeObject): Problem | undefined {
  const ready = conditionOf(copy);
  if (ready?.status !== 'False') return undefined;
  return { reason: clip(String(ready.reason), 100), message: clip(String(ready.message), 500) };
}

function stateOf(copy: KubeObject): 'held' | 'free' | 'optedOut' | 'pending' {
  if (conditionOf(copy)?.status === 'Unknown') return 'pending';
  const optOuts = valueAt(copy, ['status', 'optOuts']);
  if (Array.isArray(optOuts) && optOuts.some((optOut) => valueAt(optOut, ['state']) === 'Active')) return 'optedOut';
  return valueAt(copy, ['status', 'phase']) === 'Active' ? 'held' : 'free';
}

const CLUSTER_STATES = {
  held: 'Held',
  free: 'Free',
  optedOut: 'OptedOut',
  inTrouble: 'InTrouble',
  pending: 'Pending',
} as const;

export function summarizeNamespaces(
  { parent, now }: Observation<ClusterScalingStatus>,
  members: SelectedNamespace[],
): NamespaceSummary {
  // Metacontroller writes a thousand copies one by one, so the time allowed runs from the last sign of progress.
  const waiting = new Set(members.filter((member) => !member.problem && !isCurrent(member)));
  const hash = digest([parent.metadata.generation, ...[...waiting].map(({ namespace }) => namespace)]);
  const before = parent.status?.awaited;
  const awaited = before?.hash === hash ? before : { hash, sinceTime: formatTime(wholeSecond(now)) };
  const deadline = Date.parse(awaited.sinceTime) + APPEARANCE_TIMEOUT;
  const reportedReasons = new Map(parent.status?.problems?.map(({ namespace, reason }) => [namespace, reason]));
  const overdueProblem = (member: SelectedNamespace): Problem | undefined => {
    const problem = overdue(parent, member);
    return now >= deadline || reportedReasons.get(member.namespace) === problem.reason ? problem : undefined;
  };

  const selected = members.filter(({ isForCluster }) => !isForCluster).length;
  let clusterTargets: ClusterScalingStatus['clusterTargets'];
  const namespaces = { selected, held: 0, free: 0, optedOut: 0, inTrouble: 0, pending: 0 };
  const problems: NamespaceProblem[] = [];
  for (const member of members) {
    const copy = waiting.has(member) ? undefined : member.observed;
    const problem = member.problem ?? (copy ? problemOf(copy) : overdueProblem(member));
    const state = problem ? 'inTrouble' : copy ? stateOf(copy) : 'pending';
    if (member.isForCluster) clusterTargets = CLUSTER_STATES[state];
    else namespaces[state]++;
    if (problem && problems.length < POLICY_LIMITS.problems) problems.push({ namespace: member.namespace, ...problem });
  }
  return {
    namespaces,
    clusterTargets,
    problems,
    awaited: waiting.size > 0 ? awaited : undefined,
    wakeAt: waiting.size > 0 && now < deadline ? deadline : undefined,
  };
}
