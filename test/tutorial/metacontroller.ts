/** The test node cannot reach GitHub or a registry, so `install` is given a local folder of Metacontroller's manifests. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { build } from 'esbuild';
import { REAL_METACONTROLLER, ROOT } from '../cluster/support/index.ts';
import { writeMetacontrollerFolder } from '../cluster/support/metacontroller-folder.ts';

/** .ci/build-test-images makes this image from METACONTROLLER_BIN. */
const REAL = { name: 'metacontroller', tag: 'test' };

/** The stand-in has no leader election, so its second replica does nothing. It reads its token from a kubeconfig. */
const START_STAND_IN = `
case $HOSTNAME in *-1) exec sleep 86400 ;; esac
account=/var/run/secrets/kubernetes.io/serviceaccount
printf '{"clusters": [{"cluster": {"server": "%s", "certificate-authority": "%s"}}], "users": [{"user": {"token": "%s"}}]}' \\
  https://kubernetes.default.svc $account/ca.crt "$(cat $account/token)" >/tmp/kubeconfig
exec node /stand-in/main.mjs /tmp/kubeconfig 8081`;

async function writeStandIn(folder: string, nodeImage: string) {
  console.log("METACONTROLLER_BIN is not set, so the simulator's sync loop stands in for Metacontroller.");
  const { outputFiles } = await build({
    entryPoints: [join(ROOT, 'test/cluster/support/stand-in.ts')],
    ...{ bundle: true, minify: true, platform: 'node', format: 'esm', write: false },
  });
  const name = 'stand-in';
  const binaryData = { 'main.mjs': Buffer.from(outputFiles[0].contents).toString('base64') };
  const code = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace: 'metacontroller' }, binaryData };
  const container = {
    image: nodeImage,
    // Metacontroller's flags become the arguments of the script, which ignores them.
    command: ['sh', '-c', START_STAND_IN, name],
    volumeMounts: [{ name, mountPath: '/stand-in' }],
  };
  writeMetacontrollerFolder(folder, container, [{ name, configMap: { name } }], [code]);
}

export async function writeMetacontroller(folder: string, nodeImage: string) {
  const upstream = process.env.METACONTROLLER_MANIFESTS;
  if (!REAL_METACONTROLLER) {
    await writeStandIn(folder, nodeImage);
  } else if (!upstream) {
    writeMetacontrollerFolder(folder, { image: `${REAL.name}:${REAL.tag}`, command: ['/usr/bin/metacontroller'] });
  } else {
    const images = [{ name: 'ghcr.io/metacontroller/metacontroller', newName: REAL.name, newTag: REAL.tag }];
    const kustomization = { resources: [relative(folder, upstream)], images };
    mkdirSync(folder);
    writeFileSync(join(folder, 'kustomization.yaml'), JSON.stringify(kustomization));
  }
}
