import { type Command, InvalidArgumentError } from 'commander';
import type { ChildKind } from '../../api/child-kinds.ts';
import { EXIT_INVALID, UsageError } from '../../documents/errors.ts';
import { formatFinding } from '../../documents/findings.ts';
import { readDocuments } from '../../documents/read.ts';
import { inspect } from '../../inspect/inspect.ts';
import { KindListError, parseKinds, parseTargetKinds } from '../../install/kind-list.ts';
import { APP_KINDS } from '../../install/known-kinds.ts';
import { counted, printJson, printLines } from '../../text/terminal.ts';
import { fileCommand, formatOption, instantOf, namespaceOption, nowOption } from '../tool-options.ts';

interface ValidateOptions {
  strict?: boolean;
  now?: string;
  namespace: string;
  kinds?: ChildKind[];
  appKinds?: boolean;
  targetKinds?: ChildKind[];
  output: 'text' | 'json';
}

const HELP = `
Objects of other kinds are ignored. Pass a shared template together with the objects that refer to it.
Write kinds as for the manifests command, separated by commas.

Exit codes: 0 valid; 1 an object is invalid, or has a warning under --strict; 2 the input could not be read.

Examples:
  cronresource validate manifests/examples
  cronresource validate --strict -o json schedules.yaml
  cronresource validate --strict --kinds Role,Booking.example.com/v1:bookings:Namespaced schedules.yaml
  kustomize build overlays/staging | cronresource validate -`;

/** A flag that may be repeated. It takes one value each time, so that the files can follow it. */
function kindList(parse: (list: string) => ChildKind[]): (text: string, before?: ChildKind[]) => ChildKind[] {
  return (text, before = []) => {
    try {
      return [...before, ...parse(text)];
    } catch (error) {
      throw error instanceof KindListError ? new InvalidArgumentError(error.message) : error;
    }
  };
}

async function validate(files: string[], options: ValidateOptions): Promise<void> {
  const { strict, now, namespace, output, kinds = [], appKinds, targetKinds = [] } = options;
  const documents = await readDocuments(files);
  // An empty pipe usually means that the command before it failed.
  if (documents.length === 0) throw new UsageError('the input holds no Kubernetes object');
  const { findings, checked } = inspect(documents, {
    now: instantOf(now, '--now'),
    namespace,
    schemaSeverity: 'error',
    declared: { kinds: [...kinds, ...(appKinds ? APP_KINDS : [])], targetKinds },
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
  return fileCommand('validate', "Run the controllers' own checks on files, without a cluster.")
    .option('--strict', 'fail on warnings too')
    .option(
      '--kinds <kinds>',
      'kinds that the cluster has enabled in addition to the default ones',
      kindList(parseKinds),
    )
    .option('--app-kinds', 'the cluster has enabled ServiceAccount, NetworkPolicy and PodDisruptionBudget')
    .option('--target-kinds <kinds>', 'more kinds that overrides may change in the cluster', kindList(parseTargetKinds))
    .addOption(nowOption())
    .addOption(namespaceOption())
    .addOption(formatOption('text', 'json'))
    .addHelpText('after', HELP)
    .action(validate);
}
