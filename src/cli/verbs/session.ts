/** What every verb has: a cluster, a namespace, an output format, and a way to ask before it acts. */
import { createInterface } from 'node:readline/promises';
import { EXIT_INVALID, UsageError } from '../../documents/errors.ts';
import { type Action, perform, refusalOf } from '../../operate/actions/action.ts';
import type { Cluster } from '../../operate/cluster.ts';
import { OperateError } from '../../operate/errors.ts';
import { type Preview, previewAll } from '../../operate/preview/preview.ts';
import type { Namespaces } from '../../operate/reading.ts';
import { counted } from '../../text/terminal.ts';
import { Output, type SessionOptions } from './output.ts';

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

export async function confirm(): Promise<void> {
  if (!process.stdin.isTTY) throw new UsageError('nothing was changed. Give --yes to go on without being asked');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D reject the question.
  const answer = await terminal.question('Go on? [y/N] ').catch(() => '');
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new UsageError('nothing was changed', EXIT_INVALID);
}

export class Session extends Output {
  readonly cluster: Cluster;
  readonly namespace: string;

  constructor(cluster: Cluster, options: SessionOptions) {
    super(options);
    this.cluster = cluster;
    this.namespace = options.namespace || cluster.namespace;
  }

  get namespaces(): Namespaces {
    return this.options.allNamespaces ? 'all' : [this.namespace];
  }

  /** For a message about what was not found. */
  get where(): string {
    const { allNamespaces, selector } = this.options;
    return `${allNamespaces ? 'in any namespace' : `in ${this.namespace}`}${selector ? ` with the labels ${selector}` : ''}`;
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
