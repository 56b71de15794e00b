/** The text that `status` prints. */
import { clip } from '../../api/problems.ts';
import type { Savings } from '../../api/savings.ts';
import { GIB } from '../../controllers/scaling/savings.ts';
import type { Detail, RunRow } from '../../operate/detail.ts';
import type { OverrideRow } from '../../operate/own-overrides.ts';
import type { Summary } from '../../operate/summary.ts';
import { backfillInWords } from '../../operate/why/present.ts';
import { table } from '../../text/terminal.ts';
import type { Output } from './output.ts';
import type { Session } from './session.ts';
import { fromNow, inZone } from './times.ts';

const MAX_ROWS = 50;

/** A table with times in the user's zone. They are converted before the columns are aligned. */
export function tableInZone({ zone }: Output, rows: (string | undefined)[][], indent = ''): string[] {
  return table(
    rows.map((row) => row.map((cell) => inZone(cell ?? '-', zone))),
    indent,
  );
}

export function overviewHead({ zone }: Output): string[] {
  return ['NAMESPACE', 'NAME', 'STATE', 'LAST', `NEXT (${zone.name})`, 'ASLEEP', 'ATTENTION'];
}

export function overviewRow(summary: Summary, now: number): (string | undefined)[] {
  const { namespace, kind, name, state, last, next, asleep, attention } = summary;
  return [
    namespace,
    `${kind.toLowerCase()}/${name}`,
    state,
    last && `${last.outcome} ${fromNow(last.time, now)}`,
    next && `${next.action} ${next.time}`,
    asleep,
    attention.join(', ') || undefined,
  ];
}

export function overview(session: Session, summaries: Summary[], withNamespace: boolean, indent = ''): string[] {
  const now = session.cluster.now();
  const rows = [overviewHead(session), ...summaries.map((summary) => overviewRow(summary, now))];
  return tableInZone(
    session,
    rows.map((row) => row.slice(withNamespace ? 0 : 1)),
    indent,
  );
}

/** A table to follow the schedules. With `cluster` on its rows, it has a column for that. */
export function overrideLines(output: Output, overrides: (OverrideRow & { cluster?: string })[]): string[] {
  const [first] = overrides;
  if (!first) return [];
  const rows = [
    ['CLUSTER', 'NAMESPACE', 'NAME', 'STATE', 'TARGETS', `UNTIL (${output.zone.name})`],
    ...overrides.map((one) => [
      one.cluster,
      one.namespace,
      `resourceoverride/${one.name}`,
      one.state,
      one.targets,
      one.endTime,
    ]),
  ];
  const from = first.cluster ? 0 : output.options.allNamespaces ? 1 : 2;
  return [
    '',
    ...tableInZone(
      output,
      rows.map((row) => row.slice(from)),
    ),
  ];
}

const slotsOf = ({ scheduledTime, throughTime }: RunRow): string =>
  throughTime ? `${scheduledTime} through ${throughTime}` : scheduledTime;

const valueText = (value: unknown): string => (value === undefined ? 'unset' : clip(JSON.stringify(value), 60));

function savingsInWords({ cpuMillis, memoryBytes, cpuCoreHours, memoryGiBHours }: Savings): string {
  const [cores, gibibytes, coreHours, gibibyteHours] = [
    cpuMillis / 1000,
    memoryBytes / GIB,
    cpuCoreHours,
    memoryGiBHours,
  ].map((amount) => Number(amount.toFixed(2)));
  return `requests of ${cores} CPU and ${gibibytes} GiB now; ${coreHours} core hours and ${gibibyteHours} GiB hours so far`;
}

export function detailLines(session: Session, detail: Detail): string[] {
  const { kind, namespace, name, next, ready, pendingChanges = {} } = detail;
  const section = (title: string, rows: (string | undefined)[][]): string[] => {
    const more = rows.length > MAX_ROWS ? [`  and ${rows.length - MAX_ROWS} more; -o yaml has all`] : [];
    return rows.length === 0 ? [] : ['', title, ...tableInZone(session, rows.slice(0, MAX_ROWS), '  '), ...more];
  };
  const failing = detail.conditions.filter(({ type, status }) => type !== 'Ready' && status === 'False');
  const facts = [
    ['Schedule', detail.schedule || undefined],
    ['State', detail.state],
    ['Ready', `${ready.status} (${ready.reason}): ${ready.message}`],
    ...failing.map(({ type, reason, message }) => [type, `False (${reason}): ${message}`]),
    ['Next', next && `${next.action} ${next.time}, ${fromNow(next.time, session.cluster.now())}`],
    ...(detail.asleep ? [['Asleep', detail.asleep]] : []),
    ...(detail.backfill ? [['Backfill', backfillInWords(detail.backfill)]] : []),
    ...(detail.savings ? [['Released', savingsInWords(detail.savings)]] : []),
    ['Times in', session.zone.name],
  ];
  return [
    `${kind} ${namespace ? `${namespace}/` : ''}${name}`,
    ...tableInZone(session, facts, '  '),
    ...section(
      'Runs',
      detail.runs.map((run) => [
        slotsOf(run),
        run.state,
        run.name,
        run.message ?? (run.endTime ? `until ${run.endTime}` : ''),
      ]),
    ),
    ...section(
      'Needs a rerun',
      detail.needsRerun.map((run) => [slotsOf(run), run.state, run.name]),
    ),
    ...section(
      'Requests',
      detail.requests.map(({ time, user, action, subject }) => [time, user, action, subject ?? '']),
    ),
    ...section(
      'Objects',
      detail.objects.map(({ key, state, kept }) => [key, `${state}${kept ? ', kept' : ''}`]),
    ),
    ...section(
      'Targets',
      detail.targets.map(({ key, fields }) => [
        key,
        fields
          .map(({ path, value, original }) => `${path} is ${valueText(value)}, was ${valueText(original)}`)
          .join('; ') || 'unchanged',
      ]),
    ),
    ...section(
      'Problems with targets',
      detail.targetProblems.map(({ target, reason, message }) => [target, reason, message]),
    ),
    ...section(
      'Pending changes',
      Object.entries(pendingChanges).flatMap(([change, keys = []]) => keys.map((key) => [key, change])),
    ),
    ...section(
      'Opt-outs',
      detail.optOuts.map((one) => [one.name, one.state, one.message, clip(one.reason ?? '', 80)]),
    ),
    ...section(
      'Namespaces in trouble',
      detail.problems.map((one) => [one.namespace, one.reason, one.message]),
    ),
    ...(detail.copies.length > 0 ? ['', 'Namespaces', ...overview(session, detail.copies, true, '  ')] : []),
    ...section(
      'Events',
      detail.events.slice(0, 10).map(({ time, reason, message }) => [time, reason, clip(message, 300)]),
    ),
  ];
}
