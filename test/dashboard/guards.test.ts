import { join } from 'node:path';
import { build } from 'esbuild';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Boards } from '../../src/dashboard/boards.ts';
import { handlersFor } from '../../src/dashboard/calls.ts';
import { newToken } from '../../src/dashboard/guards.ts';
import { VERBS } from '../../src/dashboard/protocol.ts';
import { cronResource } from '../cli/run-tool.ts';
import { NOW, open, TOKEN, TOWN } from './world.ts';

const OWN = { host: '127.0.0.1:4000', authorization: `Bearer ${TOKEN}` };
const FRAME = { from: NOW - 86_400_000, to: NOW + 86_400_000, columns: 100 };

let town;
beforeAll(async () => {
  town = await open(TOWN);
  return () => town.app.close();
});
const post = (headers, url = '/api/attention', payload = {}) =>
  town.app.inject({ method: 'POST', url, headers, payload });

describe('the token', () => {
  it('is new each time, and long', () => {
    expect(newToken()).toMatch(/^[\w-]{32}$/);
    expect(newToken()).not.toBe(newToken());
  });

  it.each(['', 'Bearer ', 'Bearer b-token', `Bearer ${TOKEN}x`, TOKEN])(
    '%j opens no call and no stream',
    async (authorization) => {
      const headers = { ...OWN, authorization };
      const calls = Object.keys(handlersFor(new Boards([town.board]))).map((name) => post(headers, `/api/${name}`));
      const others = ['/api/changes', '/%61pi/changes', `/api/changes?token=${TOKEN}`].map((url) =>
        town.app.inject({ url, headers }),
      );
      expect(new Set((await Promise.all([...calls, ...others])).map(({ statusCode }) => statusCode))).toEqual(
        new Set([401]),
      );
    },
  );

  it("is not needed for the page's own files, and is not in them", async () => {
    const { statusCode, body } = await town.app.inject({ url: '/', headers: { host: OWN.host } });
    expect([statusCode, body]).toEqual([200, '<!doctype html>']);
  });
});

it.each([
  [{}, 200],
  [{ host: 'localhost:9000', origin: 'http://localhost:9000' }, 200],
  [{ origin: 'http://127.0.0.1:4000' }, 200],
  [{ host: 'dashboard.example:4000' }, 403],
  [{ host: '127.0.0.1.example:4000', origin: 'http://127.0.0.1.example:4000' }, 403],
  [{ origin: 'http://127.0.0.1:4001' }, 403],
  [{ origin: 'https://site.example' }, 403],
  [{ origin: 'null' }, 403],
])('a call with the headers %j gets %i', async (headers, status) => {
  const response = await post({ ...OWN, ...headers });
  expect([response.statusCode, response.headers['access-control-allow-origin']]).toEqual([status, undefined]);
});

it('every answer has a policy that allows nothing inline and nothing from elsewhere', async () => {
  for (const { headers } of [
    await town.app.inject({ url: '/', headers: OWN }),
    await post(OWN),
    await post({ host: 'a.example' }),
  ]) {
    const policy = headers['content-security-policy'];
    expect(new Set(policy.split('; ').flatMap((rule) => rule.split(' ').slice(1)))).toEqual(
      new Set(["'none'", "'self'", "'script'"]),
    );
    expect(policy).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    expect(headers).toMatchObject({ 'x-content-type-options': 'nosniff', 'cache-control': 'no-store' });
  }
});

it.each([
  ['lanes', { ...FRAME, to: FRAME.from + 40 * 86_400_000, keys: ['CronResource/data/rates'] }, 400],
  ['lanes', { ...FRAME, columns: 1e9, keys: [] }, 400],
  ['starts', { from: 5, to: 'later' }, 400],
  ['trial', { ...FRAME, text: 'a'.repeat(200_001) }, 400],
  ['act', { key: 'CronResource/data/rates', verb: 'constructor', confirmed: [] }, 400],
  ['schedule', { key: 'Secret/shop/door' }, 404],
  ['schedule', { key: 'CronResource//rates' }, 404],
])('%s refuses a wrong body (%#)', async (name, payload, status) => {
  expect((await post(OWN, `/api/${name}`, payload)).statusCode).toBe(status);
});

it("no answer holds a Secret's data", async () => {
  const keys = town.board.rows.map(({ key }) => key);
  const answers = [town.board.rows, new Boards([town.board]).status, await town.call('lanes', { ...FRAME, keys })];
  for (const name of ['attention', 'savings']) answers.push(await town.call(name, {}));
  for (const key of keys) {
    answers.push(await town.call('schedule', { key }), await town.call('offers', { key }));
    for (const verb of VERBS) answers.push(await town.call('preview', { key, verb }).catch(String));
  }
  const text = JSON.stringify(answers);
  expect(text).toMatch(/Secret\/billing.*Secret\/door|Secret\/door.*Secret\/billing/);
  // In the clear, or in base64.
  expect(text).not.toMatch(/hunter|aHVudGVy/);
});

it.each([
  { stringData: { code: 'hunter2 ${vars.none}' } },
  { stringData: { code: 'hunter2 ${run.date|no} hunter2' } },
  { data: 'hunter2' },
])('nor does the reason why the Secret %j is wrong', async (content) => {
  const state = { apiVersion: 'v1', kind: 'Secret', ...content };
  const { app, call } = await open([cronResource({ cron: '0 2 * * *' }, { template: { state } })]);
  onTestFinished(() => app.close());
  const answers = [await call('attention', {}), await call('schedule', { key: 'CronResource/default/a' })];
  expect([answers[0].troubles.length, JSON.stringify(answers)]).toEqual([1, expect.not.stringContaining('hunter')]);
});

it('--read-only disables every action, and takes none that is asked for all the same', async () => {
  const { app, board, call } = await open([cronResource({ cron: '0 2 * * *' })], { readOnly: true });
  onTestFinished(() => app.close());
  const writes = [];
  board.cluster.write = async (write) => void writes.push(write);
  const key = 'CronResource/default/a';
  expect(new Set((await call('offers', { key })).map(({ refusal }) => refusal))).toEqual(
    new Set(['the dashboard was started with --read-only']),
  );
  for (const verb of VERBS)
    await expect(call('act', { key, verb, confirmed: [] })).rejects.toThrow(/^403 .*--read-only/);
  expect(writes).toEqual([]);
});

it('the servers load nothing of the dashboard', async () => {
  const { metafile } = await build({
    entryPoints: ['src/cli/main.ts'],
    absWorkingDir: join(import.meta.dirname, '../..'),
    ...{ bundle: true, write: false, metafile: true, packages: 'external', platform: 'node', format: 'esm' },
  });
  /** main.ts imports each command when it is named. Whatever the command imports, however late, counts. */
  const loadedBy = (command: string) => {
    const files = new Set([command, 'src/cli/main.ts']);
    for (const file of files) {
      for (const { path, kind } of metafile.inputs[file]?.imports ?? []) {
        if (file !== 'src/cli/main.ts' || kind !== 'dynamic-import') files.add(path);
      }
    }
    return [...files];
  };
  const isOfDashboard = (file: string) => /^src\/(dashboard|operate)\/|preact|codemirror/.test(file);
  for (const command of ['serve', 'serve-overrides']) {
    const files = loadedBy(`src/cli/commands/${command}.ts`);
    expect([files.includes('hooks/app.ts'), files.filter(isOfDashboard)]).toEqual([true, []]);
  }
  expect(loadedBy('src/dashboard/command.ts').filter(isOfDashboard)).toContain('src/dashboard/app.ts');
});
