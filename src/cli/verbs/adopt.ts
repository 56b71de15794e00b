import { planAdoption, waitForAdoption } from '../../operate/actions/adopt.ts';
import { findSchedule } from '../../operate/names.ts';
import { counted } from '../../text/terminal.ts';
import { actionResult } from './session.ts';
import type { Verb } from './verb.ts';

export const adopt: Verb = {
  usage: 'adopt <name>',
  description: 'Let a schedule take over existing or restored objects. It lists the objects, and asks first.',
  shared: ['writes', 'waits'],
  help: `
Examples:
  cronresource adopt shop -n shop --dry-run
  cronresource adopt shop -n shop --yes`,
  async act(session, [name = '']) {
    const { cluster } = session;
    const schedule = await findSchedule(cluster, name, session.namespace);
    const action = await planAdoption(cluster, schedule);
    const performed = await session.take([action], true);
    if (performed) await waitForAdoption(cluster, schedule, action, session.answerTime);
    const result = actionResult(action, performed);
    session.print(result, () => (result.done ? [`It has adopted ${counted(action.objects.length, 'object')}.`] : []));
  },
};
