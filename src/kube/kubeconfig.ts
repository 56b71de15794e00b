import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { KubeConfig } from '@kubernetes/client-node';
import { quote, someOf } from '../api/problems.ts';

/** The message says what is wrong, and never quotes credentials. */
export class KubeconfigError extends Error {}

export interface ConnectOptions {
  kubeconfig?: string;
  context?: string;
}

/** The library is imported on demand, so that `serve` never loads it. */
const emptyConfig = async (): Promise<KubeConfig> => new (await import('@kubernetes/client-node')).KubeConfig();

/** The later lines of a YAML error quote the file, which holds credentials. */
const firstLineOf = (error: unknown): string | undefined => (error as Error).message.split('\n')[0];

/** The files that kubectl would read. */
function filesOf({ kubeconfig }: ConnectOptions): string[] {
  if (kubeconfig) return [kubeconfig];
  return (process.env.KUBECONFIG || join(homedir(), '.kube', 'config')).split(delimiter).filter(existsSync);
}

/**
 * Merges the files as kubectl does. The library takes the current context from the last file and kubectl from the first,
 * so the two would act on different clusters. The library also refuses a name that appears in two files.
 */
export async function readKubeconfig(options: ConnectOptions): Promise<KubeConfig> {
  const parts: KubeConfig[] = [];
  for (const file of filesOf(options)) {
    const part = await emptyConfig();
    try {
      if (statSync(file).size > 0) part.loadFromFile(file);
    } catch (error) {
      throw new KubeconfigError(`cannot read the kubeconfig ${file}: ${firstLineOf(error)}`);
    }
    parts.push(part);
  }
  const config = await emptyConfig();
  if (parts.length === 0 && process.env.KUBERNETES_SERVICE_HOST) config.loadFromCluster();
  else {
    // A name is looked up from the start of its list.
    config.loadFromOptions({
      clusters: parts.flatMap(({ clusters }) => clusters),
      users: parts.flatMap(({ users }) => users),
      contexts: parts.flatMap(({ contexts }) => contexts),
      currentContext: parts.map(({ currentContext }) => currentContext).find(Boolean),
    });
  }
  return config;
}

/** A kubeconfig whose context is the one to use, and has a cluster. */
export async function loadKubeconfig(options: ConnectOptions): Promise<KubeConfig> {
  const config = await readKubeconfig(options);
  const names = config.contexts.map(({ name }) => name);
  const wanted = options.context ?? config.currentContext;
  if (names.length === 0) {
    throw new KubeconfigError('no kubeconfig names a cluster; set KUBECONFIG, or give --kubeconfig');
  }
  if (!names.includes(wanted)) {
    const fault = wanted ? `has no context ${quote(wanted)}` : 'has no current context';
    throw new KubeconfigError(`the kubeconfig ${fault}; give --context one of ${someOf(names, 10)}`);
  }
  config.setCurrentContext(wanted);
  if (URL.canParse(config.getCurrentCluster()?.server ?? '')) return config;
  throw new KubeconfigError(`the context ${quote(wanted)} has no cluster with the URL of a server`);
}

/** For a server: the service account of its Pod, or else KUBECONFIG. */
export async function loadServerConfig(): Promise<KubeConfig> {
  const config = await emptyConfig();
  try {
    config.loadFromDefault();
  } catch (error) {
    throw new KubeconfigError(firstLineOf(error));
  }
  // If the library finds nothing, it falls back to plain HTTP on localhost:8080, which is our own default address.
  const cluster = config.getCurrentCluster();
  if (cluster && (!cluster.server.startsWith('http:') || cluster.skipTLSVerify)) return config;
  throw new KubeconfigError('found no cluster that is reached over HTTPS');
}
