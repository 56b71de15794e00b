import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonSizer } from '../../src/api/json-size.ts';

const bytesOf = (value) => Buffer.byteLength(JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, '\\u0000'));

test('gives the length of the JSON', () => {
  const sizeOf = jsonSizer();
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'binary' }), fc.jsonValue(), (one, other) => {
      const value = { one, absent: undefined, list: [other, undefined, one] };
      expect(sizeOf(value)).toBe(bytesOf(value));
    }),
    { seed: 1 },
  );
});

test('counts what Go escapes as six bytes, in keys too', () => {
  expect(jsonSizer()({ '<': 'a&&b>\u2028=' })).toBe(String.raw`{"\u003c":"a\u0026\u0026b\u003e\u2028="}`.length);
});

test('keeps long texts of one length apart, and counts a shared part each time', () => {
  const texts = ['x', 'x', '"', '\\', 'é', '\n', '\x7f', '\ud800', 'x'].map((unit) => unit.repeat(3000));
  expect(jsonSizer()([texts, { texts }])).toBe(bytesOf([texts, { texts }]));
});
