import { BUTTON_BODY, VERSION_HEADER } from './protocol.ts';

/**
 * The script of the wake page. The page works without it, by a plain form and a refresh. The script adds three things.
 *
 * - It asks with HEAD and without the query, so the application gets the visitor's own request only once.
 * - It waits out the ingress's error page while a server restarts, where a refresh would leave the visitor on it.
 *   Traefik's error for a Service without endpoints is a 404 of 19 bytes. Any other 404 is the application's.
 * - It checks that the page is still there before it posts the form, so the form does not reach the application.
 */
export const SCRIPT = `
const { version, seconds } = document.querySelector('main').dataset;
const form = document.querySelector('form');
const address = location.origin + location.pathname;
const send = (url, options) => fetch(url, { cache: 'no-store', redirect: 'manual', signal: AbortSignal.timeout(20000), ...options }).catch(() => {});
let delay = seconds * 1000, failures = 0, timer;

async function isUnchanged() {
  clearTimeout(timer);
  const response = await send(address, { method: 'HEAD' });
  const seen = response?.headers.get('${VERSION_HEADER}');
  const isOurs = seen === version || seen === 'busy';
  const status = response?.status;
  const isIngressError = [502, 503, 504].includes(status) || (status === 404 && response.headers.get('content-length') === '19');
  const patience = !response ? Infinity : !seen && isIngressError ? 60 : 0;
  failures = isOurs ? 0 : failures + 1;
  clearTimeout(timer);
  if (!isOurs && failures > patience) location.reload();
  else timer = setTimeout(isUnchanged, isOurs ? delay : 2000);
  return isOurs;
}
timer = setTimeout(isUnchanged, delay);

form?.addEventListener('submit', async (event) => {
  event.preventDefault();
  const [button, problem] = [form.querySelector('button'), form.nextElementSibling];
  button.disabled = problem.hidden = true;
  delay = 1000;
  const response = (await isUnchanged()) && (await send(address, { method: 'POST', body: new URLSearchParams('${BUTTON_BODY}') }));
  button.disabled = problem.hidden = response?.status === 202;
});

for (const time of document.querySelectorAll('time')) {
  const parts = { weekday: 'short', day: 'numeric', month: 'short', hour: 'numeric', minute: '2-digit', timeZoneName: 'short' };
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, parts);
}
`;
