/** Pauses and resumes the targets of MaintenanceWindows in a simulation, with the planners of the override controller. */
import type { ChildKind } from '../api/child-kinds.ts';
import { canonicalJson } from '../api/hash.ts';
import { API_VERSION, type KubeObject, valueAt } from '../api/objects.ts';
import { compileWindows } from '../controllers/windows/compile.ts';
import { CALENDARS, NAMESPACES, WINDOWS } from '../controllers/windows/controller.ts';
import { isMarked } from '../controllers/windows/record.ts';
import { type Outcome, reportsOf } from '../controllers/windows/report.ts';
import { namespaceLabelsIn } from '../controllers/windows/scope.ts';
import { planTarget, targetGate } from '../controllers/windows/target.ts';
import { applyMergePatch } from '../kube/merge-patch.ts';
import { earliest } from '../time/instants.ts';
import type { Simulation } from './simulation.ts';

/** Returns when the next pass is due. */
function pass({ cluster, now }: Simulation, kinds: readonly ChildKind[]): number | undefined {
  const windows = compileWindows([...cluster.list(WINDOWS), ...cluster.list(CALENDARS)]);
  const namespaces = cluster.list(NAMESPACES);
  const outcomes: Outcome[] = [];
  for (const object of kinds.flatMap((kind) => cluster.list(kind))) {
    const { namespace = '' } = object.metadata;
    // A namespace that the files do not define has no labels but its name.
    const implied: KubeObject = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } };
    const gate = targetGate(object, windows, namespaceLabelsIn([...namespaces, implied], namespace), now);
    if (gate.windows.length === 0 && !isMarked(object)) continue;
    const { state, write } = planTarget(object, gate, now);
    if (write) cluster.update(applyMergePatch(object, write));
    outcomes.push({ gate, state });
  }
  const { byWindow, wakeAt } = reportsOf(windows, outcomes, () => undefined, now);
  for (const [{ object }, report] of byWindow) {
    if (canonicalJson(valueAt(object, ['status', 'targets'])) === canonicalJson(report)) continue;
    cluster.updateStatus({
      ...object,
      status: { ...(object.status as object), targets: JSON.parse(JSON.stringify(report)) },
    });
  }
  return outcomes.reduce((first, { gate }) => earliest(first, gate.wakeAt), wakeAt);
}

export function holdTargetsIn(simulation: Simulation, kinds: readonly ChildKind[]): void {
  const planned = new Set<number>();
  const passAt = (time: number | undefined): void => {
    if (time === undefined || planned.has(time)) return;
    planned.add(time);
    simulation.at(time, () => {
      planned.delete(time);
      passAt(pass(simulation, kinds));
    });
  };
  const relevant = new Set([WINDOWS, CALENDARS, NAMESPACES, ...kinds].map(({ kind }) => kind));
  let hasWindows = false;
  simulation.cluster.watch(({ before, after }) => {
    const { apiVersion, kind, spec } = (after ?? before) as KubeObject;
    hasWindows ||= apiVersion === API_VERSION && kind === WINDOWS.kind && valueAt(spec, ['targetRefs']) !== undefined;
    if (hasWindows && relevant.has(kind)) passAt(simulation.now);
  });
}
