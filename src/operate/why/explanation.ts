/** A few sentences. Times in them are RFC 3339 in UTC, and commands stand in backticks. */
export interface Explanation {
  /** `CronResource shop/nightly` */
  subject: string;
  sentences: string[];
  /** What to do, if the user wants it otherwise. */
  cures: string[];
}

export type ExplanationPart = Pick<Explanation, 'sentences' | 'cures'>;

export const account = (sentence: string, ...cures: (string | undefined | false)[]): ExplanationPart => ({
  sentences: [sentence],
  cures: cures.filter((cure) => typeof cure === 'string'),
});

export function explanationOf(subject: string, accounts: ExplanationPart[]): Explanation {
  const all = (key: keyof ExplanationPart): string[] => [...new Set(accounts.flatMap((one) => one[key]))];
  return { subject, sentences: all('sentences'), cures: all('cures') };
}

/** Ends a message, which may or may not be a sentence already. */
export const stopped = (text: string): string => (/[.?!]$/.test(text) ? text : `${text}.`);
