/**
 * The routes of the DecoratorController that writes the state of opt-outs. An approver writes the same status. A
 * CompositeController would overwrite an approval that its cache has not seen; a decorator's write conflicts instead.
 */
import type { FastifyInstance } from 'fastify';
import type { KubeObject } from '../src/api/objects.ts';
import { optOutStatusFields, SCHEDULE_OPT_OUT, ScheduleOptOutSpecSchema } from '../src/api/opt-out.ts';
import { conform } from '../src/api/validation.ts';
import { planOptOut, targetRules } from '../src/controllers/signals/opt-out-state.ts';
import { withKstatus } from './kstatus.ts';
import {
  answerOf,
  type CustomizeAnswer,
  GROUPS,
  OBJECT_SCHEMA,
  type ObjectGroups,
  objectsOf,
  orBadRequest,
} from './protocol.ts';

// All that an answer repeats is checked. The target's spec is not: an opt-out has a state whatever that holds.
const OPT_OUT = {
  ...OBJECT_SCHEMA,
  properties: { ...OBJECT_SCHEMA.properties, spec: ScheduleOptOutSpecSchema, status: SCHEDULE_OPT_OUT.status },
};
const TARGET_STATUS = { type: ['object', 'null'], properties: { optOuts: optOutStatusFields.optOuts } };
const SYNC = { type: 'object', required: ['object'], properties: { object: OPT_OUT, related: GROUPS } };
const CUSTOMIZE = { type: 'object', required: ['parent'], properties: { parent: OBJECT_SCHEMA } };

const read = <T>(schema: object, value: unknown, field = 'body'): T =>
  orBadRequest(() => conform(schema, value, field) as T);

export function addDecoratorRoutes(app: FastifyInstance, clock: () => number): void {
  app.post('/decorate', ({ body }) => {
    const { object, related } = read<{ object: KubeObject; related?: ObjectGroups | null }>(SYNC, body);
    const targets = objectsOf(related);
    for (const { status = null } of targets) read(TARGET_STATUS, status, 'body.related.status');
    const now = clock();
    const { status, resyncAfterSeconds } = answerOf(withKstatus(planOptOut(object, targets, now)), now);
    return { status, resyncAfterSeconds };
  });
  app.post(
    '/decorate/customize',
    ({ body }): CustomizeAnswer => ({
      relatedResources: targetRules(read<{ parent: KubeObject }>(CUSTOMIZE, body).parent),
    }),
  );
}
