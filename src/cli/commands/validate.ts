import type { Command } from 'commander';
import { EXIT_INVALID, UsageError } from '../../documents/errors.ts';
import { formatFinding } from '../../documents/findings.ts';
import { readDocuments } from '../../documents/read.ts';
import { inspect } from '../../inspect/inspect.ts';
import { counted, printJson, printLines } from '../../text/terminal.ts';
import { fileCommand, formatOption, instantOf, namespaceOption, nowOption } from '../tool-options.ts';

interface ValidateOptions {
  strict?: boolean;
  now?: string;
  namespace: string;
  output: 'text' | 'json';
}

const HELP = `
Objects of other kinds are ignored. Pass a shared template together with the objects that refer to it.

Exit codes: 0 valid; 1 an object is invalid, or has a warning under --strict; 2 the input could not be read.

Examples:
  cronresource validate manifests/examples
  cronresource validate --strict -o json schedules.yaml
  kustomize build overlays/staging | cronresource validate -`;

async function validate(files: string[], { strict, now, namespace, output }: ValidateOptions): Promise<void> {
  const documents = await readDocuments(files);
  // An empty pipe usually means that the command before it failed.
  if (documents.length === 0) throw new UsageError('the input holds no Kubernetes object');
  const { findings, checked } = inspect(documents, {
    now: instantOf(now, '--now'),
    namespace,
    schemaSeverity: 'error',
  });
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const warnings = findings.length - errors;
  const valid = errors === 0 && !(strict && warnings > 0);
  const passedOver = documents.length - checked;
  if (!valid) process.exitCode = EXIT_INVALID;
  if (output === 'json') return printJson({ valid, checked, passedOver, errors, warnings, findings });
  const others = passedOver > 0 ? `; ${passedOver} of other kinds passed over` : '';
  const summary = `${counted(checked, 'object')} checked: ${counted(errors, 'error')}, ${counted(warnings, 'warning')}`;
  printLines([...findings.map(formatFinding), summary + others]);
}

export function validateCommand(): Command {
  return fileCommand('validate', "Run the hooks' own checks on files, without a cluster.")
    .option('--strict', 'fail on warnings too')
    .addOption(nowOption())
    .addOption(namespaceOption())
    .addOption(formatOption('text', 'json'))
    .addHelpText('after', HELP)
    .action(validate);
}
