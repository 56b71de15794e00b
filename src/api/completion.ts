import { choice, duration, fields, list, mapOf, optional, type Static, scalar, text, textOr } from './schema.ts';

const SET_OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist'] as const;
const FEW = { maxItems: 64 };

const path = text(
  'The path of a field, such as `status.phase`. Write a number for a list index, and `\\.` for a dot inside a key.',
  { minLength: 1 },
);
const values = optional(list('The values to compare with. They are compared as text.', scalar(), { maxItems: 256 }));

const keyRequirement = fields('A requirement on one label or annotation.', {
  key: text('The key of the label or annotation.', { minLength: 1 }),
  operator: choice('How the value of the label or annotation is compared with `values`.', SET_OPERATORS),
  values,
});

const ReferenceSchema = fields('Compares a field of the created object with a field of the CronResource.', {
  key: path,
  refKey: optional(text('The path of the field in the CronResource. Default: the same as `key`.')),
  operator: optional(
    choice(
      'How the fields are compared. `EqualsWatchUID`, `EqualsWatchName` and `EqualsWatchNamespace` compare with the UID, name or namespace of the CronResource. Default: `Equals`.',
      ['Equals', 'NotEquals', 'EqualsWatchUID', 'EqualsWatchName', 'EqualsWatchNamespace'],
    ),
  ),
});

const TermSchema = fields('A set of requirements. An object matches if it meets all of them.', {
  matchLabels: optional(mapOf('Labels that must have these values.', scalar())),
  matchAnnotations: optional(mapOf('Annotations that must have these values.', scalar())),
  matchFields: optional(
    mapOf('Fields that must have these values, by path, such as `status.phase: Succeeded`.', scalar()),
  ),
  matchLabelExpressions: optional(list('Requirements on labels.', keyRequirement, FEW)),
  matchAnnotationExpressions: optional(list('Requirements on annotations.', keyRequirement, FEW)),
  matchFieldExpressions: optional(
    list(
      'Requirements on fields.',
      fields('A requirement on one field.', {
        key: path,
        operator: choice('How the value of the field is compared with `values`.', [...SET_OPERATORS, 'Gt', 'Lt']),
        values,
      }),
      FEW,
    ),
  ),
  matchSlice: optional(
    mapOf('List fields, by path, that must have exactly these items, in any order.', list('', scalar())),
  ),
  matchSliceExpressions: optional(
    list(
      'Requirements on lists.',
      fields('A requirement on one list.', {
        key: path,
        operator: choice(
          '`Equals`: the list has exactly the items of `values`, in any order. `In`: the list contains all of `values`. The other two are their opposites.',
          ['Equals', 'NotEquals', 'In', 'NotIn'],
        ),
        values,
      }),
      FEW,
    ),
  ),
  matchReference: optional(
    list(
      'Fields of the object to compare with fields of the CronResource. A plain path means that the two fields must be equal.',
      textOr(ReferenceSchema),
      FEW,
    ),
  ),
  matchReferenceExpressions: optional(
    list('Fields of the object to compare with fields of the CronResource.', ReferenceSchema, FEW),
  ),
  matchConditions: optional(
    list(
      'Entries that `status.conditions` must have.',
      fields('One condition.', {
        type: text('The type of the condition, such as `Ready`.', { minLength: 1 }),
        status: optional(scalar('The status that the condition must have. Default: `"True"`.')),
        reason: optional(text('The reason that the condition must have. Default: any.')),
      }),
      FEW,
    ),
  ),
});
export type SelectorTerm = Static<typeof TermSchema>;

const selectorFields = {
  selectorTerms: list('An object matches the selector if it matches at least one of these terms.', TermSchema, {
    minItems: 1,
    ...FEW,
  }),
};

export const CompletionCriteriaSchema = fields('When a run has succeeded or failed.', {
  selector: optional(
    fields('The run succeeds when all of its objects of kind `kind` match this selector.', selectorFields),
  ),
  failureSelector: optional(
    fields(
      'The run fails when any of its objects of kind `kind` matches this selector. It has the same fields as `selector`.',
      selectorFields,
    ),
  ),
  timeout: optional(
    duration('How long a run may take. After that it ends as `TimedOut`, and its objects are deleted.'),
  ),
  kind: optional(
    text(
      'The kind of the objects that the selectors apply to. Required with a selector if the template has several kinds.',
    ),
  ),
});
export type CompletionCriteria = Static<typeof CompletionCriteriaSchema>;
export type Selector = NonNullable<CompletionCriteria['selector']>;
