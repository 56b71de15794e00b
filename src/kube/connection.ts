/** Chooses the cluster and the credentials in kubectl's order: a kubeconfig, or else the service account of the Pod. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { quote } from '../api/problems.ts';
import { ConnectionError } from './api-error.ts';
import { type ConnectOptions, findContext, type KubeContext, readKubeconfig } from './kubeconfig.ts';
import { KubectlProxy } from './kubectl-proxy.ts';
import { readServiceAccount, serviceAccountTransport } from './service-account.ts';
import type { Transport } from './transport.ts';

export interface Connection {
  context: KubeContext;
  transport: Transport;
}

function usesServiceAccount({ kubeconfig, context, as, asGroup }: ConnectOptions): boolean {
  if (!process.env.KUBERNETES_SERVICE_HOST || kubeconfig || context || as || asGroup) return false;
  return !(process.env.KUBECONFIG || join(homedir(), '.kube', 'config')).split(delimiter).some(existsSync);
}

/** The flags that make kubectl use the cluster and the user of a connection. */
export function kubectlFlags(options: ConnectOptions, context: string): string[] {
  if (usesServiceAccount(options)) return [];
  const { kubeconfig, as, asGroup = [] } = options;
  return [
    // The context is always named, so that `kubectl config use-context` cannot redirect a kubectl that starts later.
    `--context=${context}`,
    ...(kubeconfig ? [`--kubeconfig=${kubeconfig}`] : []),
    ...(as ? [`--as=${as}`] : []),
    ...asGroup.map((group) => `--as-group=${group}`),
  ];
}

/** Fails with a ConnectionError. It sends no request, so it also succeeds while the API server is down. */
export async function openConnection(options: ConnectOptions, maxSockets: number): Promise<Connection> {
  if (usesServiceAccount(options)) {
    const server = `https://${process.env.KUBERNETES_SERVICE_HOST}:${process.env.KUBERNETES_SERVICE_PORT}`;
    const namespace = readServiceAccount('namespace');
    const context = { name: 'in-cluster', namespace, server, usesCredentialPlugin: false };
    return { context, transport: serviceAccountTransport(maxSockets) };
  }
  if (process.platform === 'win32') throw new ConnectionError('connecting to a cluster needs Unix sockets; use WSL');
  const { as, unattended } = options;
  // kubectl would ignore an empty name, and act with the user's own rights.
  if (as === '') throw new ConnectionError('--as needs the name of a user');
  const context = findContext(await readKubeconfig(options), options.context);
  // kubectl would fall back to http://localhost:8080, which is the default address of our own hook server.
  if (!context.server) {
    throw new ConnectionError(`the context ${quote(context.name)} has no cluster with the URL of a server`);
  }
  const transport = new KubectlProxy(kubectlFlags(options, context.name), { maxSockets, mayPrompt: !unattended });
  await transport.start();
  return { context, transport };
}
