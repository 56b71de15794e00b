/** The commands that advice quotes between backticks. */

const NEEDS_A_CLUSTER =
  /^(kubectl|cronresource) (?!(calendar|explain|import|manifests|simulate|validate|wrap|config) )/;

/** Quotes a word for a shell. The name of an RBAC object may contain shell metacharacters. */
export function shellWord(text: string): string {
  return /^[\w./:=,@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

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
