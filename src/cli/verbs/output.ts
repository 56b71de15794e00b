/** The flags of a verb, and how they make it print. Nothing here needs a cluster. */
import { attempt, SpecError } from '../../api/problems.ts';
import { UsageError } from '../../documents/errors.ts';
import { yamlStream } from '../../install/yaml-stream.ts';
import type { ContextOptions } from '../../operate/contexts.ts';
import { withContext } from '../../text/commands.ts';
import { printJson, printLines } from '../../text/terminal.ts';
import { optionalDuration } from '../../time/duration.ts';
import { SECOND } from '../../time/instants.ts';
import { parseZone, UTC, type Zone } from '../../time/zone.ts';
import { inZone } from './times.ts';

export interface SessionOptions extends ContextOptions {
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

export class Output {
  readonly options: SessionOptions;
  readonly zone: Zone;
  readonly #timeout: number | undefined;

  constructor(options: SessionOptions) {
    this.options = options;
    const local = attempt(() => parseZone(Intl.DateTimeFormat().resolvedOptions().timeZone, 'TZ'));
    this.zone = options.timeZone
      ? parseZone(options.timeZone, '--time-zone')
      : local instanceof SpecError
        ? UTC
        : local;
    this.#timeout = optionalDuration(options.timeout, '--timeout');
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
      lines.map((line) => withContext(inZone(line, this.zone), this.options.context)),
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
}
