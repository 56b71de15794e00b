import { LIMITS } from './limits.ts';
import {
  celRules,
  choice,
  fields,
  freeForm,
  list,
  objectName,
  optional,
  type Static,
  shortName,
  text,
} from './schema.ts';

export const VariablesSchema = list(
  'Values for `${vars.NAME}` placeholders.',
  fields('One variable.', {
    name: text('Its name.', {
      maxLength: 63,
      pattern: '^[A-Za-z_][-A-Za-z0-9_]*$',
      hint: 'a name has letters, digits, "_" and "-", and starts with a letter or "_"',
    }),
    value: text('Its value, always written as text.'),
    valueType: optional(
      choice('With `json`, a placeholder that is a whole string becomes the parsed value. Default: `text`.', [
        'text',
        'json',
      ]),
    ),
  }),
  { maxItems: 200 },
);
export type Variables = Static<typeof VariablesSchema>;

export const objectFields = {
  state: optional(freeForm('One object.')),
  resources: optional(list('Several objects.', freeForm('An object.'), { maxItems: LIMITS.objectsPerRun })),
};

export const TemplateSchema = fields(
  'The objects to create.',
  {
    ...objectFields,
    objectReference: optional(
      fields('A CronResourceTemplate, over which `state` and `resources` are merged.', {
        objectName: objectName('Its name.'),
        objectNamespace: optional(shortName('Its namespace. Default: that of this object.')),
      }),
    ),
  },
  celRules({
    rule: 'has(self.state) || has(self.resources) || has(self.objectReference)',
    message: 'set state, resources or objectReference',
  }),
);
export type Template = Static<typeof TemplateSchema>;
