import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { answers, Daemon, freePort } from './daemon.ts';
import { until } from './until.ts';

export interface MetacontrollerOptions {
  /** They follow the shipped ones, and so override them. Only the real one reads them. */
  flags?: string[];
  /** `namespace/name`. By default it is that of `METACONTROLLER_IDENTITY`. */
  serviceAccount?: string;
  /** As shipped. It is off by default, because a restart then waits 15 s for the lease. */
  leaderElection?: boolean;
}

export const METACONTROLLER_USER = 'system:serviceaccount:metacontroller:metacontroller';

/** As in Metacontroller's stock install. A test of fewer rights deletes the ClusterRoleBinding. */
export const METACONTROLLER_IDENTITY = [
  { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'metacontroller' } },
  { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'metacontroller', namespace: 'metacontroller' } },
  {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'ClusterRoleBinding',
    metadata: { name: 'metacontroller' },
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'cluster-admin' },
    subjects: [{ kind: 'ServiceAccount', name: 'metacontroller', namespace: 'metacontroller' }],
  },
];

const patch = readFileSync(new URL('../../../manifests/metacontroller/patch.yaml', import.meta.url), 'utf8');

export const SHIPPED_FLAGS: string[] = parse(patch).spec.template.spec.containers[0].args;

const BINARY = process.env.METACONTROLLER_BIN;

export const REAL_METACONTROLLER = Boolean(BINARY);

export async function metacontrollerDaemon(
  folder: string,
  { flags = [], leaderElection = false, name = 'metacontroller' }: MetacontrollerOptions & { name?: string },
  kubeconfig: () => Promise<string>,
) {
  const port = await freePort();
  const health = `127.0.0.1:${port}`;
  const launch = async () => {
    if (!BINARY) {
      console.log("METACONTROLLER_BIN is not set, so the simulator's sync loop stands in for Metacontroller.");
      const script = fileURLToPath(new URL('stand-in.ts', import.meta.url));
      return { command: [process.execPath, '--import', 'tsx', script, await kubeconfig(), String(port)] };
    }
    return {
      command: [
        BINARY,
        `--kubeconfig=${await kubeconfig()}`,
        `--health-probe-bind-address=${health}`,
        `--metrics-address=127.0.0.1:${await freePort()}`,
        ...SHIPPED_FLAGS,
        // In a Pod it finds the namespace itself.
        leaderElection ? '--leader-election-namespace=metacontroller' : '--leader-election=false',
        ...flags,
      ],
    };
  };
  return new Daemon(name, join(folder, `${name}.log`), launch, () => answers(`http://${health}/readyz`));
}

/** Of two replicas under leader election, the one that runs and has taken the lease since it last started. */
export function leaderOf({ metacontroller, standby }: { metacontroller: Daemon; standby: Daemon }) {
  const leads = (replica: Daemon) =>
    replica.running && /acquired lease/i.test(replica.log().split('Configuration information').at(-1));
  return until('a leader', () => [metacontroller, standby].find(leads));
}
