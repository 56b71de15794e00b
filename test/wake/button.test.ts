/** The opt-outs of the button, as the schedule's own controller reviews them. */
import { expect, test } from 'vitest';
import { renderPage } from '../../src/controllers/wake/page.ts';
import { pageStateOf, requestsOf } from '../../src/controllers/wake/page-state.ts';
import { DAY, formatTime, HOUR, MINUTE } from '../../src/time/instants.ts';
import { deployment, EVENING, MORNING, override, pagesWith, reviewed, schedule, stored } from './world.ts';

const NOW = EVENING + 3 * HOUR;
const stateOf = (changes, now = NOW) => pageStateOf(pagesWith(changes)[0], now);
const press = (changes, now = NOW) => requestsOf(pagesWith(changes)[0], now);

/** Presses the button, and returns the namespace once the schedule has reviewed the opt-out. */
function afterPress(options = {}, approval?) {
  const night = schedule('night', { optOutOptions: { allowOptOut: true, ...options } });
  const optOut = stored(press({ schedule: night })[0].optOut, NOW, { approval });
  return { optOut, schedule: reviewed(night, [optOut], NOW) };
}

test("the page says when the schedule wakes the Service, in the schedule's zone", () => {
  const night = schedule('night', { schedule: { timeZone: 'Asia/Kolkata' } });
  const { html } = renderPage(stateOf({ schedule: night }), NOW);
  expect(html).toContain('on <time datetime="2027-03-02T07:00:00Z">Tue 2 Mar, 12:30 (Asia/Kolkata)</time>');
  expect(html).toContain('>Wake it for 2 hours</button>');
});

test('a schedule that has become invalid still has a page', () => {
  const night = schedule('night', { schedule: { timeZone: '<b>' }, wakeOnVisit: { duration: '999999w' } });
  expect(renderPage(stateOf({ schedule: night }), NOW).html).toMatch(/07:00 \(UTC\).*>Wake it</s);
});

test('a press is accepted for the duration, and further presses ask for nothing', () => {
  const namespace = afterPress();
  expect(namespace.schedule.status.optOuts).toMatchObject([{ state: 'Active', endTime: formatTime(NOW + 2 * HOUR) }]);
  for (const seen of [{ optOut: namespace.optOut }, namespace]) {
    expect(stateOf(seen)).toMatchObject({ state: 'waking', step: 0, isSlow: false });
    expect(press(seen)).toEqual([]);
  }
  expect(stateOf(namespace, NOW + 4 * MINUTE).isSlow).toBe(true);
});

test('replicas that have not seen the opt-out ask for the same name', () => {
  expect(press({}, NOW + MINUTE)[0].optOut.metadata.name).toBe(press({})[0].optOut.metadata.name);
});

test('the progress follows the waves', () => {
  const leaving = override('night', ['web'], { deletionTimestamp: formatTime(NOW) });
  expect(
    [0, 1].map((replicas) => stateOf({ override: leaving, deployment: deployment('web', replicas) }).step),
  ).toEqual([1, 2]);
});

test('the duration counts from the approval', () => {
  const namespace = afterPress({ approval: { required: true } });
  expect([stateOf(namespace).state, press(namespace)]).toEqual(['awaitingApproval', []]);
  const approved = { ...namespace.optOut, status: { approval: { approved: true } } };
  const night = reviewed(namespace.schedule, [approved], NOW + 3 * HOUR);
  expect(night.status.optOuts[0].endTime).toBe(formatTime(NOW + 5 * HOUR));
  expect(stateOf({ optOut: approved, schedule: night }, NOW + 3 * HOUR)).toMatchObject({
    state: 'waking',
    isSlow: false,
  });
});

test.for([
  ['limit', { maxAllowedTimes: 0 }],
  ['declined', { approval: { required: true } }, { approved: false, approver: 'ana', message: 'ask Bo' }],
  ['other', { approval: { requireNames: true } }],
])(
  'a refusal (%s) is shown without names, and the button returns after ten minutes',
  ([refusal, options, approval]) => {
    const namespace = afterPress(options, approval);
    expect(stateOf(namespace)).toMatchObject({ state: 'refused', refusal });
    expect(renderPage(stateOf(namespace), NOW).html).not.toMatch(/\bana\b|ask Bo|night|shop|<form/);
    expect(press(namespace, NOW + 9 * MINUTE)).toEqual([]);
    const [again] = press(namespace, NOW + 10 * MINUTE);
    expect(again.obsolete).toEqual([namespace.optOut.metadata.name]);
    expect(again.optOut.metadata.name).not.toBe(namespace.optOut.metadata.name);
  },
);

test("an earlier night's refusal is not shown", () => {
  const tonight = override('night', ['web'], { creationTimestamp: formatTime(EVENING + DAY) });
  expect(stateOf({ ...afterPress({ maxAllowedTimes: 0 }), override: tonight }, NOW + DAY).state).toBe('asleep');
});

test('after the opt-out has ended the button works again, and deletes it a week later', () => {
  const { optOut, schedule: before } = afterPress();
  const namespace = { optOut, schedule: reviewed(before, [optOut], NOW + 2 * HOUR) };
  expect(press(namespace, NOW + 2 * HOUR)).toMatchObject([{ obsolete: [] }]);
  expect(press(namespace, NOW + 8 * DAY)).toMatchObject([{ obsolete: [optOut.metadata.name] }]);
});

test('with two schedules, the page gives the later end, and the button opts out of both', () => {
  const both = { weekend: schedule('weekend', {}, MORNING + DAY), second: override('weekend') };
  expect(stateOf(both).scheduledWake.time).toBe(MORNING + DAY);
  expect(press(both).map(({ optOut }) => optOut.spec.targetRef.name)).toEqual(['night', 'weekend']);
});
