import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ApiClient } from './api-client.ts';
import { AUDIT_RULES } from './audit-log.ts';
import { answers, Daemon, freePort } from './daemon.ts';

export interface ControlPlaneOptions {
  /** True for `AUDIT_RULES`, or the rules of an audit policy. */
  audit?: boolean | object[];
  apiServerFlags?: string[];
  /** Controllers of kube-controller-manager beside `BASE_CONTROLLERS`, such as `job` or `cronjob`. */
  controllers?: string[];
  controllerManagerFlags?: string[];
}

export const BASE_CONTROLLERS = [
  'garbagecollector',
  'namespace',
  'serviceaccount',
  'clusterrole-aggregation',
  'pvc-protection',
];

/** Both are cluster administrators. They differ so that the audit log tells who wrote. */
const USERS = ['admin', 'controller-manager'] as const;

/** etcd, kube-apiserver and kube-controller-manager, with their files in `folder`. Nothing is started yet. */
export async function controlPlane(folder: string, options: ControlPlaneOptions) {
  const file = (name: string, content?: string) => {
    if (content !== undefined) writeFileSync(join(folder, name), content, { mode: 0o600 });
    return join(folder, name);
  };
  const etcdUrl = `http://127.0.0.1:${await freePort()}`;
  const peerUrl = `http://127.0.0.1:${await freePort()}`;
  const port = await freePort();
  const server = `https://127.0.0.1:${port}`;
  const caFile = file('apiserver.crt');
  const auditFile = file('audit.log');
  const tokens = Object.fromEntries(USERS.map((user) => [user, randomUUID()])) as Record<
    (typeof USERS)[number],
    string
  >;
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const keyFile = file('service-accounts.key', privateKey.export({ type: 'sec1', format: 'pem' }).toString());
  const tokenFile = file(
    'tokens.csv',
    USERS.map((user) => `${tokens[user]},${user},${user},system:masters\n`).join(''),
  );
  const auditPolicy = {
    apiVersion: 'audit.k8s.io/v1',
    kind: 'Policy',
    omitStages: ['RequestReceived'],
    omitManagedFields: true,
    rules: options.audit === true ? AUDIT_RULES : options.audit,
  };

  const client = (token: string) => new ApiClient(server, token, readFileSync(caFile, 'utf8'));
  const kubeconfigFor = (token: string) =>
    file(
      `kubeconfig-${randomUUID()}`,
      JSON.stringify({
        apiVersion: 'v1',
        kind: 'Config',
        clusters: [{ name: 'test', cluster: { server, 'certificate-authority': caFile } }],
        users: [{ name: 'test', user: { token } }],
        contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
        'current-context': 'test',
      }),
    );
  const asAdmin = (path: string) => {
    const api = client(tokens.admin);
    return api.request('GET', path).finally(() => api.close());
  };

  const etcd = new Daemon(
    'etcd',
    file('etcd.log'),
    () => ({
      command: [
        'etcd',
        `--data-dir=${file('etcd')}`,
        `--listen-client-urls=${etcdUrl}`,
        `--advertise-client-urls=${etcdUrl}`,
        `--listen-peer-urls=${peerUrl}`,
        `--initial-advertise-peer-urls=${peerUrl}`,
        `--initial-cluster=default=${peerUrl}`,
        '--unsafe-no-fsync',
      ],
    }),
    () => answers(`${etcdUrl}/health`),
  );
  const apiServer = new Daemon(
    'kube-apiserver',
    file('kube-apiserver.log'),
    () => ({
      command: [
        'kube-apiserver',
        `--etcd-servers=${etcdUrl}`,
        '--bind-address=127.0.0.1',
        '--advertise-address=127.0.0.1',
        // The Endpoints of the `kubernetes` Service may not hold a loopback address.
        '--endpoint-reconciler-type=none',
        `--secure-port=${port}`,
        `--cert-dir=${folder}`,
        `--token-auth-file=${tokenFile}`,
        '--authorization-mode=RBAC',
        '--service-account-issuer=https://kubernetes.default.svc',
        `--service-account-key-file=${keyFile}`,
        `--service-account-signing-key-file=${keyFile}`,
        '--service-cluster-ip-range=10.96.0.0/16',
        ...(options.audit
          ? [
              `--audit-policy-file=${file('audit-policy.json', JSON.stringify(auditPolicy))}`,
              `--audit-log-path=${auditFile}`,
              '--audit-log-maxsize=10000',
            ]
          : []),
        ...(options.apiServerFlags ?? []),
      ],
    }),
    () => asAdmin('/readyz'),
  );
  const controllerManager = new Daemon(
    'kube-controller-manager',
    file('kube-controller-manager.log'),
    () => ({
      command: [
        'kube-controller-manager',
        `--kubeconfig=${kubeconfigFor(tokens['controller-manager'])}`,
        `--controllers=${[...BASE_CONTROLLERS, ...(options.controllers ?? [])].join(',')}`,
        '--leader-elect=false',
        '--secure-port=0',
        ...(options.controllerManagerFlags ?? []),
      ],
    }),
    () => asAdmin('/api/v1/namespaces/default/serviceaccounts/default'),
  );
  return { etcd, apiServer, controllerManager, server, caFile, auditFile, tokens, client, kubeconfigFor };
}
