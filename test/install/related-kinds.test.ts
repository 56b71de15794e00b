import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SCHEDULE_HOOKS } from '../../hooks/schedule-hooks.ts';
import { parseDocuments } from '../../src/documents/read.ts';
import { MANIFESTS } from '../../src/install/generated-files.ts';
import { RELATED_KINDS } from '../../src/install/related-kinds.ts';

const EXAMPLES = new URL('examples/', MANIFESTS);

test('every kind that an example makes a hook ask for is watched from the start', () => {
  const asked = readdirSync(EXAMPLES)
    .filter((name) => name.endsWith('.yaml'))
    .flatMap((name) => parseDocuments(readFileSync(new URL(name, EXAMPLES), 'utf8'), name))
    .flatMap(({ object }) => {
      const hook = SCHEDULE_HOOKS.find(({ definition }) => definition.kind === object.kind);
      return hook?.customize({ ...object, metadata: { ...object.metadata, namespace: 'shop' } }) ?? [];
    })
    .map(({ apiVersion, resource }) => `${resource}.${apiVersion}`);
  expect(asked).toContain('scheduleoptouts.cronresource.io/v1alpha1');
  expect(RELATED_KINDS.map(({ apiVersion, plural }) => `${plural}.${apiVersion}`)).toEqual(
    expect.arrayContaining(asked),
  );
});
