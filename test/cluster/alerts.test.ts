import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { parse } from 'yaml';
import { Metrics } from '../../hooks/metrics.ts';
import { parseObjects, ROOT, run } from './support/index.ts';

// These need promtool and kubectl, but no cluster.
const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const { spec } = parse(read('manifests/monitoring/prometheus-rule.yaml'));
const rules = spec.groups.flatMap((group) => group.rules);
const cases = 'test/cluster/alert-cases.yaml';
const folder = mkdtempSync(join(tmpdir(), 'cronresource-alerts-'));
afterAll(() => rmSync(folder, { recursive: true }));

it("passes promtool's unit tests", async () => {
  writeFileSync(join(folder, 'rules.yaml'), JSON.stringify(spec));
  copyFileSync(join(ROOT, cases), join(folder, 'cases.yaml'));
  const output = await run('promtool', ['test', 'rules', join(folder, 'cases.yaml')]);
  expect(output).toContain('SUCCESS');
});

it.each(rules.flatMap(({ alert }) => alert ?? []))('%s fires in a test, and is in the manual', (alert) => {
  const checks = parse(read(cases)).tests.flatMap((test) => test.alert_rule_test ?? []);
  expect(checks.filter((check) => check.exp_alerts).map((check) => check.alertname)).toContain(alert);
  expect(read('docs/monitoring.md')).toContain(`\`${alert}\``);
});

it('reads only series that the hooks or kube-state-metrics export', async () => {
  const exposition = new Metrics(['CronResource']);
  exposition.watchCertificate(() => 0);
  exposition.synced('CronResource', 1, [{ action: 'Requested', message: '', lateness: 1 }]);
  const values = parse(read('manifests/monitoring/kube-state-metrics-values.yaml'), { merge: true });
  const exported = [
    ...(await exposition.registry.metrics()).match(/^cronresource_\w+/gm),
    ...values.customResourceState.config.spec.resources.flatMap(({ metricNamePrefix, metrics }) =>
      metrics.map(({ name }) => `${metricNamePrefix}_${name}`),
    ),
  ];
  const used = rules.flatMap(({ expr }) => expr.match(/cronresource_\w+/g) ?? []);
  expect(used.length).toBeGreaterThan(0);
  expect(used.filter((name) => !exported.includes(name))).toEqual([]);
});

it('has a ServiceMonitor that selects both shipped Services by a port they have', async () => {
  const folders = ['manifests', 'manifests/overrides', 'manifests/monitoring'];
  const objects = (await Promise.all(folders.map((path) => run('kubectl', ['kustomize', path])))).flatMap(parseObjects);
  const monitor = objects.find(({ kind }) => kind === 'ServiceMonitor');
  const services = objects.filter(({ kind }) => kind === 'Service');
  expect(services).toHaveLength(2);
  for (const { metadata, spec } of services) {
    expect(metadata).toMatchObject({
      namespace: monitor.metadata.namespace,
      labels: monitor.spec.selector.matchLabels,
    });
    expect(spec.ports.map(({ name }) => name)).toContain(monitor.spec.endpoints[0].port);
  }
});
