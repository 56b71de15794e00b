/** A bypass opens the gate of one object for a while. It is a label, which admission accepts only with the `bypass` right. */
import { BYPASS_LABEL, BYPASS_REASON_ANNOTATION, BYPASSED_BY_ANNOTATION } from '../../api/maintenance-window.ts';
import type { JsonMap, KubeObject } from '../../api/objects.ts';
import { clip } from '../../api/problems.ts';
import { formatTime, SECOND } from '../../time/instants.ts';

export interface Bypass {
  until: number;
  user: string;
  reason: string;
}

/** The bypass of this object, also if it has ended. */
export function bypassOf({ metadata: { uid, labels, annotations } }: KubeObject): Bypass | undefined {
  const [, seconds, owner] = /^(\d{1,11})\.(.+)$/.exec(labels?.[BYPASS_LABEL] ?? '') ?? [];
  if (seconds === undefined || owner !== uid) return undefined;
  return {
    until: Number(seconds) * SECOND,
    user: clip(annotations?.[BYPASSED_BY_ANNOTATION] ?? 'an unknown user', 253),
    reason: clip(annotations?.[BYPASS_REASON_ANNOTATION] ?? 'no reason was given', 500),
  };
}

/** A merge patch for the object's `metadata` that sets a bypass, or without `bypass` removes it. */
export function bypassMetadata({ metadata: { uid } }: KubeObject, bypass?: Bypass): JsonMap {
  return {
    labels: { [BYPASS_LABEL]: bypass ? `${Math.ceil(bypass.until / SECOND)}.${uid}` : null },
    annotations: { [BYPASSED_BY_ANNOTATION]: bypass?.user ?? null, [BYPASS_REASON_ANNOTATION]: bypass?.reason ?? null },
  };
}

export const describeBypass = ({ user, until, reason }: Bypass): string =>
  `${user} opened the gate until ${formatTime(until)}: ${reason}`;
