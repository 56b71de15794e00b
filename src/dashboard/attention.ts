import { awaitingApproval } from '../operate/actions/approval.ts';
import type { Schedule } from '../operate/schedules.ts';
import type { View } from '../operate/view.ts';
import { explanationOf, type Statement } from '../operate/why/explanation.ts';
import { explain, explainRun } from '../operate/why/present.ts';
import { withContext } from '../text/commands.ts';
import type { Boards } from './boards.ts';
import { byPlace, keyOf } from './keys.ts';
import type { Attention } from './protocol.ts';
import { recentMisses } from './rows.ts';

/** The list is limited because, when the controller is down, every schedule has the same problem. */
const MOST_PROBLEMS = 200;

export function whyOf(schedule: Schedule, view: View, refusals: Statement[] = []): Statement {
  const misses = recentMisses(schedule, view.now).map((entry) => explainRun(schedule, { ...entry, state: 'Missed' }));
  const { sentences, cures } = explanationOf('', [explain(schedule, view, refusals), ...misses]);
  return { sentences, cures };
}

/** Makes the commands in an explanation act on this context. */
export function inContext({ sentences, cures }: Statement, context: string | undefined): Statement {
  return {
    sentences: sentences.map((sentence) => withContext(sentence, context)),
    cures: cures.map((cure) => withContext(cure, context)),
  };
}

export function attentionOf(boards: Boards): Attention {
  const approvals = boards.each.flatMap(({ view, clusterInKeys: cluster }) =>
    awaitingApproval(view).map((optOut) => ({
      ...optOut,
      target: keyOf({ ...optOut.targetRef, namespace: optOut.namespace, cluster }),
    })),
  );
  // If the user may not list opt-outs, a schedule that awaits an approval is listed with the other problems.
  const asked = new Set(approvals.map(({ target }) => target));
  const troubled = boards.rows
    .filter(({ key, attention }) => attention.some((reason) => reason !== 'AwaitsApproval' || !asked.has(key)))
    .sort(byPlace);
  return {
    approvals,
    troubles: troubled.slice(0, MOST_PROBLEMS).map((row) => {
      const board = boards.of(row.key);
      return { row, ...inContext(whyOf(board.find(row.key) as Schedule, board.view), board.options.context) };
    }),
    more: Math.max(0, troubled.length - MOST_PROBLEMS),
  };
}
