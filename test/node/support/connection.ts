/** The cluster that KUBECONFIG names. */
import { ApiClient, run } from '../../cluster/support/index.ts';

if (!process.env.KUBECONFIG) {
  throw new Error('Set KUBECONFIG to a cluster that you can throw away, or run `.ci/test-node npm run test:node`.');
}

export const kubectl = (...args: string[]) => run('kubectl', args);

export const apply = (...items: object[]) =>
  run('kubectl', ['apply', '-f', '-'], { input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) });

export const tokenOf = async (namespace: string, serviceAccount: string) =>
  (await kubectl('create', 'token', serviceAccount, '--namespace', namespace, '--duration=24h')).trim();

if (await kubectl('get', 'crd', 'compositecontrollers.metacontroller.k8s.io', '--ignore-not-found')) {
  throw new Error(
    'This cluster has Metacontroller already. These tests install their own, so they need a new cluster.',
  );
}

// A kubeconfig may hold any sort of credential, and the tests' client takes only a token.
await kubectl('create', 'serviceaccount', 'tests', '--namespace=default');
await kubectl('create', 'clusterrolebinding', 'tests', '--clusterrole=cluster-admin', '--serviceaccount=default:tests');
const [{ cluster }] = JSON.parse(await kubectl('config', 'view', '--minify', '--flatten', '--output=json')).clusters;
const authority = Buffer.from(cluster['certificate-authority-data'], 'base64').toString();

export const api = new ApiClient(cluster.server, await tokenOf('default', 'tests'), authority);
