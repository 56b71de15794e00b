/** What every verb has: a cluster, a namespace, an output format, and a way to ask before it acts. */
import { createInterface } from 'node:readline/promises';
import { attempt, SpecError } from '../../api/problems.ts';
import { EXIT_INVALID, UsageError } from '../../documents/errors.ts';
import { yamlStream } from '../../install/yaml-stream.ts';
import type { ConnectOptions } from '../../kube/kubeconfig.ts';
import { type Action, perform, refusalOf } from '../../operate/actions/action.ts';
import type { Cluster } from '../../operate/cluster.ts';
import { OperateError } from '../../operate/errors.ts';
import { type Preview, previewAll } from '../../operate/preview/preview.ts';
import type { Namespaces } from '../../operate/reading.ts';
import { counted, printJson, printLines } from '../../text/terminal.ts';
import { optionalDuration } from '../../time/duration.ts';
import { SECOND } from '../../time/instants.ts';
import { parseZone, UTC, type Zone } from '../../time/zone.ts';
import { inZone } from './times.ts';

export interface SessionOptions extends ConnectOptions {
  namespace?: string;
  allNamespaces?: boolean;
  selector?: string;
  output: 'text' | 'json' | 'yaml';
  timeZone?: string;
  dryRun?: boolean;
  yes?: boolean;
  wait?: boolean;
  timeout?: string;
}

const ANSWER_TIME = 30 * SECOND;

/** What the writes of each action that was taken delete. */
const previewedDeletes = new WeakMap<Action['writes'], string[]>();

function planLines({ title, notes }: Action, { deletes, doubts }: Preview): string[] {
  const going =
    deletes.length > 0
      ? [`  This deletes ${counted(deletes.length, 'object')}:`, ...deletes.map((key) => `    ${key}`)]
      : [];
  return [title, ...[...notes, ...doubts].map((note) => `  ${note}`), ...going];
}

/** A script may start the next run of a Job without `--yes`, although that deletes the last one if it has succeeded. */
function needsConfirmation({ deletes, onlyReplacesSucceeded, doubts }: Preview): boolean {
  return doubts.length > 0 || (deletes.length > 0 && (process.stdin.isTTY || !onlyReplacesSucceeded));
}

async function confirm(): Promise<void> {
  if (!process.stdin.isTTY) throw new UsageError('nothing was changed. Give --yes to go on without being asked');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D reject the question.
  const answer = await terminal.question('Go on? [y/N] ').catch(() => '');
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new UsageError('nothing was changed', EXIT_INVALID);
}

export class Session {
  readonly cluster: Cluster;
  readonly options: SessionOptions;
  readonly namespace: string;
  readonly zone: Zone;
  readonly #timeout: number | undefined;

  constructor(cluster: Cluster, options: SessionOptions) {
    this.cluster = cluster;
    this.options = options;
    this.namespace = options.namespace || cluster.namespace;
    const local = attempt(() => parseZone(Intl.DateTimeFormat().resolvedOptions().timeZone, 'TZ'));
    this.zone = options.timeZone
      ? parseZone(options.timeZone, '--time-zone')
      : local instanceof SpecError
        ? UTC
        : local;
    this.#timeout = optionalDuration(options.timeout, '--timeout');
  }

  get namespaces(): Namespaces {
    return this.options.allNamespaces ? 'all' : [this.namespace];
  }

  /** For a message about what was not found. */
  get where(): string {
    const { allNamespaces, selector } = this.options;
    return `${allNamespaces ? 'in any namespace' : `in ${this.namespace}`}${selector ? ` with the labels ${selector}` : ''}`;
  }

  /** How long the controller may take to answer a request. */
  get answerTime(): number {
    return this.#timeout ?? ANSWER_TIME;
  }

  /** How long `--wait` waits. */
  get waitTime(): number {
    return this.#timeout ?? Number.POSITIVE_INFINITY;
  }

  /** For a verb that was given a name, which cannot be combined with -A or -l. */
  requireNoSelection(): void {
    if (this.options.allNamespaces || this.options.selector)
      throw new UsageError('a name cannot be given together with -A or -l');
  }

  /** Prints text for the user. With JSON or YAML output it goes to standard error. */
  say(lines: string[]): void {
    printLines(
      lines.map((line) => inZone(line, this.zone)),
      this.options.output === 'text' ? process.stdout : process.stderr,
    );
  }

  warn(messages: readonly string[]): void {
    printLines(
      messages.map((message) => `warning: ${inZone(message, this.zone)}`),
      process.stderr,
    );
  }

  /** The result: `value` for a program, or `lines` for a person. */
  print(value: object, lines: () => string[] = () => []): void {
    if (this.options.output === 'json') printJson(value);
    else if (this.options.output === 'yaml') process.stdout.write(yamlStream([JSON.parse(JSON.stringify(value))]));
    else this.say(lines());
  }

  /**
   * Checks that every action is allowed, shows the actions, asks for confirmation if they delete anything, and performs
   * them. Returns false for a dry run.
   */
  async take(actions: Action[], alwaysAsk = false): Promise<boolean> {
    const refusal = (await Promise.all(actions.map((action) => refusalOf(this.cluster, action)))).find(Boolean);
    if (refusal) throw refusal;
    const previews = await previewAll(this.cluster, actions);
    for (const [index, action] of actions.entries()) {
      const preview = previews[index] as Preview;
      previewedDeletes.set(action.writes, preview.deletes);
      this.say(planLines(action, preview));
    }
    if (this.options.dryRun) {
      const answers = previews.flatMap(({ optOuts }) => optOuts);
      this.say(answers.map(({ state, message }) => `The opt-out would be ${state}: ${message}.`));
      this.say(['This was a dry run: nothing was changed.']);
      return false;
    }
    const mustAsk = previews.some(needsConfirmation) || (alwaysAsk && actions.some(({ writes }) => writes.length > 0));
    if (mustAsk && !this.options.yes) await confirm();
    for (const [index, action] of actions.entries()) {
      await perform(this.cluster, action).catch((error) => {
        if (index === 0 || !(error instanceof OperateError)) throw error;
        throw new OperateError(
          error.obstacle,
          `${action.title}: ${error.message}. The actions before this one were completed`,
        );
      });
    }
    return true;
  }
}

/** An action as `-o json` and `-o yaml` show it once `take` has had it: with what it deletes, and without its API requests. */
export function actionResult<A extends Action>(
  { writes, schedule: _, ...rest }: A,
  performed: boolean,
): Omit<A, 'writes' | 'schedule'> & { deletes: string[]; done: boolean } {
  return { ...rest, deletes: previewedDeletes.get(writes) ?? [], done: performed && writes.length > 0 };
}
