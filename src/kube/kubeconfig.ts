/** The contexts of the user's kubeconfig. kubectl finds, merges and reads the files, and leaves the credentials out. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { quote, someOf } from '../api/problems.ts';
import { ConnectionError } from './api-error.ts';

export interface ConnectOptions {
  kubeconfig?: string;
  context?: string;
  /** The user to impersonate. */
  as?: string;
  asGroup?: string[];
  /** Keeps the terminal from a credential plugin, and gives the user no extra time to log in. */
  unattended?: boolean;
}

export interface KubeContext {
  name: string;
  namespace: string;
  /** The URL of the API server, or empty if the context names no cluster that exists. */
  server: string;
  usesCredentialPlugin: boolean;
}

export interface Kubeconfig {
  currentContext: string;
  contexts: KubeContext[];
}

/** The output of `kubectl config view`, in which an empty list is null. */
interface ConfigView {
  'current-context'?: string;
  contexts?: { name: string; context: { cluster: string; user: string; namespace?: string } }[] | null;
  clusters?: { name: string; cluster: { server: string } }[] | null;
  users?: { name: string; user: { exec?: object } }[] | null;
}

const KUBECTL_IS_MISSING =
  'kubectl is not on your PATH. cronresource uses it to read your kubeconfig and to connect; see https://kubernetes.io/docs/tasks/tools/';

export async function readKubeconfig({ kubeconfig }: ConnectOptions): Promise<Kubeconfig> {
  const args = ['config', 'view', '--output=json', ...(kubeconfig ? [`--kubeconfig=${kubeconfig}`] : [])];
  const { stdout } = await promisify(execFile)('kubectl', args, { maxBuffer: Number.POSITIVE_INFINITY }).catch(
    ({ code, stderr, message }) => {
      if (code === 'ENOENT') throw new ConnectionError(KUBECTL_IS_MISSING);
      throw new ConnectionError(`cannot read the kubeconfig: ${(stderr || message).replace(/^error: /, '').trim()}`);
    },
  );
  const view: ConfigView = JSON.parse(stdout);
  const contexts = (view.contexts ?? []).map(({ name, context }) => ({
    name,
    namespace: context.namespace || 'default',
    server: view.clusters?.find(({ name }) => name === context.cluster)?.cluster.server ?? '',
    usesCredentialPlugin: Boolean(view.users?.find(({ name }) => name === context.user)?.user.exec),
  }));
  return { currentContext: view['current-context'] ?? '', contexts };
}

/** The context of this name, or else the current one. */
export function findContext({ contexts, currentContext }: Kubeconfig, name?: string): KubeContext {
  const wanted = name || currentContext;
  const context = contexts.find(({ name }) => name === wanted);
  if (context) return context;
  if (contexts.length === 0) {
    throw new ConnectionError('no kubeconfig names a cluster; set KUBECONFIG, or give --kubeconfig');
  }
  const fault = wanted ? `has no context ${quote(wanted)}` : 'has no current context';
  const names = contexts.map(({ name }) => name);
  throw new ConnectionError(`the kubeconfig ${fault}; give --context one of ${someOf(names, 10)}`);
}
