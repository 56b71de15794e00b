import { expect, it } from 'vitest';
import { calendarCommand } from '../../src/cli/commands/calendar.ts';
import { explainCommand } from '../../src/cli/commands/explain.ts';
import { validateCommand } from '../../src/cli/commands/validate.ts';
import { ours, runTool } from '../cli/run-tool.ts';
import { holidays, OFFICE_HOURS } from '../cluster-scaling/world.ts';

const policy = (schedule = {}, spec = {}) =>
  ours('ClusterScheduledScaling', {
    namespaceSelector: {},
    ...OFFICE_HOURS,
    schedule: { ...OFFICE_HOURS.schedule, ...schedule },
    ...spec,
  });
const named = policy({ excludeCalendars: ['days-off'] });
const ONE_WINDOW = { cron: undefined, until: undefined, startTime: '2027-03-02 06:00', duration: '18h' };
const booking = (schedule) =>
  ours('CronResource', { schedule, template: { state: { apiVersion: 'v1', kind: 'ConfigMap' } } });
const NOW = ['--now', '2027-03-01 12:00'];

it.each([
  [[named, holidays(['12-25'])], 0, '0 errors, 0 warnings'],
  [[named], 0, 'spec.schedule.excludeCalendars[0]: HolidayCalendar days-off is not among the files'],
  [
    [policy({ excludeCalendars: ['x', 'y'] }, { replicas: undefined, minReplicas: 0 })],
    1,
    'spec.minReplicas: must be at least 1',
  ],
  [[holidays(['2027-04-30'])], 0, 'spec.dates: the dates of HolidayCalendar days-off run out on 2027-04-30'],
  [[holidays(['12-25', '2027-02-30'])], 1, 'spec.dates[1]: "2027-02-30" is not a date'],
  [[policy({}, { when: 'outside' })], 1, 'spec.when: "outside" is not one of Inside, Outside'],
  [[policy({ until: undefined, cron: '0 0 * * *', duration: '24h' })], 0, 'so when: Outside never applies'],
  [[policy(ONE_WINDOW, { when: undefined })], 0, '0 errors, 0 warnings'],
  [[booking(ONE_WINDOW)], 0, 'leave no gap from 2027-03-02T06:00:00Z on; it repeats hourly by default'],
  [[booking({ ...ONE_WINDOW, duration: '30m' })], 0, '0 errors, 0 warnings'],
  [[booking({ ...ONE_WINDOW, scheduleType: 'Once' })], 0, '0 errors, 0 warnings'],
  [[policy({ until: undefined, cron: '0 0 * * *', duration: '24h' }, { when: undefined })], 0, 'leave no gap'],
  [[policy({ cron: '0 0 30 2 *' })], 0, 'the override never ends'],
  [[policy({ cron: '0 7 * * 1', until: '0 19 * * 5', excludeDates: ['12-25'] })], 0, 'open a window on each day'],
])('validate judges case %#', async (objects, code, words) => {
  expect(await runTool(validateCommand, objects, ...NOW)).toMatchObject({
    code,
    stdout: expect.stringContaining(words),
  });
});

it('explain and calendar show the time asleep, a holiday included', async () => {
  const objects = [named, holidays(['03-02'])];
  const night = { start: '2027-03-01T19:00:00Z', end: '2027-03-03T07:00:00Z' };
  const [explained] = JSON.parse((await runTool(explainCommand, objects, ...NOW, '-o', 'json')).stdout).objects;
  expect(explained.words).toMatch(/in every namespace.*While no window is open/);
  expect(explained.schedules[0].next[0]).toMatchObject(night);
  const { rows } = JSON.parse((await runTool(calendarCommand, objects, '--from', '2027-03-01', '-o', 'json')).stdout);
  expect(rows[0].occurrences).toContainEqual(night);
});
