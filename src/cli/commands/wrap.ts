import type { Command } from 'commander';
import { EXIT_INVALID, UsageError } from '../../documents/errors.ts';
import { hasErrors } from '../../documents/findings.ts';
import { readDocuments } from '../../documents/read.ts';
import { type WrapOptions, wrapDocuments } from '../../importers/wrap/wrap.ts';
import { yamlStream } from '../../install/yaml-stream.ts';
import { printJson, printLines } from '../../text/terminal.ts';
import { parseCron } from '../../time/cron.ts';
import { everyInterval } from '../../time/slots.ts';
import { parseZone } from '../../time/zone.ts';
import { fileCommand, formatOption, printFindings } from '../tool-options.ts';

type Flags = Omit<WrapOptions, 'now'> & { strict?: boolean; output: 'yaml' | 'json' };

const HELP = `
The hooks of Helm and Argo CD become waves. Standard output has the Secrets, as plain objects, and then the
environment. Standard error says what was left out or works differently, and which kinds to enable.

Exit codes: 0 done; 1 the environment would be invalid, or there is a warning under --strict; 2 the input could
not be read, or holds nothing to wrap.

Examples:
  helm template shop ./chart -n shop | cronresource wrap -n shop - > shop.yaml
  kustomize build overlays/preview | cronresource wrap --name preview -
  cronresource wrap manifests/ --name shop --deploy "0 7 * * 1-5" --destroy "0 20 * * *" --time-zone Europe/Oslo`;

async function wrap(files: string[], { strict, output, ...options }: Flags): Promise<void> {
  parseZone(options.timeZone, '--time-zone');
  for (const type of ['deploy', 'destroy'] as const) {
    const cron = options[type];
    if (cron !== undefined && everyInterval(cron) === undefined) parseCron(cron, `--${type}`);
  }
  const documents = await readDocuments(files);
  const { environment, secrets = [], findings, advice } = wrapDocuments(documents, { ...options, now: Date.now() });
  if (environment) {
    const items = [...secrets, environment];
    if (output === 'yaml') process.stdout.write(yamlStream(items));
    else printJson(secrets.length > 0 ? { apiVersion: 'v1', kind: 'List', items } : environment);
  }
  printFindings(findings);
  if (!environment && !hasErrors(findings))
    throw new UsageError('the input holds no object that an environment can hold');
  printLines(
    advice.map((line) => `note: ${line}`),
    process.stderr,
  );
  if (strict && findings.length > 0) process.exitCode = EXIT_INVALID;
}

export function wrapCommand(): Command {
  return fileCommand('wrap', 'Turn manifests, such as a rendered chart, into one ScheduledEnvironment.')
    .option('--name <name>', "the name of the environment (default: the objects' app.kubernetes.io/instance label)")
    .option('-n, --namespace <name>', "the namespace of the environment (default: the objects' own, if they name one)")
    .option('--deploy <cron>', 'add a schedule that deploys the environment')
    .option('--destroy <cron>', 'add a schedule that destroys the environment')
    .option('--time-zone <zone>', 'the zone of those schedules (default: UTC)')
    .option('--wait', "start Helm's post hooks when the other objects are healthy, as helm --wait does")
    .option('--installed', 'leave out the hook Jobs, to take over an application that is installed already')
    .option('--strict', 'fail on warnings too')
    .addOption(formatOption('yaml', 'json'))
    .addHelpText('after', HELP)
    .action(wrap);
}
