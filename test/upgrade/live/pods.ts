/** The install's Pods as processes, and its Services as one HTTP proxy, so that the manifests need no other address. */
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { answers } from '../../cluster/support/daemon.ts';
import { type Cluster, Daemon, freePort } from '../../cluster/support/index.ts';
import { INSTALL_NAMESPACE, type Release } from './release.ts';

interface Pod {
  release: Release;
  host: string;
  port: number;
  daemon: Daemon;
  answered: number;
}

export class Pods {
  private readonly started: Pod[] = [];
  private ready: Pod[] = [];
  private turn = 0;

  // Taking turns at each request mixes two versions more than a Service does, which takes turns at each connection.
  private readonly proxy = createServer((incoming, outgoing) => {
    const { hostname, pathname } = new URL(incoming.url);
    const endpoints = this.ready.filter(({ host }) => host === hostname);
    const pod = endpoints[this.turn++ % endpoints.length];
    if (!pod) return outgoing.writeHead(503).end();
    const { method, headers } = incoming;
    const relayed = request({ host: '127.0.0.1', port: pod.port, path: pathname, method, headers }, (answer) => {
      if (answer.statusCode === 200) pod.answered++;
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    });
    incoming.pipe(relayed.on('error', () => outgoing.destroy()));
  });

  constructor(private readonly cluster: Cluster) {}

  /** Gives the value for Metacontroller's `HTTP_PROXY`. */
  async listen() {
    await once(this.proxy.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(this.proxy.address() as AddressInfo).port}`;
  }

  /** Runs `release` once for each installed Deployment, with its arguments, variables and service account. */
  async start(release: Release) {
    const { api, folder, kubeconfigFor, tokenOf } = this.cluster;
    const deployments = await api.list({ apiVersion: 'apps/v1', kind: 'Deployment' }, { namespace: INSTALL_NAMESPACE });
    for (const { metadata, spec } of deployments) {
      const { serviceAccountName, containers } = spec.template.spec;
      const [{ args, env: variables }] = containers;
      const port = await freePort();
      const command = [...release.command, ...args, '--host=127.0.0.1', `--port=${port}`];
      const env = Object.fromEntries(variables.map(({ name, value }) => [name, value]));
      env.KUBECONFIG = kubeconfigFor(await tokenOf(`${INSTALL_NAMESPACE}/${serviceAccountName ?? 'default'}`));
      const name = `${release.name}-${metadata.name}`;
      const isReady = () => answers(`http://127.0.0.1:${port}/readyz`);
      const daemon = new Daemon(name, join(folder, `${name}.log`), () => ({ command, env }), isReady);
      const pod = { release, host: `${metadata.name}.${INSTALL_NAMESPACE}.svc`, port, daemon, answered: 0 };
      this.started.push(pod);
      await daemon.start();
      this.ready.push(pod);
    }
  }

  async stop(release: Release) {
    this.ready = this.ready.filter((pod) => pod.release !== release);
    await Promise.all(this.started.filter((pod) => pod.release === release).map(({ daemon }) => daemon.kill()));
  }

  /** How many hook calls each process has answered. */
  answered() {
    return Object.fromEntries(this.started.map(({ daemon, answered }) => [daemon.name, answered]));
  }

  async close() {
    await Promise.all(this.started.map(({ daemon }) => daemon.kill()));
    this.proxy.close().closeAllConnections();
  }
}
