/** Turns a failed API request into an error that tells the user what to do. */
import { GROUP } from '../api/objects.ts';
import { ApiError, ConnectionError, InvalidNameError } from '../kube/api-error.ts';
import { OperateError } from './errors.ts';

const DENIAL = /User "(.*?)" cannot (\w+) resource "(.*?)" in API group "(.*?)"(?: in the namespace "(.*?)")?/;

function roleFor(verb: string, resource: string): string | undefined {
  if (resource === 'environmentrevisions') return undefined;
  if (resource === 'scheduleoptouts/status') return 'cronresource-optout-approver';
  if (['get', 'list', 'watch'].includes(verb)) return 'cronresource-view';
  if (resource === 'scheduleoptouts') return 'cronresource-optout-requester';
  return /^cluster|^maintenance|^holiday/.test(resource) ? undefined : 'cronresource-edit';
}

function denialOf(message: string): string {
  const [, user, verb = '', resource = '', group, namespace] = DENIAL.exec(message) ?? [];
  if (user === undefined) return message;
  const role = group === GROUP ? roleFor(verb, resource) : undefined;
  const where = namespace ? `in ${namespace}` : 'across the cluster';
  return `${user} may not ${verb} ${resource} ${where}${role ? `; the ClusterRole ${role} allows that` : ''}`;
}

/** For `catch`, around reading the kubeconfig or starting kubectl. */
export function explainConnectionFailure(error: unknown): never {
  throw error instanceof ConnectionError ? new OperateError('Unreachable', error.message) : error;
}

/** For `catch`. `server` names the API server and the context. */
export function explainFailure(error: unknown, server: string): never {
  if (!(error instanceof ApiError)) throw error;
  const { status, message, cause = message } = error;
  if (error instanceof InvalidNameError) throw new OperateError('Usage', message);
  if (status === 403) throw new OperateError('Forbidden', denialOf(message));
  if (status === 404) throw new OperateError('NotFound', message);
  if (status >= 400 && status < 500 && status !== 401 && status !== 429) throw new OperateError('Refused', message);
  const why = status === 401 ? 'it does not accept your credentials; log in again' : cause;
  throw new OperateError('Unreachable', `cannot reach ${server}: ${why}`);
}
