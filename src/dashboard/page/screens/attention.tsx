import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { keyOf, parseKey } from '../../keys.ts';
import type { Attention, Trouble } from '../../protocol.ts';
import { usePage } from '../context.ts';
import { placeOf } from '../model/clusters.ts';
import { counted, distanceOf, numberOf } from '../model/words.ts';
import { Actions } from '../parts/actions.tsx';
import { Badge, Empty, Failure, Link, toSchedule, Why } from '../parts/basics.tsx';
import { useCall } from '../server.ts';

/** Limits the approvals shown, because each one costs requests to check the user's permission. */
const APPROVALS_AT_ONCE = 20;
/** For the same reason, only this many problems have buttons. The others have them on their own screens. */
const TROUBLES_WITH_BUTTONS = 10;

type Request = Attention['approvals'][number];

const keyOfRequest = ({ namespace, name, target }: Request): string =>
  keyOf({ kind: 'ScheduleOptOut', namespace, name, cluster: parseKey(target).cluster });

/**
 * The requests that wait, and those that waited while this screen was open. If a decided request left the list, the next
 * one would move under the pointer, and a second click would approve it too.
 */
function useRequests(waiting: Request[]): (Request & { isWaiting: boolean })[] {
  const [seen] = useState(() => new Map<string, Request>());
  for (const request of waiting) seen.set(keyOfRequest(request), request);
  const keys = new Set(waiting.map(keyOfRequest));
  return [...seen].map(([key, request]) => ({ ...request, isWaiting: keys.has(key) }));
}

function Approval(optOut: Request & { isWaiting: boolean }): VNode {
  const { now } = usePage();
  const {
    name,
    target,
    targetRef,
    scheduleName,
    duration,
    slots = 1,
    startTime,
    requester,
    createdTime,
    reason,
  } = optOut;
  const length =
    duration === undefined ? counted(slots, 'slot') : `${duration}${/^\d+$/.test(String(duration)) ? 'm' : ''}`;
  return (
    <article class="card item" aria-label={name}>
      <div>
        <h3>
          {optOut.wake ? 'Wake' : 'Set aside'} <Link to={toSchedule(target)}>{targetRef.name}</Link>
          {scheduleName && ` (${scheduleName})`} for {length}
          {startTime && `, from ${startTime}`} {!optOut.isWaiting && <Badge word="NoLongerWaiting" />}
        </h3>
        <p class="muted">
          {placeOf(target)} · asked{requester && ` by ${requester}`}{' '}
          {createdTime && distanceOf(Date.parse(createdTime), now)} · {name}
        </p>
        {reason && <blockquote>{reason}</blockquote>}
      </div>
      <Actions target={keyOfRequest(optOut)} version={optOut.isWaiting} />
    </article>
  );
}

/** A slot needs a rerun, or a run cannot start its Pods and has to be replaced. */
const mayNeedRerun = ({ row }: Trouble): boolean =>
  row.attention.some((reason) => ['NeedsRerun', 'PodsNotStarted'].includes(reason));

function TroubleCard({ row, sentences, cures, hasButtons }: Trouble & { hasButtons: boolean }): VNode {
  return (
    <article class="card" aria-label={row.name}>
      <h3>
        <Link to={toSchedule(row.key)}>{row.name}</Link>
        {row.attention.map((reason) => (
          <Badge key={reason} word={reason} otherwise="bad" />
        ))}
      </h3>
      <p class="muted">{placeOf(row.key)}</p>
      <Why sentences={sentences} cures={cures} />
      {hasButtons && <Actions target={row.key} version={cures.join()} only={['rerun', 'dismiss']} />}
    </article>
  );
}

export function AttentionScreen(): VNode {
  const { version, rows, link, standing } = usePage();
  const { data, error } = useCall('attention', {}, version);
  const [shown, setShown] = useState(APPROVALS_AT_ONCE);
  const { approvals = [], troubles = [], more = 0 } = data ?? {};
  const requests = useRequests(approvals);
  const withButtons = troubles.filter(mayNeedRerun).slice(0, TROUBLES_WITH_BUTTONS);
  return (
    <main class="sheet">
      <h1>Attention</h1>
      {link === 'open' && <Failure message={error} />}
      {data && requests.length + troubles.length === 0 && (
        <Empty
          icon="check"
          title={`Nothing needs attention${standing.clusters.some(({ lost }) => lost) ? ', as far as is known' : ''}`}
        >
          Of {counted(rows.length, 'schedule')}, none is unready, has failed, has missed a slot or waits for approval.
        </Empty>
      )}
      {requests.length > 0 && (
        <section>
          <h2>
            Waiting for approval <span class="muted">{numberOf(approvals.length)}</span>
          </h2>
          {requests.slice(0, shown).map((optOut) => (
            <Approval key={keyOfRequest(optOut)} {...optOut} />
          ))}
          {requests.length > shown && (
            <button type="button" onClick={() => setShown(shown + APPROVALS_AT_ONCE)}>
              Show more
            </button>
          )}
        </section>
      )}
      {troubles.length > 0 && (
        <section>
          <h2>
            Not ready, failed or missed <span class="muted">{numberOf(troubles.length + more)}</span>
          </h2>
          {troubles.map((trouble) => (
            <TroubleCard key={trouble.row.key} {...trouble} hasButtons={withButtons.includes(trouble)} />
          ))}
          {more > 0 && (
            <Link to={{ screen: 'timeline', show: 'attention' }}>The timeline has these and {numberOf(more)} more</Link>
          )}
        </section>
      )}
    </main>
  );
}
