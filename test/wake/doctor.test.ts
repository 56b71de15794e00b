import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/install/settings.ts';
import { wakeObjects } from '../../src/install/wake.ts';
import { checkWakeServer } from '../../src/operate/doctor/wake.ts';
import { schedule } from './world.ts';

test('doctor names a schedule with wakeOnVisit if there is no wake server', () => {
  expect(checkWakeServer([], [schedule()])).toMatchObject([
    { state: 'failed', message: expect.stringContaining('night') },
  ]);
  expect(checkWakeServer([], [schedule('night', { wakeOnVisit: undefined })])).toEqual([]);
  expect(checkWakeServer(wakeObjects(DEFAULT_SETTINGS).workload, [schedule()])).toEqual([]);
});
