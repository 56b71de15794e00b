import type { KubeObject } from '../api/objects.ts';
import { crdObjects, hookObjects, overrideObjects } from './installation.ts';
import { DEFAULT_SETTINGS } from './settings.ts';
import { yamlStream } from './yaml-stream.ts';

export const GENERATED_HEADER = '# Written by `npm run generate` from src/install. Do not edit.\n';

const KUSTOMIZATION = { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization' };
const COMPONENT = { apiVersion: 'kustomize.config.k8s.io/v1alpha1', kind: 'Component' };

type File = [path: string, documents: readonly object[]];

function folder(name: string, type: object, subjects: Record<string, KubeObject[]>): File[] {
  const resources = Object.keys(subjects).map((subject) => `${subject}.yaml`);
  return [
    [`${name}/kustomization.yaml`, [{ ...type, resources }]],
    ...Object.entries(subjects).map(([subject, objects]): File => [`${name}/${subject}.yaml`, objects]),
  ];
}

/** The text of each generated file, by its path in manifests/. */
export function generatedFiles(): Map<string, string> {
  const crds = Object.fromEntries(crdObjects().map((crd) => [crd.metadata.name.split('.')[0], [crd]]));
  const files: File[] = [
    // Two folders, so that `kubectl delete -k manifests/hooks` leaves the CRDs and with them users' objects.
    ['kustomization.yaml', [{ ...KUSTOMIZATION, resources: ['crds', 'hooks'] }]],
    ...folder('crds', KUSTOMIZATION, crds),
    ...folder('hooks', KUSTOMIZATION, hookObjects(DEFAULT_SETTINGS)),
    ...folder('overrides', COMPONENT, overrideObjects(DEFAULT_SETTINGS)),
  ];
  return new Map(files.map(([path, documents]) => [path, GENERATED_HEADER + yamlStream(documents)]));
}
