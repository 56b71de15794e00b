import { Command, Option } from 'commander';
import { allContextsOption, connectionOptions } from '../cli/connection-options.ts';
import { countUpTo, instantOf, namePattern } from '../cli/tool-options.ts';
import { EXIT_CODES } from '../cli/verbs/verb.ts';
import { UsageError } from '../documents/errors.ts';
import { readDocuments } from '../documents/read.ts';
import { type ContextOptions, listedContexts } from '../operate/contexts.ts';
import { OperateError } from '../operate/errors.ts';
import { connect } from '../operate/kube-cluster.ts';
import { printable, printLines } from '../text/terminal.ts';
import { parseDuration } from '../time/duration.ts';
import { MINUTE } from '../time/instants.ts';
import { buildDashboard, readPage } from './app.ts';
import { Board } from './board.ts';
import { LOOPBACK, newToken } from './guards.ts';
import { type Clock, simulate } from './simulated.ts';

interface Options extends ContextOptions {
  port?: number;
  readOnly?: boolean;
  namespace?: string[];
  now?: string;
  jobDuration?: string;
  fail?: RegExp;
}

const HELP = `
It listens on ${LOOPBACK} alone, and prints an address with a token. Whoever has that address acts with your rights.

Examples:
  cronresource dashboard
  cronresource dashboard --context staging -n shop,shop-dev --read-only
  cronresource dashboard --all-contexts
  cronresource dashboard manifests/examples --fail report`;

const FOR_A_CLUSTER = ['namespace', 'context', 'all-contexts', 'kubeconfig', 'as', 'as-group'];
const FOR_FILES = ['now', 'job-duration', 'fail'];

async function openClusters(options: Options): Promise<Board[]> {
  const { readOnly = false, namespace } = options;
  const namespaces = namespace?.length ? [...new Set(namespace)] : 'all';
  const contexts = (await listedContexts(options)) ?? [options.context || undefined];
  if (contexts.length === 1) {
    const [context] = contexts;
    return [await new Board({ namespaces, readOnly, context }).follow(await connect({ ...options, context }))];
  }
  return contexts.map((context) => {
    const board = new Board({ namespaces, readOnly, context, isOneOfMany: true });
    void board.followWhenReachable(() => connect({ ...options, context, unattended: true }));
    return board;
  });
}

async function open(files: string[], options: Options, command: Command): Promise<{ boards: Board[]; clock?: Clock }> {
  const stray = command.options.find(
    (option) =>
      (files.length > 0 ? FOR_A_CLUSTER : FOR_FILES).includes(option.name()) &&
      command.getOptionValue(option.attributeName()) !== undefined,
  );
  if (stray)
    throw new UsageError(
      `--${stray.name()} is for ${files.length > 0 ? 'a cluster, not for files' : 'files, not for a cluster'}`,
    );
  const { readOnly = false, now, jobDuration = '1m', fail } = options;
  if (files.length > 0) {
    const documents = await readDocuments(files);
    if (process.stderr.isTTY) printLines(['Simulating the last days…'], process.stderr);
    const { board, clock } = await simulate(documents, {
      now: now === undefined ? Math.floor(Date.now() / MINUTE) * MINUTE : instantOf(now, '--now'),
      jobDuration: parseDuration(jobDuration, '--job-duration'),
      failing: fail,
      readOnly,
    });
    return { boards: [board], clock };
  }
  try {
    return { boards: await openClusters(options) };
  } catch (error) {
    if (!(error instanceof OperateError)) throw error;
    const hint = '. With no cluster, `cronresource dashboard FILE...` shows a simulation';
    throw new UsageError(printable(error.message) + hint, EXIT_CODES[error.obstacle]);
  }
}

async function dashboard(paths: string[], options: Options, command: Command): Promise<void> {
  const [files, token, { port = 0 }] = [await readPage(), newToken(), options];
  const { boards, clock } = await open(paths, options, command);
  const app = buildDashboard({ boards, clock, token, files });
  const address = await app.listen({ host: LOOPBACK, port }).catch((error: Error) => {
    for (const board of boards) board.stop();
    throw new UsageError(`cannot listen on ${LOOPBACK}:${port}: ${error.message}`);
  });
  const names = boards.map(({ status }) => status.name).join(', ');
  const what = `${clock ? 'a simulation' : names}${options.readOnly ? ', read-only' : ''}`;
  printLines([`The dashboard of ${what}. Ctrl-C ends it.`, `${address}/#token=${token}`]);
  // A request to a cluster that does not answer would hold the process for most of a minute.
  for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => app.close().then(() => process.exit()));
}

export function dashboardCommand(): Command {
  const names = (text: string, earlier: string[] = []): string[] => [
    ...earlier,
    ...text.split(/[\s,]+/).filter(Boolean),
  ];
  const command = new Command('dashboard')
    .description('Show the schedules of one or more clusters, or a simulation of files, in a browser.')
    .argument('[files...]', 'YAML or JSON files, folders, or - for standard input, to simulate in place of a cluster')
    .option('--port <number>', 'the port to listen on (default: any that is free)', (text) =>
      text === '0' ? 0 : countUpTo(65_535)(text),
    )
    .option('--read-only', 'turn all actions off')
    .optionsGroup('For a cluster:')
    .addOption(
      new Option(
        '-n, --namespace <names>',
        'the namespaces to show, separated by commas (default: all that you can see)',
      ).argParser(names),
    );
  for (const option of [...connectionOptions(), allContextsOption()]) command.addOption(option);
  return command
    .optionsGroup('For files:')
    .option('--now <time>', 'where the clock starts, in UTC unless it has an offset')
    .option('--job-duration <duration>', 'how long each Job and Pod takes to succeed (default: 1m)')
    .option('--fail <regex>', 'the Jobs and Pods whose names match fail instead', namePattern)
    .addHelpText('after', HELP)
    .action(dashboard);
}
