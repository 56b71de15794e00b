import type { Command, Option } from 'commander';
import { DEFAULT_SETTINGS, type Settings } from '../api/planning.ts';
import { optionalDuration } from '../time/duration.ts';

export interface SettingsOptions {
  defaultScheduleWindow?: string;
  curlImage: string;
}

/** Gives a command the flags of the operator's settings. */
export function withSettingsOptions(command: Command, option: (flags: string, description: string) => Option): Command {
  const gate = "how long an environment's deploy slot opens the gate if it has no scheduleWindow (default: for ever)";
  return command
    .addOption(option('--default-schedule-window <duration>', gate))
    .addOption(option('--curl-image <image>', 'the image that runs http tasks').default(DEFAULT_SETTINGS.curlImage));
}

export function settingsOf({ defaultScheduleWindow, curlImage }: SettingsOptions): Settings {
  return {
    // A chart or a Deployment leaves a variable empty to mean that it is unset.
    defaultScheduleWindow: optionalDuration(defaultScheduleWindow || undefined, '--default-schedule-window'),
    curlImage: curlImage || DEFAULT_SETTINGS.curlImage,
  };
}
