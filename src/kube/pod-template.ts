import { isMap, type JsonMap, valueAt } from '../api/objects.ts';

const TEMPLATE = ['spec', 'template'];
const POD_TEMPLATE_PATHS = new Map([
  ['batch/v1 Job', TEMPLATE],
  ['batch/v1 CronJob', ['spec', 'jobTemplate', ...TEMPLATE]],
  ['apps/v1 Deployment', TEMPLATE],
  ['apps/v1 StatefulSet', TEMPLATE],
  ['apps/v1 ReplicaSet', TEMPLATE],
  ['apps/v1 DaemonSet', TEMPLATE],
]);

export const podTemplatePathOf = ({ apiVersion, kind }: JsonMap): string[] | undefined =>
  POD_TEMPLATE_PATHS.get(`${apiVersion} ${kind}`);

/** Undefined for an object that creates no Pods. */
export function podTemplateOf(object: JsonMap): JsonMap | undefined {
  const path = podTemplatePathOf(object);
  const template = path && valueAt(object, path);
  return isMap(template) ? template : undefined;
}
