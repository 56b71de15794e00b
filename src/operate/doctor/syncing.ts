/** Whether Metacontroller and the hooks really do their work. */
import { randomBytes } from 'node:crypto';
import { CRON_RESOURCE } from '../../api/cron-resource.ts';
import { API_VERSION, type KubeObject, valueAt } from '../../api/objects.ts';
import { clip, someOf } from '../../api/problems.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { MINUTE, SECOND } from '../../time/instants.ts';
import { type Cluster, EVENTS, ourType } from '../cluster.ts';
import { eventsOf, isHookFailure } from '../detail.ts';
import { despite } from '../errors.ts';
import { type Schedule, titleOf, whyNotSynced } from '../schedules.ts';
import { View } from '../view.ts';
import { waitFor } from '../waiting.ts';
import { type Finding, failed, ok, problemsOrOk, unknown, warning } from './finding.ts';

const LOOK = "See the findings above. If they are fine, read Metacontroller's log.";

export function checkSchedules({ schedules, now }: View): Finding[] {
  const stalled = schedules.filter((schedule) => whyNotSynced(schedule, now));
  const unready = schedules.filter(
    (schedule) => conditionOf(schedule)?.status === 'False' && !stalled.includes(schedule),
  );
  const problems = [
    ...(stalled.length > 0 ? [failed(`Not being synced: ${someOf(stalled.map(titleOf))}.`, LOOK)] : []),
    ...(unready.length > 0
      ? [warning(`Not ready: ${someOf(unready.map(titleOf))}.`, 'Ask `cronresource why NAME`.')]
      : []),
  ];
  return problemsOrOk(problems, `None of ${schedules.length} is overdue or not ready.`);
}

/** Only Metacontroller can tell whether it reaches the hooks: a NetworkPolicy keeps everyone else out. */
export async function checkHookCalls(cluster: Cluster, { schedules, now }: View): Promise<Finding[]> {
  const view = new View(await cluster.list(EVENTS, { fieldSelector: 'reason=SyncError' }), now);
  const failures = schedules.flatMap((schedule) =>
    eventsOf(schedule, view).filter((event) => Date.parse(event.time) > now - 10 * MINUTE && isHookFailure(event)),
  );
  const [latest] = failures.sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
  if (!latest) return [ok('Metacontroller has reported no failed call in ten minutes.')];
  const cure =
    "If that goes on, check the hooks' Pods, and that their NetworkPolicy admits Metacontroller's namespace. --probe tells whether it does.";
  return [warning(`A call failed at ${latest.time}: ${clip(latest.message, 400)}`, cure)];
}

/** Makes a schedule that can never run, waits for its status, and deletes it. */
export async function probe(cluster: Cluster, namespace: string, limit: number): Promise<Finding[]> {
  const type = ourType(CRON_RESOURCE);
  const place = { namespace, name: `doctor-${randomBytes(4).toString('hex')}` };
  const spec = {
    suspend: true,
    schedule: { cron: '0 0 30 2 *' },
    template: { state: { apiVersion: 'v1', kind: 'ConfigMap' } },
  };
  const object: KubeObject = { apiVersion: API_VERSION, kind: type.kind, metadata: place, spec };
  if (!(await cluster.may({ verb: 'delete', type, ...place })))
    return [unknown(`You may not delete a CronResource in ${namespace}, so none was made.`)];
  const began = cluster.now();
  await cluster.write({ verb: 'create', type, place, object });
  try {
    const made = (await cluster.get(type, place)) ?? object;
    await waitFor(cluster, made as Schedule, 'a status', limit, (current) =>
      valueAt(current, ['status', 'conditions']),
    );
    return [ok(`A new schedule had its status after ${((cluster.now() - began) / SECOND).toFixed(1)} s.`)];
  } catch (error) {
    return despite(['Unanswered'], () => [failed(`A new schedule had no status after ${limit / SECOND} s.`, LOOK)])(
      error,
    );
  } finally {
    await cluster.write({ verb: 'delete', type, place });
  }
}
