import { CONTROLLER_UID_LABEL, LAST_APPLIED_ANNOTATION } from '../api/markers.ts';
import { isMap, type JsonMap, valueAt } from '../api/objects.ts';

const SERVER_METADATA = [
  'uid',
  'resourceVersion',
  'generation',
  'creationTimestamp',
  'deletionTimestamp',
  'deletionGracePeriodSeconds',
  'managedFields',
  'selfLink',
  'ownerReferences',
  'generateName',
];
const BOUND_CLAIM = 'pv.kubernetes.io/bind-completed';
const SERVER_ANNOTATIONS = [
  LAST_APPLIED_ANNOTATION,
  'kubectl.kubernetes.io/last-applied-configuration',
  'deployment.kubernetes.io/revision',
  BOUND_CLAIM,
  'pv.kubernetes.io/bound-by-controller',
  'volume.kubernetes.io/selected-node',
];
const JOB_LABELS = [
  CONTROLLER_UID_LABEL,
  'job-name',
  'batch.kubernetes.io/controller-uid',
  'batch.kubernetes.io/job-name',
];

/** `value` without `keys` in the map at `path`. Unchanged parts are shared, not copied. */
function omit(value: JsonMap, path: string[], keys: string[]): JsonMap {
  const [step, ...rest] = path;
  if (step === undefined) {
    if (!keys.some((key) => Object.hasOwn(value, key))) return value;
    return Object.fromEntries(Object.entries(value).filter(([key]) => !keys.includes(key)));
  }
  const inner = value[step];
  const cleaned = isMap(inner) ? omit(inner, rest, keys) : inner;
  return cleaned === inner ? value : { ...value, [step]: cleaned };
}

function cleanJob(job: JsonMap): JsonMap {
  const object = omit(job, ['metadata', 'labels'], JOB_LABELS);
  if (valueAt(job, ['spec', 'manualSelector']) === true) return object;
  return omit(omit(object, ['spec'], ['selector']), ['spec', 'template', 'metadata', 'labels'], JOB_LABELS);
}

/** Drops what a cluster added to an object, so that the output of `kubectl get -o yaml` serves as a template. */
export function clean(pasted: JsonMap): JsonMap {
  let object = omit(pasted, [], ['status']);
  object = omit(object, ['metadata'], SERVER_METADATA);
  object = omit(object, ['metadata', 'annotations'], SERVER_ANNOTATIONS);
  object = omit(object, ['metadata', 'labels'], [CONTROLLER_UID_LABEL]);
  if (object.apiVersion === 'batch/v1' && object.kind === 'Job') return cleanJob(object);
  // The original object still has its cluster IP or its volume, so a copy cannot use them.
  const fromCluster = valueAt(pasted, ['metadata', 'uid']) !== undefined;
  if (fromCluster && object.kind === 'Service' && valueAt(object, ['spec', 'clusterIP']) !== 'None') {
    return omit(object, ['spec'], ['clusterIP', 'clusterIPs']);
  }
  if (valueAt(pasted, ['metadata', 'annotations', BOUND_CLAIM])) return omit(object, ['spec'], ['volumeName']);
  return object;
}
