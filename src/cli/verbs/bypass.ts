import { Option } from 'commander';
import type { KubeObject } from '../../api/objects.ts';
import { quote } from '../../api/problems.ts';
import { isMarked } from '../../controllers/windows/record.ts';
import { UsageError } from '../../documents/errors.ts';
import { usageError } from '../../operate/actions/action.ts';
import { planBypass } from '../../operate/actions/bypass.ts';
import { isCalled, type Type } from '../../operate/cluster.ts';
import { OperateError } from '../../operate/errors.ts';
import { readGate } from '../../operate/gates.ts';
import { objectsNamed, onlyMatch, splitName } from '../../operate/names.ts';
import { isEnvironment, placeOf, titleOf } from '../../operate/schedules.ts';
import { parseDuration } from '../../time/duration.ts';
import { SECOND, wholeSecond } from '../../time/instants.ts';
import { actionResult, type Session } from './session.ts';
import type { Verb } from './verb.ts';

async function findObject({ cluster, namespace }: Session, text: string): Promise<{ object: KubeObject; type: Type }> {
  const { kind, name } = splitName(text);
  if (kind === undefined) throw new UsageError(`write the kind too, as in helmrelease/${name}`);
  const types = (await cluster.types()).filter((type) => isCalled(type, kind));
  if (types.length === 0) throw new UsageError(`the cluster has no kind ${quote(kind)}. A namespace goes after -n`);
  const object = onlyMatch(await objectsNamed(cluster, types, namespace, name), name);
  if (!object) throw new OperateError('NotFound', `no ${kind} ${quote(name)} in ${namespace}`);
  return {
    object,
    type: types.find((type) => type.apiVersion === object.apiVersion && type.kind === object.kind) as Type,
  };
}

/** Waits until the override controller has let go of the object, and returns it. */
async function waitForRelease({ cluster, answerTime }: Session, object: KubeObject, type: Type): Promise<KubeObject> {
  for (const deadline = cluster.now() + answerTime; ; await cluster.sleep(SECOND / 4)) {
    const live = await cluster.get(type, placeOf(object));
    if (!live) throw new OperateError('NotFound', `${titleOf(object)} has been deleted`);
    if (!isMarked(live)) return live;
    if (cluster.now() >= deadline)
      throw new OperateError(
        'Unanswered',
        'the bypass is set, but the object is still paused. Check the override controller with `cronresource doctor`',
      );
  }
}

export const bypass: Verb<{ reason?: string; for: string; undo?: boolean }> = {
  usage: 'bypass <kind/name>',
  description: 'In an emergency, let one object roll out although a MaintenanceWindow holds it back.',
  shared: ['writes', 'waits'],
  options: [
    new Option('--reason <text>', 'the reason, which is recorded in an Event with your name (required)'),
    new Option('--for <duration>', 'how long the object may roll out').default('30m'),
    new Option('--undo', 'end the bypass now').conflicts(['reason', 'for']),
  ],
  help: `
Examples:
  cronresource bypass helmrelease/shop -n flux-system --reason "INC-4711: checkout is down" --for 30m
  cronresource bypass helmrelease/shop -n flux-system --undo`,
  async act(session, [text = ''], { reason = '', for: length, undo }) {
    const { cluster } = session;
    if (!undo && !reason.trim()) throw new UsageError('give a --reason, which is recorded in an Event');
    const duration = parseDuration(length, '--for');
    const { object, type } = await findObject(session, text);
    const isPaused = !undo && !isEnvironment(object);
    if (isPaused) {
      const { windows, known } = await readGate(cluster, object);
      if (known && windows.length === 0 && !isMarked(object))
        throw usageError(object, 'is selected by no MaintenanceWindow');
    }
    const until = wholeSecond(cluster.now() + duration + SECOND - 1);
    const action = planBypass(
      object,
      type,
      undo ? undefined : { until, reason: reason.trim(), user: await cluster.user() },
    );
    const performed = await session.take([action]);
    if (!performed || !isPaused) return session.print(actionResult(action, performed));
    const { known } = await readGate(cluster, await waitForRelease(session, object, type));
    const message =
      known?.plan.state === 'PausedByOthers'
        ? 'Its gate is open, but it stays paused, because someone else paused it.'
        : 'Its gate is open.';
    session.print({ ...actionResult(action, true), message }, () => [message]);
  },
};
