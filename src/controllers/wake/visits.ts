/**
 * Answers one HTTP request for a sleeping Service. A request carries the application's cookies and tokens, in its
 * headers, URL and body. None of them is logged, stored, forwarded or repeated in the response.
 */
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { formatTime } from '../../time/instants.ts';
import { CONTENT_SECURITY_POLICY, renderPage } from './page.ts';
import { hasButton, type PageState } from './page-state.ts';
import { BUTTON_BODY, VERSION_HEADER } from './protocol.ts';

/** A longer body is not read to its end. */
const BODY_BYTES = 1024 * 1024;

export interface Page {
  state(now: number): PageState;
  /** Resolves to false if the opt-out could not be created. */
  press(): Promise<boolean>;
}

const HEADERS: OutgoingHttpHeaders = {
  'cache-control': 'no-store',
  // A connection that stayed open would keep bringing requests here after the application is awake.
  connection: 'close',
  'content-security-policy': CONTENT_SECURITY_POLICY,
  'x-content-type-options': 'nosniff',
};

function send(response: ServerResponse, status: number, headers: OutgoingHttpHeaders, body: string): void {
  response.writeHead(status, { ...HEADERS, ...headers, 'content-length': Buffer.byteLength(body) }).end(body);
}

export function refuseAsTooMany(response: ServerResponse): void {
  const headers = { 'content-type': 'application/json', 'retry-after': '1', [VERSION_HEADER]: 'busy' };
  send(response, 429, headers, '{"message":"This service is asleep, and its wake page has too many requests."}\n');
}

/**
 * Discards the body, and resolves to whether it was the button's form. The body is read because closing a connection
 * with unread data resets it, and the ingress would then answer 502 in place of this response.
 */
function hasButtonBody(request: IncomingMessage): Promise<boolean> {
  return new Promise((resolve) => {
    let size = 0;
    let start = '';
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= BUTTON_BODY.length) start += chunk.toString('latin1');
      if (size <= BODY_BYTES) return;
      request.pause();
      resolve(false);
    });
    request.on('end', () => resolve(size === BUTTON_BODY.length && start === BUTTON_BODY));
    request.on('error', () => resolve(false));
  });
}

const MESSAGES: Record<PageState['state'], string> = {
  asleep: 'is asleep. Open this address in a browser to wake it.',
  refused: 'is asleep, and the request to wake it was refused.',
  awaitingApproval: 'is asleep, and the request to wake it is waiting for approval.',
  waking: 'is waking up.',
};

function jsonOf({ name, state, scheduledWake }: PageState): string {
  const wakeTime = scheduledWake && formatTime(scheduledWake.time);
  return `${JSON.stringify({ name, state, message: `${name} ${MESSAGES[state]}`, wakeTime })}\n`;
}

export async function answerVisit(request: IncomingMessage, response: ServerResponse, page: Page): Promise<void> {
  const { method, headers } = request;
  // A browser sets this header on a form that another site submits, which is not a press of our button.
  const isPress = (await hasButtonBody(request)) && method === 'POST' && headers['sec-fetch-site'] !== 'cross-site';
  const isAccepted = isPress && (await page.press());
  const now = Date.now();
  const current = page.state(now);
  const isRefused = current.state === 'refused' && !current.canAsk;
  // The watch may not have delivered the new opt-out yet.
  const state: PageState =
    isAccepted && hasButton(current) ? { ...current, state: 'waking', step: 0, isSlow: false } : current;
  const { html, version } = renderPage(state, now, isPress && !isAccepted);
  const wantsHtml = /\btext\/html\b/i.test(headers.accept ?? '');
  send(
    response,
    isAccepted && !isRefused ? 202 : 503,
    {
      'content-type': wantsHtml ? 'text/html; charset=utf-8' : 'application/json',
      // Never the time of the scheduled wake, because someone may press the button before that.
      'retry-after': state.state === 'waking' ? '5' : '60',
      [VERSION_HEADER]: version,
    },
    wantsHtml ? html : jsonOf(state),
  );
}
