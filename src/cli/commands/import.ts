import { type Command, InvalidArgumentError, Option } from 'commander';
import { EXIT_INVALID, UsageError } from '../../documents/errors.ts';
import { parseDocuments, readTexts } from '../../documents/read.ts';
import { DOWNSCALED_KINDS } from '../../importers/import/downscaler.ts';
import { importCalendar, isCalendarFile } from '../../importers/import/holidays.ts';
import { type Imported, importDocuments, SOURCES } from '../../importers/import/import.ts';
import { yamlStream } from '../../install/yaml-stream.ts';
import { printJson, printLines } from '../../text/terminal.ts';
import { parseZone } from '../../time/zone.ts';
import { fileCommand, formatOption, instantOf, nowOption, printFindings } from '../tool-options.ts';

interface ImportOptions {
  timeZone?: string;
  from?: string;
  includeResources?: string[];
  name?: string;
  except?: string[];
  working?: string[];
  strict?: boolean;
  now?: string;
  output: 'yaml' | 'json';
}

const HELP = `
A CronJob or an Argo CronWorkflow becomes a CronResource, and an .ics file a HolidayCalendar. KEDA's cron triggers,
kube-green's SleepInfos and downscaler/ annotations become ScheduledScalings. Other objects are ignored.
The objects go to standard output, and a warning for each difference to standard error.

Exit codes: 0 done; 1 an object cannot be imported (the others are), or has a warning under --strict;
2 the input could not be read, or holds nothing to import.

Examples:
  cronresource import cronjob.yaml > cronresource.yaml
  cronresource import basic.ics --name public-holidays --except regional | kubectl apply -f -
  kubectl get cronjobs -n shop -o yaml | cronresource import --time-zone UTC - > shop.yaml
  kubectl get namespaces,deployments -A -o yaml | cronresource import --from kube-downscaler -
  kubectl get cronjobs,sleepinfos -A -o yaml | cronresource import - | cronresource calendar -`;

function resources(text: string): string[] {
  const plurals = text.split(',').map((plural) => plural.trim().toLowerCase());
  if (plurals.every((plural) => Object.hasOwn(DOWNSCALED_KINDS, plural))) return [...new Set(plurals)];
  throw new InvalidArgumentError(`Use one or more of ${Object.keys(DOWNSCALED_KINDS).join()}.`);
}

function eventText(text: string, before: string[] = []): string[] {
  if (text.trim() === '') throw new InvalidArgumentError('Give some text; an empty one would match every event.');
  return [...before, text];
}

async function importAll(
  files: string[],
  { timeZone, name, except, working, ...options }: ImportOptions,
): Promise<Imported> {
  parseZone(timeZone, '--time-zone');
  const now = instantOf(options.now, '--now');
  const texts = await readTexts(files);
  const calendars = texts.filter(isCalendarFile);
  if (name !== undefined && calendars.length !== 1) throw new UsageError('--name is for exactly one .ics file');
  const documents = texts.flatMap((each) => (isCalendarFile(each) ? [] : parseDocuments(each.text, each.file)));
  const holidays = calendars.map((calendar) => importCalendar(calendar, { now, name, timeZone, except, working }));
  const names = holidays.flatMap(({ objects }) => objects.map(({ metadata }) => metadata.name));
  const repeated = names.find((each, index) => names.indexOf(each) < index);
  if (repeated) throw new UsageError(`two calendars would be named ${repeated}; import each with a --name`);
  const { from, includeResources } = options;
  const parts = [importDocuments(documents, { now, controllerZone: timeZone, from, includeResources }), ...holidays];
  return {
    objects: parts.flatMap(({ objects }) => objects),
    findings: parts.flatMap(({ findings }) => findings),
    advice: [...new Set(parts.flatMap(({ advice }) => advice))],
  };
}

async function importFiles(files: string[], options: ImportOptions): Promise<void> {
  const { strict, output } = options;
  const { objects, findings, advice } = await importAll(files, options);
  if (objects.length + findings.length === 0)
    throw new UsageError(
      `the input holds nothing to import from ${options.from ?? `${SOURCES.join(', ')} or a calendar`}`,
    );
  if (output === 'json') printJson({ apiVersion: 'v1', kind: 'List', items: objects });
  else process.stdout.write(yamlStream(objects));
  printFindings(findings);
  printLines(
    advice.map((line) => `note: ${line}`),
    process.stderr,
  );
  if (strict && findings.length > 0) process.exitCode = EXIT_INVALID;
}

export function importCommand(): Command {
  return fileCommand('import', 'Rewrite the schedules of other tools, and iCalendar files, as cronresource.io objects.')
    .addOption(new Option('--from <source>', 'import only from this tool').choices(SOURCES))
    .option(
      '--include-resources <plurals>',
      'the kinds that a downscaler scales in a namespace (default: deployments)',
      resources,
    )
    .option('--time-zone <zone>', 'the zone for schedules that have none (default: UTC), and of events given in UTC')
    .option('--name <name>', "the name of the HolidayCalendar (default: the file's)")
    .option('--except <text>', 'leave out the events that have this text; may be repeated', eventText)
    .option('--working <text>', 'the events with this text in their name are working days; may be repeated', eventText)
    .option('--strict', 'fail on warnings too')
    .addOption(nowOption())
    .addOption(formatOption('yaml', 'json'))
    .addHelpText('after', HELP)
    .action(importFiles);
}
