/**
 * The status of a MaintenanceWindow. The hook server computes the phase, the times and the conditions. The override
 * server writes `status.targets`, which the hook passes on and judges.
 */

import type { Verdict } from '../../api/conditions.ts';
import type { MaintenanceWindowStatus, WindowPhase } from '../../api/maintenance-window.ts';
import type { Observation, Plan } from '../../api/planning.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { conditionsAt, notReady, ready, undecided } from '../../template/readiness.ts';
import { holidayVerdict } from '../../time/holidays.ts';
import { Alarm, SECOND, timeOf, wholeSecond } from '../../time/instants.ts';
import { compileWindow, type Window } from './compile.ts';
import { scheduledGate } from './gate.ts';
import { pausedRefsOf } from './scope.ts';

export interface WindowState extends Pick<MaintenanceWindowStatus, 'closeTime' | 'nextOpenTime'> {
  phase: WindowPhase;
  wakeAt?: number;
}

/** The state of one window, without regard to others. */
export function stateOf(window: Window, now: number): WindowState {
  if (window.problem) return { phase: 'Invalid' };
  if (window.paused) return { phase: 'Paused' };
  const { status, freezeAt, wakeAt } = scheduledGate([window], now);
  if (!status) return { phase: 'Open', closeTime: timeOf(freezeAt), wakeAt };
  const { open, frozen, closeTime, nextOpenTime } = status;
  return { phase: open ? 'Open' : frozen ? 'Frozen' : 'Closed', closeTime, nextOpenTime, wakeAt };
}

export function describeState({ phase, closeTime, nextOpenTime }: WindowState): string {
  if (phase === 'Open') return closeTime ? `It is open until ${closeTime}.` : 'It is open.';
  if (phase === 'Paused') return 'It is paused, so the gates of all that it selects are closed.';
  const until = nextOpenTime ? `opens at ${nextOpenTime}` : 'is not due to open again';
  return `It is ${phase.toLowerCase()}, and ${until}.`;
}

/** How long the override controller may take to act on all the targets of a window that opens or closes. */
const ANSWER_TIMEOUT = 90 * SECOND;

const UNANSWERED = notReady(
  'TargetsNotUpdated',
  'The override controller, which pauses and resumes the targets, does not answer. Check that it is installed and that its Pods are running.',
);

function targetsVerdict(
  { parent, now }: Observation<MaintenanceWindowStatus>,
  phase: WindowPhase,
  alarm: Alarm,
): Verdict | undefined {
  const targets = parent.status?.targets;
  if (targets && targets.observedGeneration === parent.metadata.generation && targets.phase === phase) {
    const [first, ...more] = targets.problems ?? [];
    const others = more.length > 0 ? ' status.targets.problems has more.' : '';
    return first && notReady(first.reason, `${first.target}: ${first.message}.${others}`);
  }
  const stored = conditionOf(parent);
  const deadline =
    (stored?.status === 'Unknown' ? Date.parse(stored.lastTransitionTime) : wholeSecond(now)) + ANSWER_TIMEOUT;
  if (now >= deadline || stored?.reason === UNANSWERED.reason) return UNANSWERED;
  alarm.set(deadline);
  return undecided('Progressing', 'Waiting for the override controller to pause or resume the targets.');
}

export function planWindow(observation: Observation<MaintenanceWindowStatus>): Plan<MaintenanceWindowStatus> {
  const { parent, related, now } = observation;
  const window = compileWindow(parent, related);
  const { wakeAt, ...state } = stateOf(window, now);
  const calendars = holidayVerdict(window.holidays, now);
  const alarm = new Alarm(now);
  alarm.set(wakeAt, calendars.wakeAt);
  const { problem } = window;
  const hasTargets = pausedRefsOf(window.scope).length > 0;
  const verdict = problem
    ? notReady(problem.reason, `${problem.message}. The window does not open until this is corrected.`)
    : ((hasTargets ? targetsVerdict(observation, state.phase, alarm) : undefined) ??
      ready(state.phase, describeState(state)));
  const status = {
    observedGeneration: parent.metadata.generation,
    ...state,
    targets: hasTargets ? parent.status?.targets : undefined,
    conditions: conditionsAt(now, parent, { Ready: verdict, CalendarsCurrent: calendars.verdict }),
  };
  return { status, children: [], decisions: [], wakeAt: alarm.at };
}
