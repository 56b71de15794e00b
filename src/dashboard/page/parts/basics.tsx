/** The small pieces that every screen uses. Whatever comes from a cluster is given to Preact as text. */
import type { ComponentChildren, VNode } from 'preact';
import { usePage } from '../context.ts';
import { type Address, formatAddress } from '../model/address.ts';
import { distanceOf, type Mood, moodOf, partsOf, sentenceOf, spaced, timeOf } from '../model/words.ts';

const CIRCLE = 'M2 8a6 6 0 1 0 12 0A6 6 0 1 0 2 8';
const ICONS = {
  left: 'M10 3L5 8l5 5',
  right: 'M6 3l5 5-5 5',
  down: 'M3 6l5 5 5-5',
  close: 'M4 4l8 8M12 4l-8 8',
  check: `${CIRCLE}M5.4 8.2l1.8 1.8 3.4-3.8`,
  clock: `${CIRCLE}M8 4.8V8l2.2 1.4`,
  info: `${CIRCLE}M8 7.5v3.3M8 5.2v.1`,
  alert: 'M8 2.2l6.3 11H1.7zM8 6.5v3M8 11.4v.1',
  search: 'M2.5 7a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0M10.4 10.4L14 14',
  lock: 'M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2',
  link: 'M6.8 9.2a2.8 2.8 0 0 0 4 0l2.3-2.3a2.8 2.8 0 0 0-4-4l-.8.8M9.2 6.8a2.8 2.8 0 0 0-4 0L2.9 9.1a2.8 2.8 0 0 0 4 4l.8-.8',
  moon: 'M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z',
};

export function Icon({ name }: { name: keyof typeof ICONS }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

interface LinkProps {
  to: Partial<Address>;
  class?: string;
  title?: string;
  'aria-current'?: 'page';
  children: ComponentChildren;
}

export function Link({ to, ...rest }: LinkProps): VNode {
  const { address, go } = usePage();
  const follow = (event: MouseEvent): void => {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(to);
  };
  return <a {...rest} href={formatAddress({ ...address, ...to })} onClick={follow} />;
}

export const toSchedule = (key: string): Partial<Address> => ({ screen: 'schedule', key });

export function Badge({ word, otherwise }: { word: string; otherwise?: Mood }): VNode {
  return <span class={`badge ${moodOf(word, otherwise)}`}>{spaced(word)}</span>;
}

/** Text of the server's, with its times in the reader's zone and its commands set off. */
export function Words({ text }: { text: string }): VNode {
  return <>{partsOf(text, usePage()).map((part) => (part.isCommand ? <code>{part.text}</code> : part.text))}</>;
}

export function Time({ at, distance = false }: { at: string; distance?: boolean }): VNode {
  const page = usePage();
  const instant = Date.parse(at);
  if (Number.isNaN(instant)) return <>{at}</>;
  return (
    <>
      <time dateTime={at}>{timeOf(instant, page)}</time>
      {distance && <span class="muted">, {distanceOf(instant, page.now)}</span>}
    </>
  );
}

export function Empty({
  icon,
  title,
  children,
}: {
  icon: keyof typeof ICONS;
  title: string;
  children?: ComponentChildren;
}): VNode {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Failure({ message }: { message?: string }): VNode | null {
  if (!message) return null;
  return (
    <p class="callout bad" role="alert">
      <Icon name="alert" />
      <span>
        <Words text={sentenceOf(message)} />
      </span>
    </p>
  );
}

/** Lists what the user has no permission to see. */
export function Gaps({ gaps }: { gaps: readonly string[] }): VNode | null {
  if (gaps.length === 0) return null;
  return (
    <details class="gaps">
      <summary>Some things are not shown, for lack of a right</summary>
      <ul>
        {gaps.map((gap) => (
          <li key={gap}>{gap}</li>
        ))}
      </ul>
    </details>
  );
}

export function Why({ sentences, cures }: { sentences: string[]; cures: string[] }): VNode {
  return (
    <div class="why">
      {sentences.map((sentence) => (
        <p key={sentence}>
          <Words text={sentence} />
        </p>
      ))}
      {cures.map((cure) => (
        <p class="cure" key={cure}>
          <Words text={cure} />
        </p>
      ))}
    </div>
  );
}
