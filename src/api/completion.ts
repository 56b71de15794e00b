import { choice, duration, fields, list, mapOf, optional, type Static, scalar, text, textOr } from './schema.ts';

const SET_OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist'] as const;
const FEW = { maxItems: 64 };

const path = text('A dotted path, with `\\.` for a dot and a number for a list index.', { minLength: 1 });
const values = optional(list('The values to compare with, by their text.', scalar(), { maxItems: 256 }));

const keyRequirement = fields('A requirement on one key.', {
  key: text('The key.', { minLength: 1 }),
  operator: choice('How its value relates to `values`.', SET_OPERATORS),
  values,
});

const ReferenceSchema = fields('One comparison.', {
  key: path,
  refKey: optional(text('The path in the parent. Default: `key`.')),
  operator: optional(
    choice('Default: `Equals`. `EqualsWatch…` compares with the UID, name or namespace of the parent.', [
      'Equals',
      'NotEquals',
      'EqualsWatchUID',
      'EqualsWatchName',
      'EqualsWatchNamespace',
    ]),
  ),
});

const TermSchema = fields('Parts that must all hold.', {
  matchLabels: optional(mapOf('Labels that must have these values.', scalar())),
  matchAnnotations: optional(mapOf('Annotations that must have these values.', scalar())),
  matchFields: optional(mapOf('Dotted paths that must have these values.', scalar())),
  matchLabelExpressions: optional(list('Requirements on labels.', keyRequirement, FEW)),
  matchAnnotationExpressions: optional(list('Requirements on annotations.', keyRequirement, FEW)),
  matchFieldExpressions: optional(
    list(
      'Requirements on fields.',
      fields('A requirement on one field.', {
        key: path,
        operator: choice('How its value relates to `values`.', [...SET_OPERATORS, 'Gt', 'Lt']),
        values,
      }),
      FEW,
    ),
  ),
  matchSlice: optional(mapOf('Paths whose lists must equal these, in any order.', list('', scalar()))),
  matchSliceExpressions: optional(
    list(
      'Requirements on lists.',
      fields('A requirement on one list.', {
        key: path,
        operator: choice('`Equals`: the same items in any order. `In`: holds all of `values`.', [
          'Equals',
          'NotEquals',
          'In',
          'NotIn',
        ]),
        values,
      }),
      FEW,
    ),
  ),
  matchReference: optional(
    list('Comparisons of the object with the parent. A bare path means `Equals`.', textOr(ReferenceSchema), FEW),
  ),
  matchReferenceExpressions: optional(list('Comparisons of the object with the parent.', ReferenceSchema, FEW)),
  matchConditions: optional(
    list(
      'Entries that `status.conditions` must have.',
      fields('One condition.', {
        type: text('Its type.', { minLength: 1 }),
        status: optional(scalar('Its status. Default: `"True"`.')),
        reason: optional(text('Its reason. Default: any.')),
      }),
      FEW,
    ),
  ),
});
export type SelectorTerm = Static<typeof TermSchema>;

const selectorFields = {
  selectorTerms: list('Terms, of which one must hold.', TermSchema, { minItems: 1, ...FEW }),
};

export const CompletionCriteriaSchema = fields('When a run has succeeded or failed.', {
  selector: optional(fields('The run succeeds when all judged objects match.', selectorFields)),
  failureSelector: optional(
    fields('The run fails when one judged object matches. Fields as `selector`.', selectorFields),
  ),
  timeout: optional(duration('The run is `TimedOut`, and its objects are deleted, this long after it started.')),
  kind: optional(text('The kind of the objects to judge. Required with a selector if the template mixes kinds.')),
});
export type CompletionCriteria = Static<typeof CompletionCriteriaSchema>;
export type Selector = NonNullable<CompletionCriteria['selector']>;
