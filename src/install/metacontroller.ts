import type { JsonMap } from '../api/objects.ts';

export const METACONTROLLER_VERSION = 'v4.17.2';
export const METACONTROLLER_MANIFESTS = `https://github.com/metacontroller/metacontroller/manifests/production?ref=${METACONTROLLER_VERSION}`;

/** The flags in patch.yaml that keep runs on time when many are due together. */
export const RATE_FLAGS = ['--client-go-qps=1000', '--client-go-burst=2000', '--workers=200'];

/** Metacontroller's own manifests with our settings. It belongs beside a copy of manifests/metacontroller/patch.yaml. */
export function metacontrollerKustomization(manifests: string): JsonMap {
  return {
    apiVersion: 'kustomize.config.k8s.io/v1beta1',
    kind: 'Kustomization',
    resources: [manifests],
    patches: [{ path: 'patch.yaml', target: { kind: 'StatefulSet' } }],
  };
}
