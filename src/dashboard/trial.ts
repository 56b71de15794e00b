/** Checks a text as `validate` does, and draws its schedules as if they were applied now. */
import type { KubeObject } from '../api/objects.ts';
import { UsageError } from '../documents/errors.ts';
import { type Document, parseDocuments } from '../documents/read.ts';
import { objectInWords } from '../explain/object-words.ts';
import { occurrences } from '../forecast/occurrences.ts';
import { type Inspected, inspect, requireSome } from '../inspect/inspect.ts';
import { isSchedule, type Schedule } from '../operate/schedules.ts';
import { summarize } from '../time/calendar.ts';
import { formatTime } from '../time/instants.ts';
import { keyOfObject } from './keys.ts';
import type { Frame, Problem, Trial } from './protocol.ts';
import { timingsOf } from './schedule-page.ts';
import { marksOf } from './timeline/lane.ts';

const FILE = 'editor';
const MOST_SCHEDULES = 100;

function drawn(inspected: Inspected, frame: Frame, now: number): Trial['schedules'][number] {
  const { timetables } = inspected;
  // An object pasted from a cluster has a status and a creation time. They are ignored, so that it is drawn as new.
  const metadata = { ...inspected.object.metadata, creationTimestamp: new Date(now).toISOString() };
  const schedule = { ...inspected.object, metadata, status: undefined } as Schedule;
  const short = timetables.map(({ name, summary, schedule }) => name ?? summary ?? summarize(schedule)).join(', ');
  const { name, namespace } = metadata;
  const words = timingsOf(inspected.object as Schedule, timetables).map(
    (timing) => `${timing.name ? `${timing.name} (${timing.role}): ` : ''}${timing.sentences.join(' ')}`,
  );
  const starts = timetables.map((one) => (one.halted ? undefined : occurrences(one, now).next().value?.start));
  const next = Math.min(...starts.filter((start) => start >= now));
  return {
    row: {
      key: keyOfObject(schedule),
      kind: schedule.kind,
      namespace,
      name,
      schedule: short,
      state: '',
      next: Number.isFinite(next) ? { action: 'slot', time: formatTime(next) } : undefined,
      attention: [],
    },
    // A slot of this very instant is to come, too.
    marks: marksOf(schedule, timetables, { runs: [], changes: [] }, frame, now - 1),
    sentences: [...words, ...objectInWords(inspected)],
  };
}

function problemOf({ message }: UsageError): Problem {
  const [, line = 1, text = message] = new RegExp(`^${FILE}(?::(\\d+))?: (.*)`, 's').exec(message) ?? [];
  return { severity: 'error', line: Number(line), message: text };
}

/** `calendars` are the cluster's. One of the same name in the text takes its place. */
export function trialOf(text: string, calendars: KubeObject[], frame: Frame, now: number): Trial {
  if (text.trim() === '') return { problems: [], schedules: [] };
  try {
    const documents = parseDocuments(text, FILE);
    const own = new Set(documents.map(({ object }) => keyOfObject(object)));
    const lent = calendars
      .filter((one) => !own.has(keyOfObject(one)))
      .map((object): Document => ({ file: '', object }));
    const inspection = inspect([...lent, ...documents], { now, namespace: 'default', schemaSeverity: 'error' });
    requireSome({ ...inspection, checked: inspection.checked - lent.length }, documents);
    const problems = inspection.findings
      .filter(({ file }) => file === FILE)
      .map(({ severity, line = 1, field, message }) => ({ severity, line, message: `${field}: ${message}` }));
    const schedules = inspection.valid.filter(({ object }) => isSchedule(object));
    const [first] = schedules.slice(MOST_SCHEDULES);
    const message = `only the first ${MOST_SCHEDULES} schedules are drawn; \`cronresource dashboard FILE\` shows any number`;
    return {
      problems: first ? [...problems, { severity: 'warning', line: first.document.line ?? 1, message }] : problems,
      schedules: schedules.slice(0, MOST_SCHEDULES).map((inspected) => drawn(inspected, frame, now)),
    };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { problems: [problemOf(error)], schedules: [] };
  }
}
