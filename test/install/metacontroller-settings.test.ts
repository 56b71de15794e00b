import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { RATE_FLAGS } from '../../src/install/metacontroller.ts';

const read = (file) => parse(readFileSync(new URL(`../../manifests/metacontroller/${file}`, import.meta.url), 'utf8'));

test("the values for Metacontroller's chart have every flag of the patch", () => {
  const { args } = read('patch.yaml').spec.template.spec.containers[0];
  expect(read('values.yaml').commandArgs).toEqual(expect.arrayContaining(args));
});

test('both ask for two replicas, apart, that elect a leader', () => {
  const { replicas, template } = read('patch.yaml').spec;
  expect([replicas, template.spec.containers[0].args]).toEqual([2, expect.arrayContaining(['--leader-election'])]);
  expect(read('values.yaml')).toMatchObject({ replicas, affinity: template.spec.affinity });
});

// The chart's label `app.kubernetes.io/name` is its nameOverride, and its objects' name is its fullnameOverride.
test("the chart's objects get the name and the label that the anti-affinity and the docs use", () => {
  const { nameOverride, fullnameOverride, affinity } = read('values.yaml');
  const [{ podAffinityTerm }] = affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution;
  expect(podAffinityTerm.labelSelector.matchLabels).toEqual({ 'app.kubernetes.io/name': nameOverride });
  expect(fullnameOverride).toBe(read('patch.yaml').metadata.name);
});

test('the flags that doctor advises are those of the patch', () => {
  expect(read('patch.yaml').spec.template.spec.containers[0].args).toEqual(expect.arrayContaining(RATE_FLAGS));
});
