export interface Finding {
  /** `unknown` is a check that could not be made, most often because a permission is missing. */
  state: 'ok' | 'warning' | 'failed' | 'unknown';
  message: string;
  cure?: string;
}

export const INSTALL_AGAIN = 'Run `cronresource install`, or apply the whole chart or all the manifests again.';

export const ok = (message: string): Finding => ({ state: 'ok', message });
export const warning = (message: string, cure?: string): Finding => ({ state: 'warning', message, cure });
export const failed = (message: string, cure?: string): Finding => ({ state: 'failed', message, cure });
export const unknown = (message: string, cure?: string): Finding => ({ state: 'unknown', message, cure });

/** The problems, or if there are none, that all is well. */
export const problemsOrOk = (problems: Finding[], fine: string): Finding[] =>
  problems.length > 0 ? problems : [ok(fine)];

/** Undefined for a text that does not begin with a version. */
export function isAtLeast(version: string, major: number, minor: number): boolean | undefined {
  const [, first, second] = /^v?(\d+)\.(\d+)/.exec(version) ?? [];
  return first === undefined
    ? undefined
    : Number(first) > major || (Number(first) === major && Number(second) >= minor);
}
