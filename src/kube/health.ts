/**
 * Whether an object works, by the rules of kstatus, which Flux and Helm wait by. It departs from them so that a wave
 * can wait for work: a Job is healthy only once it has succeeded, and a Pod has failed only once it has ended.
 */
import { groupOf, type KubeObject, valueAt } from '../api/objects.ts';
import { clip } from '../api/problems.ts';
import { conditionOf, isTrue } from './conditions.ts';
import { isNotReady, isStatusStale, numberAt, observedGenerationOf, type PodCount, podCountsOf } from './readiness.ts';
import { finishOf } from './workload-state.ts';

export interface HealthProblem {
  /** True if waiting is unlikely to help. */
  failed: boolean;
  /** Text that follows the object's name, such as `has 1 of 3 Pods ready`. */
  why: string;
}

type Rule = (object: KubeObject) => HealthProblem | undefined;

const waiting = (why: string): HealthProblem => ({ failed: false, why });
const failed = (why: string): HealthProblem => ({ failed: true, why });
const because = (reason: unknown): string => (typeof reason === 'string' && reason ? ` (${clip(reason, 100)})` : '');

/** The first of `counts` that is below the desired number of Pods. */
function shortfall(object: KubeObject, counts: PodCount[], exempt = 0): HealthProblem | undefined {
  const pods = podCountsOf(object);
  const wanted = pods.desired - exempt;
  const short = counts.find((count) => pods[count] < wanted);
  return short && waiting(`has ${pods[short]} of ${wanted} Pods ${short}`);
}

function replicasProblem(object: KubeObject, counts: PodCount[]): HealthProblem | undefined {
  const { created, desired } = podCountsOf(object);
  const surplus = created - desired;
  return (
    shortfall(object, ['created', ...counts]) ??
    (surplus > 0 ? waiting(`has ${surplus} old ${surplus === 1 ? 'Pod' : 'Pods'} still to go`) : undefined)
  );
}

/** The `progressDeadlineSeconds` at which the controller reports no progress. */
const NO_DEADLINE = 2 ** 31 - 1;

const deployment: Rule = (object) => {
  const progress = conditionOf(object, 'Progressing')?.reason;
  if (progress === 'ProgressDeadlineExceeded') return failed('has passed its progressDeadlineSeconds');
  const hasDeadline = (numberAt(object, 'spec', 'progressDeadlineSeconds') ?? NO_DEADLINE) !== NO_DEADLINE;
  const isAvailable = isTrue(object, 'Available') && (!hasDeadline || progress === 'NewReplicaSetAvailable');
  return (
    replicasProblem(object, ['updated', 'ready', 'available']) ??
    (isAvailable ? undefined : waiting('is not available yet'))
  );
};

const statefulSet: Rule = (object) => {
  if (valueAt(object, ['spec', 'updateStrategy', 'type']) === 'OnDelete') return undefined;
  const unready = replicasProblem(object, ['ready']);
  if (unready) return unready;
  const partition = numberAt(object, 'spec', 'updateStrategy', 'rollingUpdate', 'partition');
  if (partition !== undefined) return shortfall(object, ['updated'], partition);
  const [current, { desired }] = [numberAt(object, 'status', 'currentReplicas') ?? 0, podCountsOf(object)];
  if (current < desired) return waiting(`has ${current} of ${desired} Pods current`);
  const isRolled = valueAt(object, ['status', 'currentRevision']) === valueAt(object, ['status', 'updateRevision']);
  return isRolled ? undefined : waiting('is updating');
};

const UNSEEN = waiting('has a spec that its controller has not seen yet');

const daemonSet: Rule = (object) =>
  observedGenerationOf(object) === undefined ? UNSEEN : shortfall(object, ['created', 'updated', 'ready', 'available']);

const pod: Rule = (object) => {
  if (isTrue(object, 'Ready')) return undefined;
  const containers = valueAt(object, ['status', 'containerStatuses']);
  const reasons = Array.isArray(containers)
    ? containers.map((one) => valueAt(one, ['state', 'waiting', 'reason']))
    : [];
  return waiting(`is not ready${because(reasons.find(Boolean) ?? conditionOf(object, 'PodScheduled')?.reason)}`);
};

const readyCondition: Rule = (object) => {
  const ready = conditionOf(object, 'Ready');
  if (!ready) return undefined;
  if (typeof ready.observedGeneration === 'number' && ready.observedGeneration < (object.metadata.generation ?? 0)) {
    return UNSEEN;
  }
  return isNotReady(object) ? waiting(`is not Ready${because(ready.reason)}`) : undefined;
};

/** An Argo Rollout has no `Ready` condition. Its controller sums up its state in `status.phase`. */
const argoRollout: Rule = (object) => {
  const [phase, message] = ['phase', 'message'].map((key) => valueAt(object, ['status', key]));
  if (phase === 'Healthy') return undefined;
  if (typeof phase !== 'string') return UNSEEN;
  return (phase === 'Degraded' ? failed : waiting)(`is ${clip(phase, 100)}${because(message)}`);
};

const RULES = new Map<string, Rule>([
  ['apps/Deployment', deployment],
  ['apps/StatefulSet', statefulSet],
  ['apps/DaemonSet', daemonSet],
  [
    'apps/ReplicaSet',
    (object) =>
      isTrue(object, 'ReplicaFailure')
        ? waiting('cannot create Pods')
        : replicasProblem(object, ['ready', 'available']),
  ],
  ['argoproj.io/Rollout', argoRollout],
  ['batch/Job', () => waiting('has not finished')],
  ['/Pod', pod],
  [
    '/PersistentVolumeClaim',
    (object) => (valueAt(object, ['status', 'phase']) === 'Bound' ? undefined : waiting('is not bound')),
  ],
  [
    '/Service',
    (object) =>
      valueAt(object, ['spec', 'type']) === 'LoadBalancer' && !valueAt(object, ['spec', 'clusterIP'])
        ? waiting('has no address yet')
        : undefined,
  ],
  [
    'apiextensions.k8s.io/CustomResourceDefinition',
    (object) => (isTrue(object, 'Established') ? undefined : waiting('is not established')),
  ],
]);

const POD_COUNTS = ['updatedReplicas', 'readyReplicas', 'updatedNumberScheduled', 'numberReady', 'ready', 'succeeded'];

/** A number that rises as the Pods of a workload are updated and become ready, or those of a Job run and succeed. */
export function podProgress(object: KubeObject): number {
  if (isStatusStale(object)) return 0;
  return POD_COUNTS.reduce((sum, field) => sum + Math.trunc(numberAt(object, 'status', field) ?? 0), 0);
}

/** What keeps a live object from being healthy; undefined if nothing does. */
export function healthProblemOf(object: KubeObject): HealthProblem | undefined {
  if (object.metadata.deletionTimestamp) return waiting('is being deleted');
  const finish = finishOf(object);
  if (finish) return finish.succeeded ? undefined : failed(`has failed${because(finish.reason)}`);
  if (isStatusStale(object)) return UNSEEN;
  if (isTrue(object, 'Reconciling'))
    return waiting(`is reconciling${because(conditionOf(object, 'Reconciling')?.reason)}`);
  if (isTrue(object, 'Stalled')) return failed(`has stalled${because(conditionOf(object, 'Stalled')?.reason)}`);
  return (RULES.get(`${groupOf(object.apiVersion)}/${object.kind}`) ?? readyCondition)(object);
}
