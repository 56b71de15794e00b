/** The two ways past a closed gate: `redeploy` past the environment's own, and `bypass-gate` past any. */
import type { EnvironmentStatus } from '../../api/environment-status.ts';
import { clip } from '../../api/problems.ts';
import { formatTime, HOUR, wholeSecond } from '../../time/instants.ts';
import type { Gate } from './gate.ts';
import { bypassValue, newBypass } from './requests.ts';
import type { Sync } from './sync.ts';

/** A redeploy stays pending until its revision is held, or turns out to wait for a gate that it may not pass. */
export function settleRedeploy(redeploy: EnvironmentStatus['redeploy'], gate: Gate, isHeld: boolean): typeof redeploy {
  if (!redeploy?.pending || (!isHeld && gate.isOwn)) return redeploy;
  const waits = !isHeld && !gate.status.open;
  const message = waits ? `counts as a deploy, but may not pass the gate of ${gate.status.setBy}` : redeploy.message;
  return { ...redeploy, pending: undefined, message };
}

/** Long enough to annotate first and edit next; short enough that it lets no stranger's edit through next week. */
const BYPASS_LIFE = HOUR;

/** A bypass is bound to the first revision that waits, and is of no use to any other. */
export function settleBypass(
  { parent, now, alarm }: Sync,
  wanted?: string,
  held?: string,
): EnvironmentStatus['bypass'] {
  const [hash, value = ''] = [newBypass(parent), bypassValue(parent)];
  let bypass = parent.status?.bypass;
  if (hash) bypass = { hash, reason: clip(value, 1024), time: formatTime(wholeSecond(now)), state: 'Pending' };
  if (bypass?.state !== 'Pending') return bypass;
  const revision = bypass.revision ?? (wanted === held ? undefined : wanted);
  if (revision !== undefined && revision === held) return { ...bypass, state: 'Used' };
  const seenAt = Date.parse(bypass.time);
  if (Math.abs(now - seenAt) >= BYPASS_LIFE || (revision ?? wanted) !== wanted) return { ...bypass, state: 'Lapsed' };
  alarm.set(seenAt + BYPASS_LIFE);
  return { ...bypass, revision };
}

/** Only once the status in the request names the revision, or a lost write would let a second one through. */
export function isBypassed({ parent }: Sync, bypass: EnvironmentStatus['bypass']): boolean {
  return (
    bypass?.state === 'Pending' && bypass.revision !== undefined && bypass.revision === parent.status?.bypass?.revision
  );
}
