/** Whether the schedules that ask for a wake page can have one. */
import type { KubeObject } from '../../api/objects.ts';
import { someOf } from '../../api/problems.ts';
import { policyOf, type Schedule, titleOf } from '../schedules.ts';
import { type Finding, failed } from './finding.ts';

export function checkWakeServer(servers: KubeObject[], schedules: Schedule[]): Finding[] {
  const asking = schedules.filter((schedule) => schedule.spec.wakeOnVisit && !policyOf(schedule));
  const isInstalled = servers.some(({ metadata }) => metadata.labels?.['app.kubernetes.io/component'] === 'wake');
  if (asking.length === 0 || isInstalled) return [];
  return [
    failed(
      `There is no wake server, so wakeOnVisit has no effect in ${someOf(asking.map((schedule) => titleOf(schedule)))}.`,
      'Install with --wake, or wake.enabled in the chart.',
    ),
  ];
}
