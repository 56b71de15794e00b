/** `status` for several contexts. All clusters are read at once, and each is printed when it has answered. */
import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT_INVALID } from '../../documents/errors.ts';
import { type Obstacle, OperateError } from '../../operate/errors.ts';
import { withContext } from '../../text/commands.ts';
import { printLines } from '../../text/terminal.ts';
import { SECOND } from '../../time/instants.ts';
import type { Output } from './output.ts';
import type { Session } from './session.ts';
import { detailLines, overrideLines, overviewHead, overviewRow, tableInZone } from './status-lines.ts';
import { needsAttention, readStatus, type StatusReport } from './status-report.ts';
import { EXIT_CODES, type Several } from './verb.ts';

type Answer = { context: string } & (
  | { session: Session; report: StatusReport; error?: undefined }
  | { report?: undefined; error: OperateError }
);

/** Clusters that answer within this time of each other are printed together, in order and with the same column widths. */
const BATCH_TIME = SECOND;

const stateOf = (obstacle: Obstacle): string => (obstacle === 'Unreachable' ? 'Unavailable' : obstacle);

async function ask({ output, open }: Several, context: string, name: string | undefined): Promise<Answer> {
  let session: Session | undefined;
  try {
    session = await open(context);
    const timeout = sleep(output.answerTime, undefined, { ref: false }).then(() => {
      throw new OperateError('Unreachable', `no answer in ${output.answerTime / SECOND} s`);
    });
    return { context, session, report: await Promise.race([readStatus(session, name), timeout]) };
  } catch (error) {
    if (error instanceof OperateError) return { context, error };
    throw error;
  } finally {
    session?.cluster.close();
  }
}

/** The answers as they arrive. */
async function* batchesOf(requests: Promise<Answer>[]): AsyncIterable<Answer[]> {
  const arrived = new Map<Promise<Answer>, Answer>();
  const everything = Promise.all(requests.map(async (request) => void arrived.set(request, await request)));
  for (let pending = requests; pending.length > 0; ) {
    await Promise.race([everything, ...pending]);
    await Promise.race([everything, sleep(BATCH_TIME, undefined, { ref: false })]);
    const batch = pending.flatMap((request) => arrived.get(request) ?? []);
    pending = pending.filter((request) => !arrived.has(request));
    yield batch;
  }
}

function rowsOf(answer: Answer): (string | undefined)[][] {
  if (answer.error) return [[answer.context, '-', '-', stateOf(answer.error.obstacle), '-', '-', '-', '-']];
  const now = answer.session.cluster.now();
  return answer.report.summaries.map((summary) => [answer.context, ...overviewRow(summary, now)]);
}

function detailOf(answer: Answer): string[] {
  const { context, report } = answer;
  const lines = answer.error
    ? [stateOf(answer.error.obstacle)]
    : report?.detail && detailLines(answer.session, report.detail).map((line) => withContext(line, context));
  return [`=== Cluster ${context}`, ...(lines ?? []), ''];
}

function printProblems(output: Output, answer: Answer): void {
  const { context } = answer;
  if (answer.error) {
    printLines([`error: ${context}: ${answer.error.message}`], process.stderr);
    return;
  }
  output.warn(answer.report.gaps.map((gap) => `${context}: ${gap}`));
  if (answer.report.summaries.length === 0) {
    printLines([`${context}: there are no schedules ${answer.session.where}`], process.stderr);
  }
}

export async function statusOfClusters(several: Several, name: string | undefined, check: boolean): Promise<void> {
  const { output, contexts } = several;
  if (name !== undefined) output.requireNoSelection();
  const requests = contexts.map((context) => ask(several, context, name));
  const longestName = Math.max(...contexts.map(({ length }) => length));
  const rows: (string | undefined)[][] = [['CLUSTER'.padEnd(longestName), ...overviewHead(output)]];
  let printed = 0;
  for await (const batch of batchesOf(requests)) {
    if (output.options.output === 'text' && name !== undefined) output.say(batch.flatMap(detailOf));
    else if (output.options.output === 'text') {
      rows.push(...batch.flatMap(rowsOf));
      output.say(tableInZone(output, rows).slice(printed));
      printed = rows.length;
    }
    for (const answer of batch) printProblems(output, answer);
  }
  const answers = await Promise.all(requests);
  const overrides = answers.flatMap(({ context, report }) =>
    (report?.overrides ?? []).map((one) => ({ cluster: context, ...one })),
  );
  output.print(
    {
      clusters: answers.map(({ context, error }) => ({ name: context, error: error?.message })),
      schedules: answers.flatMap(({ context, report }) =>
        (report?.detail ? [report.detail] : (report?.summaries ?? [])).map((one) => ({ cluster: context, ...one })),
      ),
      ...(overrides.length > 0 && { overrides }),
    },
    () => overrideLines(output, overrides),
  );
  const exitCodeOf = ({ error, report }: Answer): number =>
    error ? EXIT_CODES[error.obstacle] : check && needsAttention(report) ? EXIT_INVALID : 0;
  process.exitCode = Math.max(...answers.map(exitCodeOf));
}
