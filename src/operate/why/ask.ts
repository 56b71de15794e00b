/** Finds what a user asks about, a schedule or any other object, and reads what the answer needs. */
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { DEFAULT_TARGET_KINDS } from '../../api/override.ts';
import { quote } from '../../api/problems.ts';
import { type Cluster, isCalled } from '../cluster.ts';
import { despite, OperateError } from '../errors.ts';
import { readGate } from '../gates.ts';
import { findSchedule, objectsNamed, onlyMatch, splitName } from '../names.ts';
import type { Span } from '../past-slots.ts';
import { CALENDARS, listSchedules, OVERRIDES, objectsIn, Reading, readSchedule } from '../reading.ts';
import { SCHEDULE_TYPES, type Schedule, titleOf } from '../schedules.ts';
import { View } from '../view.ts';
import { type Explanation, explanationOf, statement } from './explanation.ts';
import { explainGate } from './gate.ts';
import { explain } from './present.ts';
import { findRefusals } from './refusals.ts';
import { explainAt, runsAt } from './slot.ts';
import { explainObject, readControllers } from './workload.ts';

export interface Answer extends Explanation {
  gaps: readonly string[];
}

async function findOther(cluster: Cluster, text: string, namespace: string): Promise<KubeObject | undefined> {
  const { kind, name } = splitName(text);
  if (kind === undefined) {
    const workloads = DEFAULT_TARGET_KINDS.filter((type) => type.kind !== 'HorizontalPodAutoscaler');
    return onlyMatch(
      await objectsNamed(cluster, workloads, namespace, name).catch(despite(['Forbidden'], () => [])),
      name,
    );
  }
  const type = (await cluster.types()).find((one) => isCalled(one, kind));
  if (!type) throw new OperateError('Usage', `the cluster has no kind ${quote(kind)}. A namespace goes after -n`);
  return (await objectsNamed(cluster, [type], namespace, name))[0];
}

/** For an object that does not exist now: the schedule whose template has an object of that name. */
function scheduleThatCreates(schedules: Schedule[], name: string): Schedule | undefined {
  return schedules.find(({ spec }) =>
    objectsIn(spec.template).some((object) => valueAt(object, ['metadata', 'name']) === name),
  );
}

async function aboutOther(cluster: Cluster, text: string, namespace: string, missing: OperateError): Promise<Answer> {
  const object = await findOther(cluster, text, namespace);
  // The override of a cluster-scoped object is in the install's namespace, which is not known here.
  const isClusterScoped = object !== undefined && object.metadata.namespace === undefined;
  const around = await listSchedules(cluster, isClusterScoped ? 'all' : [namespace]).catch(
    despite(['Forbidden'], ({ message }) => new View([], cluster.now(), [message])),
  );
  if (!object) {
    const maker = scheduleThatCreates(around.schedules, splitName(text).name);
    if (!maker) throw missing;
    const view = await readSchedule(cluster, maker);
    const absence = statement(
      `It does not exist now. It is in the template of ${titleOf(maker)}. About that schedule:`,
    );
    return { ...explanationOf(text, [absence, explain(maker, view)]), gaps: view.gaps };
  }
  const reading = new Reading(cluster, [...around.objects, object]);
  await Promise.all([
    reading.list(OVERRIDES, isClusterScoped ? {} : { namespace }),
    reading.list(CALENDARS, {}, true),
    readControllers(reading, object),
  ]);
  const view = reading.view();
  const gate = explainGate(object, await readGate(cluster, object));
  return {
    ...explanationOf(titleOf(object), [...gate, explainObject(object, view)]),
    gaps: [...around.gaps, ...view.gaps],
  };
}

export async function ask(cluster: Cluster, text: string, namespace: string, at?: Span): Promise<Answer> {
  const { kind, name } = splitName(text);
  const isOther = kind !== undefined && !at && !SCHEDULE_TYPES.some((type) => isCalled(type, kind));
  if (isOther)
    return aboutOther(
      cluster,
      text,
      namespace,
      new OperateError('NotFound', `no ${kind} ${quote(name)} in ${namespace}`),
    );
  const found = await findSchedule(cluster, text, namespace).catch(
    despite(kind || at ? [] : ['NotFound', 'Forbidden'], (error) => error),
  );
  if (found instanceof OperateError) return aboutOther(cluster, text, namespace, found);
  const view = await readSchedule(cluster, found);
  const refusals = await findRefusals(cluster, found, view, at && runsAt({ ...at, schedule: found, view }));
  return { ...(at ? explainAt(found, view, at, refusals) : explain(found, view, refusals)), gaps: view.gaps };
}
