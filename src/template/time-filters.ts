/** What may follow a time in a placeholder: `|add:-1d|format:%Y-%m-%d`. */
import { attempt, quote, SpecError } from '../api/problems.ts';
import { parseDuration } from '../time/duration.ts';
import { DAY, formatTime } from '../time/instants.ts';
import { KNOWN_DIRECTIVES, strftime, unknownDirective } from '../time/strftime.ts';
import type { Zone } from '../time/zone.ts';

export interface Moment {
  instant: number;
  zone: Zone;
  /** If true, the value is the whole day that begins at `instant`. */
  isDate?: boolean;
}

/** Each moves a time by 200 years at most, so that every result has a year of four digits. */
const MAX_FILTERS = 4;
const AMOUNT = /^([+-]?) *((?:\d+[wd] *)*)([^wd]*)$/;

function refuse(problem: string): never {
  throw new SpecError('', problem);
}

function lengthOf(part: string): number | SpecError {
  return /^(0+[wdhms] *)*$/.test(part) ? 0 : attempt(() => parseDuration(part, ''));
}

/** Adds days first, keeping the wall-clock time. Hours, minutes and seconds are then added as elapsed time. */
function add({ instant, zone, isDate }: Moment, amount: string): Moment {
  const [, sign, calendarPart = '', elapsedPart = ''] = AMOUNT.exec(amount) ?? [];
  const [days, elapsed] = [lengthOf(calendarPart), lengthOf(elapsedPart)];
  if (calendarPart + elapsedPart === '' || days instanceof SpecError || elapsed instanceof SpecError) {
    refuse(`cannot add ${quote(amount)}; write whole w and d, then h, m and s, up to 100 years: -1d, 2w or -1d12h`);
  }
  if (isDate && elapsed > 0) refuse(`cannot add ${quote(amount)} to a date; write days, or use run.startTime`);
  const direction = sign === '-' ? -1 : 1;
  const wall = isDate ? zone.dayOf(instant) * DAY : zone.toWall(instant);
  // With no days to add, skip the conversion to wall time, which would lose track of which pass of a repeated hour this
  // is.
  const moved = days === 0 ? instant : zone.toInstant(wall + direction * days);
  return { instant: moved + direction * elapsed, zone, isDate };
}

function format({ instant, zone }: Moment, pattern: string): string {
  if (!pattern.includes('%')) refuse(`the format ${quote(pattern)} has no % in it; write one such as %Y-%m-%d`);
  if (/^(["']).*\1$/.test(pattern)) refuse('a format takes no quotes, even if it has spaces');
  const unknown = unknownDirective(pattern);
  if (unknown) refuse(`a format cannot hold ${quote(unknown)}; use ${KNOWN_DIRECTIVES.join(' ')}`);
  return strftime(pattern, instant, zone);
}

/** The text of a moment after `filters`. Throws a SpecError without a field. */
export function filtered(start: Moment, filters: string[] = []): string {
  if (filters.length > MAX_FILTERS) refuse(`it has ${filters.length} filters; the limit is ${MAX_FILTERS}`);
  let moment = start;
  for (const [place, filter] of filters.entries()) {
    const [, name, argument = ''] = /^ *(add|format) *:(.*)$/s.exec(filter) ?? [];
    if (name === undefined) refuse(`${quote(filter.trim())} is not a filter; write add:-1d or format:%Y-%m-%d`);
    if (name === 'add') moment = add(moment, argument.trim());
    else if (place < filters.length - 1) refuse('format must be the last filter');
    else return format(moment, argument.trim());
  }
  return moment.isDate ? strftime('%F', moment.instant, moment.zone) : formatTime(moment.instant);
}
