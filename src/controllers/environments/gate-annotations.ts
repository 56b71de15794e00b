/**
 * The two annotations that let a revision through a closed gate. `redeploy` passes only a gate that the environment's
 * own spec sets. `bypass-gate` passes any gate.
 */
import type { EnvironmentStatus } from '../../api/environment-status.ts';
import { clip } from '../../api/problems.ts';
import { formatTime, HOUR, wholeSecond } from '../../time/instants.ts';
import type { Gate } from './gate.ts';
import { bypassValue, newBypass } from './requests.ts';
import type { Sync } from './sync.ts';

/**
 * A redeploy stays pending until its revision starts to roll out, or turns out to be blocked by a gate that a redeploy
 * cannot pass.
 */
export function redeployStatusOf(
  redeploy: EnvironmentStatus['redeploy'],
  gate: Gate,
  isRolledOut: boolean,
): typeof redeploy {
  if (!redeploy?.pending || (!isRolledOut && gate.isOwn)) return redeploy;
  const waits = !isRolledOut && !gate.status.open;
  const message = waits
    ? `counts as a deploy, but the revision waits for the gate of ${gate.status.setBy}, which a redeploy cannot pass`
    : redeploy.message;
  return { ...redeploy, pending: undefined, message };
}

/**
 * Long enough to set the annotation first and edit the spec afterwards. Short enough that a forgotten annotation does
 * not let someone else's edit through a week later.
 */
const BYPASS_LIFETIME = HOUR;

/** A bypass applies to the first revision that waits for the gate, and to no other. */
export function bypassStatusOf(
  { parent, now, alarm }: Sync,
  wanted?: string,
  current?: string,
): EnvironmentStatus['bypass'] {
  const [hash, value = ''] = [newBypass(parent), bypassValue(parent)];
  let bypass = parent.status?.bypass;
  if (hash) bypass = { hash, reason: clip(value, 1024), time: formatTime(wholeSecond(now)), state: 'Pending' };
  if (bypass?.state !== 'Pending') return bypass;
  const revision = bypass.revision ?? (wanted === current ? undefined : wanted);
  if (revision !== undefined && revision === current) return { ...bypass, state: 'Used' };
  const seenAt = Date.parse(bypass.time);
  if (Math.abs(now - seenAt) >= BYPASS_LIFETIME || (revision ?? wanted) !== wanted)
    return { ...bypass, state: 'Lapsed' };
  alarm.set(seenAt + BYPASS_LIFETIME);
  return { ...bypass, revision };
}

/**
 * A bypass opens the gate only after the stored status names its revision. Otherwise a revision could pass, the status
 * write be lost, and a second revision pass on the same value.
 */
export function isBypassed({ parent }: Sync, bypass: EnvironmentStatus['bypass']): boolean {
  return (
    bypass?.state === 'Pending' && bypass.revision !== undefined && bypass.revision === parent.status?.bypass?.revision
  );
}
