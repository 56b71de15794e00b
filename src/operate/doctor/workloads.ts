/** The Pods of Metacontroller and of the hooks. */
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { DEFAULT_TARGET_KINDS } from '../../api/override.ts';
import { RATE_FLAGS } from '../../install/metacontroller.ts';
import { BUNDLE_VERSION_ANNOTATION } from '../../install/stock-image.ts';
import type { Cluster } from '../cluster.ts';
import { titleOf } from '../schedules.ts';
import { type Finding, failed, isAtLeast, ok, unknown, warning } from './finding.ts';

interface Container {
  image?: string;
  command?: string[];
  args?: string[];
}

const containersOf = (workload: KubeObject): Container[] =>
  (valueAt(workload, ['spec', 'template', 'spec', 'containers']) ?? []) as Container[];
const tagOf = (image = ''): string => /:([^:/@]+)(?:@|$)/.exec(image.replace(/@.*/, '@'))?.[1] ?? 'latest';

export async function workloadsNamed(cluster: Cluster, ...names: string[]): Promise<KubeObject[]> {
  const labelSelector = `app.kubernetes.io/name in (${names.join(',')})`;
  const types = DEFAULT_TARGET_KINDS.filter(({ kind }) => kind === 'Deployment' || kind === 'StatefulSet');
  return (await Promise.all(types.map((type) => cluster.list(type, { labelSelector })))).flat();
}

function readiness(workload: KubeObject): Finding {
  const { kind, metadata } = workload;
  const ready = Number(valueAt(workload, ['status', 'readyReplicas']) ?? 0);
  const cure = `See \`kubectl describe ${kind.toLowerCase()} ${metadata.name} -n ${metadata.namespace}\`, and its Pods.`;
  return ready > 0
    ? ok(`${titleOf(workload)} has ${ready} ready.`)
    : failed(`${titleOf(workload)} has no ready Pod.`, cure);
}

/** Metacontroller's own default. */
const STOCK_RATE = 5;
/** Below this, a hundred runs that are due together are seconds late. */
const LEAST_RATE = 50;

/** Its own chart labels it `metacontroller-helm`, unless our values are used. */
export const metacontrollerWorkloads = (cluster: Cluster): Promise<KubeObject[]> =>
  workloadsNamed(cluster, 'metacontroller', 'metacontroller-helm');

function metacontrollerContainer(workload: KubeObject): Container {
  const containers = containersOf(workload);
  return containers.find((one) => one.image?.includes('metacontroller')) ?? containers[0] ?? {};
}

export function checkMetacontrollerVersion(workload: KubeObject): Finding {
  const { image } = metacontrollerContainer(workload);
  const tag = tagOf(image);
  // An image of another name is someone's own build, which may be numbered in any way.
  const isRecent = image?.includes('metacontroller') ? isAtLeast(tag, 4, 15) : undefined;
  if (isRecent === undefined) return unknown(`The image tag ${tag} does not tell the version.`);
  return isRecent ? ok(`Version ${tag}.`) : failed(`Version ${tag} is too old.`, 'Install 4.15 or later.');
}

function checkRateLimit(workload: KubeObject): Finding {
  const { command = [], args = [] } = metacontrollerContainer(workload);
  const given = [...[...command, ...args].join(' ').matchAll(/-client-go-qps[= ]([\d.]+)/g)].at(-1)?.[1];
  const rate = Number(given ?? STOCK_RATE);
  if (rate >= LEAST_RATE) return ok(`Its limit is ${rate} requests a second.`);
  const where = workload.metadata.labels?.['helm.sh/chart'] ? "the chart's commandArgs" : "its container's args";
  return warning(
    `Its limit of ${rate} requests a second makes runs late when many are due together.`,
    `Add ${RATE_FLAGS.join(' ')} to ${where}.`,
  );
}

export function checkMetacontroller(workloads: KubeObject[]): Finding[] {
  if (workloads.length === 0)
    return [unknown('No workload has the label of Metacontroller, so its version and rate limit are not known.')];
  return workloads.flatMap((workload) => [
    checkMetacontrollerVersion(workload),
    readiness(workload),
    checkRateLimit(workload),
  ]);
}

export function checkServers(workloads: KubeObject[], version: string): Finding[] {
  if (workloads.length === 0) return [unknown('No workload has the label of the hooks.')];
  return workloads.flatMap((workload) => {
    // On a stock image, the tag is the version of Node.js.
    const tag = workload.metadata.annotations?.[BUNDLE_VERSION_ANNOTATION] ?? tagOf(containersOf(workload)[0]?.image);
    const differs = /^v?\d+\.\d+/.test(tag) && !tag.replace(/^v/, '').startsWith(version);
    const skew = warning(
      `${titleOf(workload)} runs ${tag}, and this command is ${version}.`,
      'Use the same version of both.',
    );
    return [readiness(workload), ...(differs ? [skew] : [])];
  });
}
