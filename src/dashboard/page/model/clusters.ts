/** What the page says about its connections to clusters. */
import { parseKey } from '../../keys.ts';
import type { BoardStatus, ClusterStatus } from '../../protocol.ts';
import { type Here, sentenceOf, timeOf } from './words.ts';

/** Whether the cluster of this key is out of reach, so that nothing can be read from it or done to it. */
export function isLost({ clusters }: BoardStatus, key: string): boolean {
  const { cluster } = parseKey(key);
  return clusters.some(({ name, lost }) => lost !== undefined && (cluster ?? name) === name);
}

export const sourceOf = ({ clusters }: BoardStatus): string =>
  clusters.length > 1 ? `${clusters.length} clusters` : (clusters[0]?.name ?? '');

/** `Kind in namespace`, and the cluster if the page shows several. */
export function placeOf(key: string): string {
  const { kind, namespace, cluster } = parseKey(key);
  return `${kind}${namespace ? ` in ${namespace}` : ''}${cluster ? ` on ${cluster}` : ''}`;
}

export function outageWords(
  { name, lost }: ClusterStatus,
  isOneOfMany: boolean,
  here: Here,
): { title: string; text: string } {
  const { since, message } = lost ?? {};
  const cluster = isOneOfMany ? name : 'the cluster';
  const cause = message ? ` ${sentenceOf(message)}` : '';
  if (since === undefined) {
    const title = message ? `There is no connection to ${cluster}.` : `Connecting to ${cluster}…`;
    return { title, text: `Its schedules appear when it answers.${cause}` };
  }
  return {
    title: message ? `The connection to ${cluster} is lost.` : `Waiting for ${cluster} to answer…`,
    text: `Its data is from ${timeOf(since, here)}, and is updated when it answers again.${cause}`,
  };
}
