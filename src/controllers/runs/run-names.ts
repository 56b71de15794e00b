import { digest } from '../../api/hash.ts';
import type { KubeObject } from '../../api/objects.ts';
import { deriveName, slotSuffix } from '../../template/names.ts';

/** What a run's name says of it, beside its slot. */
export interface Origin {
  /** Identifies the `run-now` that asked for it. */
  token?: string;
  /** Identifies the backfill or the rerun that did. */
  backfill?: string;
  /** From 2, for a retry. */
  attempt?: number;
}

/** With a number after it, a run's name still fits the 52 characters of a CronJob or a StatefulSet. */
const LONGEST = 48;
const SUFFIX =
  /(?:-now-([0-9a-f]{8})|-\d{8}-\d{4,6}(?:-b([0-9a-f]{6})|-(rerun-[0-9a-f]{6}))?)(?:-r([2-9]|[1-9]\d{1,2}))?$/;

export const runNowToken = (id: string): string => digest(id, 8);
export const backfillToken = (id: string): string => digest(id, 6);
export const rerunToken = (id: string): string => `rerun-${digest(id, 6)}`;

/** A rerun runs a past slot as a backfill does, so it uses the field `backfill`, with a token of its own form. */
export const isRerun = ({ backfill }: Origin): boolean => backfill?.startsWith('rerun-') === true;

/**
 * A slot always gives the same name, so a second request for a run names the same objects, and the API server refuses
 * it. The name of a backfill's run leaves out the stagger, so that an edit of the stagger cannot make two slots collide.
 */
export function runName(parent: KubeObject, slot: number, origin: Origin = {}, offset = 0): string {
  const { token, backfill, attempt } = origin;
  const request = isRerun(origin) ? backfill : `b${backfill}`;
  const which = token ? `-now-${token}` : backfill ? `${slotSuffix(slot - offset)}-${request}` : slotSuffix(slot);
  return deriveName(parent.metadata.name, which + (attempt ? `-r${attempt}` : ''), LONGEST);
}

export function originOf(name: string): Origin {
  const [, token, backfill, rerun, attempt] = SUFFIX.exec(name) ?? [];
  return { token, backfill: backfill ?? rerun, attempt: attempt === undefined ? undefined : Number(attempt) };
}
