import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { podEnvironment } from '../../support/service-account.ts';
import type { ApiClient, Json, Ref } from './api-client.ts';
import { readAuditLog } from './audit-log.ts';
import { type ControlPlaneOptions, controlPlane } from './control-plane.ts';
import { answers, Daemon, freePort } from './daemon.ts';
import { METACONTROLLER_CRDS, parseObjects, readdress, shippedManifests } from './installation.ts';
import { finish } from './kubelet.ts';
import { METACONTROLLER_IDENTITY, type MetacontrollerOptions, metacontrollerDaemon } from './metacontroller.ts';
import { cronresourceCommand, run } from './programs.ts';
import { until } from './until.ts';

export interface ClusterOptions extends ControlPlaneOptions {
  /**
   * What to install: by default the shipped manifests; or a function of them; or, with false, nothing but
   * Metacontroller's CRDs and identity, and then only the control plane is started.
   */
  install?: false | ((shipped: Json[]) => Json[] | Promise<Json[]>);
  /** Adds the component manifests/overrides, and runs `serve-overrides` as its service account. */
  overrides?: boolean;
  /** More flags for `cronresource serve`. */
  hookFlags?: string[];
  /** More flags for `cronresource serve-overrides`. */
  overridesFlags?: string[];
  /** A program that takes the place of `cronresource serve`. It is given the port. */
  hookCommand?: string[];
  /** With false it waits for `cluster.metacontroller.start()`. */
  metacontroller?: false | MetacontrollerOptions;
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>;

/** Starts a cluster without nodes on loopback, with CronResource installed and running. The tools must be on PATH. */
export async function startCluster(options: ClusterOptions = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'cronresource-cluster-')));
  const plane = await controlPlane(folder, options);
  const kubeconfig = plane.kubeconfigFor(plane.tokens.admin);
  const hookUrl = `http://127.0.0.1:${await freePort()}`;
  const overridesUrl = `http://127.0.0.1:${await freePort()}`;
  const tlsUrls = {
    hookUrl: `https://127.0.0.1:${await freePort()}`,
    overridesUrl: `https://127.0.0.1:${await freePort()}`,
  };
  let api: ApiClient;

  /** Gives standard output; a failure is an error with standard error in its message. `as` impersonates. */
  const kubectl = (
    args: string[],
    { input, as, groups = [] }: { input?: string; as?: string; groups?: string[] } = {},
  ) => {
    const identity = as ? [`--as=${as}`, ...groups.map((group) => `--as-group=${group}`)] : [];
    const flags = [`--kubeconfig=${kubeconfig}`, `--cache-dir=${join(folder, 'kubectl')}`, ...identity];
    return run('kubectl', [...flags, ...args], { input });
  };

  /** `kubectl apply` of YAML or objects. CRDs go first and are waited for; CompositeControllers are readdressed. */
  const apply = async (what: string | Json | Json[], how: { namespace?: string; as?: string } = {}) => {
    const objects: Json[] = typeof what === 'string' ? parseObjects(what) : [what].flat();
    const send = async (items: Json[]) => {
      if (items.length === 0) return;
      const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
      await kubectl(['apply', '-f', '-', ...(how.namespace ? ['-n', how.namespace] : [])], { input, as: how.as });
    };
    const crds = objects.filter(({ kind }) => kind === 'CustomResourceDefinition');
    await send(crds);
    for (const { spec } of crds) {
      await until(`the CRD of ${spec.names.kind}`, () =>
        api.resource(`${spec.group}/${spec.versions[0].name}`, spec.names.kind),
      );
    }
    await send(
      objects
        .filter((object) => !crds.includes(object))
        .map((object) => readdress(object, { hookUrl, overridesUrl }, tlsUrls)),
    );
  };

  /** A token of the service account `namespace/name`. */
  const tokenOf = async (serviceAccount: string): Promise<string> => {
    const [namespace, name] = serviceAccount.split('/');
    const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`;
    return (await api.request('POST', path, { spec: { expirationSeconds: 86_400 } })).status.token;
  };

  /** The environment of a Pod whose service account has this token. */
  const podEnvironmentFor = (token: string) =>
    podEnvironment(folder, { server: plane.server, ca: readFileSync(plane.caFile, 'utf8'), token });

  const commandOf = (name: string, port: string, flags: string[]) =>
    name === 'serve' && options.hookCommand
      ? [...options.hookCommand, port]
      : cronresourceCommand(name, '--host', '127.0.0.1', '--port', port, ...flags);
  const server = (name: string, [url, tlsUrl]: string[], flags: string[], token?: () => Promise<string>) =>
    new Daemon(
      name,
      join(folder, `${name}.log`),
      async () => ({
        command: await commandOf(name, new URL(url).port, flags),
        env: {
          CRONRESOURCE_TLS_PORT: new URL(tlsUrl).port,
          ...(token && podEnvironmentFor(await token())),
        },
      }),
      () => answers(`${url}/readyz`),
    );
  const hook = server('serve', [hookUrl, tlsUrls.hookUrl], options.hookFlags ?? []);
  const overrides = server(
    'serve-overrides',
    [overridesUrl, tlsUrls.overridesUrl],
    options.overridesFlags ?? [],
    async () => {
      const deployments = await api.list({ apiVersion: 'apps/v1', kind: 'Deployment' });
      const { metadata, spec } = deployments.find(({ spec }) =>
        spec.template.spec.containers[0].args?.includes('serve-overrides'),
      );
      return tokenOf(`${metadata.namespace}/${spec.template.spec.serviceAccountName}`);
    },
  );
  const { serviceAccount = 'metacontroller/metacontroller', ...launch } = options.metacontroller || {};
  const replica = (name: string) =>
    metacontrollerDaemon(folder, { ...launch, name }, async () => plane.kubeconfigFor(await tokenOf(serviceAccount)));
  const metacontroller = await replica('metacontroller');
  /** A second replica, which a test of leader election starts. */
  const standby = await replica('standby');

  const { etcd, apiServer, controllerManager } = plane;
  const stop = async () => {
    api?.close();
    await Promise.all(
      [metacontroller, standby, hook, overrides, controllerManager, apiServer, etcd].map((each) => each.kill()),
    );
    if (process.env.KEEP_CLUSTER_LOGS) console.log(`The cluster's logs are in ${folder}`);
    else rmSync(folder, { recursive: true, force: true });
  };

  try {
    await etcd.start();
    await apiServer.start();
    api = plane.client(plane.tokens.admin);
    await apply([...METACONTROLLER_CRDS, ...METACONTROLLER_IDENTITY]);
    const { install = (shipped: Json[]) => shipped } = options;
    if (install) await apply(await install(await shippedManifests(folder, options.overrides ? ['overrides'] : [])));
    // After the CRDs, because the garbage collector looks for new kinds only every 30 s.
    await Promise.all([
      controllerManager.start(),
      install && hook.start(),
      install && options.overrides && overrides.start(),
    ]);
    if (install && options.metacontroller !== false) await metacontroller.start();
  } catch (error) {
    await stop();
    throw error;
  }

  return {
    ...{ api, kubectl, apply, tokenOf, stop },
    ...{ etcd, apiServer, controllerManager, hook, overrides, metacontroller, standby },
    ...{ folder, kubeconfig, hookUrl, overridesUrl, tlsUrls },
    kubeconfigFor: plane.kubeconfigFor,
    podEnvironmentFor,
    auditFile: plane.auditFile,
    audit: () => readAuditLog(plane.auditFile),
    finish: (object: Ref, outcome?: 'Succeeded' | 'Failed') => finish(api, object, outcome),
    /** Creates a namespace, waits until it can take Pods, and returns its name. */
    async namespace(name: string) {
      await api.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
      const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default', namespace: name } };
      await until(`the service account of ${name}`, () => api.get(account));
      return name;
    },
  };
}
