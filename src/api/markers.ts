import type { KubeObject } from './objects.ts';

/** Metacontroller's `generateSelector` label, which ties a child to its parent. */
export const CONTROLLER_UID_LABEL = 'controller-uid';
export const LAST_APPLIED_ANNOTATION = 'metacontroller.k8s.io/last-applied-configuration';

export const PARENT_LABEL = 'cronresource.io/parent';
export const RUN_LABEL = 'cronresource.io/run';
export const SCHEDULED_TIME_ANNOTATION = 'cronresource.io/scheduled-time';
/** The end of the window that an object was made for. */
export const END_TIME_ANNOTATION = 'cronresource.io/end-time';
/** The name that an object was created with. If the object has another name, it is a copy that someone made. */
export const CREATED_AS_ANNOTATION = 'cronresource.io/created-as';
/**
 * Set by a cluster-scoped parent: the namespace that an object was created in. In another namespace, the object is a
 * copy.
 */
export const CREATED_IN_ANNOTATION = 'cronresource.io/created-in';
/** The stagger offset of an object's slot, in seconds, if it had one. */
export const STAGGER_ANNOTATION = 'cronresource.io/stagger-seconds';

export const KEEP_ANNOTATION = 'cronresource.io/keep';
/** On a Secret in a template: its values may be read by everyone who may read the template. */
export const NOT_CONFIDENTIAL_ANNOTATION = 'cronresource.io/not-confidential';
export const RUN_NOW_ANNOTATION = 'cronresource.io/run-now';
export const BACKFILL_ANNOTATION = 'cronresource.io/backfill';
export const RERUN_ANNOTATION = 'cronresource.io/rerun';
export const REDEPLOY_ANNOTATION = 'cronresource.io/redeploy';

/** On a CompositeController: the enabled kinds that have no namespace, as comma-separated `Kind.apiVersion`. */
export const CLUSTER_KINDS_ANNOTATION = 'cronresource.io/cluster-scoped-kinds';

/** Labels that say a parent came from a backup. Velero sets the first on all that it restores. */
export const RESTORED_LABELS = ['velero.io/restore-name', 'cronresource.io/restored'];

/** The valid values of the keep annotation. Any other value is treated as `always`, and reported. */
export const KEEP_VALUES = ['true', 'false', 'always'];

/** The value of the keep annotation, in lower case and without spaces around it. */
export const keepOf = ({ metadata }: KubeObject): string | undefined =>
  metadata.annotations?.[KEEP_ANNOTATION]?.trim().toLowerCase();

export const isClaim = ({ apiVersion, kind }: { apiVersion: string; kind: string }): boolean =>
  kind === 'PersistentVolumeClaim' && apiVersion === 'v1';

/** Whether the name of the object, or of its namespace, contains the name of the run that created it. */
export function isNamedAfterRun({ metadata: { name, namespace, labels } }: KubeObject): boolean {
  const run = labels?.[RUN_LABEL];
  return run !== undefined && `${namespace}/${name}`.includes(run);
}

/**
 * Whether no schedule may delete the object. A PersistentVolumeClaim with a fixed name is kept even without the
 * annotation.
 */
export function isKept(object: KubeObject): boolean {
  const keep = keepOf(object);
  return keep === undefined ? isClaim(object) && !isNamedAfterRun(object) : keep !== 'false';
}

/** Whether the object is also meant to outlive its parent. Every kept claim is. */
export function isKeptAlways(object: KubeObject): boolean {
  return isKept(object) && (isClaim(object) || keepOf(object) !== 'true');
}
