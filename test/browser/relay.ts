import { readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';
import type { Cluster } from '../cluster/support/index.ts';

/** For one test, a kubeconfig that reaches the test cluster through a TCP relay, as through a load balancer. */
export async function relayTo(cluster: Cluster) {
  const config = JSON.parse(readFileSync(cluster.kubeconfig, 'utf8'));
  const { hostname, port } = new URL(config.clusters[0].cluster.server);
  const sockets: Socket[] = [];
  const relay = createServer((client) => {
    const server = connect(Number(port), hostname);
    for (const socket of [client, server]) sockets.push(socket.on('error', () => {}));
    client.pipe(server).pipe(client);
  });
  await new Promise<void>((resolve) => relay.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  });
  config.clusters[0].cluster.server = `https://127.0.0.1:${(relay.address() as AddressInfo).port}`;
  const kubeconfig = `${cluster.kubeconfig}-relay`;
  writeFileSync(kubeconfig, JSON.stringify(config));
  return {
    kubeconfig,
    /** The present connections stay open and carry nothing more. New connections work. */
    silence() {
      for (const socket of sockets) socket.unpipe();
    },
  };
}
