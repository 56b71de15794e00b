/** Records who asked for what: in `status.requests`, on the history entries of their runs, and as a decision. */
import { digest } from '../../api/hash.ts';
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { SCHEDULE_OPT_OUT } from '../../api/opt-out.ts';
import type { Decision, Observation } from '../../api/planning.ts';
import { clip } from '../../api/problems.ts';
import type { HistoryEntry } from '../../api/run-status.ts';
import {
  ANNOTATED_ACTIONS,
  REQUEST_ANNOTATION,
  REQUESTED_BY_ANNOTATION,
  requestIdOf,
  type UserRequest,
} from '../../api/user-request.ts';
import { formatTime, wholeSecond } from '../../time/instants.ts';
import { parseJson, runNowOf } from '../runs/annotations.ts';
import { rerunTokenOf } from '../runs/rerun.ts';
import { backfillToken, originOf, runName } from '../runs/run-names.ts';
import type { Planner, Status } from './layer.ts';

type Request = Omit<UserRequest, 'time'>;

const MOST_REMEMBERED = 20;

const WORDS = new Map([
  ['run', 'asked for this run'],
  ['rerun', 'asked for this rerun'],
  ['dismiss', 'dismissed failed slots'],
  ['backfill', 'asked for this backfill'],
  ['cancel-backfill', 'cancelled the backfill'],
  ['deploy', 'asked for a deploy'],
  ['pause', 'paused the schedule'],
  ['resume', 'resumed the schedule'],
  ['opt-out', 'asked for this opt-out'],
  ['approve', 'approved this opt-out'],
  ['decline', 'declined this opt-out'],
]);

/** The request that the parent's two annotations describe. */
function annotatedRequest(parent: KubeObject): Request[] {
  const { annotations = {} } = parent.metadata;
  const [action = '', id] = annotations[REQUEST_ANNOTATION]?.split(' ') ?? [];
  const user = annotations[REQUESTED_BY_ANNOTATION];
  if (!user || !id) return [];
  const key = ANNOTATED_ACTIONS.get(action);
  if (!key) return ['pause', 'resume', 'cancel-backfill'].includes(action) ? [{ action, user }] : [];
  const value = annotations[key];
  if (!value || requestIdOf(value) !== id) return [];
  const json = parseJson(value);
  const subject = clip(String(valueAt(json, ['id']) ?? value), 63);
  if (action === 'run') {
    const token = runNowOf(parent)?.token;
    return [{ action, user, subject: runName(parent, 0, { token }), token }];
  }
  if (action === 'backfill') return [{ action, user, subject, token: backfillToken(subject) }];
  if (action !== 'rerun') return [{ action, user, subject }];
  return [{ action: valueAt(json, ['slots']) ? action : 'dismiss', user, subject, token: rerunTokenOf(parent) }];
}

/** The opt-outs that are new, and the decisions that have just changed an opt-out's state. */
function optOutRequests({ parent, related }: Observation<Status>, { optOuts = [] }: Status): Request[] {
  const earlier = new Map(parent.status?.optOuts?.map(({ uid, name, state }) => [uid ?? name, state]));
  const changed = optOuts.filter(({ uid, name, state }) => earlier.get(uid ?? name) !== state);
  const objects = changed.length > 0 ? related.filter(({ kind }) => kind === SCHEDULE_OPT_OUT.kind) : [];
  const byName = new Map(objects.map((object) => [object.metadata.name, object]));
  return changed.flatMap(({ uid, name: subject, state }) => {
    const before = earlier.get(uid ?? subject);
    const request = (action: string, ...path: string[]): Request[] => {
      const user = valueAt(byName.get(subject), path);
      return typeof user === 'string' && user ? [{ action, user, subject }] : [];
    };
    const approved = valueAt(byName.get(subject), ['status', 'approval', 'approved']);
    const wasUndecided = before === undefined || before === 'Pending' || before === 'Rejected';
    const isDecided = approved === true ? wasUndecided && state !== 'Pending' : approved === false;
    return [
      ...(before === undefined ? request('opt-out', 'spec', 'requester') : []),
      ...(isDecided ? request(approved ? 'approve' : 'decline', 'status', 'approval', 'approver') : []),
    ];
  });
}

function withUsers(entries: HistoryEntry[], requests: UserRequest[]): HistoryEntry[] {
  return entries.map((entry) => {
    const { token, backfill = token } = originOf(entry.name);
    const requestedBy = backfill && requests.findLast((request) => request.token === backfill)?.user;
    return requestedBy && !entry.requestedBy ? { ...entry, requestedBy } : entry;
  });
}

export function withUserRequests(planner: Planner): Planner {
  return (observation) => {
    const { parent, now } = observation;
    const plan = planner(observation);
    const { history, needsRerun } = plan.status;
    const value = parent.metadata.annotations?.[REQUEST_ANNOTATION];
    const lastRequest = value ? digest(value, 8) : undefined;
    // Admission does not check the name on a new object, which may be a copy or come from a backup. So it is ignored.
    const isNew = parent.status?.conditions !== undefined && lastRequest !== parent.status.lastRequest;
    const fresh = [...(isNew ? annotatedRequest(parent) : []), ...optOutRequests(observation, plan.status)]
      .slice(-MOST_REMEMBERED)
      .map((request) => ({ ...request, user: clip(request.user, 256), time: formatTime(wholeSecond(now)) }));
    const requests = [...fresh.toReversed(), ...(parent.status?.requests ?? [])].slice(0, MOST_REMEMBERED);
    if (!lastRequest && requests.length === 0) return plan;
    const decisions = fresh.map(
      ({ action, user, subject }): Decision => ({
        action: 'UserRequest',
        subject,
        message: `${user} ${WORDS.get(action)}`,
      }),
    );
    return {
      ...plan,
      status: {
        ...plan.status,
        ...(history && { history: withUsers(history, requests) }),
        ...(needsRerun && { needsRerun: withUsers(needsRerun, requests) }),
        requests: requests.length > 0 ? requests : undefined,
        lastRequest,
      },
      decisions: [...decisions, ...plan.decisions],
    };
  };
}
