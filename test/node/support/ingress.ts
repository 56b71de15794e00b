/** Traefik as the cluster's ingress controller, and a Chromium that reaches every host under `.test` through it. */
import { chromium } from 'playwright-core';
import { api, kubectl } from './connection.ts';
import { createNamespace } from './namespace.ts';
import { workload } from './objects.ts';

/** .ci/build-test-images builds a stand-in with this name. */
const TRAEFIK_IMAGE = 'traefik:v3.7';
const RESOURCES = 'services,secrets,nodes,endpointslices,ingresses,ingressclasses';

let address: Promise<string> | undefined;

/** Returns the address of its NodePort. */
async function startTraefik() {
  const namespace = await createNamespace('traefik');
  await kubectl('create', 'clusterrole', 'traefik', '--verb=get,list,watch', `--resource=${RESOURCES}`);
  await kubectl('create', 'clusterrolebinding', 'traefik', '--clusterrole=traefik', '--serviceaccount=traefik:default');
  await namespace.create(
    workload('Deployment', 'traefik', {
      name: 'main',
      image: TRAEFIK_IMAGE,
      command: [
        'traefik',
        '--entrypoints.web.address=:8000',
        '--providers.kubernetesingress',
        '--global.checknewversion=false',
      ],
      readinessProbe: { tcpSocket: { port: 8000 }, periodSeconds: 2, timeoutSeconds: 10 },
    }),
  );
  const { spec } = await namespace.create({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: 'traefik' },
    spec: { type: 'NodePort', selector: { app: 'traefik' }, ports: [{ port: 8000 }] },
  });
  await namespace.waitForPod('traefik');
  const [{ status }] = await api.list({ apiVersion: 'v1', kind: 'Node' });
  return `${status.addresses.find(({ type }) => type === 'InternalIP').address}:${spec.ports[0].nodePort}`;
}

/** The first call starts Traefik. */
export function ingressAddress() {
  address ??= startTraefik();
  return address;
}

export const launchBrowser = async () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM || '/usr/bin/chromium',
    args: [`--host-resolver-rules=MAP *.test ${await ingressAddress()}`, '--no-proxy-server'],
  });

export const ingressTo = (service: string, host: string) => ({
  apiVersion: 'networking.k8s.io/v1',
  kind: 'Ingress',
  metadata: { name: service },
  spec: {
    rules: [
      {
        host,
        http: {
          paths: [{ path: '/', pathType: 'Prefix', backend: { service: { name: service, port: { number: 80 } } } }],
        },
      },
    ],
  },
});
