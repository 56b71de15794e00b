/**
 * CronResource as a user installs it, on a cluster that runs real Pods. The scenarios share one install, so they are
 * one test file. They run at the same time, each in its own namespace, and the uninstall follows them.
 */
import { afterAll, beforeAll } from 'vitest';
import { installChart } from './support/chart.ts';
import { api } from './support/connection.ts';
import { installMetacontroller } from './support/metacontroller.ts';
import { startReceiver } from './support/receiver.ts';

import './scenarios/jobs.ts';
import './scenarios/recovery.ts';
import './scenarios/http.ts';
import './scenarios/sleep.ts';
import './scenarios/wake.ts';
import './scenarios/claims.ts';
import './scenarios/rollouts.ts';
import './scenarios/windows.ts';
import './scenarios/dashboard.ts';
import './scenarios/install.ts';
import './scenarios/uninstall.ts';

beforeAll(async () => {
  await installMetacontroller();
  await Promise.all([installChart(), startReceiver()]);
});
afterAll(() => api.close());
