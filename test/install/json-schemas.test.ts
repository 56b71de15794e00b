import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parseDocuments } from '../../src/documents/read.ts';
import { MANIFESTS } from '../../src/install/generated-files.ts';
import { JSON_SCHEMAS } from '../../src/install/json-schemas.ts';

// Strict mode refuses a keyword that is not in the standard.
const ajv = new Ajv({ strictTypes: false, validateFormats: false });
for (const [path, schema] of JSON_SCHEMAS) ajv.addSchema(JSON.parse(JSON.stringify(schema)), path);
const errorsOf = (object) => (ajv.validate('all.json', object) ? '' : ajv.errorsText());

const examples = new URL('examples/', MANIFESTS);
test.each(readdirSync(examples).filter((file) => file.endsWith('.yaml')))('the schemas accept %s', (file) => {
  const documents = parseDocuments(readFileSync(new URL(file, examples), 'utf8'), file);
  expect(documents.map(({ object }) => errorsOf(object))).toEqual(documents.map(() => ''));
});

const schedule = (spec, more = {}) => ({
  apiVersion: 'cronresource.io/v1alpha1',
  kind: 'CronResource',
  metadata: { name: 'a' },
  spec: { schedule: { cron: '0 2 * * *' }, template: { state: { apiVersion: 'v1', kind: 'ConfigMap' } }, ...spec },
  ...more,
});

test.each([
  ['an empty optional field', schedule({ concurrencyPolicy: null, retention: null })],
  ['a duration in minutes', schedule({ schedule: { cron: '0 2 * * *', duration: 30 } })],
  ['the status that kubectl get prints', schedule({}, { status: { phase: 'Waiting' } })],
])('they accept %s', (_, object) => {
  expect(errorsOf(object)).toBe('');
});

test.each([
  ['a misspelled field', schedule({ schedule: { timezone: 'UTC' } }), 'spec/schedule must NOT have additional'],
  ['a wrong choice', schedule({ concurrencyPolicy: 'Never' }), 'spec/concurrencyPolicy'],
  ['a duration without a unit', schedule({ schedule: { repeatInterval: '30' } }), 'spec/schedule/repeatInterval'],
  ['a misspelled kind', schedule({}, { kind: 'Cronresource' }), 'kind must be equal'],
  ['a missing spec', schedule({}, { spec: undefined }), "required property 'spec'"],
])('they refuse %s', (_, object, message) => {
  expect(errorsOf(object)).toContain(message);
});
