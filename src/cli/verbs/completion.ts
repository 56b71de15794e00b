/**
 * Shell completion, in kubectl's plugin protocol: one candidate per line, then a line that says whether to offer files.
 */
import { Argument, Command, type Option } from 'commander';
import { ConnectionError } from '../../kube/api-error.ts';
import { readKubeconfig } from '../../kube/kubeconfig.ts';
import { awaitingApproval } from '../../operate/actions/approval.ts';
import { NAMESPACES } from '../../operate/cluster.ts';
import { OperateError } from '../../operate/errors.ts';
import { connect } from '../../operate/kube-cluster.ts';
import { listSchedules, readOptOuts } from '../../operate/reading.ts';
import { isCron, isEnvironment, isScaling, type Schedule } from '../../operate/schedules.ts';
import { LEADING_FLAG } from '../connection-options.ts';
import type { Connect } from './verb.ts';

const [FILES, NO_FILES] = [':0', ':4'];

const APPLIES_TO: Record<string, (schedule: Schedule) => boolean> = {
  run: (schedule) => isCron(schedule) || isEnvironment(schedule),
  backfill: isCron,
  wake: (schedule) => isScaling(schedule) || isEnvironment(schedule),
  diff: isEnvironment,
};

/** The value that the words so far give a flag. */
function flagIn(words: string[], ...spellings: string[]): string | undefined {
  const split = words.flatMap((word) => /^(--[^=]+)=(.*)$|^(-n)=?(.+)$/.exec(word)?.slice(1).filter(Boolean) ?? [word]);
  const index = split.findLastIndex((word) => spellings.includes(word));
  return index < 0 ? undefined : split[index + 1];
}

async function candidates(
  command: Command,
  option: Option | undefined,
  words: string[],
  open: Connect,
): Promise<string[] | undefined> {
  const place = { kubeconfig: flagIn(words, '--kubeconfig'), context: flagIn(words, '--context') };
  const takesNames = /^names?$/.test(command.registeredArguments[0]?.name() ?? '');
  if (option?.argChoices) return option.argChoices;
  if (option?.long === '--context') return (await readKubeconfig(place)).contexts.map(({ name }) => name);
  if (option?.long === '--time-zone') return Intl.supportedValuesOf('timeZone');
  if (!command.options.some(({ long }) => long === '--context'))
    return option ? undefined : command.registeredArguments[0]?.argChoices;
  if (option?.long === '--kubeconfig') return undefined;
  if (option ? option.long !== '--namespace' : !takesNames) return [];
  const cluster = await open({ ...place, as: flagIn(words, '--as'), unattended: true });
  if (option) return (await cluster.list(NAMESPACES)).map(({ metadata }) => metadata.name);
  const namespaces = [flagIn(words, '-n', '--namespace') ?? cluster.namespace];
  if (/^(approve|decline)$/.test(command.name()))
    return awaitingApproval(await readOptOuts(cluster, namespaces)).map(({ name }) => name);
  const schedules = (await listSchedules(cluster, namespaces)).schedules.filter(APPLIES_TO[command.name()] ?? Boolean);
  const withKind = words.at(-1)?.includes('/');
  return schedules.map(({ kind, metadata: { name } }) => (withKind ? `${kind.toLowerCase()}/${name}` : name));
}

/** `typed` holds the words after the program's name. The last is the word being completed, and may be empty. */
export async function complete(commands: Command[], typed: string[], open: Connect = connect): Promise<string[]> {
  // bash makes three words of `--namespace=shop`.
  const words = typed.filter((word) => word !== '=');
  const current = words.at(-1) ?? '';
  const isValue = (index: number): boolean => LEADING_FLAG.test(words[index - 1] ?? '');
  const verb = words.slice(0, -1).find((word, index) => !word.startsWith('-') && !isValue(index));
  // The flags of the connection may come before the verb, and every verb has them.
  const command = commands.find((one) => one.name() === (verb ?? (isValue(words.length - 1) ? 'status' : undefined)));
  const option = command?.options.find((one) => one.required && [one.short, one.long].includes(words.at(-2) ?? ''));
  const found = !command
    ? commands.filter(() => verb === undefined).map((one) => one.name())
    : !option && current.startsWith('-')
      ? command.options.flatMap(({ long }) => long ?? [])
      : await candidates(command, option, words, open).catch((error) => {
          if (error instanceof OperateError || error instanceof ConnectionError) return [];
          throw error;
        });
  return [...new Set(found?.filter((word) => word.startsWith(current)).sort()), found ? NO_FILES : FILES];
}

export const SCRIPTS: Record<string, string> = {
  bash: `_cronresource() {
  local line
  COMPREPLY=()
  while IFS= read -r line; do
    case $line in
      :0) compopt -o default 2>/dev/null ;;
      :*) ;;
      *) COMPREPLY+=("$(printf %q "$line")") ;;
    esac
  done < <(cronresource __complete "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -F _cronresource cronresource
`,
  zsh: `#compdef cronresource
_cronresource() {
  local -a lines
  lines=("\${(@f)$(cronresource __complete "\${(@)words[2,CURRENT]}" 2>/dev/null)}")
  if [[ $lines[-1] == :0 ]]; then _files; else compadd -- "\${(@)lines[1,-2]}"; fi
}
compdef _cronresource cronresource
`,
  fish: `function __cronresource_complete
  set -l current (commandline -ct)
  set -l words (commandline -opc)
  set -e words[1]
  set -l lines (cronresource __complete $words "$current" 2>/dev/null)
  if test "$lines[-1]" = :0
    __fish_complete_path "$current"
  else
    string match -v -- ':*' $lines
  end
end
complete -c cronresource -f -a '(__cronresource_complete)'
`,
};

export function completionCommand(): Command {
  return new Command('completion')
    .description('Print a script that completes commands, flags and names in a shell.')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .addHelpText('after', '\nExample:\n  source <(cronresource completion bash)')
    .action((shell: string) => void process.stdout.write(SCRIPTS[shell] as string));
}
