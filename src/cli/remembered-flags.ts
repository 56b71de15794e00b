/** `install` remembers its flags in the cluster, so that an upgrade without them does not turn a setting off. */
import type { Option } from 'commander';
import type { JsonMap } from '../api/objects.ts';
import { EXIT_INVALID, UsageError } from '../documents/errors.ts';
import { VERSION } from '../install/package.ts';
import type { EarlierInstall } from '../operate/install/installed.ts';

/** The options of the earlier install that `given` does not replace. */
export function keptOptions({ record, isForeign }: EarlierInstall, given: JsonMap): JsonMap {
  if (isForeign) {
    throw new UsageError(
      'CronResource was installed here in another way, so its settings are not known. Upgrade it in that way. Or, to manage it with this command from now on, give --reset and the flags for all your settings',
      EXIT_INVALID,
    );
  }
  const replaced = [...Object.keys(given), ...(given.image || given.nodeImage ? ['image', 'nodeImage'] : [])];
  const kept = Object.fromEntries(Object.entries(record?.options ?? {}).filter(([name]) => !replaced.includes(name)));
  if (kept.image && record?.version !== VERSION) {
    throw new UsageError(
      `version ${record?.version} runs from the image ${kept.image}. Give --image with an image of version ${VERSION}, or --node-image`,
      EXIT_INVALID,
    );
  }
  return kept;
}

/** `values` as they would be typed. */
export function asFlags(values: JsonMap, options: readonly Option[]): string {
  return options
    .filter((option) => option.attributeName() in values)
    .map((option) => (option.required ? `${option.long} ${values[option.attributeName()]}` : option.long))
    .join(' ');
}
