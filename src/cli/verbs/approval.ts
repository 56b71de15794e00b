import { Option } from 'commander';
import type { KubeObject } from '../../api/objects.ts';
import { clip, quote } from '../../api/problems.ts';
import { EXIT_INVALID, UsageError } from '../../documents/errors.ts';
import { awaitingApproval, planDecision, targetOf } from '../../operate/actions/approval.ts';
import { isCalled } from '../../operate/cluster.ts';
import { OperateError } from '../../operate/errors.ts';
import { splitName } from '../../operate/names.ts';
import { listSchedules, OPT_OUTS, readOptOuts } from '../../operate/reading.ts';
import { titleOf } from '../../operate/schedules.ts';
import { counts, rulingLine, waitForDecision } from '../../operate/waiting.ts';
import { actionResult, type Session } from './session.ts';
import { tableInZone } from './status-lines.ts';
import { fromNow } from './times.ts';
import type { Verb } from './verb.ts';

async function listWaiting(session: Session): Promise<void> {
  const { cluster, options } = session;
  const view = await readOptOuts(cluster, session.namespaces, options.selector);
  const waiting = awaitingApproval(view);
  const rows = waiting.map(
    ({ namespace, name, targetRef, scheduleName, duration, slots, requester, createdTime, reason }) => [
      namespace,
      name,
      `${targetRef.kind.toLowerCase()}/${targetRef.name}${scheduleName ? ` (${scheduleName})` : ''}`,
      duration === undefined
        ? `${slots} slot${slots === 1 ? '' : 's'}`
        : `${duration}${typeof duration === 'number' ? 'm' : ''}`,
      requester,
      createdTime && fromNow(createdTime, view.now),
      reason && clip(reason, 200),
    ],
  );
  const table = [['NAMESPACE', 'NAME', 'TARGET', 'FOR', 'BY', 'ASKED', 'REASON'], ...rows].map((row) =>
    row.slice(options.allNamespaces ? 0 : 1),
  );
  session.print({ optOuts: waiting }, () =>
    rows.length > 0 ? tableInZone(session, table) : [`No opt-out waits for approval ${session.where}.`],
  );
  session.warn(view.gaps);
}

async function findOptOut({ cluster, namespace }: Session, text: string): Promise<KubeObject> {
  const { kind, name } = splitName(text);
  if (kind !== undefined && !isCalled(OPT_OUTS, kind))
    throw new UsageError(
      `${quote(text)} is not an opt-out. Leave out the name to list the opt-outs that wait for approval`,
    );
  const optOut = await cluster.get(OPT_OUTS, { namespace, name });
  if (optOut) return optOut;
  throw new OperateError(
    'NotFound',
    `no opt-out ${quote(name)} in ${namespace}. Leave out the name to list the opt-outs that wait for approval`,
  );
}

async function decide(session: Session, names: string[], approved: boolean, message?: string): Promise<void> {
  if (names.length === 0) return listWaiting(session);
  session.requireNoSelection();
  const { cluster } = session;
  const [view, approver] = await Promise.all([listSchedules(cluster, [session.namespace]), cluster.user()]);
  const cases = (await Promise.all(names.map((name) => findOptOut(session, name)))).map((optOut) => {
    const target = targetOf(optOut, view);
    if (!target)
      throw new OperateError('NotFound', `the target of ${titleOf(optOut)} does not exist, or you may not list it`);
    return { optOut, target, action: planDecision(optOut, view, { approved, approver, message }) };
  });
  const performed = await session.take(cases.map(({ action }) => action));
  const results = [];
  for (const { optOut, target, action } of cases) {
    const ruling = performed ? await waitForDecision(cluster, target, optOut, action, session.answerTime) : undefined;
    if (ruling) session.say([rulingLine(ruling)]);
    if (ruling && counts(ruling) !== approved) process.exitCode = EXIT_INVALID;
    results.push({ ...actionResult(action, performed), optOut: ruling });
  }
  session.print({ actions: results });
}

const decision = (name: string, description: string, approved: boolean): Verb<{ message?: string }> => ({
  usage: `${name} [names...]`,
  description: `${description} With no name, list the opt-outs that wait for approval.`,
  shared: ['selects', 'writes', 'waits'],
  options: [new Option('-m, --message <text>', 'a note for the requester')],
  help: `
Examples:
  cronresource ${name} -A
  cronresource ${name} office-hours-wake-3f9a1c2e -n shop-dev -m "see ticket 42"`,
  act: (session, names, { message }) => decide(session, names, approved, message),
});

export const approve = decision('approve', 'Approve opt-outs.', true);
export const decline = decision('decline', 'Decline opt-outs, or take an approval back.', false);
