/** The first step of an uninstall, which the chart takes in a Job. */
import { someOf } from '../../api/problems.ts';
import { endOverrides } from '../../controllers/overrides/ending.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { counted } from '../../text/terminal.ts';
import type { Cluster } from '../cluster.ts';
import { despite, OperateError } from '../errors.ts';
import { OVERRIDES } from '../reading.ts';
import { titleOf } from '../schedules.ts';

/** Ends every override. Fails if one is left after `timeout`, because only the running controller can end it. */
export async function restoreTargets(cluster: Cluster, timeout: number, say: (line: string) => void): Promise<void> {
  let lastCount = 0;
  const left = await endOverrides(
    {
      async list(type, { namespace, label }) {
        const scope = { namespace, labelSelector: label };
        const objects = await cluster.list(type, scope).catch(despite(['NotFound'], () => []));
        if (type.kind === OVERRIDES.kind && objects.length !== lastCount) {
          lastCount = objects.length;
          say(lastCount > 0 ? `Waiting for ${counted(lastCount, 'override')} to end` : 'All targets are restored');
        }
        return objects;
      },
      delete: (type, namespace, name) =>
        cluster.write({ verb: 'delete', type, place: { namespace, name } }).catch(despite(['NotFound'], () => {})),
    },
    timeout,
  );
  if (left.length === 0) return;
  const causes = left.map((override) => `${titleOf(override)} (${conditionOf(override)?.message ?? 'no status'})`);
  throw new OperateError(
    'Unanswered',
    `timed out waiting for ${someOf(causes)}. The servers still run, but nothing is scaled on schedule any more. Run \`cronresource uninstall\` again to finish, or \`cronresource install\` to keep CronResource`,
  );
}
