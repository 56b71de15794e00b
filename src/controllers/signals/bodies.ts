/** The body of a notification. An opt-out's reason is anybody's text, and stays text in each format. */
import type { Notification, NotifyRule } from '../../api/notify.ts';
import type { KubeObject } from '../../api/objects.ts';
import { SpecError } from '../../api/problems.ts';
import { SCHEDULED_SCALING } from '../../api/scaling.ts';

function factsOf(
  { job, occasion, namespace: ofCopy, subject, message, time, endTime }: Notification,
  parent: KubeObject,
): Record<string, string> {
  const kind = ofCopy ? SCHEDULED_SCALING.kind : parent.kind;
  const { name, namespace = ofCopy ?? '' } = parent.metadata;
  const text = `${occasion}: ${kind} ${namespace && `${namespace}/`}${name}${subject ? `, ${subject}` : ''}: ${message}`;
  return {
    id: job,
    event: occasion,
    kind,
    namespace,
    name,
    subject: subject ?? '',
    message,
    time,
    endTime: endTime ?? '',
    text,
  };
}

/** Slack makes links and mentions of what stands between angle brackets, even with `mrkdwn` off. */
const forSlack = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

const PLACEHOLDER = /\$\{ *notification\.(\w*) *\}/g;

function ownBody(body: string, facts: Record<string, string>, field: string): string {
  const filled = (value: (key: string) => string): string => body.replace(PLACEHOLDER, (_, key: string) => value(key));
  try {
    // Only inside a string is this valid, so no value can become structure.
    JSON.parse(filled(() => '\\"'));
  } catch {
    throw new SpecError(field, 'must be JSON, with each placeholder inside a string');
  }
  return filled((key) => {
    if (Object.hasOwn(facts, key)) return JSON.stringify(facts[key]).slice(1, -1);
    throw new SpecError(field, `\${notification.${key}} is not defined; use ${Object.keys(facts).join(', ')}`);
  });
}

/** Throws a SpecError. */
export function bodyOf(
  { format, body }: NotifyRule['http'],
  notification: Notification,
  parent: KubeObject,
  field: string,
): string {
  const plain = factsOf(notification, parent);
  const facts =
    format === 'Slack' ? Object.fromEntries(Object.entries(plain).map(([key, text]) => [key, forSlack(text)])) : plain;
  if (body !== undefined) return ownBody(body, facts, `${field}.body`);
  return JSON.stringify(
    format === 'Slack' ? { text: facts.text, mrkdwn: false, unfurl_links: false, unfurl_media: false } : facts,
  );
}
