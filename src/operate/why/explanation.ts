/** A few sentences. Times in them are RFC 3339 in UTC, and commands stand in backticks. */
export interface Explanation {
  /** `CronResource shop/nightly` */
  subject: string;
  sentences: string[];
  /** What the user can do about it. */
  cures: string[];
}

export type Statement = Pick<Explanation, 'sentences' | 'cures'>;

export const statement = (sentence: string, ...cures: (string | undefined | false)[]): Statement => ({
  sentences: [sentence],
  cures: cures.filter((cure) => typeof cure === 'string'),
});

export function explanationOf(subject: string, statements: Statement[]): Explanation {
  const all = (key: keyof Statement): string[] => [...new Set(statements.flatMap((one) => one[key]))];
  return { subject, sentences: all('sentences'), cures: all('cures') };
}

/** Adds a full stop to a message that has none. */
export const withFullStop = (text: string): string => (/[.?!]$/.test(text) ? text : `${text}.`);
