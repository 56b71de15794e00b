import { describe, expect, it } from 'vitest';
import { API, CONFIG_MAP, cronResource, named, World } from '../support/world.ts';

const SECRET = { apiVersion: 'v1', kind: 'Secret' };
const template = (spec) => ({ apiVersion: API, kind: 'CronResourceTemplate', metadata: { name: 't' }, spec });

async function user(kind, shared, reference = {}, own = {}, metadata = {}) {
  const schedule = kind === 'CronResource' ? { cron: '0 * * * *', duration: '30m' } : undefined;
  const spec = { schedule, template: { objectReference: { objectName: 't', ...reference }, ...own } };
  const w = new World(cronResource(spec, metadata, kind));
  await w.apply(template(shared));
  return w.until('00:01');
}
const made = (w) => w.cluster.list(CONFIG_MAP).map(({ data }) => data.v);

describe.each(['CronResource', 'ScheduledEnvironment'])('a %s', (kind) => {
  const resources = [CONFIG_MAP, SECRET];

  it.each([
    [{ resources, kinds: ['ConfigMap', 'Secret.v1'] }, { kinds: ['Secret', 'ConfigMap.v1'] }, {}],
    [{ state: CONFIG_MAP, kinds: ['ConfigMap'] }, { kinds: ['ConfigMap'] }, { resources: [SECRET] }],
    [{ resources: [CONFIG_MAP], kinds: ['ConfigMap'] }, { kinds: ['ConfigMap'] }, { state: SECRET }],
  ])('gets the declared kinds, and its own: %#', async (shared, reference, own) => {
    const w = await user(kind, shared, reference, own);
    expect(resources.map((type) => w.cluster.list(type).length)).toEqual([1, 1]);
  });

  it.each([
    ['by the template', { resources, kinds: ['ConfigMap'] }, {}, {}, 'default/t spec.kinds: lacks Secret.v1'],
    ['by the reference', { resources }, { kinds: ['ConfigMap'] }, {}, 'objectReference.kinds: lacks Secret.v1'],
    ['in another version', { state: SECRET }, { kinds: ['Secret.example.com/v1'] }, {}, 'lacks Secret.v1'],
    ['as empty', { state: SECRET }, { kinds: [] }, {}, 'lacks Secret.v1'],
    [
      'after a merge',
      { state: CONFIG_MAP },
      { kinds: ['ConfigMap.v1'] },
      { state: { apiVersion: 'v2' } },
      'lacks ConfigMap.v2',
    ],
    ['in a version', { kinds: ['ConfigMap'], versions: [{ name: 'a', state: SECRET }] }, {}, {}, 'versions[0].state'],
  ])('gets nothing beyond the kinds declared %s', async (_, shared, reference, own, message) => {
    const w = await user(kind, shared, reference, own);
    expect(w.condition()).toMatchObject({ reason: 'KindNotDeclared', message: expect.stringContaining(message) });
    expect(resources.flatMap((type) => w.cluster.list(type))).toEqual([]);
  });

  it.each([
    [{ state: SECRET }, { state: { kind: 'ConfigMap' } }, 'spec.template.state.kind: must stay "Secret"'],
    [{ state: SECRET }, { state: { apiVersion: 'example.com/v1' } }, 'spec.template.state.apiVersion: must stay "v1"'],
    [{ resources: [SECRET] }, { resources: [{ ...SECRET, apiVersion: 'example.com/v1' }] }, 'resources[0].apiVersion'],
  ])('cannot change the kind of an object by a merge: %#', async (shared, own, message) => {
    const w = await user(kind, shared, { kinds: ['ConfigMap'] }, own);
    expect(w.condition()).toMatchObject({ status: 'False', message: expect.stringContaining(message) });
    expect(resources.flatMap((type) => w.cluster.list(type))).toEqual([]);
  });

  const base = {
    state: named({ ...CONFIG_MAP, data: { v: '${vars.v}${vars.tail}' } }, 'c'),
    variables: [
      { name: 'v', value: 'base' },
      { name: 'tail', value: '' },
    ],
  };
  /** `versions({a: 'active'})` */
  const versions = (states) => ({
    ...base,
    versions: Object.entries(states).map(([name, versionState]) => ({
      name,
      versionState,
      variables: [{ name: 'v', value: name }],
    })),
  });

  it.each([
    [{ a: 'active', b: 'active', c: 'draft', d: 'disabled' }, undefined, 'b'],
    [{ a: 'active', b: 'active' }, 'a', 'a'],
    [{ a: 'active', b: 'draft' }, 'b', 'b'],
    [{ a: 'draft' }, undefined, 'base'],
  ])('of the versions %j, pinned to %s, uses %s', async (states, version, expected) => {
    expect(made(await user(kind, versions(states), { version }))).toEqual([expected]);
  });

  it("takes a version's objects in place of the template's", async () => {
    const w = await user(kind, { ...base, versions: [{ name: 'a', resources: [SECRET] }] });
    expect(resources.map((type) => w.cluster.list(type).length)).toEqual([0, 1]);
  });

  it.each([
    ['b', 'VersionDisabled'],
    ['c', 'VersionNotFound'],
  ])('cannot start with version %s', async (version, reason) => {
    const w = await user(kind, versions({ a: 'active', b: 'disabled' }), { version });
    expect([made(w), w.condition()]).toMatchObject([[], { reason, message: expect.stringMatching(/; use a/) }]);
  });

  it.each(['b', undefined])('pinned to %s, stays with a version that is disabled', async (version) => {
    const w = await user(kind, versions({ a: 'active', b: 'active' }), { version });
    await w.remove(w.cluster.list(template({}))[0]);
    await w.apply(template(versions({ a: 'active', b: 'disabled' })));
    await w.until('01:01');
    expect([made(w), w.condition().status]).toEqual([['b'], 'True']);
    expect(w.status.templateVersion).toEqual({ template: 'default/t', version: 'b' });
    await w.apply(template(versions({ a: 'active', b: 'disabled', c: 'active' })));
    await w.until('02:01');
    expect(made(w)).toEqual([version ?? 'c']);
  });

  it('says that a field is misspelt, makes the object all the same, and stops saying so', async () => {
    const w = await user(kind, { ...base, state: { ...base.state, imutable: true } });
    expect([made(w), w.condition().status]).toEqual([['base'], 'True']);
    expect(w.condition('TemplateValid')).toMatchObject({
      status: 'False',
      message: 'CronResourceTemplate default/t spec.state.imutable: unknown field; did you mean immutable?',
    });
    await w.apply(template(base));
    expect(w.condition('TemplateValid')).toBeUndefined();
  });

  it('is no new user after a restore', async () => {
    const restored = { labels: { 'cronresource.io/restored': 'true' } };
    expect(made(await user(kind, versions({ a: 'disabled' }), { version: 'a' }, {}, restored))).toEqual(['a']);
  });
});

it("a template's workflows need Job among the kinds, for an environment alone", async () => {
  const workflows = { tasks: [{ name: 'a', http: { endpoint: 'http://shop' } }] };
  const schedules = [{ name: 'w', type: 'workflows', schedule: { cron: '0 9 * * *' }, workflows }];
  const reasonOf = async (kind) =>
    (await user(kind, { state: CONFIG_MAP, schedules }, { kinds: ['ConfigMap'] })).condition().reason;
  expect(await reasonOf('ScheduledEnvironment')).toBe('KindNotDeclared');
  expect(await reasonOf('CronResource')).not.toBe('KindNotDeclared');
});
