/**
 * Finds out what refuses the objects or the Pods of a run. The hook never sees a refusal, and the Event that quotes it
 * expires after an hour. So this asks the API server, with a dry run of the same create.
 */
import { type KubeObject, kindKey, objectKey } from '../../api/objects.ts';
import { attempt, clip, SpecError } from '../../api/problems.ts';
import { podTemplateOf } from '../../kube/pod-template.ts';
import { SECOND } from '../../time/instants.ts';
import type { Cluster, Type } from '../cluster.ts';
import { needsRerunOf, objectsOf, type RunRow, runsOf } from '../detail.ts';
import { despite } from '../errors.ts';
import { PODS } from '../logs.ts';
import { beforeStagger, jobsWithoutPods } from '../past-slots.ts';
import { typesNamed } from '../reading.ts';
import { rulesOf } from '../rules.ts';
import { isCron, runStatus, type Schedule } from '../schedules.ts';
import type { View } from '../view.ts';
import { type Statement, statement, withFullStop } from './explanation.ts';

const MOST_DRY_RUNS = 10;
/** An object normally appears well within this time. */
const PATIENCE = 5 * SECOND;

export const didNotAppear = ({ message }: RunRow): boolean => message?.includes('did not appear') === true;

/** What to do about a message of the API server. */
export function adviceForRefusal(message: string, namespace: string | undefined): string {
  const [, quota] = /(?:exceeded|failed) quota: ([-a-z0-9.]+)/.exec(message) ?? [];
  if (!quota) return 'Remove what refuses it, or correct the template.';
  return `Raise the quota, or delete what uses it up. \`kubectl describe resourcequota ${quota}${namespace ? ` -n ${namespace}` : ''}\` shows its use.`;
}

/** Undefined if the API server would accept the object. */
async function refusalOf(
  cluster: Cluster,
  type: Type,
  object: KubeObject,
  what: string,
): Promise<Statement | undefined> {
  const { name, namespace } = object.metadata;
  if (!(await cluster.may({ verb: 'create', type, namespace }))) {
    return statement(
      `You may not create ${type.plural} here, so what refuses ${what} could not be found by a dry run.`,
      namespace && `Look for a quota that is used up with \`kubectl describe resourcequota -n ${namespace}\`.`,
    );
  }
  const refused = ({ message }: Error): Statement =>
    statement(
      `The API server refuses ${what}: ${withFullStop(clip(message, 1000))}`,
      adviceForRefusal(message, namespace),
    );
  return (
    cluster
      .write({ verb: 'create', type, place: { name, namespace }, object }, true)
      .then(() => undefined)
      .catch(despite(['Forbidden', 'Refused'], refused))
      // The object's namespace may be another object of the run.
      .catch(despite(['NotFound'], () => undefined))
  );
}

/** The objects of a run that do not exist, from the template as it is now. Undefined if that cannot be read. */
function absentObjects(schedule: Schedule, view: View, row: RunRow): KubeObject[] | undefined {
  const rules = rulesOf(schedule, view);
  const scheduledTime = Date.parse(row.scheduledTime);
  const times = {
    scheduledTime,
    offset: scheduledTime - beforeStagger(row),
    endTime: rules?.calendar.windowEnd(scheduledTime),
  };
  const run = { name: row.name, index: (runStatus(schedule).runCount ?? 0) + 1, ...times };
  const rendered = attempt(() =>
    ((row.variables && rules?.blueprintWith?.(row.variables, 'variables')) ?? rules?.blueprint)?.render(run),
  );
  if (!rendered || rendered instanceof SpecError) return undefined;
  const { namespace } = schedule.metadata;
  const existing = new Set(objectsOf(schedule, view).map((object) => objectKey(object, namespace)));
  return [...rendered]
    .filter(([key]) => !existing.has(key))
    .map(([, object]) => ({ ...object, metadata: { namespace, ...object.metadata } }));
}

async function ofObjects(cluster: Cluster, schedule: Schedule, view: View, row: RunRow): Promise<Statement[]> {
  const objects = absentObjects(schedule, view, row)?.slice(0, MOST_DRY_RUNS);
  if (!objects) return [];
  const types = await typesNamed(cluster, objects);
  for (const object of objects) {
    const type = types.find((one) => kindKey(one) === kindKey(object));
    const refusal = type && (await refusalOf(cluster, type, object, objectKey(object, schedule.metadata.namespace)));
    if (refusal) return [refusal];
  }
  return [statement(`A dry run finds nothing that refuses the objects of ${row.name} now.`)];
}

async function ofPods(cluster: Cluster, job: KubeObject): Promise<Statement[]> {
  const { metadata, spec } = podTemplateOf(job) as Partial<KubeObject>;
  const { name, namespace } = job.metadata;
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { ...metadata, name: `${name}-test`, namespace }, spec };
  const refusal = await refusalOf(cluster, PODS, pod, `the Pods of ${objectKey(job, namespace)}`);
  return [refusal ?? statement(`A dry run finds nothing that refuses the Pods of ${objectKey(job, namespace)} now.`)];
}

/** `missed` limits the search to these runs. By default it covers the runs under way, and the latest that needs a rerun. */
export async function findRefusals(
  cluster: Cluster,
  schedule: Schedule,
  view: View,
  missed?: RunRow[],
): Promise<Statement[]> {
  if (!isCron(schedule)) return [];
  const { pending = [], active = [] } = runStatus(schedule);
  const rows = missed ?? [...runsOf(schedule).slice(0, pending.length + active.length + 1), ...needsRerunOf(schedule)];
  const isOverdue = (row: RunRow): boolean =>
    [...pending, ...active].some(
      ({ name, requestTime = '' }) => name === row.name && Date.parse(requestTime) + PATIENCE <= view.now,
    );
  const row = rows.find(isOverdue) ?? rows.find(didNotAppear);
  const [job] = rows
    .filter(({ state }) => state === 'Running')
    .flatMap(({ name }) => jobsWithoutPods(schedule, view, name));
  return [...(job ? await ofPods(cluster, job) : []), ...(row ? await ofObjects(cluster, schedule, view, row) : [])];
}
