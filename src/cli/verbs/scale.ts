import { InvalidArgumentError, Option } from 'commander';
import type { KubeObject, Resource } from '../../api/objects.ts';
import type { OverrideStatus } from '../../api/override.ts';
import { quote } from '../../api/problems.ts';
import { EXIT_INVALID, UsageError } from '../../documents/errors.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { planScale, planUndoScale, scaleOverridePlace } from '../../operate/actions/scale.ts';
import { isCalled, type Place } from '../../operate/cluster.ts';
import { OperateError } from '../../operate/errors.ts';
import { splitName } from '../../operate/names.ts';
import { OVERRIDES, requireInstall } from '../../operate/reading.ts';
import { isCurrent } from '../../operate/schedules.ts';
import { formatDuration, optionalDuration } from '../../time/duration.ts';
import { SECOND } from '../../time/instants.ts';
import { actionResult, type Session } from './session.ts';
import type { Verb } from './verb.ts';

interface Options {
  replicas?: number;
  min?: number;
  max?: number;
  for?: string;
  reason?: string;
  undo?: boolean;
}

type Override = Resource<unknown, OverrideStatus>;

const countFrom =
  (least: number) =>
  (text: string): number => {
    if (/^\d{1,9}$/.test(text.trim()) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number of at least ${least}.`);
  };

/** For `--undo`, the target need not exist any more. */
async function findTarget({ cluster, namespace }: Session, text: string, mustExist: boolean): Promise<KubeObject> {
  const { kind, name } = splitName(text);
  if (kind === undefined) throw new UsageError(`give the kind too, as in deployment/${name}`);
  const type = (await cluster.types()).find((one) => one.namespaced && isCalled(one, kind));
  if (!type) throw new UsageError(`the cluster has no namespaced kind ${quote(kind)}`);
  if (mustExist && !(await cluster.get(type, { namespace, name }))) {
    throw new OperateError('NotFound', `no ${type.kind} ${quote(name)} in ${namespace}`);
  }
  return { apiVersion: type.apiVersion, kind: type.kind, metadata: { name, namespace } };
}

/** The override once the controller has changed the target or has failed to. Undefined once it is gone. */
async function settled(session: Session, place: Place): Promise<Override | undefined> {
  const { cluster, options } = session;
  const limit = options.wait ? session.waitTime : session.answerTime;
  for (const deadline = cluster.now() + limit; ; await cluster.sleep(SECOND / 2)) {
    const override = (await cluster.get(OVERRIDES, place)) as Override | undefined;
    if (!override) return undefined;
    const ready = isCurrent(override) ? conditionOf(override)?.status : undefined;
    const isChanged = ready === 'True' || (ready && !options.wait && override.status?.pending === 0);
    if (ready === 'False' || (isChanged && !override.metadata.deletionTimestamp)) return override;
    if (cluster.now() >= deadline) {
      const waited = `waited ${formatDuration(limit)} for ResourceOverride ${place.name}`;
      const cause = ready
        ? conditionOf(override)?.message
        : 'see whether `cronresource doctor` finds the override controller';
      throw new OperateError('Unanswered', `${waited}. The request stands; ${cause}`);
    }
  }
}

export const scale: Verb<Options> = {
  usage: 'scale <kind/name>',
  description: 'Scale a workload or its autoscaler now, overruling any schedule, and restore it afterwards.',
  shared: ['writes', 'waits'],
  options: [
    new Option('--min <number>', 'at least this many replicas').argParser(countFrom(1)),
    new Option('--max <number>', 'at most this many replicas').argParser(countFrom(1)),
    new Option('--replicas <number>', 'exactly this many replicas').argParser(countFrom(0)).conflicts(['min', 'max']),
    new Option('--for <duration>', 'how long (default: until --undo)'),
    new Option('--reason <text>', "the reason, which is stored in the override's description"),
    new Option('--undo', 'restore the original values now').conflicts(['min', 'max', 'replicas', 'for', 'reason']),
    new Option('--wait', 'wait until the Pods are ready too'),
  ],
  help: `
Examples:
  cronresource scale deployment/web --min 20 --for 2h
  cronresource scale statefulset/worker --replicas 0 --reason "poisoned queue"
  cronresource scale deployment/web --undo`,
  async act(session, [name = ''], { replicas, min, max, for: length, reason, undo }) {
    const { cluster } = session;
    if (!undo && (replicas ?? min ?? max) === undefined)
      throw new UsageError('give --min, --max, --replicas or --undo');
    if (min && max && min > max) throw new UsageError('--min must not be above --max');
    const milliseconds = optionalDuration(length, '--for');
    await requireInstall(cluster);
    const target = await findTarget(session, name, !undo);
    const place = scaleOverridePlace(target);
    const existing = await cluster.get(OVERRIDES, place);
    const action = undo
      ? planUndoScale(target, existing)
      : planScale(target, existing, {
          replicas,
          minReplicas: min,
          maxReplicas: max,
          end: milliseconds && cluster.now() + milliseconds,
          description: `Set by ${await cluster.user()} with cronresource scale${reason ? `: ${reason}` : ''}`,
        });
    const performed = (await session.take([action])) && action.writes.length > 0;
    const override = performed ? await settled(session, place) : undefined;
    const ready = conditionOf(override);
    const problems = override?.status?.problems?.map(({ target, message }) => `${target}: ${message}`) ?? [];
    if (ready?.status === 'False' && problems.length === 0) problems.push(ready.message);
    session.print({ actions: [{ ...actionResult(action, performed), override: place.name, problems }] }, () => {
      if (problems.length > 0)
        return [`ResourceOverride ${place.name} has a problem:`, ...problems.map((one) => `  ${one}`)];
      return performed ? ['Done.'] : [];
    });
    if (problems.length > 0) process.exitCode = EXIT_INVALID;
  },
};
