/**
 * Runs the commands of docs/tutorial.md on an empty cluster, with the `cronresource` that is on PATH:
 *   .ci/with-package .ci/test-node npm run test:tutorial
 */
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { VERSION } from '../../src/install/package.ts';
import { ROOT, run } from '../cluster/support/index.ts';
import { writeMetacontroller } from './metacontroller.ts';

/** Our own image stands in for the stock one. The Pods use nothing in it but Node.js. */
const NODE_IMAGE = `cronresource:${VERSION}`;

/** From the first numbered heading on: each block of commands, and the block of output that follows it, if one does. */
function stepsOf(page) {
  const blocks = page.slice(page.indexOf('## 1.')).matchAll(/^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms);
  return [...blocks].map(([, commands, output = '']) => ({ commands, output }));
}

/** What differs between two runs of the tutorial. `…` is the page's own mark for text that it leaves out. */
const VARIES = /…|\b(?:[A-Z][a-z]{2} )?\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d)?|\b\d+\.\d+\.\d+\b|\b\d+(?:\.\d )?[sm]\b/;

/** Matches output that has the page's lines, in that order. */
function patternOf(output) {
  const literal = (text) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/ +/g, ' +');
  const lines = output.split('\n').map((line) => line.trim());
  const patterns = lines
    .filter((line) => line && line !== '…')
    .map((line) => line.split(VARIES).map(literal).join('.*'));
  return new RegExp(patterns.join('[^]*'));
}

test('the commands of the tutorial work, and print what it shows', async ({ onTestFailed, onTestFinished }) => {
  if (!process.env.KUBECONFIG) throw new Error('Set KUBECONFIG to an empty cluster that you can throw away.');
  expect(await run('kubectl', ['get', 'crds', '--output=name']), 'the cluster must be empty').toBe('');
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'cronresource-tutorial-')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  onTestFailed(async () => {
    console.log(await run('kubectl', ['get', 'pods', '--all-namespaces']));
    console.log(
      await run('kubectl', ['logs', 'metacontroller-0', '--namespace=metacontroller', '--tail=20']).catch(String),
    );
  });
  await writeMetacontroller(join(folder, 'metacontroller'), NODE_IMAGE);

  // The only changes to the commands: nobody is there to answer a question, and the node has no network.
  const offline = `cronresource() {
    case $1 in
      install) command cronresource "$@" --yes --metacontroller metacontroller --node-image ${NODE_IMAGE} ;;
      uninstall) command cronresource "$@" --yes ;;
      *) command cronresource "$@" ;;
    esac
  }`;
  const steps = stepsOf(readFileSync(join(ROOT, 'docs/tutorial.md'), 'utf8'));
  expect(steps[0].commands).toBe('cronresource install\n');
  for (const { commands, output } of steps) {
    const script = `cd "$0"\nexec 2>&1\n${offline}\n${commands}`;
    const printed = await run('bash', ['-eo', 'pipefail', '-c', script, folder]).catch(({ stdout }) => {
      throw new Error(`${commands}failed:\n${stdout}`);
    });
    console.log(`${commands}\n${printed}`);
    expect.soft(printed, commands).toMatch(patternOf(output));
  }
});
