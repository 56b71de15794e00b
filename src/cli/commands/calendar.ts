import { writeFile } from 'node:fs/promises';
import { type Command, InvalidArgumentError } from 'commander';
import { UsageError } from '../../documents/errors.ts';
import { readDocuments } from '../../documents/read.ts';
import { type Week, weekOf } from '../../forecast/week.ts';
import { type Inspected, inspect, requireSome } from '../../inspect/inspect.ts';
import { printJson } from '../../text/terminal.ts';
import { DAY, formatTime } from '../../time/instants.ts';
import { parseZone, UTC, type Zone } from '../../time/zone.ts';
import { svgPicture } from '../calendar/svg-picture.ts';
import { textPicture } from '../calendar/text-picture.ts';
import { countUpTo, fileCommand, instantOf, namespaceOption, printFindings } from '../tool-options.ts';

interface CalendarOptions {
  from?: string;
  days: number;
  timeZone?: string;
  width?: number;
  namespace: string;
  output: string;
}

const HELP = `
It shows what is due if every run starts on time; \`simulate\` shows what the controllers would really do.

Exit codes: 0 done; 1 an object is invalid (the others are drawn); 2 the input could not be read, or holds nothing to draw.

Examples:
  cronresource calendar manifests/examples
  cronresource calendar schedules/ --from 2027-03-01 --time-zone Europe/Berlin -o week.svg
  kubectl get cronresources -A -o yaml | cronresource calendar --days 1 -`;

/** For a pipe, which has no width. */
const DEFAULT_WIDTH = 120;

function outputTarget(text: string): string {
  if (/^(text|json|svg)$|\.svg$/i.test(text)) return text;
  throw new InvalidArgumentError('It is text, json, svg, or the name of a file that ends in .svg.');
}

function commonestZone(objects: Inspected[]): Zone {
  const counts = new Map<Zone, number>();
  for (const { calendar } of objects.flatMap(({ timetables }) => timetables)) {
    counts.set(calendar.zone, (counts.get(calendar.zone) ?? 0) + 1);
  }
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0] ?? UTC;
}

function asJson({ zone, from, to, rows }: Week): object {
  const span = ({ start, end }: { start: number; end?: number }): object => ({
    start: formatTime(start),
    end: end === undefined ? undefined : formatTime(end),
  });
  return {
    from: formatTime(from),
    to: formatTime(to),
    timeZone: zone.name,
    rows: rows.map(({ role, optOuts, occurrences, ...row }) => ({
      ...row,
      type: role,
      optOuts: optOuts.map((optOut) => ({ name: optOut.name, ...span(optOut) })),
      occurrences: Array.from(occurrences(), span),
    })),
  };
}

async function calendar(files: string[], options: CalendarOptions): Promise<void> {
  const { from, days, timeZone, namespace, output } = options;
  const documents = await readDocuments(files);
  const first = inspect(documents, { now: instantOf(from, '--from'), namespace });
  requireSome(first, documents);
  const zone = timeZone === undefined ? commonestZone(first.valid) : parseZone(timeZone, '--time-zone');
  const firstDay = zone.dayOf(instantOf(from, '--from', zone));
  // Only now is it known when the picture begins, which is when objects from files are taken to be created.
  const { valid, findings } = inspect(documents, { now: zone.toInstant(firstDay * DAY), namespace });
  const week = weekOf(valid, zone, firstDay, days);
  const { stdout } = process;
  const format = output.toLowerCase();
  if (format === 'json') printJson(asJson(week));
  else if (format === 'svg') stdout.write(svgPicture(week, Date.now()));
  else if (format === 'text') {
    const coloured = Boolean(stdout.isTTY) && stdout.hasColors();
    stdout.write(textPicture(week, options.width ?? (stdout.columns || DEFAULT_WIDTH), coloured));
  } else {
    await writeFile(output, svgPicture(week, Date.now())).catch((error: Error) => {
      throw new UsageError(`cannot write ${output}: ${error.message}`);
    });
  }
  // A missing template can hide whole schedules; other warnings are for `validate`.
  printFindings(findings.filter(({ severity, field }) => severity === 'error' || field.endsWith('.objectReference')));
}

export function calendarCommand(): Command {
  return fileCommand('calendar', 'Draw a week of all schedules, in the terminal or as SVG.')
    .option('--from <date>', 'the first day (default: today)')
    .option('--days <number>', 'how many days to draw', countUpTo(31), 7)
    .option('--time-zone <zone>', 'the zone of the picture (default: the zone that most schedules use)')
    .option('--width <columns>', "the width of the text picture (default: the terminal's)", countUpTo(1000))
    .addOption(namespaceOption())
    .option('-o, --output <format>', 'text, json, svg, or a file to write that ends in .svg', outputTarget, 'text')
    .addHelpText('after', HELP)
    .action(calendar);
}
