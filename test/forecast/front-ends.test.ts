import { describe, expect, it } from 'vitest';
import { explainCommand } from '../../src/cli/commands/explain.ts';
import { Journal } from '../../src/dashboard/timeline/journal.ts';
import { marksOf } from '../../src/dashboard/timeline/lane.ts';
import { StartCounter, startsIn } from '../../src/dashboard/timeline/starts.ts';
import { summarize } from '../../src/operate/summary.ts';
import { timetablesOf } from '../../src/operate/timetables.ts';
import { explain } from '../../src/operate/why/present.ts';
import { formatTime, MINUTE } from '../../src/time/instants.ts';
import { runTool } from '../cli/run-tool.ts';
import { ALLOWED, operate } from '../operate/world.ts';
import { at, CONFIG_MAP, cronResource, optOut, short } from '../support/world.ts';

const windows = (schedule, spec = {}) => cronResource({ schedule, template: { state: CONFIG_MAP }, ...spec });
const readAt = async (objects, time) => (await operate(objects, time)).read('s');

function timeline(schedule, view, from, to) {
  const frame = { from: at(from), to: at(to), columns: 500 };
  return marksOf(schedule, timetablesOf(schedule, view), new Journal().pastOf(schedule), frame, view.now)
    .filter(({ kind }) => kind === 'window')
    .map(({ state, start, end }) => `${state} ${short(formatTime(start))} to ${short(formatTime(end))}`);
}

describe('windows of 30 hours under Forbid, the first of which opens on Sunday', () => {
  const thirtyHours = windows({ cron: '0 9 * * *', duration: '30h' });

  it('are on the same days on every page of the timeline', async () => {
    const [schedule, view] = await readAt([thirtyHours], 'Tue 12:00');
    for (const from of ['Wed 16:00', 'Thu 12:00', 'Fri 12:00']) {
      expect(timeline(schedule, view, from, 'Sun 20:00')).toEqual([
        'Planned Thu 09:00 to Fri 15:00',
        'Planned Sat 09:00 to Sun 15:00',
      ]);
    }
  });

  it('have their next slot skipped in `status`, and left out in `explain`', async () => {
    const [schedule, view] = await readAt([thirtyHours], 'Wed 10:00');
    const { stdout } = await runTool(explainCommand, schedule, '-o', 'json', '--now', formatTime(view.now));
    const starts = JSON.parse(stdout).objects[0].schedules[0].next.map(({ start }) => short(start));
    expect(starts.slice(0, 3)).toEqual(['Tue 09:00', 'Thu 09:00', 'Sat 09:00']);
    const { next } = summarize(...(await readAt([thirtyHours], 'Tue 12:00')));
    expect(next).toEqual({ action: 'skip', time: formatTime(at('Wed 09:00')) });
  });
});

it('counts and lists the same starts for a night that lasts the weekend', async () => {
  const [schedule, view] = await readAt([windows({ cron: '0 19 * * *', until: '0 7 * * 1-5' })], 'Thu 12:00');
  const timetables = timetablesOf(schedule, view);
  const minutes = ['Fri 19:00', 'Sat 19:00', 'Sun 19:00'].map((time) => at(time) / MINUTE);
  const week = { from: at('Fri 00:00'), to: at('Sun 23:00') };
  expect((await new StartCounter().count([timetables], week, view.now)).minutes).toEqual([minutes[0]]);
  expect(minutes.map((minute) => startsIn(timetables, minute, view.now))).toEqual([true, false, false]);
});

describe('a window that an opt-out interrupts', () => {
  const objects = [
    windows({ cron: '0 9 * * *', duration: '8h' }, ALLOWED),
    optOut('lunch', { startTime: formatTime(at('12:00')), duration: '1h' }),
  ];

  it.each([
    ['10:00', 'Active', 'end 12:00', ['Planned 13:00 to 17:00', 'Running 09:00 to 12:00']],
    ['12:30', 'OptedOut', 'start 13:00', ['Planned 13:00 to 17:00', 'Ended 09:00 to 12:00']],
    ['14:00', 'Active', 'end 17:00', ['Ended 09:00 to 12:00', 'Running 13:00 to 17:00']],
  ])('is shown in its parts at %s', async (time, state, next, marks) => {
    const [schedule, view] = await readAt(objects, time);
    const summary = summarize(schedule, view);
    expect([summary.state, `${summary.next.action} ${short(summary.next.time)}`]).toEqual([state, next]);
    expect(timeline(schedule, view, '00:00', '23:00')).toEqual(marks);
  });

  it('is explained as interrupted', async () => {
    expect(explain(...(await readAt(objects, '12:30'))).sentences.join(' ')).toContain(
      'is interrupted by a suspension or an opt-out, and resumes if that ends before 2027-03-01T17:00:00Z.',
    );
  });
});
