/** Runs the servers without an image of ours: a stock Node.js image starts each server's bundle from a ConfigMap. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { type JsonMap, type KubeObject, valueAt } from '../api/objects.ts';
import { packageFile, VERSION } from './package.ts';

/** The base image of the Dockerfile. */
export const NODE_IMAGE = 'node:26-alpine';

/** On a Deployment that runs a bundle: the version of CronResource in it. */
export const BUNDLE_VERSION_ANNOTATION = 'cronresource.io/version';

const FOLDER = '/bundle';
const START = 'start.cjs';

interface PodSpec {
  volumes?: JsonMap[];
  containers: [JsonMap & { args: string[]; env: JsonMap[]; volumeMounts?: JsonMap[] }];
}

/** The name ends in a hash of the content, so an upgrade replaces the Pods, and old Pods keep their own bundle. */
function bundleConfigMap({ metadata }: KubeObject, command: string): KubeObject {
  const read = (file: string): string => readFileSync(packageFile(`dist/bundles/${file}`), 'base64');
  const binaryData = Object.fromEntries([START, `${command}.js.gz`].map((file) => [file, read(file)]));
  const hash = createHash('sha256').update(JSON.stringify(binaryData)).digest('hex').slice(0, 10);
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { namespace: metadata.namespace, labels: metadata.labels, name: `${metadata.name}-${hash}` },
    immutable: true,
    binaryData,
  };
}

/** Changes each Deployment among `objects` to run on `nodeImage`, and puts its ConfigMap before it. */
export function onStockImage(objects: KubeObject[], nodeImage: string): KubeObject[] {
  return objects.flatMap((object) => {
    if (object.kind !== 'Deployment') return object;
    const deployment = structuredClone(object);
    const pod = valueAt(deployment, ['spec', 'template', 'spec']) as PodSpec;
    const [container] = pod.containers;
    const configMap = bundleConfigMap(deployment, container.args[0] as string);
    pod.volumes = [...(pod.volumes ?? []), { name: 'bundle', configMap: { name: configMap.metadata.name } }];
    Object.assign(container, {
      image: nodeImage,
      command: ['node', `${FOLDER}/${START}`],
      env: [...container.env, { name: 'NODE_ENV', value: 'production' }],
      volumeMounts: [...(container.volumeMounts ?? []), { name: 'bundle', mountPath: FOLDER, readOnly: true }],
    });
    deployment.metadata.annotations = { [BUNDLE_VERSION_ANNOTATION]: VERSION };
    return [configMap, deployment];
  });
}
