import { fields, integer, optional, type Static, text } from './schema.ts';

export const FailureCauseSchema = fields('What went wrong in a Pod. It is stored so that it outlives the Pod.', {
  container: optional(text('The container that failed or could not start.')),
  exitCode: optional(integer('The exit code of that container.')),
  reason: optional(text('The reason that Kubernetes gave, such as `OOMKilled`, `ImagePullBackOff` or `Evicted`.')),
});
export type FailureCause = Static<typeof FailureCauseSchema>;

export function causeInWords({ container, exitCode, reason }: FailureCause): string {
  if (container === undefined) return `its Pod has the reason ${reason}`;
  const what = exitCode === undefined ? 'could not start' : `exited with code ${exitCode}`;
  return `container ${container} ${what}${reason ? ` (${reason})` : ''}`;
}

/** The message of an outcome, followed by its cause if it has one. */
export function messageWithCause({ message, cause }: { message: string; cause?: FailureCause }): string {
  return cause ? `${message}; ${causeInWords(cause)}` : message;
}
