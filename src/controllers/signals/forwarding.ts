/**
 * Notifications that a ClusterScheduledScaling sends for its copies. Teams can read their copy and the Jobs in their
 * namespace, so a receiver with an inline URL or header never reaches those. The copy gets only the occasions, and
 * records each notification in its status. The policy reads the records there, and sends them from its own namespace.
 */
import { digest } from '../../api/hash.ts';
import type { Notification } from '../../api/notify.ts';
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { someOf } from '../../api/problems.ts';
import { type Alarm, HOUR } from '../../time/instants.ts';
import type { Notice } from './notices.ts';
import { forwardingIdOf, type Receiver } from './receivers.ts';

/** The policy remembers for this long that it has taken a record, and ignores records that are older. */
const RECORD_LIFETIME = HOUR;
/** When more than these wait for a receiver, it gets one notification for each occasion. */
const MOST_SENT_SINGLY = 10;

export interface Forwarded extends Notice {
  namespace: string;
  time: number;
}

/** The recent records of the copies for a receiver, oldest first. Sets the alarm for when one is no longer recent. */
export function forwardedTo(receiver: Receiver, copies: KubeObject[], now: number, alarm: Alarm): Forwarded[] {
  const id = forwardingIdOf(receiver);
  const forwarded = copies.flatMap((copy) => {
    const records = valueAt(copy, ['status', 'notifications']);
    return (Array.isArray(records) ? (records as Notification[]) : [])
      .filter((record) => record?.receiver === id && Date.parse(record.time) + RECORD_LIFETIME > now)
      .reverse()
      .map(({ job, occasion, subject, message, time, endTime }) => ({
        id: digest([job, receiver.id], 10),
        namespace: String(copy.metadata.namespace),
        time: Date.parse(time),
        occasion,
        subject,
        message: String(message),
        endTime,
      }));
  });
  forwarded.sort((a, b) => a.time - b.time || a.namespace.localeCompare(b.namespace));
  alarm.set(forwarded[0] && forwarded[0].time + RECORD_LIFETIME);
  return forwarded;
}

/** The notices to send for these records. An outage that hits a thousand namespaces must not bring a thousand. */
export function noticesFor(forwarded: Forwarded[]): Notice[] {
  if (forwarded.length <= MOST_SENT_SINGLY) return forwarded.map(({ time: _time, ...notice }) => notice);
  return [...new Set(forwarded.map(({ occasion }) => occasion))].map((occasion) => {
    const group = forwarded.filter((one) => one.occasion === occasion);
    const { namespace, message } = group[0] as Forwarded;
    const namespaces = someOf([...new Set(group.map((one) => one.namespace))], 5);
    return {
      id: digest(group.map(({ id }) => id)),
      occasion,
      message: `in ${namespaces}. In ${namespace}: ${message}`,
    };
  });
}
