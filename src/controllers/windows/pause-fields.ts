/** The kinds whose pause field is known. The controller and the admission policies both read this table. */
import { type JsonMap, type KubeObject, valueAt } from '../../api/objects.ts';
import { groupKind } from '../overrides/scalers.ts';

export interface PauseField {
  group: string;
  kind: string;
  plural: string;
  path: string[];
  /** The value that pauses an object. */
  value: boolean;
}

const FLUX = { path: ['spec', 'suspend'], value: true };
const PAUSED = { path: ['spec', 'paused'], value: true };

export const PAUSE_FIELDS: readonly PauseField[] = [
  { group: 'apps', kind: 'Deployment', plural: 'deployments', ...PAUSED },
  { group: 'helm.toolkit.fluxcd.io', kind: 'HelmRelease', plural: 'helmreleases', ...FLUX },
  { group: 'kustomize.toolkit.fluxcd.io', kind: 'Kustomization', plural: 'kustomizations', ...FLUX },
  { group: 'fleet.cattle.io', kind: 'Cluster', plural: 'clusters', ...PAUSED },
  { group: 'fleet.cattle.io', kind: 'GitRepo', plural: 'gitrepos', ...PAUSED },
  { group: 'fleet.cattle.io', kind: 'Bundle', plural: 'bundles', ...PAUSED },
  {
    group: 'argoproj.io',
    kind: 'Application',
    plural: 'applications',
    path: ['spec', 'syncPolicy', 'automated', 'enabled'],
    value: false,
  },
];

export function pauseFieldOf(type: { apiVersion: string; kind: string }): PauseField | undefined {
  return PAUSE_FIELDS.find(({ group, kind }) => groupKind(type) === `${kind}.${group}`);
}

/** The merge patch that pauses an object of a known kind. */
export function knownPatchFor(type: { apiVersion: string; kind: string }): JsonMap | undefined {
  const field = pauseFieldOf(type);
  return field?.path.reduceRight<unknown>((value, key) => ({ [key]: value }), field.value) as JsonMap | undefined;
}

/**
 * Whether the object lacks the map that holds its pause field, and so rolls nothing out by itself. An Application
 * without `automated` is synced only by hand, and adding that map would risk turning automated sync on.
 */
export function isManual(object: KubeObject): boolean {
  const path = pauseFieldOf(object)?.path ?? [];
  return path.length > 2 && !valueAt(object, path.slice(0, -1));
}
