import { type Command, InvalidArgumentError, Option } from 'commander';
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { EXIT_INVALID, UsageError } from '../../documents/errors.ts';
import { readDocuments } from '../../documents/read.ts';
import { followSavings, NOT_A_BILL, type Prices, savingsLines } from '../../simulator/savings.ts';
import { scenarioOf } from '../../simulator/scenario.ts';
import { storable } from '../../simulator/storable.ts';
import { followTimeline, type TimelineEvent } from '../../simulator/timeline.ts';
import { describeEvent } from '../../simulator/timeline-text.ts';
import { printJson, printLines } from '../../text/terminal.ts';
import { parseDuration } from '../../time/duration.ts';
import { formatTime, MINUTE } from '../../time/instants.ts';
import { parseTime } from '../../time/timestamp.ts';
import { parseZone } from '../../time/zone.ts';
import { type SettingsOptions, settingsOf, withSettingsOptions } from '../settings.ts';
import { fileCommand, formatOption, namePattern } from '../tool-options.ts';

interface SimulateOptions extends SettingsOptions, Prices {
  from?: string;
  for: string;
  jobDuration: string;
  fail?: RegExp;
  timeZone: string;
  output: 'text' | 'json';
}

/** Enough for a week of a schedule that runs every minute. */
const MAX_EVENTS = 50_000;

const EXAMPLES = `
A document with a later metadata.creationTimestamp is applied at that time: an edit, a backfill or an opt-out.
Exits with 1 if a write was refused, or if the simulation ends with an invalid schedule, a refused backfill, or an
environment that has waited too long for an object.

Examples:
  cronresource simulate manifests/examples/office-hours.yaml
  cronresource simulate manifests/examples/scaling-sleep.yaml --cpu-price 0.04 --memory-price 0.005
  cronresource simulate schedules/ --from 2027-03-26 --for 3d --time-zone Europe/Berlin -o json`;

function price(text: string): number {
  if (/^(\d{1,9}\.?\d*|\.\d+)$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError('Use a number with a decimal point and no currency, such as 0.04.');
}

async function simulate(paths: string[], options: SimulateOptions): Promise<void> {
  const zone = parseZone(options.timeZone, '--time-zone');
  const start =
    options.from === undefined ? Math.ceil(Date.now() / MINUTE) * MINUTE : parseTime(options.from, zone, '--from');
  const end = start + parseDuration(options.for, '--for');
  const jobDuration = parseDuration(options.jobDuration, '--job-duration');
  const simulation = scenarioOf(storable(await readDocuments(paths)), {
    start,
    jobDuration,
    failing: options.fail,
    settings: settingsOf(options),
  });
  const events: TimelineEvent[] = [];
  followTimeline(simulation, (event) => events.push(event));
  const savedBy = followSavings(simulation);
  const finished = await simulation.runUntil(end - 1, () => events.length < MAX_EVENTS);

  const count = (action: string): number => events.filter((event) => event.action === action).length;
  const total = `${count('create')} created, ${count('update')} updated, ${count('delete')} deleted in ${options.for}. Times are in ${zone.name}.`;
  const savings = finished ? savedBy(end, options) : [];
  if (options.output === 'json') {
    const notes = savings.map(
      ({
        object: {
          apiVersion,
          kind,
          metadata: { namespace, name },
        },
        saved,
      }) => {
        return {
          time: formatTime(end),
          action: 'note',
          apiVersion,
          kind,
          namespace,
          name,
          reason: 'Savings',
          message: NOT_A_BILL,
          ...saved,
        };
      },
    );
    printJson([...events, ...notes]);
  } else printLines([...events.map((event) => describeEvent(event, zone)), total, ...savingsLines(savings, options)]);
  if (!finished)
    throw new UsageError(`stopped after ${MAX_EVENTS} events, at ${events.at(-1)?.time}; give a shorter --for`);
  const isInvalid = (object: KubeObject): boolean =>
    valueAt(object, ['status', 'phase']) === 'Invalid' ||
    valueAt(object, ['status', 'backfill', 'phase']) === 'Refused' ||
    valueAt(object, ['status', 'conditions', '0', 'reason']) === 'InvalidSpec' ||
    valueAt(object, ['status', 'conditions', '0', 'reason']) === 'NotHealthy';
  const wasRefused = events.some(({ reason }) => reason === 'SyncError' || reason === 'TargetRefused');
  if (wasRefused || simulation.cluster.all().some(isInvalid)) process.exitCode = EXIT_INVALID;
}

export function simulateCommand(): Command {
  const command = fileCommand(
    'simulate',
    'Run the real controllers on an in-memory cluster with a virtual clock, and print what they do.',
  )
    .option('--from <time>', 'when the objects are applied (default: now)')
    .option('--for <duration>', 'how long to simulate', '7d')
    .option('--job-duration <duration>', 'how long each Job and Pod takes to succeed', '1m')
    .option('--fail <regex>', 'the Jobs and Pods whose names match fail instead', namePattern)
    .option('--time-zone <zone>', 'the zone of --from and of the text output', 'UTC')
    .option('--cpu-price <amount>', 'the price of a core for an hour, to show the savings as money', price)
    .option('--memory-price <amount>', 'the price of a GiB for an hour', price)
    .addOption(formatOption('text', 'json'));
  return withSettingsOptions(command, (flags, description) => new Option(flags, description))
    .addHelpText('after', EXAMPLES)
    .action(simulate);
}
