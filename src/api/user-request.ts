/**
 * Who asked a schedule for what. A verb sets two annotations in the same patch as its change, and an admission policy
 * holds the name to the user who sent that patch.
 */
import { digest } from './hash.ts';
import { BACKFILL_ANNOTATION, REDEPLOY_ANNOTATION, RERUN_ANNOTATION, RUN_NOW_ANNOTATION } from './markers.ts';
import { fields, list, optional, type Static, text, timestamp } from './schema.ts';

/** The action and an ID, such as `pause 3fa9c1d2`. */
export const REQUEST_ANNOTATION = 'cronresource.io/request';
export const REQUESTED_BY_ANNOTATION = 'cronresource.io/requested-by';

/** The actions that are asked for through an annotation. */
export const ANNOTATED_ACTIONS = new Map([
  ['run', RUN_NOW_ANNOTATION],
  ['rerun', RERUN_ANNOTATION],
  ['backfill', BACKFILL_ANNOTATION],
  ['deploy', REDEPLOY_ANNOTATION],
]);

/** The ID of such an action comes from the annotation's value, so that nobody's name stays on a later value. */
export const requestIdOf = (value: string): string => digest(value, 8);

const UserRequestSchema = fields('One request by a user.', {
  action: text(
    '`run`, `rerun`, `dismiss`, `backfill`, `cancel-backfill`, `deploy`, `pause`, `resume`, `opt-out`, `approve` or `decline`.',
  ),
  user: text('The user, as the API server knows them.'),
  time: timestamp('When the controller saw the request.'),
  subject: optional(text('The run, backfill or opt-out that the request is about.')),
  token: optional(text('Internal. Identifies the runs that the request started.')),
});
export type UserRequest = Static<typeof UserRequestSchema>;

export const userRequestStatusFields = {
  requests: optional(list('The latest 20 requests by users, newest first.', UserRequestSchema)),
  lastRequest: optional(text('Internal. Identifies the value of `cronresource.io/request` that was last seen.')),
};
