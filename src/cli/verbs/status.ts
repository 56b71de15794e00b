import { Option } from 'commander';
import { EXIT_INVALID } from '../../documents/errors.ts';
import { allContextsOption } from '../connection-options.ts';
import { detailLines, overrideLines, overview } from './status-lines.ts';
import { statusOfClusters } from './status-of-clusters.ts';
import { needsAttention, readStatus } from './status-report.ts';
import type { Verb } from './verb.ts';

export const status: Verb<{ check?: boolean }> = {
  usage: 'status [name]',
  description: 'List the schedules with their state, last outcome and next action, or show one in full.',
  shared: ['selects'],
  options: [
    new Option('--check', 'exit with 1 if any schedule needs attention'),
    allContextsOption(),
    new Option('--timeout <duration>', 'how long to wait for each of several clusters (default: 30s)'),
  ],
  help: `
Examples:
  cronresource status -A
  cronresource status nightly -n shop
  cronresource status -l team=data -o json
  cronresource status -A --context staging,production`,
  async act(session, [name], { check }) {
    if (name !== undefined) session.requireNoSelection();
    const report = await readStatus(session, name);
    const { summaries, detail, overrides = [], gaps } = report;
    session.print(detail ?? { schedules: summaries, ...(overrides.length > 0 && { overrides }) }, () => {
      if (detail) return detailLines(session, detail);
      const schedules =
        summaries.length > 0
          ? overview(session, summaries, Boolean(session.options.allNamespaces))
          : [`There are no schedules ${session.where}.`];
      return [...schedules, ...overrideLines(session, overrides)];
    });
    session.warn(gaps);
    if (check && needsAttention(report)) process.exitCode = EXIT_INVALID;
  },
  actOnSeveral: (several, [name], { check = false }) => statusOfClusters(several, name, check),
};
