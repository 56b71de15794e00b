import type { Command } from 'commander';
import { yamlStream } from '../../install/yaml-stream.ts';
import { parseZone } from '../../time/zone.ts';
import { readDocuments } from '../documents.ts';
import { EXIT_INVALID, UsageError } from '../errors.ts';
import { importDocuments } from '../import/import.ts';
import { printJson, printLines } from '../terminal.ts';
import { fileCommand, formatOption, instantOf, nowOption, reportAside } from '../tool-options.ts';

interface ImportOptions {
  timeZone?: string;
  strict?: boolean;
  now?: string;
  output: 'yaml' | 'json';
}

const HELP = `
A CronJob becomes a CronResource, and a SleepInfo a ScheduledScaling. Other kinds are passed over.
The objects go to standard output, and a warning for each difference to standard error.

Exit codes: 0 done; 1 an object cannot be imported (the others are), or has a warning under --strict;
2 the input could not be read, or holds nothing to import.

Examples:
  cronresource import cronjob.yaml > cronresource.yaml
  kubectl get cronjobs -n shop -o yaml | cronresource import --time-zone UTC - > shop.yaml
  kubectl get cronjobs,sleepinfos -A -o yaml | cronresource import - | cronresource calendar -`;

async function importFiles(files: string[], { timeZone, strict, now, output }: ImportOptions): Promise<void> {
  parseZone(timeZone, '--time-zone');
  const context = { now: instantOf(now, '--now'), controllerZone: timeZone };
  const { objects, findings, advice } = importDocuments(await readDocuments(files), context);
  if (objects.length + findings.length === 0) throw new UsageError('the input holds no CronJob and no SleepInfo');
  if (output === 'json') printJson({ apiVersion: 'v1', kind: 'List', items: objects });
  else process.stdout.write(yamlStream(objects));
  reportAside(findings);
  printLines(
    advice.map((line) => `note: ${line}`),
    process.stderr,
  );
  if (strict && findings.length > 0) process.exitCode = EXIT_INVALID;
}

export function importCommand(): Command {
  return fileCommand(
    'import',
    'Rewrite CronJobs and kube-green SleepInfos as our kinds, with their defaults spelled out.',
  )
    .option('--time-zone <zone>', "the controller manager's zone, for CronJobs that name none (default: UTC)")
    .option('--strict', 'fail on warnings too')
    .addOption(nowOption())
    .addOption(formatOption('yaml', 'json'))
    .addHelpText('after', HELP)
    .action(importFiles);
}
