import type { KindDefinition } from './kind-definition.ts';
import { celRules, fields, flag, integer, optional, type Static, text, timestamp } from './schema.ts';

export const RevisionSpecSchema = fields(
  'The objects of one revision of a ScheduledEnvironment. It cannot be edited.',
  {
    takenTime: timestamp('When the rollout of this revision was allowed. An environment follows its latest revision.'),
    generation: integer('The `metadata.generation` of the ScheduledEnvironment when this revision was created.'),
    environmentUid: optional(
      text(
        'The UID of the ScheduledEnvironment when this revision was created. A restore from a backup gives the environment a new UID.',
      ),
    ),
    install: optional(
      flag(
        'True if this revision belongs to the first rollout, which runs the `install` Jobs and not the `upgrade` Jobs.',
      ),
    ),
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
  description: 'Internal. A snapshot of the objects that a ScheduledEnvironment deploys. It may contain Secrets.',
  spec: RevisionSpecSchema,
  columns: [{ name: 'Taken', type: 'string', jsonPath: '.spec.takenTime' }],
};
