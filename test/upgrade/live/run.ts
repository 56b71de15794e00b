/** `npx tsx test/upgrade/live/run.ts [--from COMMIT] [--by command|helm]`: upgrades a cluster that is at work. */
import { deepEqual, ok } from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { REAL_METACONTROLLER, run, sleep, startCluster, succeeded, until } from '../../cluster/support/index.ts';
import { casesFor, NAMESPACE } from './cases.ts';
import { Pods } from './pods.ts';
import { INSTALLERS, metacontrollerFlagsOf, releaseAt, thisCheckout } from './release.ts';

const LAST_RELEASE = '0a19d14';
/** How long the windows last. The upgrade must be over by then. */
const LENGTH = 130_000;
/** How long each mixture of versions is left to run. */
const STAGE = 8000;
const CHILDREN = {
  '': ['configmaps', 'namespaces'],
  apps: ['deployments'],
  batch: ['jobs'],
  'cronresource.io': ['environmentrevisions', 'resourceoverrides'],
};

function refuse(reason: string): never {
  console.error(`Not run: ${reason}.`);
  process.exit(2);
}

const { from, by } = parseArgs({
  options: { from: { type: 'string', default: LAST_RELEASE }, by: { type: 'string', default: 'command' } },
}).values;
if (!Object.hasOwn(INSTALLERS, by)) refuse(`--by is ${Object.keys(INSTALLERS).join(' or ')}, not ${by}`);
if (!REAL_METACONTROLLER) refuse('it needs the real Metacontroller, and METACONTROLLER_BIN is not set');
await run('git', ['cat-file', '-e', `${from}^{commit}`]).catch(() => refuse(`this clone has no commit ${from}`));

const resources = Object.entries(CHILDREN).map(([group, resources]) => ({ group, resources }));
const metacontrollerFlags: string[] = [];
const cluster = await startCluster({
  install: false,
  metacontroller: { leaderElection: true, flags: metacontrollerFlags },
  audit: [{ level: 'RequestResponse', verbs: ['create', 'update', 'patch', 'delete'], resources }],
});
const pods = new Pods(cluster);
const say = (text: string) => console.log(new Date().toISOString().slice(11, 19), text);

async function check(name: string, act: () => unknown) {
  try {
    await act();
    say(`ok: ${name}`);
  } catch (error) {
    say(`FAILED: ${name}\n${error.stack}`);
    process.exitCode = 1;
  }
}

try {
  say(`building ${from} and this checkout`);
  const [older, newer] = await Promise.all([releaseAt(from, cluster.folder), thisCheckout()]);
  const installed = await INSTALLERS[by](cluster, older);
  await pods.start(older);
  // Go sends nothing for a loopback address through a proxy, so only the hook calls take it.
  process.env.HTTP_PROXY = await pods.listen();
  metacontrollerFlags.push('--leader-election=false', ...metacontrollerFlagsOf(older));
  await cluster.metacontroller.start();
  await cluster.namespace(NAMESPACE);

  say(`${from} is installed by ${by}; starting the schedules`);
  const start = Math.floor(Date.now() / 1000) * 1000;
  const cases = casesFor(cluster, start, start + LENGTH);
  await Promise.all(cases.map((each) => each.prepare()));
  await sleep(2000);
  const earlier = cluster.audit().length;
  const writes = () => cluster.audit().slice(earlier).filter(succeeded);

  say('applying the new manifests, which the old Pods serve');
  const upgraded = await INSTALLERS[by](cluster, newer);
  await sleep(STAGE);
  say('starting the new Pods beside the old');
  await pods.start(newer);
  await sleep(STAGE);
  say('stopping the old Pods');
  await pods.stop(older);
  await sleep(STAGE);
  say('stopping Metacontroller, and starting it with the new patch');
  const stopped = Date.now();
  await cluster.metacontroller.kill('SIGTERM');
  const calls = JSON.stringify(pods.answered());
  metacontrollerFlags.length = 0;
  await cluster.metacontroller.start();
  await until('a hook call', () => JSON.stringify(pods.answered()) !== calls);
  const outage = { start: stopped, end: Date.now() };
  await sleep(STAGE);
  ok(Date.now() < start + LENGTH - STAGE, 'this machine was too slow: the windows are closing');

  await Promise.all(cases.map(({ name, conclude }) => check(name, () => conclude({ writes, outage }))));
  await check('the new install has each object of the old, so `kubectl apply` leaves none behind', () => {
    const idOf = ({ kind, metadata }) => `${kind} ${metadata.name}`;
    const kept = new Set(upgraded.map(idOf));
    deepEqual(
      installed.map(idOf).filter((id) => !kept.has(id)),
      [],
    );
  });
  await check('deleting the schedules leaves only the target', async () => {
    const kinds = 'cronresources,clustercronresources,scheduledenvironments,scheduledscalings';
    await cluster.kubectl(['delete', kinds, '--all', '-n', NAMESPACE]);
    const left = 'configmaps,deployments,jobs,environmentrevisions,resourceoverrides';
    await until('their objects to go', async () => {
      deepEqual(await cluster.kubectl(['get', left, '-n', NAMESPACE, '-o=name']), 'deployment.apps/web\n');
      return true;
    });
  });
  say(`hook calls answered: ${JSON.stringify(pods.answered())}`);
} finally {
  await pods.close();
  await cluster.stop();
}
