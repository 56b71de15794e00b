/** The parts of one schedule's screen. Each is left out where it has nothing to say. */
import type { VNode } from 'preact';
import { clip } from '../../../api/problems.ts';
import type { Detail } from '../../../operate/detail.ts';
import { keyOf } from '../../keys.ts';
import type { SchedulePage } from '../../protocol.ts';
import { glyphOf } from '../model/shapes.ts';
import { numberOf, spaced } from '../model/words.ts';
import { Actions } from '../parts/actions.tsx';
import { Badge, Failure, Link, Time, toSchedule, Words } from '../parts/basics.tsx';
import { TableCard } from '../parts/table.tsx';
import { GlyphIcon } from '../timeline/legend.tsx';

function Value({ of }: { of: unknown }): VNode {
  return of === undefined ? <span class="muted">unset</span> : <code>{clip(JSON.stringify(of), 300)}</code>;
}

export function Backfill({ backfill }: Detail): VNode | null {
  if (!backfill) return null;
  const { phase, message, total = 0, succeeded = 0, failed = 0, fromTime, toTime, failedSlots = [] } = backfill;
  return (
    <section class="card" aria-label="Backfill">
      <h2>
        Backfill <Badge word={phase} />
      </h2>
      {phase === 'Refused' ? (
        <Failure message={message} />
      ) : (
        <>
          <progress max={total || 1} value={succeeded + failed} aria-label="Slots done" />
          <p>
            {numberOf(succeeded)} of {numberOf(total)} slots succeeded{failed > 0 && `, and ${numberOf(failed)} failed`}
            . <span class="muted">{fromTime && <Words text={`From ${fromTime} to ${toTime}.`} />}</span>
          </p>
          {failedSlots.length > 0 && (
            <p>
              <Words text={`Failed: ${failedSlots.join(', ')}.`} />
            </p>
          )}
        </>
      )}
    </section>
  );
}

export function Runs({ detail: { runs, kind }, attempts }: SchedulePage): VNode | null {
  const rows = runs.map(({ name, state, scheduledTime, throughTime, endTime, message }) => [
    <span class="outcome" key="outcome">
      <GlyphIcon glyph={glyphOf(state)} />
      {spaced(state)}
      {attempts[name] && <span class="muted">attempt {attempts[name]}</span>}
    </span>,
    <span class="nowrap" key="slot">
      <Words text={throughTime ? `${scheduledTime} to ${throughTime}` : scheduledTime} />
    </span>,
    <code key="name">{name}</code>,
    <Words key="message" text={message ?? (endTime ? `until ${endTime}` : '')} />,
  ]);
  const isScaling = kind === 'ScheduledScaling';
  const none = isScaling || kind.endsWith('CronResource') ? 'None so far.' : undefined;
  return (
    <TableCard
      title={isScaling ? 'Windows' : 'Runs'}
      head={['Outcome', 'Slot', 'Name', 'Message']}
      rows={rows}
      none={none}
    />
  );
}

/** A sentence for a card that lacks something because of the user's rights. */
const unseen = (kinds: string[], what: string): string | undefined =>
  kinds.length > 0 ? `You may not see all of its ${what}: you have no right to list ${kinds.join(', ')}.` : undefined;

export function Objects({ detail: { objects, kind }, hiddenKinds }: SchedulePage): VNode | null {
  const rows = objects.map(({ key, state, kept }) => [<code key="key">{key}</code>, `${state}${kept ? ', kept' : ''}`]);
  return (
    <TableCard
      title="Objects"
      head={['Object', 'State']}
      rows={rows}
      caveat={kind.endsWith('Scaling') ? undefined : unseen(hiddenKinds, 'objects')}
    />
  );
}

export function Targets({ detail: { targets, kind }, hiddenKinds }: SchedulePage): VNode | null {
  if (kind !== 'ScheduledScaling') return null;
  const rows = targets.flatMap(({ key, fields }) =>
    fields.length === 0
      ? [[<code key="key">{key}</code>, 'unchanged', '', '']]
      : fields.map(({ path, original, value }) => [
          <code key="key">{key}</code>,
          path,
          <Value key="was" of={original} />,
          <Value key="is" of={value} />,
        ]),
  );
  return (
    <TableCard
      title="Targets"
      head={['Target', 'Field', 'Original', 'Now']}
      rows={rows}
      none="It holds none now."
      caveat={unseen(hiddenKinds, 'targets')}
    />
  );
}

