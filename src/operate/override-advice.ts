/** How to get the targets back from a ResourceOverride that no schedule owns. */
import { PARENT_LABEL } from '../api/markers.ts';
import type { KubeObject } from '../api/objects.ts';
import { parentLabel } from '../template/names.ts';
import { targetOfScaleCommand } from './actions/scale.ts';
import { commandFor, isScaling, type Schedule } from './schedules.ts';
import { controllerOf, type View } from './view.ts';

/** A restore from a backup removes the owner reference of a schedule's override, and keeps the label that names it. */
export function isUnadoptedOverrideOf({ metadata }: Schedule, override: KubeObject): boolean {
  const { namespace, labels } = override.metadata;
  return (
    namespace === metadata.namespace && labels?.[PARENT_LABEL] === parentLabel(metadata.name) && !controllerOf(override)
  );
}

export function adviceOnOwnOverride(override: KubeObject, view: View): string {
  const { name, namespace } = override.metadata;
  const scaled = targetOfScaleCommand(override);
  if (scaled) return `End it with ${commandFor('scale', scaled, '--undo')}.`;
  const schedule = view.schedules.find((each) => isScaling(each) && isUnadoptedOverrideOf(each, override));
  return schedule
    ? `Give it back to its schedule with ${commandFor('adopt', schedule)}, and then try again.`
    : `End it with \`kubectl delete resourceoverride ${name} -n ${namespace}\`.`;
}
