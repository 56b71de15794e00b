/** Keeps Flux's helm-controller from undoing an override. */
import { withField } from '../../api/field-path.ts';
import type { KubeObject } from '../../api/objects.ts';
import { changesBetween } from './changes.ts';

/** helm-controller puts this label on every object of a HelmRelease. */
const RELEASE_LABEL = 'helm.toolkit.fluxcd.io/name';
/**
 * Drift detection skips a live object that has this key as a label or an annotation. We use a label, because a
 * Deployment's annotations are copied to its ReplicaSets, and a rollback after the window would bring it back.
 */
const DRIFT_DETECTION = ['metadata', 'labels', 'helm.toolkit.fluxcd.io/driftDetection'];

/** Turns drift detection off for an object that differs from its original. The label is recorded like any other change. */
export function withoutDriftDetection(desired: KubeObject, original: KubeObject): KubeObject {
  const isOfRelease = original.metadata.labels?.[RELEASE_LABEL] !== undefined;
  return isOfRelease && changesBetween(original, desired).length > 0
    ? withField(desired, DRIFT_DETECTION, 'disabled')
    : desired;
}
