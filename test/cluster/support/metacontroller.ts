import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { answers, Daemon, freePort } from './daemon.ts';

export interface MetacontrollerOptions {
  /** They follow the defaults, and so override them. Only the real one reads them. */
  flags?: string[];
  /** Variables for the real one, such as `GOGC`. */
  env?: Record<string, string>;
  /** `namespace/name`. By default it is that of `METACONTROLLER_IDENTITY`. */
  serviceAccount?: string;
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

const BINARY = process.env.METACONTROLLER_BIN;

export const REAL_METACONTROLLER = Boolean(BINARY);

export async function metacontrollerDaemon(
  folder: string,
  { flags = [], env }: MetacontrollerOptions,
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
        '--client-go-qps=500',
        '--client-go-burst=1000',
        '--workers=50',
        ...flags,
      ],
      env,
    };
  };
  return new Daemon('metacontroller', join(folder, 'metacontroller.log'), launch, () =>
    answers(`http://${health}/readyz`),
  );
}
