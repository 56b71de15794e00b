#!/usr/bin/env node
import { basename } from 'node:path';
import { Command } from 'commander';
import { DESCRIPTION, VERSION } from '../install/package.ts';
import { printLines } from '../text/terminal.ts';
import { LEADING_FLAG } from './connection-options.ts';
import { runProgram } from './program.ts';

/** Loaded on demand, so that a server holds none of the tools in memory. */
const COMMANDS = new Map<string, () => Promise<Command>>([
  ['install', async () => (await import('./commands/install.ts')).installCommand()],
  ['uninstall', async () => (await import('./commands/uninstall.ts')).uninstallCommand()],
  ['serve', async () => (await import('./commands/serve.ts')).serveCommand()],
  ['serve-overrides', async () => (await import('./commands/serve-overrides.ts')).serveOverridesCommand()],
  ['serve-wake', async () => (await import('./commands/serve-wake.ts')).serveWakeCommand()],
  ['end-overrides', async () => (await import('./commands/end-overrides.ts')).endOverridesCommand()],
  ['dashboard', async () => (await import('../dashboard/command.ts')).dashboardCommand()],
  ['simulate', async () => (await import('./commands/simulate.ts')).simulateCommand()],
  ['validate', async () => (await import('./commands/validate.ts')).validateCommand()],
  ['explain', async () => (await import('./commands/explain.ts')).explainCommand()],
  ['calendar', async () => (await import('./commands/calendar.ts')).calendarCommand()],
  ['import', async () => (await import('./commands/import.ts')).importCommand()],
  ['wrap', async () => (await import('./commands/wrap.ts')).wrapCommand()],
  ['manifests', async () => (await import('./commands/manifests.ts')).manifestsCommand()],
  ['completion', async () => (await import('./verbs/completion.ts')).completionCommand()],
]);

/** Moves the verb to the front. kubectl users often write `-n shop status` as well as `status -n shop`. */
function verbFirst(args: string[]): string[] {
  let index = 0;
  for (;;) {
    const word = args[index] ?? '';
    if (LEADING_FLAG.test(word)) index += 2;
    else if (/^(-n.|-A$|--all-(namespaces|contexts)$)/.test(word) || LEADING_FLAG.test(word.split('=')[0] ?? ''))
      index++;
    else return index < args.length ? [word, ...args.toSpliced(index, 1)] : args;
  }
}

async function commandsFor(name: string): Promise<Command[]> {
  const wanted = COMMANDS.get(name);
  if (wanted) return [await wanted()];
  const verbs = (await import('./verbs/index.ts')).verbCommands();
  if (verbs.some((verb) => verb.name() === name)) return verbs;
  return [...verbs, ...(await Promise.all([...COMMANDS.values()].map((load) => load())))];
}

async function run(given: string[]): Promise<void> {
  if (given[0] === '__complete') {
    const { complete } = await import('./verbs/completion.ts');
    const words = given.slice(1);
    return printLines(await complete(await commandsFor(verbFirst(words.slice(0, -1))[0] ?? ''), words));
  }
  const args = verbFirst(given);
  const name = basename(process.argv[1] ?? '') === 'kubectl-cronresource' ? 'kubectl cronresource' : 'cronresource';
  const program = new Command(name).description(DESCRIPTION).version(VERSION).exitOverride();
  for (const command of await commandsFor(args[0] ?? '')) program.addCommand(command.exitOverride());
  await program.parseAsync(args, { from: 'user' });
}

runProgram(() => run(process.argv.slice(2)));
