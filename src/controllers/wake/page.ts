/** The HTML of the wake page. It is one document that loads nothing, because every other URL of its host is asleep too. */
import { hash } from 'node:crypto';
import { digest } from '../../api/hash.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import { wallClock } from '../../text/wall-clock.ts';
import { formatDuration, parseDuration } from '../../time/duration.ts';
import { DAY, formatTime } from '../../time/instants.ts';
import { parseZone, UTC } from '../../time/zone.ts';
import { SCRIPT } from './page-script.ts';
import { hasButton, type PageState, type Refusal, type Step } from './page-state.ts';
import { BUTTON_FIELD } from './protocol.ts';

const STYLE = `
:root { color-scheme: light dark; --page: #f3f4f8; --card: #fff; --text: #1b1e27; --muted: #555c6e; --line: #d5d9e3; --accent: #3549c9; --on-accent: #fff; --bad: #ab2318 }
@media (prefers-color-scheme: dark) {
  :root { --page: #0f1118; --card: #1a1d28; --text: #eceef5; --muted: #a5acbf; --line: #363b4d; --accent: #9dabff; --on-accent: #10132b; --bad: #ff9d94 }
}
* { box-sizing: border-box }
body { margin: 0; min-height: 100vh; min-height: 100dvh; display: grid; place-items: center; padding: 1rem; background: var(--page); color: var(--text); font: 1rem/1.5 system-ui, sans-serif }
main { width: 100%; max-width: 27rem; padding: 2rem 1.5rem; background: var(--card); border: 1px solid var(--line); border-radius: 1rem; overflow-wrap: anywhere }
svg { width: 2.5rem; height: 2.5rem; fill: none; stroke: var(--accent); stroke-width: 1.6; stroke-linecap: round; stroke-linejoin: round }
h1 { margin: .5rem 0 0; font-size: 1.5rem; line-height: 1.25 }
p { margin: .75rem 0 0; color: var(--muted) }
time { color: var(--text); font-weight: 600 }
.problem { color: var(--bad) }
button { width: 100%; min-height: 3rem; margin-top: 1.5rem; padding: .5rem 1rem; border: 0; border-radius: .6rem; background: var(--accent); color: var(--on-accent); font: inherit; font-weight: 600; cursor: pointer }
button:focus-visible { outline: 3px solid var(--text); outline-offset: 2px }
button:disabled { opacity: .6; cursor: wait }
ol { margin: 1.25rem 0; padding: 0; list-style: none; color: var(--muted) }
li { display: flex; gap: .75rem; margin-top: .6rem }
li::before { content: ""; flex: none; box-sizing: border-box; width: 1.1rem; height: 1.1rem; margin-top: .2rem; border: 2px solid var(--line); border-radius: 50% }
li.done::before { border-color: var(--accent); background: var(--accent) }
li[aria-current] { color: var(--text); font-weight: 600 }
li[aria-current]::before { border-top-color: var(--accent); border-right-color: var(--accent) }
@media (prefers-reduced-motion: no-preference) { li[aria-current]::before { animation: turn 1s linear infinite } }
@keyframes turn { to { transform: rotate(1turn) } }
`;

const sourceOf = (text: string): string => `'sha256-${hash('sha256', text, 'base64')}'`;

/** It has no `form-action`, which would also block an ingress that redirects the button's request to a login page. */
export const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  `style-src ${sourceOf(STYLE)}`,
  `script-src ${sourceOf(SCRIPT)}`,
  "connect-src 'self'",
  'img-src data:',
  "base-uri 'none'",
  "frame-ancestors 'self'",
].join('; ');

const MOON = 'M20 14.5A8.5 8.5 0 0 1 9.5 4a8.5 8.5 0 1 0 10.5 10.5z';
const SUNRISE = 'M3 18h18M7 18a5 5 0 0 1 10 0M12 6v3M4.5 10.5l2 2M19.5 10.5l-2 2';

const REFUSALS: Record<Refusal, string> = {
  declined: 'An approver declined the request to wake it.',
  limit: 'It has been woken as often as its owner allows.',
  other: 'Its schedule refused the request to wake it. Its owner can see why.',
};

