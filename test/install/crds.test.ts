import { expect, test } from 'vitest';
import { duration, fields, integerOrText, list, mapOf, optional, scalar, text } from '../../src/api/schema.ts';
import { structuralSchema } from '../../src/install/crds.ts';

test('a schema loses what the API server refuses, at every depth', () => {
  const schema = fields('Top.', {
    // Fields may be named like keywords.
    description: text('', { hint: 'for people' }),
    type: optional(list('Values.', mapOf('', scalar()))),
    crd: optional(integerOrText(undefined, { crd: { pattern: '^a$' } })),
  });
  expect(structuralSchema(schema)).toEqual({
    description: 'Top.',
    type: 'object',
    required: ['description'],
    properties: {
      description: { type: 'string' },
      type: {
        description: 'Values.',
        type: 'array',
        items: { type: 'object', additionalProperties: { 'x-kubernetes-preserve-unknown-fields': true } },
      },
      crd: { 'x-kubernetes-int-or-string': true, pattern: '^a$' },
    },
  });
});

test('CEL rules move to where the API server reads them', () => {
  expect(Object.keys(structuralSchema(duration('How long.')))).toEqual([
    'description',
    'type',
    'maxLength',
    'x-kubernetes-validations',
  ]);
});
