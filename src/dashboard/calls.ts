/** What the page can ask, each with the schema of its body. */
import type { TSchema } from 'typebox';
import { MAINTENANCE_WINDOW } from '../api/maintenance-window.ts';
import { choice, fields, integer, list, mapOf, optional, text } from '../api/schema.ts';
import { OperateError } from '../operate/errors.ts';
import { END_OF_TIME, MINUTE } from '../time/instants.ts';
import { act, preview } from './actions.ts';
import { attentionOf } from './attention.ts';
import type { Board } from './board.ts';
import { POLICY_KEY } from './keys.ts';
import { offersFor, READ_ONLY } from './offers.ts';
import { type Calls, LONGEST_RANGE, LONGEST_TRIAL, type Range, VERBS } from './protocol.ts';
import { SavingsEstimator } from './savings.ts';
import { schedulePageOf } from './schedule-page.ts';
import type { Clock } from './simulated.ts';
import { StartCounter, startsIn } from './timeline/starts.ts';
import { trialOf } from './trial.ts';

export type Handlers = {
  [Name in keyof Calls]: {
    body: TSchema;
    answer(
      body: Parameters<Calls[Name]>[0],
      signal: AbortSignal,
    ): ReturnType<Calls[Name]> | Promise<ReturnType<Calls[Name]>>;
  };
};

const instant = integer('', { minimum: 0, maximum: END_OF_TIME });
const RANGE = { from: instant, to: instant };
const FRAME = { ...RANGE, columns: integer('', { minimum: 1, maximum: 2000 }) };
const KEY = { key: text() };
const TYPED = ['from', 'to', 'maxParallel', 'duration', 'slots', 'scheduleName', 'reason'];
const REQUEST = {
  ...KEY,
  verb: choice('', VERBS),
  terms: optional(
    fields('', {
      variables: optional(mapOf('', text())),
      ...Object.fromEntries(TYPED.map((name) => [name, optional(text())])),
    }),
  ),
};

function checked<T extends Range>(range: T): T {
  if (range.from < range.to && range.to - range.from <= LONGEST_RANGE) return range;
  throw new OperateError('Usage', 'a range lasts from a millisecond to 32 days');
}

export function handlersFor(board: Board, clock?: Clock): Handlers {
  const [counter, forecaster] = [new StartCounter(), new SavingsEstimator(board)];
  /** A ClusterScheduledScaling is not counted, because its copies are. */
  const starting = (keys = board.rows.map(({ key }) => key)): string[] =>
    keys.filter((key) => !key.startsWith(POLICY_KEY));
  const writing = <T>(write: () => Promise<T>): Promise<T> => {
    if (board.options.readOnly) throw new OperateError('Forbidden', READ_ONLY);
    return clock ? clock.inTurn(write) : write();
  };
  return {
    lanes: {
      body: fields('', { ...FRAME, keys: list('', text(), { maxItems: 500 }) }),
      answer: ({ keys, ...frame }) => Object.fromEntries(keys.map((key) => [key, board.marks(key, checked(frame))])),
    },
    starts: {
      body: fields('', { ...RANGE, keys: optional(list('', text())) }),
      answer({ keys, ...range }, signal) {
        const timetables = function* () {
          for (const key of starting(keys)) yield board.timetables(key);
        };
        return counter.count(timetables(), checked(range), board.view.now, signal);
      },
    },
    due: {
      body: fields('', { minute: integer('', { minimum: 0, maximum: Math.floor(END_OF_TIME / MINUTE) }) }),
      answer: ({ minute }) => starting().filter((key) => startsIn(board.timetables(key), minute, board.view.now)),
    },
    attention: { body: fields('', {}), answer: () => attentionOf(board) },
    schedule: {
      body: fields('', KEY),
      answer: ({ key }) => schedulePageOf(board.cluster, key, board.view.ofKind(MAINTENANCE_WINDOW.kind)),
    },
    savings: { body: fields('', {}), answer: () => forecaster.page() },
    trial: {
      body: fields('', { ...FRAME, text: text('', { maxLength: LONGEST_TRIAL }) }),
      answer: ({ text, ...frame }) => trialOf(text, board.view.calendars, checked(frame), board.cluster.now()),
    },
    offers: { body: fields('', KEY), answer: ({ key }) => offersFor(board.cluster, key, board.options.readOnly) },
    preview: { body: fields('', REQUEST), answer: (request) => writing(() => preview(board.cluster, request)) },
    act: {
      body: fields('', { ...REQUEST, confirmed: list('', text()) }),
      answer: (request) => writing(() => act(board.cluster, request)).finally(() => board.refresh()),
    },
    clock: {
      body: fields('', { by: optional(integer('', { minimum: 1, maximum: LONGEST_RANGE })) }),
      answer({ by }) {
        if (!clock) throw new OperateError('Usage', 'only the clock of a simulation can be moved');
        return clock.inTurn(async () => ({ note: await (by === undefined ? clock.restart() : clock.advance(by)) }));
      },
    },
  };
}
