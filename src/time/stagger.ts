import { digest } from '../api/hash.ts';
import { SpecError } from '../api/problems.ts';
import type { Staggered } from '../api/schedule.ts';
import { optionalDuration } from './duration.ts';
import { SECOND } from './instants.ts';

/** The fixed delay of whatever `identity` names: whole seconds, as milliseconds, below `maxInterval`. */
export function staggerOffset(staggered: Staggered | undefined, identity: readonly string[], field: string): number {
  const limit = optionalDuration(staggered?.maxInterval, `${field}.maxInterval`);
  if (!(staggered?.enabled ?? limit !== undefined)) return 0;
  if (limit === undefined) throw new SpecError(`${field}.maxInterval`, 'is required when staggering is enabled');
  return (Number.parseInt(digest(identity), 16) % Math.ceil(limit / SECOND)) * SECOND;
}
