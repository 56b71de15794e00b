import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { METACONTROLLER_CRDS } from './installation.ts';
import { METACONTROLLER_IDENTITY } from './metacontroller.ts';

const name = 'metacontroller';

export function metacontrollerStatefulSet(container: object, volumes: object[] = []) {
  const labels = { 'app.kubernetes.io/name': name };
  const spec = { serviceAccountName: name, containers: [{ name, ...container }], volumes };
  return {
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    metadata: { name, namespace: name, labels },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  };
}

/** Writes a kustomization that takes the place of Metacontroller's manifests/production, and returns its objects. */
export function writeMetacontrollerFolder(folder: string, container: object, volumes: object[] = [], more = []) {
  const workload = metacontrollerStatefulSet(container, volumes);
  const objects = [...METACONTROLLER_CRDS, ...METACONTROLLER_IDENTITY, ...more, workload];
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'objects.yaml'), objects.map((object) => JSON.stringify(object)).join('\n---\n'));
  writeFileSync(join(folder, 'kustomization.yaml'), 'resources: [objects.yaml]\n');
  return objects;
}
