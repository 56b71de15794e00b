/**
 * One sync of a ClusterScheduledScaling, called the policy here. It creates a ScheduledScaling (a copy) in each
 * selected namespace, and each copy follows the schedule by itself.
 */

import type { ClusterScalingStatus } from '../../api/cluster-scaling.ts';
import type { Verdict } from '../../api/conditions.ts';
import { valueAt } from '../../api/objects.ts';
import type { Decision, Observation, Plan } from '../../api/planning.ts';
import { attempt, SpecError, someOf } from '../../api/problems.ts';
import { conditionsAt } from '../../template/readiness.ts';
import { holidayVerdict } from '../../time/holidays.ts';
import { earliest } from '../../time/instants.ts';
import { savingsAt, totalReleased } from '../scaling/savings.ts';
import { wakePageVerdict } from '../scaling/wake-on-visit.ts';
import { type NamespaceSummary, summarizeNamespaces } from './namespace-summary.ts';
import { place, underInvalidPolicy } from './placement.ts';
import { compilePolicy } from './policy.ts';

type Sync = Observation<ClusterScalingStatus>;

/**
 * Each change of a copy's status triggers a sync whose request contains all the copies. At each end of a window those
 * syncs would run back to back only to update the counts, so a response that changes no copy is delayed.
 * Metacontroller waits up to 10 s.
 */
const PAUSE = { perCopy: 4, most: 4000 };

function readiness({ namespaces, clusterTargets, problems: [first] }: NamespaceSummary): Verdict {
  const { selected, inTrouble, pending } = namespaces;
  if (first) {
    const [subject, more] =
      clusterTargets === 'InTrouble'
        ? ['clusterTargetRefs', inTrouble]
        : [`Namespace ${first.namespace}`, inTrouble - 1];
    const others = more > 0 ? ` (${more} more in trouble; see status.problems)` : '';
    return {
      status: 'False',
      reason: first.reason,
      message: `${subject}${others}: ${first.message}`,
    };
  }
  if (pending > 0)
    return { status: 'Unknown', reason: 'Progressing', message: `Waiting for ${pending} of ${selected} copies.` };
  if (clusterTargets === 'Pending')
    return { status: 'Unknown', reason: 'Progressing', message: 'Waiting for the copy for clusterTargetRefs.' };
  if (selected === 0 && clusterTargets)
    return { status: 'True', reason: 'InForce', message: 'The copy for clusterTargetRefs is ready.' };
  if (selected === 0) return { status: 'True', reason: 'NoNamespaces', message: 'The selector matches no namespace.' };
  return { status: 'True', reason: 'InForce', message: 'Each selected namespace has a copy that is ready.' };
}

/** What a valid and an invalid spec report alike. */
function statusOf(
  { parent, children, now }: Sync,
  verdicts: Record<string, Verdict | undefined>,
): ClusterScalingStatus {
  const released = totalReleased(children.map((copy) => valueAt(copy, ['status', 'savings'])));
  return {
    observedGeneration: parent.metadata.generation,
    conditions: conditionsAt(now, parent, verdicts),
    savings: savingsAt(parent.status?.savings, released, now),
  };
}

function decisionsOf({ children }: Sync, wanted: Plan['children']): Decision[] {
  const staying = new Set(wanted.map(({ metadata }) => metadata.namespace));
  const left = children
    .map(({ metadata }) => String(metadata.namespace))
    .filter((namespace) => !staying.has(namespace));
  return left.length > 0 ? [{ action: 'Deselected', message: `no longer selects ${someOf(left)}` }] : [];
}

export function planClusterScaling(sync: Sync): Plan<ClusterScalingStatus> {
  const { parent, related, now } = sync;
  const policy = attempt(() => compilePolicy(parent, related));
  if (policy instanceof SpecError) {
    const ready: Verdict = { status: 'False', reason: policy.reason, message: policy.message };
    const children = sync.children.map((child) => underInvalidPolicy(parent, child));
    const status: ClusterScalingStatus = {
      ...statusOf(sync, { Ready: ready }),
      phase: 'Invalid',
      schedule: parent.status?.schedule,
    };
    return { status, children, decisions: [] };
  }
  const { members, children } = place(sync, policy);
  const summary = summarizeNamespaces(sync, members);
  const { namespaces, clusterTargets, problems, awaited } = summary;
  const ready = readiness(summary);
  const holidays = holidayVerdict(policy.rules.calendar.holidays, now);
  const status: ClusterScalingStatus = {
    ...statusOf(sync, { Ready: ready, CalendarsCurrent: holidays.verdict, WakePageAvailable: wakePageVerdict(sync) }),
    phase: policy.spec.suspend ? 'Suspended' : namespaces.held > 0 || clusterTargets === 'Held' ? 'Active' : 'Waiting',
    schedule: policy.rules.summary,
    namespaces,
    clusterTargets,
    problems: problems.length > 0 ? problems : undefined,
    awaited,
  };
  const wakeAt = earliest(summary.wakeAt, holidays.wakeAt);
  const writesNoCopy = awaited === undefined && children.length === sync.children.length;
  const pause = writesNoCopy ? Math.min(PAUSE.perCopy * children.length, PAUSE.most) : undefined;
  return { status, children, wakeAt, pause, decisions: decisionsOf(sync, children) };
}
