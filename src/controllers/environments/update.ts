/**
 * Computes the child to return so that Metacontroller's merge turns a live object into its manifest. That may take
 * several syncs.
 */

import { digest } from '../../api/hash.ts';
import { groupOf, isMap, type KubeObject } from '../../api/objects.ts';
import { keepOverridden } from '../../api/override-record.ts';
import { annotated } from '../../kube/annotated.ts';
import { lastApplied, serverSideApplied, untouched } from '../../kube/untouched.ts';
import { canFinish } from '../../kube/workload-state.ts';
import { mergeOver } from '../../template/merge.ts';
import { conflictingFields } from './conflicting-fields.ts';
import { dropsReplicas, type IgnoredField, keepIgnored } from './ignored-fields.ts';
import { cutToOrder, withRolloutPaused } from './list-order.ts';
import { CONTENT_ANNOTATION, contentOf } from './rendering.ts';
import { runsOnce } from './run-once.ts';
import { isBuiltIn, storedForm } from './stored-form.ts';

/**
 * Set by a user on an object that cannot be paused. It allows a list to be shortened for a moment in order to reorder
 * it.
 */
export const REORDER_ANNOTATION = 'cronresource.io/reorder';
/**
 * A hash of the wrong order that was last corrected. If that order comes back, an admission webhook enforces it, and
 * another attempt would loop.
 */
const REORDERED_ANNOTATION = 'cronresource.io/reordered';

export interface UpdateRules {
  ignored: IgnoredField[];
  /** Reordering a list restarts Pods, so if only the order is wrong, the update waits for the gate to open. */
  gateOpen: boolean;
}

export interface Update {
  child: KubeObject;
  /** Whether another update must follow this one. */
  isStep?: boolean;
  /** The path of a list whose order still differs from the manifest. */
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
  // A Job or Pod is mostly immutable. An update that removed what admission added would be rejected on every sync.
  if (isCurrent && canFinish(live)) return { child: untouched(live, manifest) };
  // An adopted `run-once` Job counts as the Job of this revision.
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
  // The common case: the object is up to date.
  if (isCurrent && agrees(child.spec, live.spec)) return { child };
  const claimed = lastApplied(live);
  const applied = claimed ?? {};
  // Server-side apply orders lists itself, and leaves no last-applied annotation from which to tell that a step is
  // done.
  if (canFinish(live) || (!claimed && serverSideApplied(live))) return { child };
  const unfinished = { [CONTENT_ANNOTATION]: contentOf(live) };

  const conflicting = isBuiltIn(live) && conflictingFields(child, live, applied);
  if (conflicting) {
    const claim = mergeOver(untouched(live), conflicting) as KubeObject;
    return { child: annotated(claim, { ...(claimed ? {} : child.metadata.annotations), ...unfinished }), isStep: true };
  }

  const { object, misorders } = cutToOrder(child, live, applied);
  const [first] = misorders;
  if (!first) return { child };
  const step = misorders.every(({ isClaimed }) => isClaimed) ? object : child;
  const paused =
    withRolloutPaused(step, live, applied) ?? (child.metadata.annotations?.[REORDER_ANNOTATION] === 'true' && step);
  // In other built-in kinds, such as the ports of a Service, order does not matter, and removing an item for a moment
  // would cause an outage.
  if (!paused && (isBuiltIn(live) || groupOf(live.apiVersion) === 'rbac.authorization.k8s.io')) return { child };
  const order = isCurrent && step === object ? digest(misorders.map((misorder) => misorder.order)) : undefined;
  const waits = isCurrent && !gateOpen && misorders.every(({ isComplete }) => isComplete);
  if (!paused || waits || (order && order === reordered)) return { child, misordered: first.field };
  return { child: annotated(paused, { ...unfinished, [REORDERED_ANNOTATION]: order }), isStep: true };
}
