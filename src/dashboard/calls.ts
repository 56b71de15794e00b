/** What the page can ask, each with the schema of its body. */
import type { TSchema } from 'typebox';
import { choice, fields, integer, list, mapOf, optional, text } from '../api/schema.ts';
import type { Timetable } from '../forecast/timetable.ts';
import { OperateError } from '../operate/errors.ts';
import type { Schedule } from '../operate/schedules.ts';
import { END_OF_TIME, MINUTE } from '../time/instants.ts';
import { act, preview } from './actions.ts';
import { attentionOf, inContext } from './attention.ts';
import type { Boards } from './boards.ts';
import { logTailOf } from './failures.ts';
import { POLICY_KEY } from './keys.ts';
import { offersFor, READ_ONLY } from './offers.ts';
import { type Calls, LONGEST_RANGE, LONGEST_TRIAL, type Range, VERBS } from './protocol.ts';
import { savingsOfClusters } from './savings-of-clusters.ts';
import { getByKey, schedulePageOf } from './schedule-page.ts';
import type { Clock } from './simulated.ts';
import { gateObjectsIn } from './timeline/freezes.ts';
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
const TYPED = ['from', 'to', 'maxParallel', 'duration', 'slots', 'scheduleName', 'choice', 'reason'];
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

export function handlersFor(boards: Boards, clock?: Clock): Handlers {
  const counter = new StartCounter();
  const timetablesOf = (key: string): Timetable[] => boards.find(key)?.timetables(key) ?? [];
  /** A ClusterScheduledScaling is not counted, because its copies are. */
  const starting = (keys = boards.rows.map(({ key }) => key)): string[] =>
    keys.filter((key) => !key.startsWith(POLICY_KEY));
  const writing = <T>(write: () => Promise<T>): Promise<T> => {
    if (boards.readOnly) throw new OperateError('Forbidden', READ_ONLY);
    return clock ? clock.inTurn(write) : write();
  };
  return {
    lanes: {
      body: fields('', { ...FRAME, keys: list('', text(), { maxItems: 500 }) }),
      answer({ keys, ...frame }) {
        checked(frame);
        return Object.fromEntries(keys.map((key) => [key, boards.find(key)?.marks(key, frame) ?? []]));
      },
    },
    starts: {
      body: fields('', { ...RANGE, keys: optional(list('', text())) }),
      answer({ keys, ...range }, signal) {
        const timetables = function* () {
          for (const key of starting(keys)) yield timetablesOf(key);
        };
        return counter.count(timetables(), checked(range), boards.now, signal);
      },
    },
    due: {
      body: fields('', { minute: integer('', { minimum: 0, maximum: Math.floor(END_OF_TIME / MINUTE) }) }),
      answer({ minute }) {
        const { now } = boards;
        return starting().filter((key) => startsIn(timetablesOf(key), minute, now));
      },
    },
    attention: { body: fields('', {}), answer: () => attentionOf(boards) },
    schedule: {
      body: fields('', KEY),
      async answer({ key }) {
        const board = boards.of(key);
        const page = await board.read((cluster) =>
          schedulePageOf(cluster, key, gateObjectsIn(board.view), boards.readOnly),
        );
        const row = { ...page.row, key, cluster: board.clusterInKeys };
        return { ...page, row, why: inContext(page.why, board.options.context) };
      },
    },
    savings: { body: fields('', {}), answer: savingsOfClusters(boards) },
    trial: {
      body: fields('', { ...FRAME, text: text('', { maxLength: LONGEST_TRIAL }) }),
      answer({ text, ...frame }) {
        const [{ view, now }] = boards.each;
        return trialOf(text, view.calendars, checked(frame), now);
      },
    },
    log: {
      body: fields('', { ...KEY, run: text() }),
      answer: ({ key, run }) =>
        boards.of(key).read(async (cluster) => logTailOf(cluster, (await getByKey(cluster, key)) as Schedule, run)),
    },
    offers: {
      body: fields('', KEY),
      answer: ({ key }) => boards.of(key).read((cluster) => offersFor(cluster, key, boards.readOnly)),
    },
    preview: {
      body: fields('', REQUEST),
      answer: (request) => writing(() => boards.of(request.key).read((cluster) => preview(cluster, request))),
    },
    act: {
      body: fields('', { ...REQUEST, confirmed: list('', text()) }),
      // Unlike a read, an action is not abandoned when the cluster falls silent, because it may have been carried out.
      answer: (request) =>
        writing(async () => {
          const board = boards.of(request.key);
          const result = await act(board.reachableCluster(), request).finally(() => board.refresh());
          return 'title' in result ? { ...result, title: board.attribute(result.title) } : result;
        }),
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