const UNITS: Record<string, string> = { d: 'day', h: 'hour', m: 'minute', s: 'second', ms: 'millisecond' };

const escaped = (text: string): string => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** The page also serves a schedule whose spec has become invalid, since that still holds its targets. */
function orElse<T>(read: () => T, otherwise: T): T {
  const value = attempt(read);
  return value instanceof SpecError ? otherwise : value;
}

function buttonLabel(durations: string[]): string {
  const shortest = Math.min(...durations.map((text) => orElse(() => parseDuration(text, 'duration'), 0)));
  const words = formatDuration(shortest).replace(
    /(\d+)([a-z]+)/g,
    (_, count, unit) => ` ${count} ${UNITS[unit]}${count === '1' ? '' : 's'}`,
  );
  return shortest > 0 ? `Wake it for${words}` : 'Wake it';
}

function scheduledWakeText({ scheduledWake }: PageState, now: number): string {
  if (!scheduledWake || scheduledWake.time - now > 365 * DAY)
    return '<p>It is not scheduled to wake within a year.</p>';
  const zone = orElse(() => parseZone(scheduledWake.timeZone, 'timeZone'), UTC);
  const { weekday, dayAndMonth, time } = wallClock(scheduledWake.time, zone);
  const when = `<time datetime="${formatTime(scheduledWake.time)}">${weekday} ${dayAndMonth}, ${time} (${escaped(zone.name)})</time>`;
  return `<p>It wakes by itself ${scheduledWake.isEarliest ? 'no earlier than' : 'on'} ${when}.</p>`;
}

function progressList(name: string, step: Step): string {
  const items = ['Sending the request', 'Starting its dependencies', `Starting ${name}`].map((text, index) => {
    const mark = index < step ? ' class="done"' : index === step ? ' aria-current="step"' : '';
    return `<li${mark}>${text}</li>`;
  });
  return `<ol>${items.join('')}</ol>`;
}

function contentOf(page: PageState, now: number): [title: string, body: string] {
  const name = escaped(page.name);
  const returns = '<p>This page opens the address that you asked for as soon as it is ready.</p>';
  switch (page.state) {
    case 'asleep':
      return [`${name} is asleep`, scheduledWakeText(page, now)];
    case 'refused':
      return [
        `${name} is still asleep`,
        `<p class="problem">${REFUSALS[page.refusal]}</p>${scheduledWakeText(page, now)}`,
      ];
    case 'awaitingApproval':
      return [
        `${name} is waiting for approval`,
        `<p>The request to wake it has been sent, and an approver must accept it.</p>${returns}${scheduledWakeText(page, now)}`,
      ];
    case 'waking': {
      const slow = '<p class="problem">This is taking longer than usual. Its owner can see why.</p>';
      return [`${name} is waking up`, `${progressList(name, page.step)}${page.isSlow ? slow : ''}${returns}`];
    }
  }
}

export interface RenderedPage {
  html: string;
  /** Changes whenever the visible content does. */
  version: string;
}

/** `hasFailed` is for the answer to a press whose opt-out could not be created. */
export function renderPage(page: PageState, now: number, hasFailed = false): RenderedPage {
  const [title, body] = contentOf(page, now);
  // A form without an action posts to the address of the page, which is the only one known to lead to this Service.
  const form = hasButton(page)
    ? `<form method="post"><input type="hidden" name="${BUTTON_FIELD}" value="1"><button>${buttonLabel(page.durations)}</button></form>
<p class="problem" role="alert"${hasFailed ? '' : ' hidden'}>The request could not be sent. Try again in a moment.</p>`
    : '';
  const version = digest([title, body, hasButton(page)], 8);
  const seconds = { waking: 2, awaitingApproval: 5, asleep: 15, refused: 15 }[page.state];
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<noscript><meta http-equiv="refresh" content="${2 * seconds}"></noscript>
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${STYLE}</style>
<main data-version="${version}" data-seconds="${seconds}">
<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${page.state === 'waking' ? SUNRISE : MOON}"/></svg>
<h1>${title}</h1>
${body}
${form}
</main>
<script>${SCRIPT}</script>
</html>
`;
  return { html, version };
}
