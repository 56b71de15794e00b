/** How to get the targets back from a ResourceOverride that no schedule owns. */
import { PARENT_LABEL } from '../api/markers.ts';
import { API_VERSION, type KubeObject } from '../api/objects.ts';
import type { OverrideSpec } from '../api/override.ts';
import { SCHEDULED_SCALING } from '../api/scaling.ts';
import { scaleOverridePlace } from './actions/scale.ts';
import { commandFor } from './schedules.ts';
import { controllerOf } from './view.ts';

/** The object that `cronresource scale` made this override for, if it did. */
function scaledByCommand({ metadata: { name, namespace }, spec }: KubeObject): KubeObject | undefined {
  const [ref, ...others] = (spec as OverrideSpec).targetRefs;
  if (!ref?.name || others.length > 0) return undefined;
  const target = { apiVersion: ref.apiVersion, kind: ref.kind, metadata: { name: ref.name, namespace } };
  return scaleOverridePlace(target).name === name ? target : undefined;
}

export function adviceOnOwnOverride(override: KubeObject): string {
  const { name, namespace, labels } = override.metadata;
  const scaled = scaledByCommand(override);
  if (scaled) return `End it with ${commandFor('scale', scaled, '--undo')}.`;
  const deletion = `\`kubectl delete resourceoverride ${name} -n ${namespace}\``;
  // A restore from a backup removes the owner reference, and keeps the label.
  const parent = controllerOf(override) ? undefined : labels?.[PARENT_LABEL];
  if (!parent) return `End it with ${deletion}.`;
  const schedule = { apiVersion: API_VERSION, kind: SCHEDULED_SCALING.kind, metadata: { name: parent, namespace } };
  return `Give it back to its schedule with ${commandFor('adopt', schedule)}, and then try again. If that schedule no longer exists, end the override with ${deletion}.`;
}
