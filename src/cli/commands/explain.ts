import type { Command } from 'commander';
import { valueAt } from '../../api/objects.ts';
import { titleOfObject } from '../../documents/findings.ts';
import { readDocuments } from '../../documents/read.ts';
import { objectInWords } from '../../explain/object-words.ts';
import { scheduleInWords } from '../../explain/schedule-words.ts';
import { type Occurrence, occurrences } from '../../forecast/occurrences.ts';
import type { Timetable } from '../../forecast/timetable.ts';
import { type Inspected, inspect, requireSome } from '../../inspect/inspect.ts';
import { printJson, printLines, table } from '../../text/terminal.ts';
import { formatLocal, formatWall, wallClock } from '../../text/wall-clock.ts';
import { formatDuration } from '../../time/duration.ts';
import { formatTime, HOUR, MINUTE, SECOND, wholeSecond } from '../../time/instants.ts';
import { UTC } from '../../time/zone.ts';
import {
  countUpTo,
  fileCommand,
  formatOption,
  instantOf,
  namespaceOption,
  nowOption,
  printFindings,
} from '../tool-options.ts';

interface ExplainOptions {
  now?: string;
  count: number;
  namespace: string;
  output: 'text' | 'json';
}

const HELP = `
An object without a creationTimestamp is treated as if it were created now. Warnings and errors go to standard error.

Exit codes: 0 done; 1 an object is invalid (the others are explained); 2 the input could not be read, or holds nothing to explain.

Examples:
  cronresource explain manifests/examples
  cronresource explain nightly.yaml --now 2027-03-26 --count 10
  kubectl get cronresource nightly -o yaml | cronresource explain -o json -`;

function upcoming(timetable: Timetable, now: number, count: number): Occurrence[] {
  const found: Occurrence[] = [];
  for (const occurrence of timetable.halted ? [] : occurrences(timetable, now)) {
    if (found.push(occurrence) === count || occurrence.unbroken) break;
  }
  return found;
}

function distance(start: number, now: number): string {
  if (start <= now) return start < now ? 'open now' : 'now';
  const unit = start - now < HOUR ? SECOND : start - now < 48 * HOUR ? MINUTE : HOUR;
  return `in ${formatDuration(Math.round((start - now) / unit) * unit)}`;
}

function timetableLines(timetable: Timetable, { object, suspended }: Inspected, now: number, count: number): string[] {
  const createdAt = Date.parse(object.metadata.creationTimestamp);
  const { name, role, calendar, halted } = timetable;
  const zones = calendar.zone === UTC ? [UTC] : [calendar.zone, UTC];
  const rows = upcoming(timetable, now, count).map(({ start, end, unbroken }) => [
    ...zones.map((zone) => {
      if (end === undefined) return formatWall(start, zone);
      const [opens, closes] = [wallClock(start, zone), wallClock(end, zone)];
      const closing = opens.date === closes.date ? closes.time : formatWall(end, zone);
      return `${formatWall(start, zone)} ${unbroken ? 'onwards, without a break' : `to ${closing}`}`;
    }),
    distance(start, now),
  ]);
  const indent = name ? '    ' : '  ';
  const none = halted ? `Nothing is due while it is ${suspended ? 'suspended' : 'paused'}.` : 'No slot is to come.';
  return [
    ...(name ? ['', `  ${name} (${role})`] : []),
    ...scheduleInWords(timetable, createdAt).map((sentence) => indent + sentence),
    ...(rows.length > 0 ? table([[...zones.map((zone) => zone.name), ''], ...rows], `${indent}  `) : [indent + none]),
  ];
}

function asText(inspected: Inspected, now: number, count: number): string[] {
  const { object, timetables } = inspected;
  return [
    titleOfObject(object),
    ...objectInWords(inspected).map((sentence) => `  ${sentence}`),
    ...timetables.flatMap((timetable) => timetableLines(timetable, inspected, now, count)),
  ];
}

function asJson(inspected: Inspected, now: number, count: number): object {
  const { object, timetables, suspended } = inspected;
  const { namespace, name, creationTimestamp } = object.metadata;
  const schedules = timetables.map((timetable) => {
    const { zone } = timetable.calendar;
    const next = upcoming(timetable, now, count).map(({ start, end, unbroken }) => ({
      start: formatTime(start),
      localStart: formatLocal(start, zone),
      ...(end !== undefined && !unbroken && { end: formatTime(end), localEnd: formatLocal(end, zone) }),
    }));
    const words = scheduleInWords(timetable, Date.parse(creationTimestamp)).join(' ');
    return { name: timetable.name, type: timetable.role, timeZone: zone.name, words, next };
  });
  const paused = valueAt(object.spec, ['paused']) === true;
  return {
    kind: object.kind,
    namespace,
    name,
    suspended,
    paused,
    words: objectInWords(inspected).join(' '),
    schedules,
  };
}

async function explain(files: string[], options: ExplainOptions): Promise<void> {
  const { count, namespace, output } = options;
  const now = wholeSecond(instantOf(options.now, '--now'));
  const documents = await readDocuments(files);
  const inspection = inspect(documents, { now, namespace });
  requireSome(inspection, documents);
  const { valid, findings } = inspection;
  if (output === 'json') printJson({ now: formatTime(now), objects: valid.map((each) => asJson(each, now, count)) });
  else printLines(valid.flatMap((each) => ['', ...asText(each, now, count)]).slice(1));
  printFindings(findings);
}

export function explainCommand(): Command {
  return fileCommand('explain', 'Say in words what each object does, and list its next slots in its zone and in UTC.')
    .addOption(nowOption())
    .option('--count <number>', 'how many slots to list for each schedule', countUpTo(1000), 5)
    .addOption(namespaceOption())
    .addOption(formatOption('text', 'json'))
    .addHelpText('after', HELP)
    .action(explain);
}
