/** Which clusters `--context a,b` and `--all-contexts` select. */
import { type ConnectOptions, findContext, readKubeconfig } from '../kube/kubeconfig.ts';
import { OperateError } from './errors.ts';
import { explainConnectionFailure } from './kube-errors.ts';

export interface ContextOptions extends ConnectOptions {
  allContexts?: boolean;
}

/** The names of the contexts, or undefined if the flags are not a list. Fails if the kubeconfig lacks any of them. */
export async function listedContexts(options: ContextOptions): Promise<string[] | undefined> {
  const { allContexts, context = '' } = options;
  if (!allContexts && !context.includes(',')) return undefined;
  const config = await readKubeconfig(options).catch(explainConnectionFailure);
  const known = config.contexts.map(({ name }) => name);
  // The name of a context may itself have a comma.
  if (!allContexts && known.includes(context)) return undefined;
  const names = allContexts ? known : [...new Set(context.split(',').map((name) => name.trim()))].filter(Boolean);
  if (names.length === 0) {
    throw allContexts
      ? new OperateError('Unreachable', 'no kubeconfig names a cluster; set KUBECONFIG, or give --kubeconfig')
      : new OperateError('Usage', '--context names no context');
  }
  try {
    return names.map((name) => findContext(config, name).name);
  } catch (error) {
    return explainConnectionFailure(error);
  }
}
