import { CommanderError } from 'commander';
import { SpecError } from '../api/problems.ts';
import { EXIT_USAGE, UsageError } from '../documents/errors.ts';

/** Runs a command line. A user's mistake ends it with one line and an exit code, and any other error with a stack. */
export function runProgram(run: () => Promise<unknown>): void {
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
    process.exit();
  });
  run().catch((error) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE;
    } else if (error instanceof UsageError || error instanceof SpecError) {
      process.stderr.write(`error: ${error.message}\n`);
      process.exitCode = error instanceof UsageError ? error.exitCode : EXIT_USAGE;
    } else {
      throw error;
    }
  });
}
