import type { KindDefinition } from './kind-definition.ts';
import { celRules, fields, integer, optional, type Static, text, timestamp } from './schema.ts';

export const RevisionSpecSchema = fields(
  'The held objects. It cannot be edited.',
  {
    takenTime: timestamp('When it was taken. Of the revisions of one environment, the latest is in force.'),
    generation: integer('The generation of the environment that it was taken from.'),
    environmentUid: optional(text('The UID of that environment, which a restore changes.')),
    objects: text('A JSON list of the objects, gzipped, in base64.', { maxLength: 262_144 }),
  },
  celRules({ rule: 'self == oldSelf', message: 'a revision cannot be edited' }),
);
export type RevisionSpec = Static<typeof RevisionSpecSchema>;

export const ENVIRONMENT_REVISION: KindDefinition = {
  kind: 'EnvironmentRevision',
  plural: 'environmentrevisions',
  shortNames: [],
  namespaced: true,
  description: 'Internal: the objects that a ScheduledEnvironment holds to. It may contain Secrets.',
  spec: RevisionSpecSchema,
  columns: [{ name: 'Taken', type: 'string', jsonPath: '.spec.takenTime' }],
};
