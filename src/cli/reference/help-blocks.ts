/** Keeps the help that docs/reference/cli.md quotes the same as the commands' own. */
import { readdirSync } from 'node:fs';
import type { Command } from 'commander';

const FOLDER = new URL('../commands/', import.meta.url);
const BLOCK = /^```text\nUsage: cronresource ([-a-z]+).*?^```$/gms;
const WIDTH = 110;

/** The help of each command, by its name. */
export async function helpTexts(): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const file of readdirSync(FOLDER)) {
    const exported: Record<string, () => Command> = await import(new URL(file, FOLDER).href);
    const command = Object.entries(exported).find(([name]) => name.endsWith('Command'))?.[1]();
    if (!command) continue;
    let text = '';
    const writeOut = (part: string): void => {
      text += part;
    };
    command
      .configureHelp({ helpWidth: WIDTH })
      .configureOutput({ writeOut, getOutHasColors: () => false })
      .outputHelp();
    texts.set(command.name(), text.replace('Usage: ', 'Usage: cronresource '));
  }
  return texts;
}

export function withCurrentHelp(page: string, texts: Map<string, string>): string {
  return page.replace(BLOCK, (_, name: string) => `\`\`\`text\n${texts.get(name)}\`\`\``);
}
