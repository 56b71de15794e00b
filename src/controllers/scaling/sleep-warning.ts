/** The text of the notification that a ScheduledScaling is about to put its targets to sleep. */
import type { KubeObject } from '../../api/objects.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import type { ScheduledScalingSpec } from '../../api/scaling.ts';
import { formatWall } from '../../text/wall-clock.ts';
import { formatDuration, optionalDuration } from '../../time/duration.ts';
import { formatTime, HOUR } from '../../time/instants.ts';
import { parseZone } from '../../time/zone.ts';

function localTime({ schedule }: ScheduledScalingSpec, time: number): string {
  const zone = parseZone(schedule?.timeZone ?? 'UTC', 'spec.schedule.timeZone');
  return `${formatWall(time, zone)} (${zone.name})`;
}

/** `wake` counts from when it is run, so its duration must cover the time that is left as well. */
function howToPostpone({ metadata }: KubeObject, { optOutOptions }: ScheduledScalingSpec, before: number): string {
  if (!optOutOptions?.allowOptOut) return '';
  const longest = optionalDuration(optOutOptions.maxAllowedDuration, 'spec.optOutOptions.maxAllowedDuration');
  const duration = Math.min(Math.ceil(before / HOUR + 1) * HOUR, longest ?? Number.POSITIVE_INFINITY);
  const command = `cronresource wake scheduledscaling/${metadata.name} -n ${metadata.namespace} --for ${formatDuration(duration)}`;
  return `. To ${optOutOptions.approval?.required ? 'ask for more time' : 'postpone that'}, run \`${command}\``;
}

/** `before` is how long before `time` the notification is sent. */
export function sleepWarning(schedule: KubeObject, time: number, before: number): string {
  const spec = schedule.spec as ScheduledScalingSpec;
  const details = attempt(() => localTime(spec, time) + howToPostpone(schedule, spec, before));
  return `its targets go to sleep at ${details instanceof SpecError ? formatTime(time) : details}`;
}
