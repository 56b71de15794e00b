/** The commands that advice quotes between backticks. */

const NEEDS_A_CLUSTER =
  /^(kubectl|cronresource) (?!(calendar|explain|import|manifests|simulate|validate|wrap|config) )/;

const shellWord = (word: string): string => (/^[\w@:/.+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Adds `--context` to each command in `text`. Without it, a user who copies the advice acts on their current context. */
export function withContext(text: string, context: string | undefined): string {
  if (!context) return text;
  const complete = (command: string): string =>
    NEEDS_A_CLUSTER.test(`${command} `) && !command.includes(' --context')
      ? command.replace(/( -- .*)?$/, (rest) => ` --context ${shellWord(context)}${rest}`)
      : command;
  return text.replace(
    /`([^`]*)`/g,
    (_, line: string) =>
      `\`${line
        .split(/( \| | && )/)
        .map(complete)
        .join('')}\``,
  );
}
