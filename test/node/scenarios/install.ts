import { describe, expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../../src/api/planning.ts';
import { helm, SYSTEM } from '../support/chart.ts';
import { api, kubectl } from '../support/connection.ts';
import { history } from '../support/history.ts';
import { createNamespace, waitFor } from '../support/namespace.ts';
import { job, ours, shell } from '../support/objects.ts';

async function secretValue(name, key) {
  const { data } = await api.get({ apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace: SYSTEM } });
  return Buffer.from(data[key], 'base64').toString().trim();
}

describe.concurrent('the install', () => {
  // Every other scenario shows that Metacontroller's own calls get through.
  test.for(['cronresource', 'cronresource-overrides'])(
    'serves the hooks of %s only over TLS, and only with the token',
    async (service) => {
      // The NetworkPolicy admits only Metacontroller's namespace to the hooks.
      const pod = ['--namespace=metacontroller', `client-of-${service}`];
      const authority = `--env=CA=${await secretValue('cronresource-tls', 'ca.crt')}`;
      const start = ['sh', '-c', 'echo "$CA" >/tmp/ca.crt; sleep 3600'];
      await kubectl('run', ...pod, `--image=${DEFAULT_SETTINGS.curlImage}`, authority, '--command', '--', ...start);
      const statusOf = (url, token) => {
        const curl = [
          'curl',
          '--silent',
          '--cacert',
          '/tmp/ca.crt',
          '--output',
          '/dev/null',
          '--write-out',
          '%{http_code}',
        ];
        const request = ['--json', '{}', ...(token ? ['--oauth2-bearer', token] : []), url];
        return waitFor(`an answer from ${url}`, () => kubectl('exec', ...pod, '--', ...curl, ...request));
      };
      const token = await secretValue('cronresource-token', 'token');
      const url = `https://${service}.${SYSTEM}.svc:8443/sync`;

      expect({
        withToken: await statusOf(url, token),
        withWrongToken: await statusOf(url, 'wrong'),
        withoutToken: await statusOf(url, undefined),
        withoutTls: await statusOf(`http://${service}.${SYSTEM}.svc:8080/sync`, token),
        // A 400 means that the hook read the body, which is not a hook request.
      }).toEqual({ withToken: '400', withWrongToken: '401', withoutToken: '401', withoutTls: '404' });
    },
  );

  test("runs every slot exactly once while `helm upgrade` replaces the servers' Pods", async (context) => {
    const namespace = await createNamespace('upgrade', context);
    const tick = await namespace.create(
      ours('CronResource', 'tick', {
        // With catchUp, a stall on a busy machine makes a run late and not missed.
        schedule: { repeatInterval: '15s', catchUp: 'All', scheduleWindow: '10m' },
        concurrencyPolicy: 'Allow',
        retention: { successfulRuns: 1 },
        template: { state: job(shell('echo ${run.startTime}')) },
      }),
    );
    const slots = () =>
      namespace
        .jobs()
        .map(({ object }) => Date.parse(object.spec.template.spec.containers[0].command[2].split(' ')[1]));
    await waitFor('the first run', () => slots().length > 0);

    // The wake page's scenario replaces the Pods of its server too, and Metacontroller does not call that server.
    const servers = () => history('Pod', SYSTEM).filter(({ object }) => object.spec.containers[0].name !== 'wake');
    const oldPods = servers().length;
    await helm(
      SYSTEM,
      'upgrade',
      'cronresource',
      'manifests/chart',
      '--reuse-values',
      '--set=podAnnotations.upgraded=yes',
      '--wait',
    );
    const oldServers = () => servers().slice(0, oldPods);
    await waitFor('the old Pods to stop', () => oldServers().every(({ stopped }) => stopped));
    const upgraded = Math.max(...oldServers().map(({ stopped }) => stopped));
    await waitFor('a run after the upgrade', () => slots().at(-1) > upgraded);
    await namespace.patch(tick, { spec: { paused: true } });
    const counts = await namespace.waitForStatus(
      tick,
      'the last outcome',
      (status) => status.phase === 'Paused' && !status.active?.length && !status.pending?.length && status.counts,
    );
    await namespace.delete(tick);

    const seen = slots();
    expect(seen).toEqual(seen.map((_, index) => seen[0] + index * 15_000));
    expect(counts.succeeded).toBe(seen.length);
    const exitCodes = oldServers().map(({ object }) => object.status.containerStatuses[0].state.terminated.exitCode);
    expect(exitCodes).toEqual([0, 0, 0, 0]);
  });
});
