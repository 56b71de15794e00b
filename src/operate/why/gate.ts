/** Which MaintenanceWindow holds an object, and until when. */
import type { GateStatus } from '../../api/environment-status.ts';
import type { MaintenanceWindowStatus } from '../../api/maintenance-window.ts';
import { type KubeObject, objectKey } from '../../api/objects.ts';
import { someOf } from '../../api/problems.ts';
import { describeBypass } from '../../controllers/windows/bypass.ts';
import { highestPriority } from '../../controllers/windows/gate.ts';
import type { ObjectGate } from '../gates.ts';
import { commandFor } from '../schedules.ts';
import { type Statement, statement, withFullStop } from './explanation.ts';

function closedInWords({ setBy, paused, frozen, holdUntil, nextOpenTime }: GateStatus, isComplete: boolean): string {
  if (holdUntil)
    return `MaintenanceWindow ${setBy} no longer selects it. In case of a rename, its gate stays closed until ${holdUntil}.`;
  if (paused) return `MaintenanceWindow ${setBy} is paused, and holds it until that window is resumed.`;
  const holds = `MaintenanceWindow ${setBy} holds it${frozen ? ' by a freeze' : ''}.`;
  if (!isComplete) return `${holds} You may not read the windows, so it is not known until when.`;
  return `${holds} Its gate ${nextOpenTime ? `opens at ${nextOpenTime}` : 'is not due to open again'}.`;
}

function ofGate(object: KubeObject, { status, bypass, windows, known }: ObjectGate): Statement {
  if (bypass)
    return statement(
      withFullStop(`It has a bypass. ${describeBypass(bypass)}`),
      `End it with ${commandFor('bypass', object, '--undo')}.`,
    );
  if (!status)
    return statement(`Its gate is open, because MaintenanceWindow ${someOf(windows)} does not freeze this day.`);
  if (status.open)
    return statement(`Its gate is open until ${status.closeTime}, by MaintenanceWindow ${status.setBy}.`);
  const emergency = commandFor('bypass', object, '--reason', 'TEXT', '--for', '30m');
  return statement(closedInWords(status, known !== undefined), `In an emergency, open its gate with ${emergency}.`);
}

/** Empty if no window has anything to do with the object. */
export function explainGate(object: KubeObject, gate: ObjectGate): Statement[] {
  if (gate.windows.length === 0 && !gate.status) return [];
  const { windows = [], plan } = gate.known ?? {};
  const deciding = highestPriority(windows);
  const overruled = windows
    .filter((window) => window.isScheduled && !deciding.includes(window))
    .map(({ name }) => name);
  const problems = windows.flatMap(({ name, problem, object: { status } }) => [
    ...(problem ? [`MaintenanceWindow ${name} is invalid: ${problem.message}`] : []),
    ...((status as MaintenanceWindowStatus | undefined)?.targets?.problems ?? [])
      .filter(({ target }) => target === objectKey(object) || objectKey(object).startsWith(`${target}/`))
      .map(({ message }) => `MaintenanceWindow ${name} reports: ${message}`),
  ]);
  const lags = plan?.write !== undefined && problems.length === 0;
  return [
    ofGate(object, gate),
    ...(overruled.length > 0
      ? [statement(`MaintenanceWindow ${someOf(overruled)} selects it too, but has a lower priority.`)]
      : []),
    ...(plan?.state === 'PausedByOthers' ? [statement('Someone else has paused it, so no window resumes it.')] : []),
    ...problems.map((problem) => statement(withFullStop(problem))),
    ...(lags
      ? [statement('The override controller has not acted on this yet.', 'If that lasts, run `cronresource doctor`.')]
      : []),
  ];
}
