/**
 * The status of a ScheduleOptOut. The schedule that it targets decides its state, and this copies it from that
 * schedule's status.
 */

import type { Condition, Verdict } from '../../api/conditions.ts';
import { CRON_RESOURCE } from '../../api/cron-resource.ts';
import { SCHEDULED_ENVIRONMENT } from '../../api/environment.ts';
import { API_VERSION, type JsonMap, type KubeObject, type Resource, valueAt } from '../../api/objects.ts';
import type { OptOutStanding, OptOutStatus } from '../../api/opt-out.ts';
import type { Plan, RelatedRule } from '../../api/planning.ts';
import { SCHEDULED_SCALING } from '../../api/scaling.ts';
import { conditionsAt, notReady, ready, undecided } from '../../template/readiness.ts';
import { SECOND } from '../../time/instants.ts';

const TARGET_KINDS = [CRON_RESOURCE, SCHEDULED_ENVIRONMENT, SCHEDULED_SCALING];

function targetRefOf(optOut: KubeObject): { kind: unknown; name: unknown } {
  const [kind, name] = ['kind', 'name'].map((key) => valueAt(optOut, ['spec', 'targetRef', key]));
  return { kind, name };
}

export function targetRules(optOut: KubeObject): RelatedRule[] {
  const { kind, name } = targetRefOf(optOut);
  const { namespace } = optOut.metadata;
  const resource = TARGET_KINDS.find((one) => one.kind === kind)?.plural;
  if (!resource || !namespace || typeof name !== 'string') return [];
  return [{ apiVersion: API_VERSION, resource, namespace, names: [name] }];
}

/** Empty until the target has answered. */
function stateOf(optOut: KubeObject, target: KubeObject | undefined): OptOutStanding {
  const entries = valueAt(target, ['status', 'optOuts']);
  const entry: OptOutStatus | undefined = (Array.isArray(entries) ? entries : []).find((one) =>
    one?.uid ? one.uid === optOut.metadata.uid : one?.name === optOut.metadata.name,
  );
  const shown = ({ state, message, startTime, endTime }: OptOutStanding): OptOutStanding => ({
    state,
    message,
    startTime,
    endTime,
  });
  if (entry) return shown(entry);
  if (valueAt(optOut, ['status', 'state']) === 'Expired') return shown(optOut.status as OptOutStanding);
  const { kind, name } = targetRefOf(optOut);
  if (!target) {
    return { state: 'TargetNotFound', message: `there is no ${kind} named ${name} in ${optOut.metadata.namespace}` };
  }
  if (valueAt(target, ['status', 'phase']) !== 'Invalid') return {};
  return { state: 'Pending', message: `it waits until the spec of ${kind} ${name} is valid` };
}

/** How long the target may take to appear and to answer. It is often applied together with the opt-out. */
const ANSWER_TIMEOUT = 90 * SECOND;

/** Waiting for an approver is a normal state, and so is having expired. */
function readinessOf({ state, message = '' }: OptOutStanding, isOverdue: boolean): Verdict {
  if (state !== undefined && state !== 'TargetNotFound')
    return (state === 'Rejected' ? notReady : ready)(state, message);
  if (!isOverdue) return undecided('Progressing', 'Waiting for the target to answer.');
  if (state) return notReady(state, message);
  return notReady('TargetNotSynced', 'The target has not answered. Find the cause with `cronresource doctor`.');
}

/** The whole of an opt-out's status: the approval as it is, the state, and `Ready`. */
export function planOptOut(optOut: KubeObject, related: KubeObject[], now: number): Plan<JsonMap> {
  const { kind, name } = targetRefOf(optOut);
  const { namespace, generation, creationTimestamp } = optOut.metadata;
  const target = related.find(
    (one) => one.kind === kind && one.metadata.name === name && one.metadata.namespace === namespace,
  );
  const state = stateOf(optOut, target);
  const deadline = Date.parse(creationTimestamp ?? '') + ANSWER_TIMEOUT;
  const verdict = readinessOf(state, now >= deadline);
  const status = {
    observedGeneration: generation,
    conditions: conditionsAt(now, optOut as Resource<unknown, { conditions?: Condition[] }>, { Ready: verdict }),
    approval: valueAt(optOut, ['status', 'approval']),
    ...state,
  };
  return {
    status,
    children: [],
    decisions: [],
    wakeAt: verdict.status === 'Unknown' ? deadline || undefined : undefined,
  };
}
