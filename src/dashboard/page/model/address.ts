/** The state of the page that is kept in the URL. An invalid parameter is read as its default. */
import { attempt, SpecError } from '../../../api/problems.ts';
import { DAY, END_OF_TIME, formatTime, HOUR } from '../../../time/instants.ts';
import { parseZone, type Zone } from '../../../time/zone.ts';

export const SCREENS = ['timeline', 'attention', 'savings', 'try', 'schedule'] as const;
export const SPANS = { hour: HOUR, '6h': 6 * HOUR, day: DAY, week: 7 * DAY, month: 30 * DAY } as const;
export const SHOWS = ['all', 'attention', 'active', 'asleep', 'stopped'] as const;

export type Span = keyof typeof SPANS;

export interface Address {
  screen: (typeof SCREENS)[number];
  /** The key of the schedule that is shown. */
  key: string;
  span: Span;
  /** The left edge of the timeline. Without it, the timeline moves with the clock. */
  from?: number;
  /** Empty for the browser's time zone. */
  zone: string;
  search: string;
  kind: string;
  cluster: string;
  namespace: string;
  show: (typeof SHOWS)[number];
  /** Only the schedules that start in the minute of this instant. */
  at?: number;
  /** The groups that are folded. */
  folded: string[];
  /** Prices, as typed. */
  cpu: string;
  memory: string;
}

export function zoneNamed(name: string): Zone | undefined {
  const zone = attempt(() => parseZone(name, ''));
  return zone instanceof SpecError ? undefined : zone;
}

export function parseAddress(query: string): Address {
  const given = new URLSearchParams(query);
  const text = (name: string): string => given.get(name) ?? '';
  const oneOf = <T extends string>(name: string, all: readonly T[], usual: T): T =>
    all.find((one) => one === text(name)) ?? usual;
  const instant = (name: string): number | undefined => {
    const time = /^\d{4}-\d\d-\d\d/.test(text(name)) ? Date.parse(text(name)) : Number.NaN;
    return time >= 0 && time < END_OF_TIME - 40 * DAY ? time : undefined;
  };
  return {
    screen: oneOf('screen', SCREENS, 'timeline'),
    key: text('key'),
    span: oneOf('span', Object.keys(SPANS) as Span[], 'week'),
    from: instant('from'),
    zone: zoneNamed(text('zone')) ? text('zone') : '',
    search: text('search'),
    kind: text('kind'),
    cluster: text('cluster'),
    namespace: text('namespace'),
    show: oneOf('show', SHOWS, 'all'),
    at: instant('at'),
    folded: text('folded').split(',').filter(Boolean),
    cpu: text('cpu'),
    memory: text('memory'),
  };
}

const USUAL = parseAddress('');

export function formatAddress(address: Address): string {
  const kept = { ...address, key: address.screen === 'schedule' ? address.key : '' };
  const parts = Object.entries(kept).flatMap(([name, value]) => {
    if (String(value) === String(USUAL[name as keyof Address])) return [];
    const text = typeof value === 'number' ? formatTime(value) : String(value).toWellFormed();
    return `${name}=${encodeURIComponent(text).replace(/%(2F|3A|2C)/g, decodeURIComponent)}`;
  });
  return parts.length > 0 ? `/?${parts.join('&')}` : '/';
}
