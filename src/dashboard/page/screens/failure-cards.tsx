/** The parts of one schedule's screen that are about failures, and about who did what. */
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Detail } from '../../../operate/detail.ts';
import { Badge, Failure, Time, Words } from '../parts/basics.tsx';
import { TableCard } from '../parts/table.tsx';
import { useCall } from '../server.ts';

export function NeedsRerun({ needsRerun }: Detail): VNode | null {
  const rows = needsRerun.map(({ state, scheduledTime, throughTime, message = '' }) => [
    <Badge key="state" word={state} />,
    <span class="nowrap" key="slot">
      <Words text={throughTime ? `${scheduledTime} to ${throughTime}` : scheduledTime} />
    </span>,
    <Words key="cause" text={message} />,
  ]);
  return <TableCard title="Slots that need a rerun" head={['Outcome', 'Slot', 'Cause']} rows={rows} />;
}

/** `version` changes when the log has to be read again. */
export function FailedLog({ target: key, run, version }: { target: string; run: string; version: unknown }): VNode {
  const { data, error, settled } = useCall('log', { key, run }, version);
  const tail = settled && !error ? data?.tail : undefined;
  const text = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => text.current?.scrollTo(0, text.current.scrollHeight), [tail?.text]);
  return (
    <section class="card" aria-label="Log">
      <h2>
        End of the log{' '}
        <span class="muted">{tail ? `container ${tail.container} of Pod ${tail.pod}` : `run ${run}`}</span>
      </h2>
      <Failure message={error} />
      {!settled && <p class="muted">Reading…</p>}
      {settled && !error && !tail && (
        <p class="muted">No Pod with a failed container is left, or you may not list the run’s objects.</p>
      )}
      {tail?.text === '' && <p class="muted">The container wrote nothing.</p>}
      {tail?.text && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it
        <pre class="log" ref={text} tabIndex={0}>
          {tail.text}
        </pre>
      )}
    </section>
  );
}

export function Requests({ requests }: Detail): VNode | null {
  const rows = requests.map(({ time, user, action, subject }) => [
    <span class="nowrap" key="time">
      <Time at={time} />
    </span>,
    user,
    action,
    subject && <code key="subject">{subject}</code>,
  ]);
  return <TableCard title="Who did what" head={['Time', 'User', 'Action', 'Subject']} rows={rows} />;
}
