import { mkdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parseDocuments } from '../../../src/documents/read.ts';
import type { Json } from './api-client.ts';
import { ROOT, run } from './programs.ts';

/** A CRD that takes any fields. */
export function openCrd(apiVersion: string, kind: string, plural: string, scope = 'Namespaced') {
  const [group, version] = apiVersion.split('/');
  const openAPIV3Schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    // The API server wants this annotation of any group under k8s.io.
    metadata: { name: `${plural}.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved' } },
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: [
        { name: version, served: true, storage: true, schema: { openAPIV3Schema }, subresources: { status: {} } },
      ],
    },
  };
}

export const METACONTROLLER_CRDS = [
  openCrd('metacontroller.k8s.io/v1alpha1', 'CompositeController', 'compositecontrollers', 'Cluster'),
  openCrd('metacontroller.k8s.io/v1alpha1', 'DecoratorController', 'decoratorcontrollers', 'Cluster'),
  openCrd('metacontroller.k8s.io/v1alpha1', 'ControllerRevision', 'controllerrevisions'),
];

export function parseObjects(yaml: string): Json[] {
  return parseDocuments(yaml, 'YAML').map(({ object }) => object);
}

/** What `kubectl apply -k manifests` installs, with the named components of manifests/. */
export async function shippedManifests(folder: string, components: string[]) {
  const overlay = join(folder, 'overlay');
  const path = (name: string) => relative(overlay, join(ROOT, 'manifests', name));
  mkdirSync(overlay, { recursive: true });
  writeFileSync(
    join(overlay, 'kustomization.yaml'),
    JSON.stringify({ resources: [path('.')], components: components.map(path) }),
  );
  return parseObjects(await run('kubectl', ['kustomize', overlay]));
}

/** Points a controller at hooks on this machine, and leaves any other object as it is. */
export function readdress(object: Json, urls: { hookUrl: string; overridesUrl: string }, tlsUrls = urls) {
  if (!object.apiVersion?.startsWith('metacontroller.k8s.io/')) return object;
  const controller = structuredClone(object);
  const server = object.spec.parentResource?.resource === 'resourceoverrides' ? 'overridesUrl' : 'hookUrl';
  for (const { webhook } of Object.values<Json>(controller.spec.hooks)) {
    const { protocol, pathname } = new URL(webhook.url);
    webhook.url = (protocol === 'https:' ? tlsUrls : urls)[server] + pathname;
  }
  return controller;
}
