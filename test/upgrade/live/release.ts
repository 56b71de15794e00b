/** A version of the project, and the ways in which docs/install.md installs it. */
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { type Cluster, cronresourceCommand, parseObjects, ROOT, run } from '../../cluster/support/index.ts';

export const INSTALL_NAMESPACE = 'cronresource-system';

export interface Release {
  name: string;
  root: string;
  command: string[];
}

export async function thisCheckout(): Promise<Release> {
  return { name: 'new', root: ROOT, command: await cronresourceCommand() };
}

/** Builds a commit in `folder`, with the dependencies that it locked. */
export async function releaseAt(commit: string, folder: string): Promise<Release> {
  const [archive, root] = [join(folder, 'old.tar'), join(folder, 'old')];
  mkdirSync(root);
  await run('git', ['archive', `--output=${archive}`, commit]);
  await run('tar', ['-xf', archive, '-C', root]);
  await run('npm', ['ci', `--prefix=${root}`, '--no-audit', '--no-fund']);
  return { name: 'old', root, command: [process.execPath, join(root, 'dist/src/cli/main.js')] };
}

export function metacontrollerFlagsOf({ root }: Release): string[] {
  const patch = parse(readFileSync(join(root, 'manifests/metacontroller/patch.yaml'), 'utf8'));
  return patch.spec.template.spec.containers[0].args;
}

/** Each installs a release or upgrades to it, and gives the objects that the release consists of. */
export const INSTALLERS = {
  async command(cluster: Cluster, { command: [node, main] }: Release) {
    const input = await run(node, [main, 'manifests', '--overrides']);
    await cluster.kubectl(['apply', '-f', '-'], { input });
    return parseObjects(input);
  },

  async helm(cluster: Cluster, { root }: Release) {
    const helm = (...args) => run('helm', [...args, '-n', INSTALL_NAMESPACE, `--kubeconfig=${cluster.kubeconfig}`]);
    const settings = ['--create-namespace', '--set', 'overrides.enabled=true'];
    await helm('upgrade', '--install', 'cronresource', join(root, 'manifests/chart'), ...settings);
    return parseObjects(await helm('get', 'manifest', 'cronresource'));
  },
};
