import { Command } from 'commander';
import { SCHEDULE_HOOKS } from '../../../hooks/schedule-hooks.ts';
import { type ServerOptions, serveHooks, serverOption, withServerOptions } from '../server.ts';
import { asSwitch, eventsOption, type SettingsOptions, settingsOf, withSettingsOptions } from '../settings.ts';

export function serveCommand(): Command {
  return withSettingsOptions(withServerOptions(new Command('serve')), serverOption)
    .description('Answer Metacontroller for every kind of schedule. Needs no credentials.')
    .addOption(eventsOption(serverOption))
    .addOption(asSwitch(serverOption('--wake-server <on|off>', 'whether serve-wake is installed'), false))
    .addHelpText('after', '\nExample:\n  cronresource serve --host 0.0.0.0 --port 8080')
    .action(async (options: ServerOptions & SettingsOptions & { events: boolean; wakeServer: boolean }) => {
      const { events, wakeServer } = options;
      await serveHooks(SCHEDULE_HOOKS, options, { ...settingsOf(options), events, wakeServer });
    });
}
