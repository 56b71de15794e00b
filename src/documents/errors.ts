/** The input was read, and something in it is wrong. */
export const EXIT_INVALID = 1;
/** The command could not do its work: a wrong flag, a missing file, a port that is taken. */
export const EXIT_USAGE = 2;

/** Ends a command with one line on standard error, and no stack. */
export class UsageError extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode = EXIT_USAGE) {
    super(message);
    this.exitCode = exitCode;
  }
}
