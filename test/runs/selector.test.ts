import { expect, it } from 'vitest';
import { compileSelector } from '../../src/controllers/runs/selector.ts';

const parent = { metadata: { name: 'p', namespace: 'n', uid: 'u' }, spec: { size: 3 } };
const object = {
  metadata: { namespace: 'n', labels: { 'app.io/tier': 'web', ok: 'true' }, annotations: { owner: 'u' } },
  spec: { size: 3, by: 'p' },
  status: {
    phase: 'Done',
    count: 5,
    ready: true,
    'a.b': 'dot',
    zones: ['b', 'a'],
    steps: [{ state: 'ok' }],
    conditions: [{ type: 'Ready', status: 'True', reason: 'Up' }],
  },
};
const matches = (...selectorTerms) => compileSelector({ selectorTerms }, 's')(object, parent);
const is = (key, operator, ...values) => [{ key, operator, values }];

it.each([
  [{ matchLabels: { 'app.io/tier': 'web', ok: true } }, { matchLabels: { 'app.io/tier': 'db' } }],
  [{ matchAnnotations: { owner: 'u' } }, { matchAnnotations: { constructor: 'u' } }],
  [{ matchFields: { 'status.count': '5', 'status.ready': 'true' } }, { matchFields: { 'status.count': 6 } }],
  [
    { matchFields: { 'status.a\\.b': 'dot', 'status.steps.0.state': 'ok', '.status.steps[0].state': 'ok' } },
    { matchFields: { 'status.a.b': 'dot' } },
  ],
  [{ matchLabelExpressions: is('ok', 'Exists') }, { matchLabelExpressions: is('ok', 'DoesNotExist') }],
  [{ matchAnnotationExpressions: is('absent', 'NotIn', 'x') }, { matchAnnotationExpressions: is('absent', 'In', 'x') }],
  [{ matchFieldExpressions: is('status.count', 'Gt', 4) }, { matchFieldExpressions: is('status.count', 'Gt', '5') }],
  [{ matchFieldExpressions: is('status.count', 'Lt', 6) }, { matchFieldExpressions: is('status.absent', 'Lt', 6) }],
  [{ matchSlice: { 'status.zones': ['a', 'b'] } }, { matchSlice: { 'status.zones': ['a'] } }],
  [
    { matchSliceExpressions: is('status.zones', 'In', 'a') },
    { matchSliceExpressions: is('status.zones', 'In', 'a', 'c') },
  ],
  [
    { matchSliceExpressions: is('status.zones', 'NotIn', 'c') },
    { matchSliceExpressions: is('status.zones', 'NotEquals', 'a', 'b') },
  ],
  [{ matchReference: ['spec.size', { key: 'spec.by', refKey: 'metadata.name' }] }, { matchReference: ['spec.absent'] }],
  [
    { matchReferenceExpressions: is('metadata.annotations.owner', 'EqualsWatchUID') },
    { matchReferenceExpressions: is('spec.by', 'EqualsWatchNamespace') },
  ],
  [
    { matchReferenceExpressions: is('spec.by', 'EqualsWatchName') },
    { matchReferenceExpressions: is('spec.size', 'NotEquals') },
  ],
  [
    { matchConditions: [{ type: 'Ready' }, { type: 'Ready', status: true, reason: 'Up' }] },
    { matchConditions: [{ type: 'Ready', reason: 'Down' }] },
  ],
])('%j holds, and %j does not', (yes, no) => {
  expect([matches(yes), matches(no), matches(no, yes)]).toEqual([true, false, true]);
});

it('needs every part of a term', () => {
  expect(matches({ matchLabels: { ok: 'true' }, matchFields: { 'status.phase': 'Running' } })).toBe(false);
});

it.each([
  [{}, 's.selectorTerms[0]: is empty'],
  [{ matchLabels: {} }, 'is empty'],
  [{ matchFieldExpressions: is('a', 'In') }, 'matchFieldExpressions[0].values: is required with In'],
  [{ matchFieldExpressions: is('a', 'Gt', 'many') }, 'must be one number'],
  [{ matchLabelExpressions: is('a', 'Exists', 'x') }, 'must be empty with Exists'],
])('refuses %j', (term, message) => {
  expect(() => matches(term)).toThrow(message);
});
