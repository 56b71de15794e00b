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
    name: text('The name of the variable.', {
      maxLength: 63,
      pattern: '^[A-Za-z_][-A-Za-z0-9_]*$',
      hint: 'a name has letters, digits, "_" and "-", and starts with a letter or "_"',
    }),
    value: text('The value of the variable. Always write it as a string, even with `valueType: json`.'),
    valueType: optional(
      choice(
        'With `json`, the value is parsed as JSON, and a string that consists only of the placeholder is replaced by the parsed value. Default: `text`.',
        ['text', 'json'],
      ),
    ),
  }),
  { maxItems: 200 },
);
export type Variables = Static<typeof VariablesSchema>;

export const objectFields = {
  state: optional(freeForm('The manifest of one Kubernetes object to create.')),
  resources: optional(
    list('The manifests of several Kubernetes objects to create.', freeForm('An object.'), {
      maxItems: LIMITS.objectsPerRun,
    }),
  ),
};

/** The kinds that a template is limited to. Admission checks the author's permissions for these kinds only. */
export function declaredKinds(description: string): ReturnType<typeof list<ReturnType<typeof text>>> {
  const kind = text('A kind, as `Deployment` or `Deployment.apps/v1`.', {
    maxLength: 320,
    pattern: '^[A-Z][A-Za-z0-9]*([.]([a-z0-9][-a-z0-9.]*/)?v[0-9][a-z0-9]*)?$',
    hint: 'write a kind as Deployment, or as Deployment.apps/v1',
  });
  return list(description, kind, { maxItems: 64 });
}

export const versionName = (description: string): ReturnType<typeof text> =>
  text(description, {
    maxLength: 63,
    pattern: '^[A-Za-z0-9][-A-Za-z0-9._+]*$',
    hint: 'a version is text with letters, digits, "-", ".", "_" and "+", such as v2 or "1.4"',
  });

/** For the status of every kind that can refer to a template. */
export const templateStatusFields = {
  templateVersion: optional(
    fields('The version of the CronResourceTemplate that is in use, if that template has versions.', {
      template: text('The template, as `namespace/name`.'),
      version: text('The name of the version.'),
    }),
  ),
};

export const TemplateSchema = fields(
  'The objects to create.',
  {
    ...objectFields,
    objectReference: optional(
      fields('Takes the objects from a CronResourceTemplate. `state` and `resources` are merged over those objects.', {
        objectName: objectName('The name of the CronResourceTemplate.'),
        objectNamespace: optional(
          shortName('The namespace of the CronResourceTemplate. Default: the namespace of this object.'),
        ),
        version: optional(
          versionName('The name of one of the `versions` of the template. Default: the last version that is `active`.'),
        ),
        kinds: optional(
          declaredKinds(
            'The only kinds that the template may create for this object. If unset, the author of this object needs permission to create every enabled kind.',
          ),
        ),
      }),
    ),
  },
  celRules({
    rule: 'has(self.state) || has(self.resources) || has(self.objectReference)',
    message: 'set state, resources or objectReference',
  }),
);
export type Template = Static<typeof TemplateSchema>;
