import { type Browser, type BrowserContextOptions, chromium } from 'playwright-core';
import { TOKEN } from '../dashboard/world.ts';

export const launch = () => chromium.launch({ executablePath: process.env.CHROMIUM || '/usr/bin/chromium' });

/** Has a dashboard listen on loopback, and gives the address of a view of it. */
export async function served(app) {
  const origin = await app.listen({ host: '127.0.0.1', port: 0 });
  return (query = '') => `${origin}/${query && `?${query}`}#token=${TOKEN}`;
}

/** `faults` collects what no page should have: an exception, a breach of its policy, a request to elsewhere. */
export async function openPage(browser: Browser, url: string, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, timezoneId: 'UTC', ...options });
  const faults: string[] = [];
  page.setDefaultTimeout(30_000);
  page.on('pageerror', (error) => faults.push(error.stack ?? error.message));
  page.on('console', (line) => /Content Security Policy|Trusted/i.test(line.text()) && faults.push(line.text()));
  page.on('request', (request) => request.url().startsWith(`${new URL(url).origin}/`) || faults.push(request.url()));
  await page.goto(url);
  return { page, faults };
}
