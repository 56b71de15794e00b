/** `npx tsx test/browser/picture.ts` takes the README's picture again. It needs pngquant, and looks best with the font Inter. */
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { buildDashboard, readPage } from '../../src/dashboard/app.ts';
import { simulate } from '../../src/dashboard/simulated.ts';
import { readDocuments } from '../../src/documents/read.ts';
import { TOKEN } from '../dashboard/world.ts';
import { launch, openPage, served } from './chromium.ts';
import { setup } from './setup.ts';

await setup();
const scene = {
  now: Date.parse('2027-03-04T14:20:00Z'),
  jobDuration: 60_000,
  failing: /backup-orders-20270304/,
  readOnly: false,
};
const { board, clock } = await simulate(await readDocuments(['manifests/examples']), scene);
const app = buildDashboard({
  boards: [board],
  clock,
  token: TOKEN,
  files: await readPage(),
});
const browser = await launch();
const { page } = await openPage(browser, (await served(app))('folded=Cluster-wide'), {
  viewport: { width: 1360, height: 768 },
});
await page.locator('.collisions g').first().waitFor();
writeFileSync(
  'docs/dashboard.png',
  execFileSync('pngquant', ['--nofs', '--strip', '128', '-'], { input: await page.screenshot() }),
);
await Promise.all([browser.close(), app.close()]);