/** The objects that a MaintenanceWindow pauses. Its status counts them, and names those that have a problem. */
export function WindowTargets({ window }: SchedulePage): VNode | null {
  if (!window?.targets) return null;
  const { selected, held, pausedByOthers, bypassed, problems = [] } = window.targets;
  const rows = problems.map(({ target, reason, message }) => [
    <code key="target">{target}</code>,
    <Badge key="reason" word={reason} otherwise="bad" />,
    <Words key="message" text={message} />,
  ]);
  const counts = {
    Selected: selected,
    'Paused by a closed gate': held,
    'Paused by someone else': pausedByOthers,
    Bypassed: bypassed,
  };
  return (
    <TableCard title="Targets" head={['Target', 'Problem', 'Message']} rows={rows} none="None has a problem.">
      <dl>
        {Object.entries(counts).map(([label, count]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{numberOf(count)}</dd>
          </div>
        ))}
      </dl>
    </TableCard>
  );
}

/** Field by field where the user may read the objects, and else as the status lists them. */
export function PendingChanges({ diff, detail }: SchedulePage): VNode | null {
  const listed = Object.entries(detail.pendingChanges ?? {}).flatMap(([change, keys = []]) =>
    keys.map((key) => ({ key, change, fields: [], note: '' })),
  );
  const rows = (typeof diff === 'object' ? diff.objects : listed).flatMap(({ key, change, fields, note }) => {
    const start = [<code key="key">{key}</code>, <Badge key="change" word={change} />];
    if (fields.length === 0 || change !== 'changed') return [[...start, note, '', '']];
    return fields.map(({ path, from, to }) => [
      ...start,
      path,
      <Value key="from" of={from} />,
      <Value key="to" of={to} />,
    ]);
  });
  return (
    <TableCard title="Pending changes" head={['Object', 'Change', 'Field', 'From', 'To']} rows={rows}>
      {typeof diff === 'string' && <p class="muted">The fields are not shown: {diff}.</p>}
      {typeof diff === 'object' && diff.opensAt && (
        <p>
          They roll out when the gate opens, on <Time at={diff.opensAt} distance />.
        </p>
      )}
    </TableCard>
  );
}

export function OptOuts({ detail: { optOuts, namespace }, approved, row: { cluster } }: SchedulePage): VNode | null {
  const rows = optOuts.toReversed().map(({ name, state, message, reason, note }) => [
    <Badge key="state" word={state} />,
    <code key="name">{name}</code>,
    state === 'Pending' ? (
      <Link key="message" to={{ screen: 'attention' }}>
        {message}
      </Link>
    ) : (
      <Words key="message" text={message} />
    ),
    reason,
    note,
    approved.includes(name) && state !== 'Expired' && (
      <Actions key={name} target={keyOf({ kind: 'ScheduleOptOut', namespace, name, cluster })} version={state} />
    ),
  ]);
  return (
    <TableCard title="Opt-outs" head={['State', 'Name', 'Message', 'Reason', 'Approver’s note', '']} rows={rows} />
  );
}

/** The copies of a ClusterScheduledScaling. */
export function Namespaces({
  detail: { copies, problems, kind },
  hiddenKinds,
  row: { cluster },
}: SchedulePage): VNode | null {
  if (kind !== 'ClusterScheduledScaling') return null;
  const troubles = new Map(problems.map(({ namespace, message }) => [namespace, message]));
  const uncopied = problems.filter(({ namespace }) => !copies.some((copy) => copy.namespace === namespace));
  const rows = [
    ...uncopied.map(({ namespace, reason, message }) => [
      namespace,
      <Badge key="state" word={reason} otherwise="bad" />,
      '',
      message,
    ]),
    ...copies.map((copy) => [
      <Link key="name" to={toSchedule(keyOf({ ...copy, cluster }))}>
        {copy.namespace}
      </Link>,
      <Badge key="state" word={copy.state} />,
      copy.next && <Words key="next" text={`${copy.next.action} ${copy.next.time}`} />,
      troubles.get(copy.namespace ?? ''),
    ]),
  ];
  return (
    <TableCard
      title="Namespaces"
      head={['Namespace', 'State', 'Next', 'Trouble']}
      rows={rows}
      caveat={unseen(hiddenKinds, 'namespaces')}
    />
  );
}

export function Events({ detail: { events }, hidesEvents }: SchedulePage): VNode | null {
  const rows = events.map(({ time, type, reason, message, count }) => [
    <span class="nowrap" key="time">
      <Time at={time} />
    </span>,
    <span key="reason" class={type === 'Warning' ? 'trouble' : undefined}>
      {type === 'Warning' && 'Warning: '}
      {reason}
      {count > 1 && ` × ${count}`}
    </span>,
    <Words key="message" text={message} />,
  ]);
  return (
    <TableCard
      title="Events"
      head={['Time', 'Reason', 'Message']}
      rows={rows}
      none="None. Kubernetes keeps an Event for about an hour."
      caveat={hidesEvents ? 'You may not see its Events: you have no right to list them.' : undefined}
    />
  );
}
