import { KubernetesApi } from '../controllers/overrides/client.ts';
import { UsageError } from '../documents/errors.ts';

/** With the service account of the Pod, or KUBECONFIG. */
export async function connect(): Promise<KubernetesApi> {
  const config = new (await import('@kubernetes/client-node')).KubeConfig();
  try {
    config.loadFromDefault();
    // The library's last resort is plain HTTP to localhost:8080, which is this very server by default.
    const cluster = config.getCurrentCluster();
    if (!cluster || (cluster.server.startsWith('http:') && !cluster.skipTLSVerify)) {
      throw new Error('found no cluster that is reached over HTTPS');
    }
  } catch (error) {
    // A YAML error goes on to quote the file, tokens and all.
    const cause = (error as Error).message.split('\n')[0];
    throw new UsageError(`no credentials: ${cause}. Run in a Pod with a service account, or set KUBECONFIG.`);
  }
  return new KubernetesApi(config);
}
