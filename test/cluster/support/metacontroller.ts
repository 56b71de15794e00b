import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { answers, Daemon, freePort } from './daemon.ts';

export interface MetacontrollerOptions {
  /** They follow the shipped ones, and so override them. Only the real one reads them. */
  flags?: string[];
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

const patch = readFileSync(new URL('../../../manifests/metacontroller/patch.yaml', import.meta.url), 'utf8');

export const SHIPPED_FLAGS: string[] = parse(patch).spec.template.spec.containers[0].args;

const BINARY = process.env.METACONTROLLER_BIN;

export const REAL_METACONTROLLER = Boolean(BINARY);

export async function metacontrollerDaemon(
  folder: string,
  { flags = [] }: MetacontrollerOptions,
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
        ...flags,
      ],
    };
  };
  return new Daemon('metacontroller', join(folder, 'metacontroller.log'), launch, () =>
    answers(`http://${health}/readyz`),
  );
}
