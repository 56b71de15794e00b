/** Finds the cluster's Metacontroller, or else renders the manifests that install one. */
import { copyFile, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import type { KubeObject } from '../../api/objects.ts';
import { parseDocuments } from '../../documents/read.ts';
import { METACONTROLLER_MANIFESTS, metacontrollerKustomization } from '../../install/metacontroller.ts';
import { packageFile } from '../../install/package.ts';
import type { Cluster } from '../cluster.ts';
import { metacontrollerWorkloads } from '../doctor/workloads.ts';
import { despite, OperateError } from '../errors.ts';
import { titleOf } from '../schedules.ts';
import { CRDS, withAnnotation } from './installed.ts';
import { kubectl } from './kubectl.ts';

const CONTROLLER_CRD = 'compositecontrollers.metacontroller.k8s.io';
/** On the CRD, so that an install which was interrupted after the CRDs is not mistaken for someone else's. */
const OURS_ANNOTATION = 'cronresource.io/installed-metacontroller';

export interface Metacontroller {
  /** What to apply. It is empty for a Metacontroller that is there already. */
  objects: KubeObject[];
  /** Empty if its CRDs are there but no workload has its label. It may run outside the cluster. */
  workloads: KubeObject[];
}

async function kustomize(path: string | undefined): Promise<string> {
  const local = path === undefined ? undefined : await realpath(path).catch(() => undefined);
  if (path !== undefined && !local) throw new OperateError('Usage', `--metacontroller: ${path} does not exist`);
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'cronresource-')));
  try {
    // kustomize refuses an absolute path.
    const kustomization = metacontrollerKustomization(local ? relative(folder, local) : METACONTROLLER_MANIFESTS);
    await writeFile(join(folder, 'kustomization.yaml'), JSON.stringify(kustomization));
    await copyFile(packageFile('manifests/metacontroller/patch.yaml'), join(folder, 'patch.yaml'));
    return await kubectl(['kustomize', '--load-restrictor=LoadRestrictionsNone', folder]);
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function render(path: string | undefined): Promise<Metacontroller> {
  const source = path ?? METACONTROLLER_MANIFESTS;
  const refuse = (cause: string): never => {
    const needs = path === undefined ? 'The download needs git and access to GitHub. Without them, give' : 'Give';
    throw new OperateError(
      'Usage',
      `cannot read Metacontroller's manifests from ${source}. ${needs} --metacontroller a copy of the folder manifests/production of Metacontroller's repository. Cause: ${cause}`,
    );
  };
  const text = await kustomize(path).catch(despite(['Refused'], ({ message }) => refuse(message)));
  const objects = parseDocuments(text, source).map(({ object }) => object as KubeObject);
  const workloads = objects.filter(({ kind }) => kind === 'StatefulSet');
  const crd = objects.find(({ metadata }) => metadata.name === CONTROLLER_CRD);
  if (!crd || workloads.length === 0) refuse(`they have no ${crd ? 'StatefulSet' : `CRD ${CONTROLLER_CRD}`}`);
  return {
    objects: objects.map((object) => (object === crd ? withAnnotation(crd, OURS_ANNOTATION, 'true') : object)),
    workloads,
  };
}

/** `path` is a local copy of the manifests. It is read only if the cluster has no Metacontroller. */
export async function findMetacontroller(cluster: Cluster, path: string | undefined): Promise<Metacontroller> {
  const [crd, workloads] = await Promise.all([
    cluster.get(CRDS, { name: CONTROLLER_CRD }),
    metacontrollerWorkloads(cluster),
  ]);
  const [workload] = workloads;
  if (workload && !crd) {
    throw new OperateError(
      'Refused',
      `${titleOf(workload)} has the label of Metacontroller, but the CRD ${CONTROLLER_CRD} is missing. Repair or remove that install first`,
    );
  }
  const isPresent = crd && (workload || !crd.metadata.annotations?.[OURS_ANNOTATION]);
  return isPresent ? { objects: [], workloads } : render(path);
}
