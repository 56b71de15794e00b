import { Command, Option } from 'commander';
import { EXIT_INVALID, EXIT_USAGE, UsageError } from '../../documents/errors.ts';
import type { ConnectOptions } from '../../kube/kubeconfig.ts';
import type { Cluster } from '../../operate/cluster.ts';
import { listedContexts } from '../../operate/contexts.ts';
import { type Obstacle, OperateError } from '../../operate/errors.ts';
import { printable } from '../../text/terminal.ts';
import { connectionOptions } from '../connection-options.ts';
import { formatOption } from '../tool-options.ts';
import { Output, type SessionOptions } from './output.ts';
import { Session } from './session.ts';

export type Connect = (options: ConnectOptions) => Promise<Cluster>;

export const EXIT_CODES: Record<Obstacle, number> = {
  Refused: EXIT_INVALID,
  Usage: EXIT_USAGE,
  NotFound: 3,
  Forbidden: 4,
  Unreachable: 5,
  Unanswered: 6,
};

/** The flags that several verbs share, in groups. */
const FLAGS = {
  selects: () => [
    new Option('-A, --all-namespaces', 'in every namespace that you can see'),
    new Option('-l, --selector <labels>', 'a label selector, as in kubectl'),
  ],
  writes: () => [
    new Option('--dry-run', 'say what would happen, and check that you may do it'),
    new Option('-y, --yes', 'do not ask before something is deleted'),
  ],
  waits: () => [new Option('--timeout <duration>', 'how long to wait (default: 30s, or no limit with --wait)')],
};

/** What a verb gets for `--context a,b` or `--all-contexts`. */
export interface Several {
  contexts: string[];
  output: Output;
  /** The verb closes the session's cluster. */
  open(context: string): Promise<Session>;
}

export interface Verb<Options = object> {
  /** Its name and arguments: `why <name>`. */
  usage: string;
  description: string;
  shared?: (keyof typeof FLAGS)[];
  options?: Option[];
  /** What follows the flags in its help. */
  help: string;
  act(session: Session, names: string[], options: Options): Promise<void>;
  actOnSeveral?(several: Several, names: string[], options: Options): Promise<void>;
}

async function runVerb(verb: Verb, connect: Connect, names: string[], options: SessionOptions): Promise<void> {
  const contexts = await listedContexts(options);
  if (contexts) {
    if (!verb.actOnSeveral) throw new UsageError('--context: only status and dashboard take several contexts');
    // Several credential plugins must not read the terminal at once: one could get the password that was meant for another.
    const open = async (context: string): Promise<Session> =>
      new Session(await connect({ ...options, context, unattended: true }), { ...options, context });
    return verb.actOnSeveral(
      { contexts, output: new Output({ ...options, context: undefined }), open },
      names,
      options,
    );
  }
  await withSession(connect, options, (session) => verb.act(session, names, options));
}

export async function withSession(
  connect: Connect,
  options: SessionOptions,
  act: (session: Session) => Promise<void>,
): Promise<void> {
  const cluster = await connect(options);
  try {
    await act(new Session(cluster, options));
  } finally {
    cluster.close();
  }
}

/** For `catch`: gives an OperateError the exit code of its obstacle. */
export function failWithExitCode(error: unknown): never {
  throw error instanceof OperateError ? new UsageError(printable(error.message), EXIT_CODES[error.obstacle]) : error;
}

export function commandOf(verb: Verb, connect: Connect): Command {
  const [name = '', ...operands] = verb.usage.split(' ');
  const command = new Command(name).description(verb.description).helpGroup('On a cluster:');
  for (const operand of operands) command.argument(operand);
  for (const option of [
    ...(verb.options ?? []),
    ...(verb.shared ?? []).flatMap((group) => FLAGS[group]()),
    new Option('-n, --namespace <name>', 'the namespace (default: that of the context)'),
    ...connectionOptions(),
    new Option('--time-zone <zone>', "the time zone for the output (default: this machine's)"),
    formatOption('text', 'json', 'yaml'),
  ]) {
    command.addOption(option);
  }
  return command
    .addHelpText('after', verb.help)
    .action(() => runVerb(verb, connect, command.args, command.opts<SessionOptions>()).catch(failWithExitCode));
}
