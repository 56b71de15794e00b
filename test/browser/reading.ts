import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { openPage } from './chromium.ts';

/** Opens a page for one test, which fails if the page has any fault. `SCREENSHOTS=FOLDER` keeps its last look. */
export async function visitWith(...where: Parameters<typeof openPage>) {
  const { page, faults } = await openPage(...where);
  onTestFinished(async ({ task }) => {
    const { SCREENSHOTS } = process.env;
    if (SCREENSHOTS)
      await page.screenshot({ path: join(SCREENSHOTS, `${task.name.replace(/\W+/g, '-').slice(0, 50)}.png`) });
    await page.close();
    expect(faults).toEqual([]);
  });
  return page;
}

/** For `expect.poll`: the text of what a locator finds, on one line. */
export const textOf = (locator: Locator) => async () =>
  (await locator.allInnerTexts()).join(' ').replace(/\s+/g, ' ').trim();
export const region = (page: Page, name: string) => textOf(page.getByRole('region', { name, exact: true }));
export const names = (page: Page) => () => page.locator('.row .name').allTextContents();

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const press = (page: Page, name: string) => button(page, name).click();
