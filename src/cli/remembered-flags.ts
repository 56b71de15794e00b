/** `install` remembers its flags in the cluster, so that an upgrade without them does not turn a setting off. */
import type { Option } from 'commander';
import type { ChildKind } from '../api/child-kinds.ts';
import { groupOf, type JsonMap } from '../api/objects.ts';
import { EXIT_INVALID, UsageError } from '../documents/errors.ts';
import { isNamed, KindListError, parseTargetKinds } from '../install/kind-list.ts';
import { VERSION } from '../install/package.ts';
import type { EarlierInstall } from '../operate/install/installed.ts';

const KIND_LISTS = [
  ['kinds', 'withoutKinds'],
  ['targetKinds', 'withoutTargetKinds'],
] as const;

/** Of the earlier lists of kinds, the items that `given` neither repeats nor contradicts. */
function keptKinds(earlier: JsonMap, given: JsonMap): JsonMap {
  const itemsOf = (options: JsonMap, name: string): string[] => (options[name] ?? []) as string[];
  const lists = KIND_LISTS.flatMap(([enabled, disabled]): [string, string[]][] => {
    const added = readKinds(itemsOf(given, enabled));
    const isAdded = (item: string): boolean =>
      readKinds([item]).some(({ kind, apiVersion }) =>
        added.some((one) => one.kind === kind && groupOf(one.apiVersion) === groupOf(apiVersion)),
      );
    const isMentioned = (name: string): boolean =>
      itemsOf(given, disabled).includes(name) || added.some((kind) => isNamed(kind, name));
    return [
      [enabled, itemsOf(earlier, enabled).filter((item) => !isAdded(item))],
      [disabled, itemsOf(earlier, disabled).filter((name) => !isMentioned(name))],
    ];
  });
  return Object.fromEntries(lists.filter(([, items]) => items.length > 0));
}

/** A wrong item is passed over here, and is reported when the settings are read. */
function readKinds(items: string[]): ChildKind[] {
  return items.flatMap((item) => {
    try {
      return parseTargetKinds(item);
    } catch (error) {
      if (error instanceof KindListError) return [];
      throw error;
    }
  });
}

/** Lists of kinds are joined, so that enabling one kind never turns off another. */
export function joinOptions(kept: JsonMap, given: JsonMap): JsonMap {
  const lists = KIND_LISTS.flat()
    .filter((name) => kept[name] && given[name])
    .map((name) => [name, [kept[name], given[name]].flat()]);
  const joined: JsonMap = { ...kept, ...given, ...Object.fromEntries(lists) };
  // In a fixed order, so that the same flags always give the same annotation.
  return Object.fromEntries(
    Object.keys(joined)
      .sort()
      .map((name) => [name, joined[name]]),
  );
}

/** The options of the earlier install that `given` does not replace. */
export function keptOptions({ record, isForeign }: EarlierInstall, given: JsonMap): JsonMap {
  if (isForeign) {
    throw new UsageError(
      'CronResource was installed here in another way, so its settings are not known. Upgrade it in that way. Or, to manage it with this command from now on, give --reset and the flags for all your settings',
      EXIT_INVALID,
    );
  }
  const replaced = [
    ...Object.keys(given),
    ...KIND_LISTS.flat(),
    ...(given.image || given.nodeImage ? ['image', 'nodeImage'] : []),
  ];
  const kept = Object.fromEntries(Object.entries(record?.options ?? {}).filter(([name]) => !replaced.includes(name)));
  if (kept.image && record?.version !== VERSION) {
    throw new UsageError(
      `version ${record?.version} runs from the image ${kept.image}. Give --image with an image of version ${VERSION}, or --node-image`,
      EXIT_INVALID,
    );
  }
  return { ...kept, ...keptKinds(record?.options ?? {}, given) };
}

/** `values` as they would be typed. */
export function asFlags(values: JsonMap, options: readonly Option[]): string {
  return options
    .filter((option) => option.attributeName() in values)
    .map((option) => (option.required ? `${option.long} ${values[option.attributeName()]}` : option.long))
    .join(' ');
}
