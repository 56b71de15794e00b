/** How the page writes times, numbers and marks. */
import { wallClock } from '../../../text/wall-clock.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../../time/instants.ts';
import type { Zone } from '../../../time/zone.ts';
import type { Mark, MarkKind, Range } from '../../protocol.ts';

/** The reader's time zone, and the current time. */
export interface Here {
  zone: Zone;
  now: number;
}

/** `Tue 2 Mar`, with the year if that is far off. */
export function dayOf(instant: number, { zone, now }: Here): string {
  const { weekday, dayAndMonth, date } = wallClock(instant, zone);
  return `${weekday} ${dayAndMonth}${Math.abs(instant - now) > 180 * DAY ? ` ${date.slice(0, 4)}` : ''}`;
}

export const timeOf = (instant: number, here: Here): string =>
  `${dayOf(instant, here)} ${wallClock(instant, here.zone).time}`;

export function stretchOf({ from, to }: Range, here: Here): string {
  const isOneDay = here.zone.dayOf(from) === here.zone.dayOf(to);
  return `${timeOf(from, here)} – ${isOneDay ? wallClock(to, here.zone).time : timeOf(to, here)}`;
}

/** For the picture as a whole. */
export function titleOf({ from, to }: Range, here: Here): string {
  if (to - from <= 2 * DAY) return stretchOf({ from, to }, here);
  const [first, last] = [wallClock(from, here.zone), wallClock(to - 1, here.zone)];
  return `${first.dayAndMonth} – ${last.dayAndMonth} ${last.date.slice(0, 4)}`;
}

/** `in 2 h 5 min` or `3 d ago`. */
export function distanceOf(instant: number, now: number): string {
  const distance = Math.abs(instant - now);
  if (distance < SECOND) return 'now';
  const units: [number, string][] =
    distance >= DAY
      ? [
          [DAY, 'd'],
          [HOUR, 'h'],
        ]
      : distance >= MINUTE
        ? [
            [HOUR, 'h'],
            [MINUTE, 'min'],
          ]
        : [[SECOND, 's']];
  const parts = units.map(([size, name], index) => [
    Math.floor((index ? distance % (units[0]?.[0] as number) : distance) / size),
    name,
  ]);
  const words = parts
    .filter(([count]) => count)
    .flat()
    .join(' ');
  return instant > now ? `in ${words}` : `${words} ago`;
}

/** A sentence of the server's, cut into commands and text, with the times of the text in the reader's zone. */
export function partsOf(sentence: string, here: Here): { text: string; isCommand: boolean }[] {
  const local = (found: string): string =>
    Date.parse(found) >= 0 && !found.startsWith('"') ? timeOf(Date.parse(found), here) : found;
  return sentence.split(/`([^`]*)`/).map((text, index) => ({
    text: index % 2 ? text : text.replace(/"[^"]*"|\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z/g, local),
    isCommand: index % 2 === 1,
  }));
}

/** A message that begins with a field or a user's name keeps its spelling. */
export const sentenceOf = (text: string): string =>
  text.replace(/^[a-z](?=[a-z]* (?!may not))/, (first) => first.toUpperCase()) + (/[.?!]$/.test(text) ? '' : '.');

/** `TimedOut` as `Timed out`. */
export const spaced = (reason: string): string =>
  reason.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

export const numberOf = (value: number, digits = 0, least = 0): string =>
  value.toLocaleString('en-US', { maximumFractionDigits: digits, minimumFractionDigits: least });

export const counted = (count: number, noun: string): string => `${numberOf(count)} ${noun}${count === 1 ? '' : 's'}`;

export const KIND_NAMES: Record<MarkKind, string> = {
  run: 'Run',
  window: 'Window',
  sleep: 'Asleep',
  hold: 'Held',
  deployed: 'Deployed',
  gate: 'Gate open',
  optOut: 'Opt-out',
  holiday: 'Holiday',
  freeze: 'Freeze',
};

export function describe(
  { kind, state, start, end, band }: Mark,
  range: Range,
  here: Here,
): { what: string; when: string } {
  const name = band
    ? ({ run: 'Many slots', gate: 'Many openings' }[kind as string] ?? 'Many windows')
    : KIND_NAMES[kind];
  const isPlain = ['gate', 'optOut', 'holiday', 'freeze'].includes(kind);
  const how = { Planned: 'planned', Unrecorded: 'no record', Running: kind === 'run' ? 'running' : 'now' }[
    state as string
  ];
  // These marks are cut at the edges of the picture, so their real start or end is not known.
  const isCut = band || kind === 'deployed' || kind === 'freeze';
  const whenOf = (to: number): string => {
    const [isEarlier, isLater] = [isCut && start === range.from, isCut && to >= range.to];
    if (isLater) return isEarlier ? 'All the time' : `From ${timeOf(start, here)}`;
    return isEarlier ? `Until ${timeOf(to, here)}` : stretchOf({ from: start, to }, here);
  };
  return {
    what: isPlain ? name : `${name}: ${how ?? spaced(state).toLowerCase()}`,
    when: end === undefined ? timeOf(start, here) : whenOf(end),
  };
}

export type Mood = 'good' | 'busy' | 'asleep' | 'quiet' | 'warn' | 'bad';

const MOODS: [Mood, string[]][] = [
  ['good', ['Deployed', 'Open', 'Succeeded', 'True', 'added']],
  ['busy', ['Active', 'Running', 'Scheduled', 'GoingToSleep', 'Waking', 'changed']],
  ['asleep', ['Asleep', 'Destroyed']],
  [
    'warn',
    ['Paused', 'Suspended', 'Frozen', 'OptedOut', 'FailedToSleep', 'Pending', 'Missed', 'Warning', 'AwaitsApproval'],
  ],
  ['bad', ['Invalid', 'Stalled', 'Failed', 'TimedOut', 'Lost', 'Rejected', 'Refused', 'False', 'removed']],
];

export const moodOf = (state: string, otherwise: Mood = 'quiet'): Mood =>
  MOODS.find(([, states]) => states.includes(state))?.[0] ?? otherwise;
