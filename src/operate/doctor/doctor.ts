import { KINDS } from '../../api/kinds.ts';
import { API_VERSION } from '../../api/objects.ts';
import type { Cluster } from '../cluster.ts';
import { despite } from '../errors.ts';
import { listSchedules } from '../reading.ts';
import {
  CONTROLLERS,
  checkControllers,
  checkKinds,
  checkLeftOutKinds,
  checkPolicies,
  ourControllers,
} from './controllers.ts';
import { type Finding, failed, INSTALL_AGAIN, isAtLeast, ok, unknown } from './finding.ts';
import { checkRecords } from './records.ts';
import { checkHookCalls, checkSchedules, probe } from './syncing.ts';
import { checkWakeServer } from './wake.ts';
import { checkMetacontroller, checkServers, metacontrollerWorkloads, workloadsNamed } from './workloads.ts';

export interface Examination {
  /** The version of this command. */
  version: string;
  /** Where to make a schedule that tests the whole path, and how long to wait for its status. */
  probe?: { namespace: string; limit: number };
}

export type Result = Finding & { check: string };

function once<T>(read: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => (result ??= read());
}

export function checkKubernetes(version: string): Finding {
  return isAtLeast(version, 1, 30)
    ? ok(`Version ${version}.`)
    : failed(`Version ${version} is too old.`, 'Use 1.30 or later.');
}

/**
 * Only reads, unless it is asked to probe. A check that the user lacks permission for is `unknown`, and the others
 * still run.
 */
export async function examine(cluster: Cluster, examination: Examination): Promise<Result[]> {
  const kubernetes = await cluster.version();
  const [served, engine] = await Promise.all([cluster.types(API_VERSION), cluster.types(CONTROLLERS.apiVersion)]);
  const missing = KINDS.map(({ kind }) => kind).filter((kind) => !served.some((type) => type.kind === kind));
  const controllers = once(() => ourControllers(cluster));
  const schedules = once(() => listSchedules(cluster, 'all'));
  const { probe: trial } = examination;
  const basics: Record<string, () => Promise<Finding[]>> = {
    Kubernetes: async () => [checkKubernetes(kubernetes)],
    Metacontroller: async () =>
      engine.length === 0
        ? [failed('It is not installed.', 'Run `cronresource install`, or install 4.15 or later yourself.')]
        : checkMetacontroller(await metacontrollerWorkloads(cluster)),
    CRDs: async () => [
      missing.length === 0
        ? ok(`All ${KINDS.length} kinds are served.`)
        : failed(
            served.length === 0 ? 'CronResource is not installed.' : `Not served: ${missing.join(', ')}.`,
            INSTALL_AGAIN,
          ),
    ],
  };
  const others: typeof basics = {
    Controllers: async () => checkControllers(await controllers(), (await schedules()).schedules),
    'Enabled kinds': async () => [
      ...(await checkKinds(cluster, await controllers())),
      ...(await checkLeftOutKinds(cluster, await controllers())),
    ],
    Servers: async () => {
      const servers = await workloadsNamed(cluster, 'cronresource');
      return [
        ...checkServers(servers, examination.version),
        ...checkWakeServer(servers, (await schedules()).schedules),
      ];
    },
    'Hook calls': async () => checkHookCalls(cluster, await schedules()),
    ...(trial && { Probe: () => probe(cluster, trial.namespace, trial.limit) }),
    Policies: async () => checkPolicies(cluster, await controllers()),
    Records: async () => checkRecords(cluster, (await schedules()).schedules),
    Schedules: async () => [
      ...checkSchedules(await schedules()),
      ...(await schedules()).gaps.map((gap) => unknown(gap)),
    ],
  };
  const checks = Object.entries({ ...basics, ...(served.length > 0 && engine.length > 0 && others) });
  const results = checks.map(async ([check, run]) => {
    const findings = await run().catch(
      despite(['Forbidden', 'NotFound', 'Refused'], ({ message }) => [unknown(message)]),
    );
    return findings.map((finding) => ({ check, ...finding }));
  });
  return (await Promise.all(results)).flat();
}
