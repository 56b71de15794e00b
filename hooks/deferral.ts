import { SECOND } from '../src/time/instants.ts';

export const DEFERRAL_CAUSES = ['memory', 'cpu', 'refused'] as const;
export type DeferralCause = (typeof DEFERRAL_CAUSES)[number];

/**
 * A 429. Metacontroller changes nothing and calls again after `Retry-After`. Unlike any other failure, it takes none of
 * the ten retries a second that all parents of a controller share.
 */
export class Deferral extends Error {
  /** Whole seconds, which are all that Metacontroller reads. It would answer 0 with a hot loop. */
  readonly retryAfter: number;
  override readonly cause: DeferralCause;

  constructor(cause: DeferralCause, milliseconds: number, message: string) {
    super(message);
    this.cause = cause;
    this.retryAfter = Math.max(1, Math.floor(milliseconds / SECOND));
  }
}
