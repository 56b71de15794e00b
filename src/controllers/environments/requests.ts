/**
 * The annotations `redeploy` and `bypass-gate`. Each value acts once. Git may hold an old value and apply it again
 * after someone has set another by hand, so the status remembers more than the latest.
 */
import { BYPASS_GATE_ANNOTATION } from '../../api/environment.ts';
import type { EnvironmentStatus } from '../../api/environment-status.ts';
import { digest } from '../../api/hash.ts';
import { LIMITS } from '../../api/limits.ts';
import { REDEPLOY_ANNOTATION } from '../../api/markers.ts';
import type { EnvironmentResource } from './compiled-schedule.ts';

export const redeployValue = ({ metadata }: EnvironmentResource): string | undefined =>
  metadata.annotations?.[REDEPLOY_ANNOTATION];
export const bypassValue = ({ metadata }: EnvironmentResource): string | undefined =>
  metadata.annotations?.[BYPASS_GATE_ANNOTATION]?.trim();

function hashIfNew(value?: string, latest?: string, used: string[] = []): string | undefined {
  const hash = value ? digest(value) : undefined;
  return hash === undefined || hash === latest || used.includes(hash) ? undefined : hash;
}

/** The hash of the `redeploy` annotation, if its value has not been used. */
export const newRedeploy = (parent: EnvironmentResource): string | undefined =>
  hashIfNew(redeployValue(parent), parent.status?.redeploy?.hash, parent.status?.usedRedeploys);

/** The hash of the `bypass-gate` annotation, if its value has not been used. */
export const newBypass = (parent: EnvironmentResource): string | undefined =>
  hashIfNew(bypassValue(parent), parent.status?.bypass?.hash, parent.status?.usedBypasses);

/**
 * Adds the current value to the used values. It moves to the end of the list, so a value that Git keeps applying is
 * never dropped.
 */
function remembered(value?: string, used: string[] = []): string[] | undefined {
  const hash = value ? digest(value) : undefined;
  const all = hash ? [...used.filter((other) => other !== hash), hash] : used;
  return all.length > 0 ? all.slice(-LIMITS.usedIds) : undefined;
}

export function usedRequests(parent: EnvironmentResource): Pick<EnvironmentStatus, 'usedRedeploys' | 'usedBypasses'> {
  const { usedRedeploys, usedBypasses } = parent.status ?? {};
  return {
    usedRedeploys: remembered(redeployValue(parent), usedRedeploys),
    usedBypasses: remembered(bypassValue(parent), usedBypasses),
  };
}
