import { awaitingApproval } from '../operate/actions/approval.ts';
import type { Schedule } from '../operate/schedules.ts';
import type { View } from '../operate/view.ts';
import { explanationOf, type Statement } from '../operate/why/explanation.ts';
import { explain, explainRun } from '../operate/why/present.ts';
import type { Board } from './board.ts';
import { byPlace, keyOf } from './keys.ts';
import type { Attention } from './protocol.ts';
import { recentMisses } from './rows.ts';

/** The list is limited because, when the controller is down, every schedule has the same problem. */
const MOST_PROBLEMS = 200;

export function whyOf(schedule: Schedule, view: View): Statement {
  const misses = recentMisses(schedule, view.now).map((entry) => explainRun(schedule, { ...entry, state: 'Missed' }));
  const { sentences, cures } = explanationOf('', [explain(schedule, view), ...misses]);
  return { sentences, cures };
}

export function attentionOf(board: Board): Attention {
  const { view } = board;
  const approvals = awaitingApproval(view).map((optOut) => ({
    ...optOut,
    target: keyOf({ ...optOut.targetRef, namespace: optOut.namespace }),
  }));
  // If the user may not list opt-outs, a schedule that awaits an approval is listed with the other problems.
  const asked = new Set(approvals.map(({ target }) => target));
  const troubled = board.rows
    .filter(({ key, attention }) => attention.some((reason) => reason !== 'AwaitsApproval' || !asked.has(key)))
    .sort(byPlace);
  return {
    approvals,
    troubles: troubled.slice(0, MOST_PROBLEMS).map((row) => ({ row, ...whyOf(board.find(row.key) as Schedule, view) })),
    more: Math.max(0, troubled.length - MOST_PROBLEMS),
  };
}
