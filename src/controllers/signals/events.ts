/**
 * Turns a plan's decisions into Kubernetes Events, which are returned as children. Metacontroller does not watch
 * Events, so it tries to create each one that a response contains and never deletes it. A repeated Event has the same
 * name, so it appears only once.
 */
import { messageWithCause } from '../../api/failure-cause.ts';
import type { HeldEvent } from '../../api/notify.ts';
import { type KubeObject, objectKey } from '../../api/objects.ts';
import type { Decision, Observation, Plan } from '../../api/planning.ts';
import { clip } from '../../api/problems.ts';
import { putsToSleep } from '../../api/scaling.ts';
import { deriveName } from '../../template/names.ts';
import { formatTime, wholeSecond } from '../../time/instants.ts';
import { asksForRun, identityOf, type Planner, type Status } from './layer.ts';

const NORMAL = new Set([
  ...['Started', 'Succeeded', 'Ended', 'Held', 'Rejoined', 'Replaced', 'Skipped', 'Ready', 'Asleep', 'Awake'],
  ...['RolledOut', 'Deployed', 'Destroyed', 'Redeploy', 'Deselected', 'Backfilled', 'Dismissed', 'UserRequest'],
  ...['OptOutPending', 'OptOutScheduled', 'OptOutActive', 'OptOutExpired'],
]);
const WARNING = new Set([
  ...['Failed', 'TimedOut', 'Lost', 'Missed', 'NotReady', 'Invalid', 'BackfillRefused', 'BackfillFailed'],
  ...['RolloutFailed', 'RolledBack', 'GateBypassed', 'OptOutRejected', 'NotificationFailed'],
]);
/** A schedule that puts its targets to sleep has `Asleep` and `Awake` in place of these. */
const WINDOW_CHANGES = new Set(['Started', 'Held', 'Rejoined', 'Ended']);

/** They are sent one after the other, so a hundred opt-outs that end together must not occupy a worker. */
const MOST_AT_ONCE = 20;

const becomesEvent = ({ action }: Decision): boolean => NORMAL.has(action) || WARNING.has(action);
const isWarning = ({ action, healthy }: Decision): boolean => WARNING.has(action) || healthy === false;

function eventsOf(observation: Observation<Status>, { decisions, status }: Plan<Status>): HeldEvent[] {
  const { parent, now } = observation;
  const isReplaced = (one: Decision): boolean =>
    putsToSleep(parent) && WINDOW_CHANGES.has(one.action) && !isWarning(one);
  const reported = decisions.filter((one) => becomesEvent(one) && !isReplaced(one));
  const warningsFirst =
    reported.length > MOST_AT_ONCE
      ? [...reported.filter(isWarning), ...reported.filter((one) => !isWarning(one))]
      : reported;
  return warningsFirst.slice(0, MOST_AT_ONCE).map((decision) => {
    const { action, subject } = decision;
    const message = messageWithCause(decision);
    return {
      name: deriveName(parent.metadata.name, `.${identityOf(decision, observation, status)}`),
      reason: action,
      message: clip(subject ? `${subject}: ${message}` : message, 500),
      warning: isWarning(decision) || undefined,
      time: formatTime(wholeSecond(now)),
    };
  });
}

export function eventObject(
  { apiVersion, kind, metadata }: KubeObject,
  { name, reason, message, warning, time }: HeldEvent,
): KubeObject {
  const { namespace, uid } = metadata;
  return {
    apiVersion: 'v1',
    kind: 'Event',
    // That is where the API server wants the Events of an object at cluster scope.
    metadata: { name, namespace: namespace ?? 'default' },
    involvedObject: { apiVersion, kind, name: metadata.name, namespace, uid },
    type: warning ? 'Warning' : 'Normal',
    reason,
    message,
    source: { component: 'cronresource' },
    firstTimestamp: time,
    lastTimestamp: time,
    count: 1,
  };
}

function createsSomething({ parent, children }: Observation, plan: Plan): boolean {
  const keyOf = (child: KubeObject): string => objectKey(child, parent.metadata.namespace);
  const present = new Set(children.map(keyOf));
  return plan.children.some((child) => !present.has(keyOf(child)));
}

export function withEvents(planner: Planner): Planner {
  return (observation) => {
    const { parent, settings, kinds } = observation;
    const held = parent.status?.heldEvents;
    const plan = planner(
      held
        ? { ...observation, parent: { ...parent, status: { ...parent.status, heldEvents: undefined } } }
        : observation,
    );
    // Where Event is an enabled kind, ours would come back as children, by the thousand.
    if (!settings.events || kinds.watched.has('Event.v1') || !(held || plan.decisions.some(becomesEvent))) return plan;

    const earlier = held ?? [];
    const fresh = eventsOf(observation, plan).filter(({ name }) => !earlier.some((event) => event.name === name));
    // Events are held back for one sync so that they do not delay the objects that this sync creates. They are not
    // held until those creates succeed, because an Event may explain why they fail.
    const [sent, kept] = asksForRun(plan)
      ? [[], [...earlier, ...fresh]]
      : createsSomething(observation, plan)
        ? [earlier, fresh]
        : [[...earlier, ...fresh], []];
    return {
      ...plan,
      status: kept.length > 0 ? { ...plan.status, heldEvents: kept.slice(-MOST_AT_ONCE) } : plan.status,
      children: [...plan.children, ...sent.map((event) => eventObject(parent, event))],
    };
  };
}
