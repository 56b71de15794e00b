import { type Command, InvalidArgumentError, type Option } from 'commander';
import { DEFAULT_SETTINGS, type Settings } from '../api/planning.ts';
import { listItems } from '../install/kind-list.ts';
import { optionalDuration } from '../time/duration.ts';

export interface SettingsOptions {
  defaultScheduleWindow?: string;
  curlImage: string;
  systemNamespaces: string;
}

/** Gives a command the flags of the operator's settings. */
export function withSettingsOptions(command: Command, option: (flags: string, description: string) => Option): Command {
  const gate = "how long an environment's deploy slot opens the gate if it has no scheduleWindow (default: no limit)";
  return command
    .addOption(option('--default-schedule-window <duration>', gate))
    .addOption(option('--curl-image <image>', 'the image that runs http tasks').default(DEFAULT_SETTINGS.curlImage))
    .addOption(
      option(
        '--system-namespaces <names>',
        'namespaces that ClusterScheduledScalings never select, in addition to kube-*; their notification Jobs run in the first one',
      ).default(DEFAULT_SETTINGS.systemNamespaces.join()),
    );
}

export function settingsOf({ defaultScheduleWindow, curlImage, systemNamespaces }: SettingsOptions): Settings {
  return {
    // A chart or a Deployment leaves a variable empty to mean that it is unset.
    defaultScheduleWindow: optionalDuration(defaultScheduleWindow || undefined, '--default-schedule-window'),
    curlImage: curlImage || DEFAULT_SETTINGS.curlImage,
    systemNamespaces: systemNamespaces ? listItems(systemNamespaces) : DEFAULT_SETTINGS.systemNamespaces,
  };
}

/** Makes an option take `on` or `off`. */
export function asSwitch(option: Option, byDefault: boolean): Option {
  return option.default(byDefault, byDefault ? 'on' : 'off').argParser((text) => {
    // A chart or a Deployment leaves a variable empty to mean that it is unset.
    if (text.trim() === '') return byDefault;
    if (/^\s*(on|true|yes|1)\s*$/i.test(text)) return true;
    if (/^\s*(off|false|no|0)\s*$/i.test(text)) return false;
    throw new InvalidArgumentError('Use on or off.');
  });
}

export function eventsOption(option: (flags: string, description: string) => Option): Option {
  return asSwitch(option('--events <on|off>', 'write Kubernetes Events'), true);
}
