/** Runs Metacontroller as a Pod. Without METACONTROLLER_BIN, the stand-in of the cluster tests runs as a Pod instead. */
import { join } from 'node:path';
import { build } from 'esbuild';
import { parseObjects, REAL_METACONTROLLER, ROOT } from '../../cluster/support/index.ts';
import { METACONTROLLER_CRDS } from '../../cluster/support/installation.ts';
import { METACONTROLLER_IDENTITY } from '../../cluster/support/metacontroller.ts';
import { api, apply, kubectl, tokenOf } from './connection.ts';
import { IMAGE, secret } from './objects.ts';

const name = 'metacontroller';
/** .ci/build-test-images makes this image from METACONTROLLER_BIN. */
const REAL_IMAGE = 'metacontroller:test';

function statefulSet(container: object, volumes: object[] = []) {
  const labels = { 'app.kubernetes.io/name': name };
  const spec = { serviceAccountName: name, containers: [{ name, ...container }], volumes };
  return {
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    metadata: { name, namespace: name },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  };
}

async function installStandIn() {
  console.log("METACONTROLLER_BIN is not set, so the simulator's sync loop stands in for Metacontroller.");
  await apply(...METACONTROLLER_CRDS, ...METACONTROLLER_IDENTITY);
  const { outputFiles } = await build({
    entryPoints: [join(ROOT, 'test/cluster/support/stand-in.ts')],
    ...{ bundle: true, minify: true, platform: 'node', format: 'esm', write: false },
  });
  const authority = '/var/run/secrets/kubernetes.io/serviceaccount/ca.crt';
  const kubeconfig = JSON.stringify({
    clusters: [{ cluster: { server: 'https://kubernetes.default.svc', 'certificate-authority': authority } }],
    users: [{ user: { token: await tokenOf(name, name) } }],
  });
  await api.create({
    ...secret(name, { 'main.mjs': outputFiles[0].text, kubeconfig }),
    metadata: { name, namespace: name },
  });
  const container = {
    image: IMAGE,
    command: ['node', '/stand-in/main.mjs', '/stand-in/kubeconfig', '8081'],
    volumeMounts: [{ name, mountPath: '/stand-in' }],
  };
  await apply(statefulSet(container, [{ name, secret: { secretName: name } }]));
}

async function installReal() {
  const folder = process.env.METACONTROLLER_MANIFESTS;
  const objects = folder
    ? parseObjects(await kubectl('kustomize', folder))
    : [...METACONTROLLER_CRDS, ...METACONTROLLER_IDENTITY, statefulSet({ command: ['/usr/bin/metacontroller'] })];
  const { spec } = objects.find(({ kind }) => kind === 'StatefulSet');
  spec.template.spec.containers[0].image = REAL_IMAGE;
  // No Pod starts until the patch, so none runs without leader election.
  spec.replicas = 0;
  await apply(...objects);
  await kubectl(
    'patch',
    `statefulset/${name}`,
    '--namespace',
    name,
    '--patch-file=manifests/metacontroller/patch.yaml',
  );
}

export async function installMetacontroller() {
  await (REAL_METACONTROLLER ? installReal() : installStandIn());
  await kubectl('wait', 'crd', '--all', '--for=condition=Established');
  // Otherwise an image that is missing from TEST_IMAGES would show only as a timeout in every scenario.
  await kubectl(
    'wait',
    `statefulset/${name}`,
    '--namespace',
    name,
    '--for=jsonpath={.status.readyReplicas}',
    '--timeout=3m',
  );
}
