import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');

/** The ways in which the planners spell the reason of a condition. */
const SPELLINGS = [
  /\breason: '(\w+)'/g,
  /\b(?:ready|notReady|failed)\(\s*'(\w+)'/g,
  /\bfine\(\s*'\w+',\s*'(\w+)'/g,
  /\bfinding\([^']*'([A-Z]\w+)'/g,
  /\byield \[[^']*'([A-Z]\w+)'/g,
  /(?<=type InvalidReason =[^;]*)'(\w+)'/g,
];

it('explains every reason that a condition can have', () => {
  const source = ['api', 'controllers', 'time']
    .flatMap((folder) =>
      readdirSync(new URL(`../src/${folder}`, import.meta.url), { recursive: true })
        .filter((file) => file.endsWith('.ts'))
        .map((file) => read(`src/${folder}/${file}`)),
    )
    .join('\n');
  const page = read('docs/troubleshooting.md');
  for (const spelling of SPELLINGS) {
    const reasons = [...source.matchAll(spelling)].map(([, reason]) => reason);
    expect(reasons, `${spelling} is no longer used`).not.toEqual([]);
    expect(reasons.filter((reason) => !page.includes(`\`${reason}\``))).toEqual([]);
  }
});
