import { EXIT_INVALID } from '../../documents/errors.ts';
import { type Diff, diffOf, type FieldChange } from '../../operate/diff.ts';
import { findSchedule } from '../../operate/names.ts';
import { isEnvironment } from '../../operate/schedules.ts';
import { printLines } from '../../text/terminal.ts';
import type { Verb } from './verb.ts';

const SIGNS = { added: '+', changed: '~', removed: '-' };

const linesOf = (value: unknown): string[] =>
  typeof value === 'string' && value.includes('\n') ? value.split('\n') : [];

/** The lines that differ between two texts, such as a file in a ConfigMap. Their common start and end are left out. */
function textLines(before: string[], after: string[]): string[] {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (tail < most - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const middle = (lines: string[], sign: string): string[] =>
    lines.slice(head, lines.length - tail).map((line) => `      ${sign} ${line}`);
  return [`      from line ${head + 1}:`, ...middle(before, '-'), ...middle(after, '+')];
}

function fieldLines({ path, from, to }: FieldChange): string[] {
  if (linesOf(from).length > 0 && linesOf(to).length > 0)
    return [`    ~ ${path}`, ...textLines(linesOf(from), linesOf(to))];
  const [before, after] = [from, to].map((value) => JSON.stringify(value));
  if (from === undefined) return [`    + ${path}: ${after}`];
  return [to === undefined ? `    - ${path}: ${before}` : `    ~ ${path}: ${before} -> ${after}`];
}

const objectLines = ({ objects }: Diff): string[] =>
  objects.flatMap(({ key, change, fields, note }) => [
    `${SIGNS[change]} ${key}${note ? ` (${note})` : ''}`,
    ...fields.flatMap(fieldLines),
  ]);

export const diff: Verb = {
  usage: 'diff <name>',
  description: "Show what an environment's pending revision would change in the live objects. Secrets are masked.",
  help: `
As with kubectl diff, the exit code is 1 if there are changes.

Example:
  cronresource diff preview -n shop`,
  async act(session, [name = '']) {
    const { cluster } = session;
    const found = await diffOf(cluster, await findSchedule(cluster, name, session.namespace, isEnvironment));
    const { revision, opensAt } = found;
    session.print(found, () => [
      revision
        ? `Revision ${revision} is pending${opensAt ? `; the gate opens at ${opensAt}` : ''}.`
        : 'No revision is pending.',
    ]);
    // Not through `session.print`, which would convert the times inside values to the user's zone.
    if (session.options.output === 'text') printLines(objectLines(found));
    if (revision) process.exitCode = EXIT_INVALID;
  },
};
