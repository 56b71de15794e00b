/** What the commands that read files have in common. */
import { Command, InvalidArgumentError, Option } from 'commander';
import { EXIT_INVALID } from '../documents/errors.ts';
import { type Finding, formatFinding, hasErrors } from '../documents/findings.ts';
import { printLines } from '../text/terminal.ts';
import { parseTime } from '../time/timestamp.ts';
import { UTC, type Zone } from '../time/zone.ts';

export function fileCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .argument('<files...>', 'YAML or JSON files, folders, or - for standard input');
}

export function namespaceOption(): Option {
  return new Option('-n, --namespace <name>', 'the namespace for objects that have none').default('default');
}

export function formatOption(...formats: string[]): Option {
  return new Option('-o, --output <format>', 'the output format').choices(formats).default(formats[0]);
}

export function nowOption(): Option {
  return new Option('--now <time>', 'use this as the current time; in UTC unless it has an offset');
}

export function instantOf(text: string | undefined, flag: string, zone: Zone = UTC): number {
  return text === undefined ? Date.now() : parseTime(text, zone, flag);
}

export function countUpTo(most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text.trim()) && Number(text) >= 1 && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Use a whole number from 1 to ${most}.`);
  };
}

export function namePattern(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch {
    throw new InvalidArgumentError('Use a regular expression, such as 20270303 or 0230$; write .* for any text.');
  }
}

/** Prints findings to standard error, and sets the exit code if any of them is an error. */
export function printFindings(findings: readonly Finding[]): void {
  printLines(findings.map(formatFinding), process.stderr);
  if (hasErrors(findings)) process.exitCode = EXIT_INVALID;
}
