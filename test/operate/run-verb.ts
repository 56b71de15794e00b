import { Command, CommanderError } from 'commander';
import { vi } from 'vitest';
import { SpecError } from '../../src/api/problems.ts';
import { verbCommands } from '../../src/cli/verbs/index.ts';
import { UsageError } from '../../src/documents/errors.ts';

/** Runs a verb in this process, with times in UTC. Without `connect` it finds its cluster as the program does. */
export async function runVerb(words: string[], connect?) {
  const written = { stdout: '', stderr: '' };
  const spies = ['stdout', 'stderr'].map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((chunk) => {
      written[name] += chunk;
      return true;
    }),
  );
  const program = new Command().exitOverride();
  for (const command of verbCommands(connect)) program.addCommand(command.exitOverride());
  try {
    await program.parseAsync([words[0], '--time-zone=UTC', ...words.slice(1)], { from: 'user' });
    return { ...written, code: process.exitCode ?? 0 };
  } catch (error) {
    if (![UsageError, SpecError, CommanderError].some((type) => error instanceof type)) throw error;
    return { ...written, error: error.message, code: error instanceof UsageError ? error.exitCode : 2 };
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}
