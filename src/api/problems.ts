export type InvalidReason =
  | 'InvalidSpec'
  | 'TemplateNotFound'
  | 'TemplateNotShared'
  | 'VersionNotFound'
  | 'VersionDisabled'
  | 'KindNotDeclared'
  | 'KindNotEnabled'
  | 'CalendarNotFound'
  | 'InvalidCalendar';

/** A user's mistake. It reaches them as the `Ready` condition or a line of `validate`, never as a 500. */
export class SpecError extends Error {
  readonly field: string;
  readonly problem: string;
  readonly reason: InvalidReason;

  constructor(field: string, problem: string, reason: InvalidReason = 'InvalidSpec') {
    super(`${clip(field, 300)}: ${clip(problem, 700)}`);
    this.field = field;
    this.problem = problem;
    this.reason = reason;
  }
}

/** The result of `compile`, or the SpecError that it threw. Any other error is a bug, and is rethrown. */
export function attempt<T>(compile: () => T): T | SpecError {
  try {
    return compile();
  } catch (error) {
    if (error instanceof SpecError) return error;
    throw error;
  }
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** A user's value, escaped and short enough for a message. Maps and lists may hold secrets, so only their type shows. */
export function quote(value: unknown): string {
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'a map';
  return typeof value === 'string' ? JSON.stringify(clip(value, 80)) : String(value);
}

/** The first few of many names, for a message. */
export function someOf(names: readonly string[], most = 3): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
