/** Decides which events of a published calendar are days off, which are working days, and which are neither. */
import { quote, someOf } from '../../api/problems.ts';
import type { Warn } from '../../documents/findings.ts';
import { counted } from '../../text/terminal.ts';
import type { CalendarEvent } from './ical-events.ts';

export interface EventChoice {
  /** Events with one of these in their name, description or categories are left out. */
  except?: string[];
  /** Events with one of these in their name or categories are working days. */
  working?: string[];
}

export interface SortedEvents {
  daysOff: CalendarEvent[];
  workingDays: CalendarEvent[];
  observances: CalendarEvent[];
}

/** How calendars name a weekend day that is worked in exchange for a holiday: in English, Chinese, Russian and Hungarian. */
const WORKING_DAY = /(?<!non[- ]?)work(ing)? ?(day|saturday|sunday)|[补補上]班|[(（]班[)）]|(?<!не)рабоч|munkanap/i;

const has = (texts: string[], part: string): boolean =>
  texts.join('\n').normalize().toLowerCase().includes(part.normalize().toLowerCase());
const labelsOf = ({ summary, categories }: CalendarEvent): string[] => [summary, ...categories];
const textsOf = (event: CalendarEvent): string[] => [...labelsOf(event), event.description];

/** Publishers put the type of a day in its categories, or in the first line of its description. */
const typeOf = ({ description, categories }: CalendarEvent): string =>
  [description.trim().split('\n')[0], ...categories].join('\n');
const mentionsObservance = (event: CalendarEvent): boolean => /\bobservances?\b(?! of\b)/i.test(typeOf(event));
/** Google lists days such as Valentine's beside the public holidays. */
const isObservance = (event: CalendarEvent): boolean =>
  mentionsObservance(event) && !/\bholiday\b/i.test(typeOf(event));

export const namesOf = (events: CalendarEvent[]): string =>
  someOf([...new Set(events.map(({ summary }) => quote(summary)))]);

export function sortEvents(
  events: CalendarEvent[],
  { except = [], working = [] }: EventChoice,
  warn: Warn,
): SortedEvents {
  for (const part of except.filter((each) => !events.some((event) => has(textsOf(event), each))))
    warn('--except', `no event has ${quote(part)}`);
  for (const part of working.filter((each) => !events.some((event) => has(labelsOf(event), each))))
    warn('--working', `no event has ${quote(part)} in its name or categories`);
  const sorted: SortedEvents = { daysOff: [], workingDays: [], observances: [] };
  const unclear: CalendarEvent[] = [];
  for (const event of events.filter((each) => !except.some((part) => has(textsOf(each), part)))) {
    if (working.some((part) => has(labelsOf(event), part))) sorted.workingDays.push(event);
    else if (WORKING_DAY.test(event.summary)) unclear.push(event);
    else sorted[isObservance(event) ? 'observances' : 'daysOff'].push(event);
  }
  if (unclear.length > 0) {
    const advice = 'To import them as workingDates, pass a part of their name to --working';
    warn(
      'VEVENT',
      `left out ${counted(unclear.length, 'event')} named like a working day: ${namesOf(unclear)}. ${advice}`,
    );
  }
  const mixed = sorted.daysOff.filter(mentionsObservance);
  if (mixed.length > 0) {
    const advice = 'To leave them out, pass --except observance';
    warn(
      'VEVENT',
      `imported as days off, although described as both a holiday and an observance: ${namesOf(mixed)}. ${advice}`,
    );
  }
  return sorted;
}
