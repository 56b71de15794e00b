import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Writes the files of a Pod's service account under `parent`, and returns the environment that makes a server use them. */
export function podEnvironment(parent: string, { server, ca, token }: { server: string; ca: string; token: string }) {
  const folder = mkdtempSync(join(parent, 'service-account-'));
  for (const [name, content] of Object.entries({ token, 'ca.crt': ca, namespace: 'default' })) {
    writeFileSync(join(folder, name), content, { mode: 0o600 });
  }
  const { hostname, port } = new URL(server);
  return {
    KUBERNETES_SERVICE_HOST: hostname,
    KUBERNETES_SERVICE_PORT: port,
    CRONRESOURCE_SERVICE_ACCOUNT_DIR: folder,
    // A file that does not exist, so that the developer's own kubeconfig is not found.
    KUBECONFIG: join(folder, 'no-kubeconfig'),
  };
}
