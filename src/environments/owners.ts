/** The second owner that lets an object outlive its environment. */

import type { Verdict } from '../api/conditions.ts';
import { KEEP_ANNOTATION } from '../api/markers.ts';
import type { KubeObject } from '../api/objects.ts';
import { annotated } from '../template/annotated.ts';
import { unprotected, withKeeper } from '../template/keep-always.ts';
import { notReady } from '../template/readiness.ts';
import { keyOf } from './inventory.ts';
import type { Sync } from './sync.ts';
import { untouched } from './untouched.ts';

/** Whether a live object is to be kept always, whatever it says itself. */
type IsMeant = (object: KubeObject) => boolean;

export const hasKeeper: IsMeant = ({ metadata }) =>
  Array.isArray(metadata.ownerReferences) && metadata.ownerReferences.some((owner) => owner?.kind === 'Namespace');

/** The last step for all children that are updated in place. It adds the copies, which are never touched. */
export function inPlace(sync: Sync, children: KubeObject[], isMeant: IsMeant): KubeObject[] {
  const observed = new Map([...sync.objects, ...sync.jobs].map((object) => [keyOf(object), object]));
  const own = children.map((child) => {
    const live = observed.get(keyOf(child));
    return withKeeper(child, sync, live && isMeant(live) ? annotated(live, { [KEEP_ANNOTATION]: 'always' }) : live);
  });
  return [...own, ...sync.copies.map((copy) => untouched(copy))];
}

/** The condition `Kept`, which is there only while it is false. */
export function keptVerdict(sync: Sync, isMeant: IsMeant): Verdict | undefined {
  const problem = unprotected({ ...sync, children: sync.objects }, isMeant);
  return problem && notReady(problem.reason, problem.message);
}
