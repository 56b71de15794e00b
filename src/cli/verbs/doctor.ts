import { Option } from 'commander';
import { EXIT_INVALID } from '../../documents/errors.ts';
import { VERSION } from '../../install/package.ts';
import { examine, type Result } from '../../operate/doctor/doctor.ts';
import { counted } from '../../text/terminal.ts';
import type { Session } from './session.ts';
import { tableInZone } from './status-lines.ts';
import type { Verb } from './verb.ts';

/** Prints the findings, and sets the exit code. */
export function reportFindings(session: Session, findings: Result[], strict = false): void {
  const count = (state: Result['state']): number => findings.filter((finding) => finding.state === state).length;
  const rows = findings.flatMap(({ state, check, message, cure }) => [
    [state === 'failed' ? 'FAILED' : state, check, message],
    ...(cure ? [['', '', `  ${cure}`]] : []),
  ]);
  session.print({ findings }, () => [
    ...tableInZone(session, rows),
    '',
    `${count('failed')} failed, ${counted(count('warning'), 'warning')}, ${count('unknown')} could not be checked.`,
  ]);
  if (strict ? count('ok') < findings.length : count('failed') > 0) process.exitCode = EXIT_INVALID;
}

export const doctor: Verb<{ probe?: boolean; strict?: boolean }> = {
  usage: 'doctor',
  description: 'Check the install from end to end. It changes nothing, unless you give --probe.',
  shared: ['waits'],
  options: [
    new Option('--probe', 'also create a suspended CronResource in the namespace, wait for its status, and delete it'),
    new Option('--strict', 'exit with 1 for a warning too, and for a check that could not be made'),
  ],
  help: `
Examples:
  cronresource doctor
  cronresource doctor --probe -n default`,
  async act(session, _, { probe, strict }) {
    const trial = probe ? { namespace: session.namespace, limit: session.answerTime } : undefined;
    reportFindings(session, await examine(session.cluster, { version: VERSION, probe: trial }), strict);
  },
};
