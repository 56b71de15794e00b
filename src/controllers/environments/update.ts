/** What to ask for, so that Metacontroller's merge takes a live object to its manifest. That may take several syncs. */

import { digest } from '../../api/hash.ts';
import { groupOf, isMap, type KubeObject } from '../../api/objects.ts';
import { keepOverridden } from '../../api/override-record.ts';
import { annotated } from '../../kube/annotated.ts';
import { lastApplied, serverSideApplied, untouched } from '../../kube/untouched.ts';
import { canFinish } from '../../kube/workload-state.ts';
import { mergeOver } from '../../template/merge.ts';
import { displacedFields } from './displaced-fields.ts';
import { dropsReplicas, type IgnoredField, keepIgnored } from './ignored-fields.ts';
import { cutToOrder, heldStill } from './list-order.ts';
import { CONTENT_ANNOTATION, contentOf, runsOnce } from './rendering.ts';
import { isBuiltIn, storedForm } from './stored-form.ts';

/** By a user, on an object that cannot be held still: it may be seen for a moment with a list cut short. */
export const REORDER_ANNOTATION = 'cronresource.io/reorder';
/** The wrong order that was last put right. If it comes back, admission insists on it, and to try again would loop. */
const REORDERED_ANNOTATION = 'cronresource.io/reordered';

export interface UpdateRules {
  ignored: IgnoredField[];
  /** Putting a list in order restarts Pods, so where nothing else is wrong it waits for the gate. */
  gateOpen: boolean;
}

export interface Update {
  child: KubeObject;
  /** Whether another update must follow this one. */
  isStep?: boolean;
  /** A list that stays in another order than the manifest's. */
  misordered?: string;
}

/** Whether `live` has all that `wanted` sets, with the same items in each list. */
function agrees(wanted: unknown, live: unknown): boolean {
  if (Array.isArray(wanted)) {
    return Array.isArray(live) && live.length === wanted.length && wanted.every((item, at) => agrees(item, live[at]));
  }
  if (!isMap(wanted)) return wanted === live;
  return isMap(live) && Object.keys(wanted).every((key) => agrees(wanted[key], live[key]));
}

export function updateOf(manifest: KubeObject, live: KubeObject, { ignored, gateOpen }: UpdateRules): Update {
  const isCurrent = contentOf(live) === contentOf(manifest);
  // Undoing what admission added to a Job or Pod would be refused on every sync.
  if (isCurrent && canFinish(live)) return { child: untouched(live, manifest) };
  // An adopted Job is taken for this revision's.
  if (runsOnce(manifest)) return { child: { ...untouched(live), metadata: manifest.metadata } };
  const reordered = isCurrent ? live.metadata.annotations?.[REORDERED_ANNOTATION] : undefined;
  const stored = storedForm(manifest, live, isCurrent);
  const form = keepOverridden(
    ignored.length > 0 || dropsReplicas(stored, live)
      ? keepIgnored(stored, live, lastApplied(live) ?? serverSideApplied(live) ?? {}, ignored)
      : stored,
    live,
  );
  const child = reordered ? annotated(form, { [REORDERED_ANNOTATION]: reordered }) : form;
  // What nearly every sync finds.
  if (isCurrent && agrees(child.spec, live.spec)) return { child };
  const claimed = lastApplied(live);
  const applied = claimed ?? {};
  // Server-side apply orders lists itself, and keeps no record that a step could be seen in.
  if (canFinish(live) || (!claimed && serverSideApplied(live))) return { child };
  const unfinished = { [CONTENT_ANNOTATION]: contentOf(live) };

  const displaced = isBuiltIn(live) && displacedFields(child, live, applied);
  if (displaced) {
    const claim = mergeOver(untouched(live), displaced) as KubeObject;
    return { child: annotated(claim, { ...(claimed ? {} : child.metadata.annotations), ...unfinished }), isStep: true };
  }

  const { object, misorders } = cutToOrder(child, live, applied);
  const [first] = misorders;
  if (!first) return { child };
  const step = misorders.every(({ isClaimed }) => isClaimed) ? object : child;
  const still = heldStill(step, live, applied) ?? (child.metadata.annotations?.[REORDER_ANNOTATION] === 'true' && step);
  // In the other built-in kinds, such as a Service's ports, order means nothing and a gap would be felt.
  if (!still && (isBuiltIn(live) || groupOf(live.apiVersion) === 'rbac.authorization.k8s.io')) return { child };
  const order = isCurrent && step === object ? digest(misorders.map((misorder) => misorder.order)) : undefined;
  const waits = isCurrent && !gateOpen && misorders.every(({ isComplete }) => isComplete);
  if (!still || waits || (order && order === reordered)) return { child, misordered: first.field };
  return { child: annotated(still, { ...unfinished, [REORDERED_ANNOTATION]: order }), isStep: true };
}
