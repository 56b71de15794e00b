/** The gate of an object that MaintenanceWindows may pause, as the commands see it. */
import { MAINTENANCE_WINDOW } from '../api/maintenance-window.ts';
import type { KubeObject } from '../api/objects.ts';
import { compileWindows, type Window } from '../controllers/windows/compile.ts';
import { readHoldRecord } from '../controllers/windows/record.ts';
import { namespaceLabelsIn } from '../controllers/windows/scope.ts';
import { planTarget, type TargetGate, type TargetPlan, targetGate } from '../controllers/windows/target.ts';
import { type Cluster, NAMESPACES, ourType } from './cluster.ts';
import { despite } from './errors.ts';
import { CALENDARS } from './reading.ts';

export interface ObjectGate extends TargetGate {
  /** Absent if the user may not read the windows. The gate is then the one that the object's annotation records. */
  known?: { windows: Window[]; plan: TargetPlan };
}

export async function readGate(cluster: Cluster, object: KubeObject): Promise<ObjectGate> {
  const { namespace } = object.metadata;
  const read = async (): Promise<ObjectGate> => {
    const lists = await Promise.all([cluster.list(ourType(MAINTENANCE_WINDOW)), cluster.list(CALENDARS)]);
    const all = compileWindows(lists.flat());
    const needsLabels = namespace !== undefined && all.some(({ scope }) => scope?.namespaceSelector);
    const home = needsLabels ? await cluster.get(NAMESPACES, { name: namespace }) : undefined;
    const gate = targetGate(object, all, namespaceLabelsIn(home ? [home] : [], namespace), cluster.now());
    const windows = all.filter(({ name }) => gate.windows.includes(name));
    return { ...gate, known: { windows, plan: planTarget(object, gate, cluster.now()) } };
  };
  const record = readHoldRecord(object);
  return read().catch(
    despite(['Forbidden', 'NotFound'], () => ({ windows: record?.windows ?? [], status: record?.gate })),
  );
}
