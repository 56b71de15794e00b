import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';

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
