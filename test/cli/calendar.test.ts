import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { svgPicture } from '../../src/cli/calendar/svg-picture.ts';
import { calendarCommand } from '../../src/cli/commands/calendar.ts';
import { parseDocuments } from '../../src/documents/read.ts';
import { Simulation } from '../../src/simulator/simulation.ts';
import { formatTime } from '../../src/time/instants.ts';
import { UTC } from '../../src/time/zone.ts';
import { cronResource, runTool } from './run-tool.ts';

const WEEK = readFileSync(new URL('../fixtures/tools/week.yaml', import.meta.url), 'utf8');
const calendar = (input, ...flags) => runTool(calendarCommand, input, '--from', '2027-03-01', ...flags);

test('docs/reference/cli.md and docs/week.svg show what is drawn', async () => {
  const clock = vi.spyOn(Date, 'now').mockReturnValue(0);
  const svg = await calendar(WEEK, '-o', 'svg').finally(() => clock.mockRestore());
  await expect(svg.stdout).toMatchFileSnapshot('../../docs/week.svg');
  const text = await calendar(WEEK, '--width', '110');
  expect(readFileSync(new URL('../../docs/reference/cli.md', import.meta.url), 'utf8')).toContain(text.stdout);
});

test.each([80, 120, 220])('fits a terminal of %i columns', async (width) => {
  const { stdout } = await calendar(WEEK, '--width', `${width}`);
  expect(Math.max(...stdout.split('\n').map((line) => line.length))).toBeLessThanOrEqual(width);
});

test('each window that is drawn is one for which the hooks make objects', async () => {
  const { from, to, rows } = JSON.parse((await calendar(WEEK, '-o', 'json')).stdout);
  const simulation = new Simulation({ start: Date.parse(from) });
  const edges = { 'office-cache': [], sleep: [], 'tokyo-peak': [] };
  simulation.cluster.watch(({ before, after }) => {
    if (!(before && after))
      edges[(before ?? after).metadata.labels?.['cronresource.io/parent']]?.push(formatTime(simulation.now));
  });
  for (const { object } of parseDocuments(WEEK, 'week')) {
    if (object.metadata.name in edges || object.kind === 'ScheduleOptOut') simulation.apply(object);
  }
  await simulation.runUntil(Date.parse(to));
  for (const [name, seen] of Object.entries(edges)) {
    const drawn = rows
      .find((row) => row.name === name)
      .occurrences.flatMap(({ start, end }) => [start, end])
      .map((time) => formatTime(Math.max(Date.parse(time), Date.parse(from))));
    expect(seen.length).toBeGreaterThan(3);
    expect(drawn.filter((time) => time <= to)).toEqual(seen);
  }
});

test('a slot stays at its wall time on the day that the clocks change', async () => {
  const noon = cronResource({ cron: '0 12 * * *', timeZone: 'Europe/Berlin' });
  const { stdout } = await calendar(noon, '--from', '2027-03-27', '--days', '3', '--width', '90');
  expect(stdout).toContain(`${'│············●···········'.repeat(3)}│`);
});

test('a schedule of seconds is one band, and is counted in full', async () => {
  const { stdout } = await calendar(
    cronResource({ repeatInterval: '1s', startTime: '2027-01-01' }),
    '--days',
    '1',
    '-o',
    'svg',
  );
  expect(stdout).toContain('86,400 starts');
  expect(stdout.length).toBeLessThan(10_000);
});

test("a user's text stays text in the SVG", async () => {
  const text = '</text><script>"&\u0000';
  const row = { kind: text, namespace: text, name: text, role: 'run', summary: text, occurrences: () => [] };
  const rows = [{ ...row, optOuts: [{ name: text, start: 1, end: 2 }] }];
  const svg = svgPicture({ zone: UTC, firstDay: 0, days: 7, from: 0, to: 7 * 86_400_000, rows }, 0);
  expect(svg).toContain('&#60;/text&#62;&#60;script&#62;&#34;&#38; ');
  expect(svg).not.toContain('<script');
});

test('refuses to write over a file that is no picture', async () => {
  await expect(calendar(WEEK, '-o', 'schedules.yaml')).rejects.toThrow(/ends in .svg/);
});
