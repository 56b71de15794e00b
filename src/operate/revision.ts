/** The objects that an environment's spec asks for. A pending revision is not stored yet, so it is rendered here. */
import { CRON_RESOURCE_TEMPLATE } from '../api/cron-resource-template.ts';
import type { EnvironmentSpec } from '../api/environment.ts';
import type { KubeObject } from '../api/objects.ts';
import { attempt, SpecError } from '../api/problems.ts';
import { renderRevision } from '../controllers/environments/rendering.ts';
import type { Revision } from '../controllers/environments/revision-format.ts';
import { variableScope } from '../template/placeholders.ts';
import { findSharedTemplate, templateObjects, templateRules } from '../template/resolve.ts';
import { type Cluster, ourType, type Type } from './cluster.ts';
import { OperateError } from './errors.ts';
import { typesNamed } from './reading.ts';
import { ANY_KIND } from './rules.ts';
import { environmentStatus, namedSchedules, placeOf, type Schedule, titleOf } from './schedules.ts';

/**
 * Renders the template with the environment's variables, and with those of each `deploy` schedule. Throws a SpecError.
 */
function renderings(environment: Schedule, related: KubeObject[]): Revision[] {
  const { template, variables } = environment.spec as EnvironmentSpec;
  if (!template) return [{ name: '', objects: [] }];
  const shared = findSharedTemplate(template, environment, related);
  const sources = templateObjects(template, shared);
  const deploys = namedSchedules(environment).filter((one) => one.type === 'deploy' && one.variables);
  const tries = [undefined, ...deploys].map((deploy) => {
    const scope = variableScope(
      [shared?.spec.variables, 'variables'],
      [variables, 'spec.variables'],
      [deploy?.variables, 'variables'],
    );
    return attempt(() => renderRevision(sources, scope, environment, ANY_KIND));
  });
  const sound = tries.filter((one): one is Revision => !(one instanceof SpecError));
  if (sound.length === 0) throw tries[0];
  return sound;
}

/**
 * The rendering that the status names, or else the first. A name is a hash, so equal names mean equal objects. Throws a
 * SpecError.
 */
export function renderedRevision(environment: Schedule, templates: KubeObject[]): Revision {
  const all = renderings(environment, templates);
  const { pendingRevision, appliedRevision } = environmentStatus(environment);
  return all.find(({ name }) => name === (pendingRevision ?? appliedRevision)) ?? (all[0] as Revision);
}

export async function wantedRevision(cluster: Cluster, environment: Schedule): Promise<Revision> {
  const [rule] = templateRules(environment);
  const place = { namespace: rule?.namespace, name: rule?.names?.[0] ?? '' };
  const shared = rule && (await cluster.get(ourType(CRON_RESOURCE_TEMPLATE), place));
  const revision = attempt(() => renderedRevision(environment, shared ? [shared] : []));
  if (revision instanceof SpecError)
    throw new OperateError('Refused', `${titleOf(environment)} is invalid: ${revision.message}`);
  return revision;
}

export interface ManifestAndLive {
  manifest: KubeObject;
  /** Absent if the cluster does not serve the kind. */
  type?: Type;
  live?: KubeObject;
}

export async function withLiveObject(cluster: Cluster, manifest: KubeObject): Promise<ManifestAndLive> {
  const [type] = await typesNamed(cluster, [manifest]);
  return { manifest, type, live: type && (await cluster.get(type, placeOf(manifest))) };
}
