import { stripVTControlCharacters } from 'node:util';
import { Option } from 'commander';
import { UsageError } from '../../documents/errors.ts';
import { chosenRun, type LogSource, readLogs } from '../../operate/logs.ts';
import { findSchedule } from '../../operate/names.ts';
import { readSchedule } from '../../operate/reading.ts';
import { isCron } from '../../operate/schedules.ts';
import { printable, printLines } from '../../text/terminal.ts';
import { countUpTo } from '../tool-options.ts';
import { slotOptions, spanOf } from './times.ts';
import type { Verb } from './verb.ts';

/** A log cannot send escape codes to the user's terminal. A file or a pipe gets it unchanged. */
const shown = (line: string): string =>
  process.stdout.isTTY ? stripVTControlCharacters(line).split('\t').map(printable).join('\t') : line;

export const logs: Verb<{ run?: string; at?: string; follow?: boolean; tail?: number }> = {
  usage: 'logs <name>',
  description: "Print the logs of a run's Pods. By default, those of the latest run.",
  options: [
    ...slotOptions(),
    new Option('-f, --follow', 'keep printing until the run ends'),
    new Option('--tail <lines>', 'only the last lines of each container').argParser(countUpTo(1_000_000)),
  ],
  help: `
Examples:
  cronresource logs nightly
  cronresource logs nightly --at "yesterday 02:30" --tail 20
  cronresource logs nightly -f`,
  async act(session, [name = ''], { run, at, follow, tail }) {
    const { cluster, zone, options } = session;
    if (follow && options.output !== 'text') throw new UsageError('--follow prints only text; leave out -o');
    const span = at === undefined ? undefined : spanOf(at, zone, cluster.now(), '--at');
    const schedule = await findSchedule(cluster, name, session.namespace, isCron);
    const view = await readSchedule(cluster, schedule);
    const row = chosenRun(schedule, view, { run, at: span, follow });
    const texts = new Map<LogSource, string>();
    let last: LogSource | undefined;
    await readLogs(cluster, schedule, { view, row }, { tailLines: tail, follow }, (source, line) => {
      if (options.output !== 'text') return void texts.set(source, `${texts.get(source) ?? ''}${line}\n`);
      if (source !== last) printLines([`==> Pod ${source.pod}, container ${source.container} <==`], process.stderr);
      last = source;
      process.stdout.write(`${shown(line)}\n`);
    });
    if (!last && options.output === 'text') printLines([`The logs of the run ${row.name} are empty.`], process.stderr);
    session.print({ run: row.name, logs: [...texts].map(([source, text]) => ({ ...source, text })) });
  },
};
