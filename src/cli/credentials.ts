import { KubernetesApi } from '../controllers/overrides/kubernetes-api.ts';
import { UsageError } from '../documents/errors.ts';
import { ConnectionError } from '../kube/api-error.ts';
import { openConnection } from '../kube/connection.ts';
import type { Transport } from '../kube/transport.ts';

const CONNECTIONS = 128;

/** For a server: connects with the service account of its Pod, or with KUBECONFIG through kubectl. */
export async function serverTransport(): Promise<Transport> {
  try {
    return (await openConnection({ unattended: true }, CONNECTIONS)).transport;
  } catch (error) {
    if (!(error instanceof ConnectionError)) throw error;
    throw new UsageError(`no credentials: ${error.message}. Run in a Pod with a service account, or set KUBECONFIG.`);
  }
}

export const connect = async (): Promise<KubernetesApi> => new KubernetesApi(await serverTransport());
