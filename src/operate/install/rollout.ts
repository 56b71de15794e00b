/** Waits for workloads to be ready, and reports each change on the way. */
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { healthProblemOf } from '../../kube/health.ts';
import { SECOND } from '../../time/instants.ts';
import type { Cluster, Type } from '../cluster.ts';
import { despite, OperateError } from '../errors.ts';
import { titleOf } from '../schedules.ts';

const PODS: Type = { apiVersion: 'v1', kind: 'Pod', plural: 'pods', namespaced: true };

/** Undefined once all the Pods of the workload's present spec are ready. */
async function problemOf(cluster: Cluster, { apiVersion, kind, metadata }: KubeObject): Promise<string | undefined> {
  const { name, namespace } = metadata;
  const type = { apiVersion, kind, plural: `${kind.toLowerCase()}s`, namespaced: true };
  const workload = await cluster.get(type, { name, namespace });
  if (!workload) return 'has been deleted';
  const problem = healthProblemOf(workload);
  if (!problem) return undefined;
  const labels = Object.entries(valueAt(workload, ['spec', 'selector', 'matchLabels']) ?? {});
  const labelSelector = labels.map((label) => label.join('=')).join(',');
  const pods = await cluster.list(PODS, { namespace, labelSelector });
  const unready = pods.find((pod) => !pod.metadata.deletionTimestamp && healthProblemOf(pod));
  const cause = unready
    ? `Pod ${unready.metadata.name} ${healthProblemOf(unready)?.why}`
    : conditionOf(workload, 'ReplicaFailure')?.message;
  return cause ? `${problem.why}: ${cause}` : problem.why;
}

export async function waitForRollouts(
  cluster: Cluster,
  workloads: KubeObject[],
  deadline: number,
  say: (line: string) => void,
): Promise<void> {
  const lastLines = new Map<KubeObject, string>();
  for (let waiting = workloads; ; await cluster.sleep(2 * SECOND)) {
    const problems = await Promise.all(
      waiting.map((workload) =>
        problemOf(cluster, workload).catch(despite(['Unreachable'], ({ message }) => `cannot be read: ${message}`)),
      ),
    );
    for (const [index, workload] of waiting.entries()) {
      const line = `${titleOf(workload)} ${problems[index] ?? 'is ready'}`;
      if (line !== lastLines.get(workload)) say(`  ${line}`);
      lastLines.set(workload, line);
    }
    waiting = waiting.filter((_, index) => problems[index]);
    if (waiting.length === 0) return;
    if (cluster.now() < deadline) continue;
    throw new OperateError(
      'Unanswered',
      `timed out. ${waiting.map((workload) => lastLines.get(workload)).join('. ')}. \`kubectl describe\` and \`kubectl logs\` say more. The install is not finished: fix the cause, and run it again`,
    );
  }
}
