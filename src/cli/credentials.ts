import { KubernetesApi } from '../controllers/overrides/kubernetes-api.ts';
import { UsageError } from '../documents/errors.ts';
import { loadServerConfig } from '../kube/kubeconfig.ts';

/** With the service account of the Pod, or KUBECONFIG. */
export async function connect(): Promise<KubernetesApi> {
  const config = await loadServerConfig().catch(({ message }: Error) => {
    throw new UsageError(`no credentials: ${message}. Run in a Pod with a service account, or set KUBECONFIG.`);
  });
  return new KubernetesApi(config);
}
