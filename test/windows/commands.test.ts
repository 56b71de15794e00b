import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { explainCommand } from '../../src/cli/commands/explain.ts';
import { simulateCommand } from '../../src/cli/commands/simulate.ts';
import { validateCommand } from '../../src/cli/commands/validate.ts';
import { OperateError } from '../../src/operate/errors.ts';
import { runTool } from '../cli/run-tool.ts';
import { open } from '../dashboard/world.ts';
import { ALL_RELEASES, ours, release, window, world } from './world.ts';

const nightly = window('nightly', '0 2 * * *', { priority: 1 });
const example = (name) => readFileSync(`manifests/examples/window-${name}.yaml`, 'utf8');

describe('why', () => {
  it('names the window that holds an object, and the one that it overrules', async () => {
    const { stdout } = await (await world(release(), nightly, window('shop', '0 12 * * *'))).cli(
      'why helmrelease/shop',
    );
    expect(stdout).toMatch(/MaintenanceWindow nightly holds it\. Its gate opens at .*02:00/);
    expect(stdout).toContain('MaintenanceWindow shop selects it too, but has a lower priority.');
    expect(stdout).toContain('cronresource bypass helmrelease/shop');
    expect(stdout).not.toContain('has not acted');
  });

  it('names the window to a user who may not read windows', async () => {
    const w = await world(release(), nightly);
    const { list } = w.operated;
    w.operated.list = (type, scope) =>
      type.namespaced ? list(type, scope) : Promise.reject(new OperateError('Forbidden', 'forbidden'));
    expect((await w.cli('why helmrelease/shop')).stdout).toContain('MaintenanceWindow nightly holds it. You may not');
  });
});

it('why says that a slot of a window is on a frozen day', async () => {
  const w = await world(window('w', '0 2 * * *', { freeze: { dates: ['03-02'] } }));
  expect((await w.cli('why mwin/w --at', '2027-03-02 02:00')).stdout).toContain('is on a frozen day');
});

it.each([
  ['flux', 'europe'],
  ['argocd', 'new-year'],
])('the dashboard shows the window of the %s example', async (name, title) => {
  const { app, call } = await open(example(name));
  onTestFinished(() => app.close());
  const key = `MaintenanceWindow//${title}`;
  expect(JSON.stringify(await call('schedule', { key }))).toContain(title);
  expect(await call('offers', { key })).not.toEqual([]);
});

describe('bypass', () => {
  it('opens the gate of one object for a while, also in a freeze', async () => {
    const w = await world(release(), release('blog'), window('freeze', undefined, { freeze: { dates: ['03-01'] } }));
    await w.until('13:00');
    expect(await w.cli('bypass helmrelease/shop --reason INC-1 --for 45m')).toMatchObject({ code: 0 });
    expect((await w.cli('why helmrelease/shop')).stdout).toMatch(/you opened the gate until .*13:45.*: INC-1/);
    expect(await w.until('14:00')).toEqual(['13:00 resume shop', '13:45 pause shop']);
    expect(w.get(release()).metadata.labels).toEqual({});
  });

  it('ends with --undo', async () => {
    const w = await world(release(), nightly);
    await w.until('13:00');
    await w.cli('bypass helmrelease/shop --reason INC-1');
    await w.until('13:10');
    await w.cli('bypass helmrelease/shop --undo');
    expect(await w.until('14:00')).toEqual(['13:10 pause shop']);
  });

  it.each([
    ['bypass helmrelease/shop', 'give a --reason'],
    ['bypass shop --reason x', 'write the kind too'],
    ['bypass helmrelease/gone --reason x', 'no helmrelease "gone" in default'],
    ['bypass helmrelease/shop --reason x', 'is selected by no MaintenanceWindow'],
    ['bypass helmrelease/shop --reason x --for soon', '--for'],
  ])('refuses `%s`', async (line, message) => {
    const w = await world(release(), window('w', '0 2 * * *', { namespaces: ['other'] }));
    expect((await w.cli(line)).error).toContain(message);
  });
});

it('status shows the state of a window, also of one without a schedule', async () => {
  const w = await world(release(), nightly, window('freeze', undefined, { freeze: { dates: ['03-01'] } }));
  const { stdout } = await w.cli('status');
  expect(stdout).toMatch(/freeze.*Frozen/);
  expect((await w.cli('status mwin/nightly')).stdout).toContain('Targets held: 1 of 1.');
  for (const line of ['status mwin/freeze', 'why mwin/freeze', 'why mwin/freeze --at 02:00', 'pause mwin/freeze'])
    expect(await w.cli(line), line).toMatchObject({ code: 0 });
});

it.each([
  [{ schedule: undefined }, 'set schedule, freeze or both'],
  [{ freeze: {} }, 'spec.freeze: set dates, calendars or both'],
  [{ freeze: { dates: ['24-12'] } }, 'spec.freeze.dates[0]'],
  [{ freeze: { dates: ['12-24'], timeZone: 'Berlin' } }, 'spec.freeze.timeZone'],
  [{ targetRefs: [{ ...ALL_RELEASES, name: 'a' }] }, 'set one of name, names and labelSelector'],
  [{ targetRefs: [{ ...ALL_RELEASES, apiVersion: 'v2' }] }, 'spec.targetRefs[0].patch: is required for "HelmRelease"'],
  [{ targetRefs: [{ ...ALL_RELEASES, patch: { metadata: { labels: { a: 'b' } } } }] }, 'may set only annotations'],
])('validate refuses %j', async (spec, message) => {
  const { stdout, stderr, code } = await runTool(validateCommand, [
    ours('MaintenanceWindow', 'w', { ...nightly.spec, ...spec }),
  ]);
  expect(stdout + stderr).toContain(message);
  expect(code).toBe(1);
});

it('explain gives the targets and the priority, and lists no window in a freeze', async () => {
  vi.setSystemTime('2027-12-17T00:00:00Z');
  onTestFinished(() => void vi.useRealTimers());
  const { stdout } = await runTool(explainCommand, example('flux'));
  const [europe] = stdout.split('MaintenanceWindow shop');
  expect(europe).toContain('every HelmRelease with region=eu');
  expect(europe).toContain('priority is 10');
  expect(europe).toContain('12-20..01-03');
  expect(europe).toContain('2028-01-04');
  expect(europe).not.toContain('2027-12-21');
});

it.each([
  ['flux', 'spec.suspend', ['12-17T00:00 true', '01-04T01:00 undefined', '01-04T04:00 true']],
  ['argocd', 'spec.syncPolicy.automated.enabled', ['12-19T23:00 false', '01-03T23:00 undefined']],
])('simulate holds the %s example through its freeze', async (name, field, expected) => {
  const { stdout, code } = await runTool(
    simulateCommand,
    example(name),
    '--from',
    '2027-12-17',
    '--for',
    '19d',
    '-o',
    'json',
  );
  const updates = JSON.parse(stdout).filter(({ changes }) => changes);
  expect(updates.map(({ time, changes }) => `${time.slice(5, 16)} ${changes[0].to}`)).toEqual(expected);
  expect(updates.flatMap(({ changes }) => changes).every((change) => change.field === field)).toBe(true);
  expect(code).toBe(0);
});
