/** These need kubectl and lua, but no cluster. */
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { installation } from '../../src/install/installation.ts';
import { METACONTROLLER_MANIFESTS } from '../../src/install/metacontroller.ts';
import { DEFAULT_SETTINGS } from '../../src/install/settings.ts';
import { parseObjects, ROOT, run } from './support/index.ts';
import { SHIPPED_FLAGS } from './support/metacontroller.ts';
import { writeMetacontrollerFolder } from './support/metacontroller-folder.ts';

const folder = mkdtempSync(join(tmpdir(), 'cronresource-gitops-'));
afterAll(() => rmSync(folder, { recursive: true }));

test('manifests/all has Metacontroller with our settings, and a whole install with overrides', async () => {
  cpSync(join(ROOT, 'manifests'), join(folder, 'manifests'), { recursive: true });
  const upstream = writeMetacontrollerFolder(join(folder, 'upstream'), { image: 'metacontroller' });
  const file = join(folder, 'manifests/metacontroller/kustomization.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace(METACONTROLLER_MANIFESTS, '../../upstream'));

  const objects = parseObjects(await run('kubectl', ['kustomize', join(folder, 'manifests/all')]));

  const names = (list) => list.map(({ kind, metadata }) => `${kind}/${metadata.name}`).sort();
  expect(names(objects)).toEqual(names([...upstream, ...installation({ ...DEFAULT_SETTINGS, overrides: true })]));
  expect(objects.find(({ kind }) => kind === 'StatefulSet').spec).toMatchObject({
    replicas: 2,
    template: { spec: { containers: [{ image: 'metacontroller', args: SHIPPED_FLAGS }] } },
  });
});

describe("Argo CD's health checks", () => {
  const { data } = parse(readFileSync(join(ROOT, 'manifests/argocd/health-checks.yaml'), 'utf8'));
  const keyOf = (kind) => `resource.customizations.health.cronresource.io_${kind}`;

  const toLua = (value) =>
    typeof value !== 'object'
      ? JSON.stringify(value)
      : `{${Object.entries(value).map(([key, item]) => (Array.isArray(value) ? toLua(item) : `${key}=${toLua(item)}`))}}`;

  /** As in Argo CD, the script has the object as `obj`, and cannot use the string library. */
  async function healthOf(object) {
    const script = `
      local write = io.write
      obj, string, io, math, getmetatable("").__index = ${toLua(object)}, nil, nil, nil, nil
      local health = (function() ${data[keyOf('ScheduledEnvironment')]} end)()
      write(health.status, ": ", health.message)`;
    return run('lua', ['-'], { input: script });
  }

  test('cover the kinds that have a Ready condition, and no others, which would be Progressing for ever', () => {
    expect(Object.keys(data)).toEqual(expect.arrayContaining(['CronResource', 'ScheduledScaling'].map(keyOf)));
    expect(Object.keys(data)).not.toContain(keyOf('HolidayCalendar'));
  });

  const withReady = (status, observedGeneration = 2) => ({
    metadata: { generation: 2 },
    status: {
      observedGeneration,
      conditions: [
        { type: 'LastRunSucceeded', status: 'False', message: 'another' },
        { type: 'Ready', status, message: 'the message' },
      ],
    },
  });

  test.each([
    ['is ready', withReady('True'), /^Healthy: the message$/],
    ['is not ready', withReady('False'), /^Degraded: the message$/],
    ['is rolling out', withReady('Unknown'), /^Progressing: the message$/],
    ['was edited after it was ready', withReady('True', 1), /^Progressing: Waiting/],
    ['was edited after it failed', withReady('False', 1), /^Progressing: Waiting/],
    ['is new', { metadata: { generation: 1 }, status: { observedGeneration: -1 } }, /^Progressing: Waiting/],
    ['has no status', { metadata: { generation: 1 } }, /^Progressing: Waiting/],
  ])('judge an object that %s', async (_, object, expected) => {
    expect(await healthOf(object)).toMatch(expected);
  });
});
