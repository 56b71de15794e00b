import { API_VERSION, type KubeObject, type Resource, valueAt } from '../../api/objects.ts';
import { type OptOutStatus, type OptOutUse, SCHEDULE_OPT_OUT } from '../../api/opt-out.ts';
import type { Decision, RelatedRule } from '../../api/planning.ts';
import { Alarm, formatTime } from '../../time/instants.ts';
import { Coverage } from './coverage.ts';
import type { OptOutTarget } from './policy.ts';
import { review, wakes } from './review.ts';
import { Uses } from './uses.ts';

/** The period of an accepted opt-out: from `start`, up to but not including `end`. */
export interface Exemption {
  name: string;
  scheduleName?: string;
  start: number;
  end: number;
  /**
   * Whether the opt-out is active now. Use this and not the clock: it never goes back, even if the clocks of hook
   * replicas differ.
   */
  active: boolean;
  /** Whether the opt-out brings back an environment that is already destroyed. */
  wake?: boolean;
}

export interface OptOutFields {
  optOuts?: OptOutStatus[];
  optOutUses?: OptOutUse[];
}

export interface OptOutResult {
  /** To spread into the target's status. */
  status: OptOutFields;
  /** Includes expired opt-outs, for as long as their ScheduleOptOut objects exist. */
  exemptions: Exemption[];
  decisions: Decision[];
  wakeAt?: number;
}

export function optOutRules({ metadata: { namespace } }: KubeObject): RelatedRule[] {
  return namespace ? [{ apiVersion: API_VERSION, resource: SCHEDULE_OPT_OUT.plural, namespace }] : [];
}

function namesTarget(object: KubeObject, parent: KubeObject): boolean {
  return (
    object.kind === SCHEDULE_OPT_OUT.kind &&
    valueAt(object, ['spec', 'targetRef', 'name']) === parent.metadata.name &&
    valueAt(object, ['spec', 'targetRef', 'kind']) === parent.kind &&
    object.metadata.namespace === parent.metadata.namespace &&
    !object.metadata.deletionTimestamp
  );
}

const creationOrder = ({ metadata }: KubeObject): string => `${metadata.creationTimestamp} ${metadata.name}`;

/**
 * Decides which of the related opt-outs are accepted, in the order of their creation. `targetOf` returns the schedule
 * with a given name, or undefined if there is none. Only an environment's schedules have names.
 */
export function resolveOptOuts(
  parent: Resource<unknown, OptOutFields>,
  related: KubeObject[],
  targetOf: (scheduleName: string | undefined) => OptOutTarget | undefined,
  now: number,
): OptOutResult {
  const requests = related.filter((object) => namesTarget(object, parent));
  if (requests.length === 0)
    return { status: { optOutUses: parent.status?.optOutUses }, exemptions: [], decisions: [] };
  const earlier = new Map(parent.status?.optOuts?.map((entry) => [entry.uid ?? entry.name, entry]));
  const uses = new Uses(parent.status?.optOutUses);
  const coverage = new Coverage();
  const result = { exemptions: [] as Exemption[], decisions: [] as Decision[] };
  const alarm = new Alarm(now);
  const optOuts = requests
    .map((request) => ({ request, order: creationOrder(request) }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
    .map(({ request }): OptOutStatus => {
      const { name, uid } = request.metadata;
      const before = earlier.get(uid ?? name);
      const { scheduleName, state, message, approvalTime, start, end } = review({
        request,
        before,
        uses,
        coverage,
        targetOf,
        now,
      });
      const wake = wakes(request) || undefined;
      if (start !== undefined && end !== undefined) {
        result.exemptions.push({ name, scheduleName, start, end, active: state === 'Active', wake });
      }
      if (state !== before?.state) result.decisions.push({ action: `OptOut${state}`, subject: name, message });
      if (state !== 'Expired') alarm.set(start, end);
      const [startTime, endTime] = [start, end].map((time) => (time === undefined ? undefined : formatTime(time)));
      return { name, uid, scheduleName, state, message, startTime, endTime, wake, approvalTime };
    });
  return { ...result, status: { optOuts, optOutUses: uses.toStore() }, wakeAt: alarm.at };
}

/** The exemption that contains `instant`. If several do, the one that ends last. */
export function exemptionAt(exemptions: Exemption[], instant: number): Exemption | undefined {
  let found: Exemption | undefined;
  for (const exemption of exemptions) {
    if (exemption.start <= instant && instant < exemption.end && exemption.end > (found?.end ?? 0)) found = exemption;
  }
  return found;
}
