import { afterEach, expect, test, vi } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { manifestsCommand } from '../../src/cli/commands/manifests.ts';

afterEach(() => vi.restoreAllMocks());

function output(...args) {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  manifestsCommand()
    .exitOverride()
    .configureOutput({ writeErr: () => {} })
    .parse(args, { from: 'user' });
  return String(write.mock.lastCall?.[0]);
}
const objects = (...args) => JSON.parse(output('-o', 'json', ...args)).items;
const named = (items, kind, name) => items.find((item) => item.kind === kind && item.metadata.name === name);
const childrenOf = (items, plural) =>
  named(items, 'CompositeController', `cronresource-${plural}`).spec.childResources.map(({ resource }) => resource);

test('a kind is added to the defaults, in the controllers of its scope and in the policies', () => {
  const items = objects('--kinds', 'Booking.example.com/v1:bookings:Namespaced,PriorityClass');
  expect(childrenOf(items, 'cronresources')).toEqual(expect.arrayContaining(['jobs', 'bookings']));
  expect(childrenOf(items, 'cronresources')).not.toContain('priorityclasses');
  expect(childrenOf(items, 'clustercronresources')).toContain('priorityclasses');
  expect(JSON.stringify(named(items, 'ValidatingAdmissionPolicy', 'cronresource-create-1'))).toContain(
    "authorizer.group('example.com').resource('bookings').namespace(variables.home).check('create')",
  );
});

test('a kind that is turned off is named nowhere', () => {
  expect(JSON.stringify(objects())).toContain('"secrets"');
  // A notification's Job reads a Secret whether or not schedules may create one.
  const rest = objects('--without-kinds', 'Secret').filter(
    ({ metadata }) => !['cronresource-notify', 'cronresource-secrets'].includes(metadata.name),
  );
  expect(JSON.stringify(rest)).not.toMatch(/["']secrets["']/);
});

test.each([
  [['--kinds', 'lease, networkpolicies,']],
  [['--kinds', 'Lease', 'NetworkPolicy']],
  [['--kinds', 'Lease', '--kinds', 'NetworkPolicy.networking.k8s.io/v1,Job']],
  [['--kinds', 'Lease.coordination.k8s.io/v1:leases:namespaced\r\nNetworkPolicy']],
])('%j is the same as a clean list', (args) => {
  expect(objects(...args)).toEqual(objects('--kinds', 'Lease,NetworkPolicy'));
});

test('only --overrides gives anything credentials', () => {
  const bindings = (items) => items.filter(({ kind }) => kind.endsWith('RoleBinding'));
  expect(bindings(objects('--target-kinds', 'DaemonSet'))).toEqual([]);
  const items = objects('--overrides', '--target-kinds', 'DaemonSet', '-n', 'platform');
  expect(bindings(items)).toMatchObject([{ subjects: [{ name: 'cronresource-overrides', namespace: 'platform' }] }]);
  expect(named(items, 'ClusterRole', 'cronresource-overrides').rules.at(-1)).toEqual({
    apiGroups: ['apps'],
    resources: ['daemonsets'],
    verbs: ['get', 'list', 'watch', 'patch'],
  });
});

test("an uninstall names nothing that holds users' objects, and another's namespace is not relabelled", () => {
  const holders = (...args) =>
    objects(...args).flatMap(({ kind }) => (kind.match(/^(Namespace|CustomResourceDefinition)$/) ? [kind] : []));
  expect(holders()).toContain('Namespace');
  expect(holders('-n', 'kube-system')).not.toContain('Namespace');
  expect(holders('--for-uninstall')).toEqual([]);
});

const webhooksOf = (items) =>
  items.flatMap(({ spec }) => Object.values(spec?.hooks ?? {}).map(({ webhook }) => webhook));

test('by default a webhook has only fields that Metacontroller 4.15 knows', () => {
  const webhooks = webhooksOf(objects('--overrides'));
  expect(webhooks).toEqual(Array(17).fill({ url: expect.stringMatching(/^http:.*:8080\//), timeout: '20s' }));
});

test('TLS and the token cover every webhook, and the narrow role can read them', () => {
  const items = objects(
    '--overrides',
    '--without-kinds=Secret',
    '--tls-secret=tls',
    '--token-secret=token',
    '--namespace=ops',
  );
  expect(webhooksOf(items)).toEqual(
    Array(17).fill({
      url: expect.stringMatching(/^https:.*\.ops\.svc:8443\//),
      timeout: '20s',
      caBundle: { secretRef: { name: 'tls', namespace: 'ops', key: 'ca.crt' } },
      authorization: { secretRef: { name: 'token', namespace: 'ops', key: 'token' } },
    }),
  );
  expect(named(items, 'ClusterRole', 'cronresource-metacontroller').rules).toContainEqual({
    apiGroups: [''],
    resources: ['secrets'],
    verbs: ['get', 'list', 'watch'],
  });
});

test.each([
  ['30m', 0],
  ['31m', 1],
])('a resync period of %s brings %i warnings', (period, count) => {
  const warn = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  output('--resync-period', period);
  expect(warn.mock.calls).toEqual(Array(count).fill([expect.stringContaining('--cache-flush-interval')]));
});

test('YAML, read as kubectl reads it, is the same as JSON', () => {
  const args = ['-n', 'on', '--monitoring-namespace', '0644'];
  expect(parseAllDocuments(output(...args), { version: '1.1' }).map((each) => each.toJS())).toEqual(objects(...args));
});

test.each([
  ['--kinds Booking', 'KIND.APIVERSION:PLURAL:SCOPE'],
  ['--kinds Booking.example.com/v1:bookings', 'must end in its scope'],
  ["--kinds Booking.example.com/v1:book'ings:Cluster", 'not a well-known kind'],
  ['--kinds HorizontalPodAutoscaler.autoscaling/v1:horizontalpodautoscalers:Namespaced', 'enabled twice'],
  ['--kinds Namespace.v1:namespaces:Namespaced', 'enabled twice'],
  ['--kinds CronResource.cronresource.io/v1alpha1:cronresources:Namespaced', 'cannot be enabled'],
  ['--without-kinds Secert', '"Secert" is not on by default'],
  ['--controllers jobs', 'The controllers are cronresources'],
  ['--namespace My_Space', 'lower-case letters'],
  ['--tls-secret ./tls.crt', 'the name of a Secret'],
  ['--replicas 0', 'from 1 to 999'],
  ['--resync-period 600', '--resync-period'],
  ['--default-schedule-window soon', '--default-schedule-window'],
])('%s is refused', (args, message) => {
  expect(() => output(...args.split(' '))).toThrow(message);
});
