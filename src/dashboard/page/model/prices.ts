import type { Amount, Saving } from '../../protocol.ts';

/** For a core and for a GiB, each for an hour. */
export type Prices = Partial<Amount>;

/** A currency sign may come along, `4¢` is 0.04, and a comma may be the decimal mark. */
export function parsePrice(typed: string): { price?: number; problem?: string } {
  const given = typed.normalize('NFKC').trim();
  const text = given.replace(/^\p{Sc}\s*|\s*\p{Sc}$/u, '');
  const parts = given.includes('¢') ? 100 : given.includes('₥') ? 1000 : 1;
  if (text === '') return {};
  if (/^[1-9]\d{0,2},\d{3}$/.test(text))
    return { problem: `Write ${text.replace(',', '')} or ${text.replace(',', '.')}: the comma could mean either.` };
  if (/^(\d{1,9}([.,]\d*)?|[.,]\d+)$/.test(text)) return { price: Number(text.replace(',', '.')) / parts };
  return { problem: 'Write a number such as 0.04.' };
}

/** Undefined while there is no price. */
export function worthOf(hours: Amount, { cores, gibibytes }: Prices): number | undefined {
  return (cores ?? gibibytes) === undefined
    ? undefined
    : hours.cores * (cores ?? 0) + hours.gibibytes * (gibibytes ?? 0);
}

export function totalOf(savings: Saving[], part: 'now' | 'soFar' | 'comingWeek'): Amount {
  const sum = (unit: keyof Amount): number => savings.reduce((total, saving) => total + saving[part][unit], 0);
  return { cores: sum('cores'), gibibytes: sum('gibibytes') };
}

/** Sorts by the coming week's saving, largest first: in money, or without prices in core hours. */
export function ranked(savings: Saving[], prices: Prices): (Saving & { share: number })[] {
  const weight = ({ comingWeek }: Saving): number => worthOf(comingWeek, prices) ?? comingWeek.cores;
  const most = savings.reduce((top, saving) => Math.max(top, weight(saving)), 0);
  return savings
    .map((saving) => ({ ...saving, share: most > 0 ? weight(saving) / most : 0 }))
    .sort((a, b) => b.share - a.share || (a.namespace < b.namespace ? -1 : 1));
}
