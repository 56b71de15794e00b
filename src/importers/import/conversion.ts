/** What the conversions of all kinds share. */
import { API_VERSION, type JsonMap, type KubeObject, type Metadata } from '../../api/objects.ts';
import type { Warn } from '../../documents/findings.ts';
import { defined } from '../../documents/read.ts';
import { parseCron } from '../../time/cron.ts';
import { DAY, formatTime } from '../../time/instants.ts';
import { everyInterval } from '../../time/slots.ts';
import { UTC, type Zone } from '../../time/zone.ts';

export interface ImportContext {
  now: number;
  /** The time zone of the other tool's controller. Schedules without a zone use it. */
  controllerZone?: string;
  /** The value of `--from`: import only from this tool. */
  from?: string;
  /** The kinds that a downscaler scales in an annotated namespace. */
  includeResources?: string[];
  /** All the objects that were read. */
  input: KubeObject[];
  warn: Warn;
}

export interface Importer {
  /** Its names in `--from`. */
  sources: readonly string[];
  accepts(object: KubeObject): boolean;
  /** Throws a SpecError if the object uses a feature that cannot be converted. */
  convert(object: KubeObject, context: ImportContext): KubeObject[];
  /** Notes that apply to every object of the kind. They are printed once. */
  advice: string[];
}

/**
 * Labels and annotations that are not copied. They belong to the other tool's controller, or to the tool that deployed
 * the original, which would prune a marked object that it did not create.
 */
const KEYS_OF_OTHER_TOOLS =
  /^(kubectl\.kubernetes\.io\/last-applied|meta\.helm\.sh\/|argocd\.argoproj\.io\/(tracking-id|instance)|(kustomize|helm)\.toolkit\.fluxcd\.io\/name|downscaler\/|scaledobject\.keda\.sh\/|cronworkflows\.argoproj\.io\/)/;

function withoutKeysOfOtherTools(map: Record<string, string> | undefined): Record<string, string> | undefined {
  const entries = Object.entries(map ?? {}).filter(([key]) => !KEYS_OF_OTHER_TOOLS.test(key));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export function convertedObject(
  kind: string,
  { name, namespace, labels, annotations }: Metadata,
  spec: JsonMap,
): KubeObject {
  const metadata = {
    name,
    namespace,
    labels: withoutKeysOfOtherTools(labels),
    annotations: withoutKeysOfOtherTools(annotations),
  };
  return defined({ apiVersion: API_VERSION, kind, metadata, spec });
}

const AS_A_CRON_JOB = { skipped: 'the original skips it', repeated: 'the original is due both times' };

/** Warns where an expression names a time that a clock change in the coming year skips or repeats. */
export function warnOfClockChanges(
  cron: string,
  zone: Zone,
  field: string,
  { now, warn }: ImportContext,
  { skipped, repeated } = AS_A_CRON_JOB,
): void {
  if (everyInterval(cron) !== undefined) return;
  const parsed = parseCron(cron, field);
  if (parsed.fields.hours.length === 24) return;
  const today = Math.floor(now / DAY);
  const changes = new Map<number, [before: number, after: number]>();
  for (let day = today; day <= today + 366; day++) {
    const { before, after, change } = zone.offsetsOn(day);
    if (before !== after && change > now) changes.set(change, [before, after]);
  }
  for (const [change, [before, after]] of changes) {
    const wall = parsed.in(UTC).next(change + Math.min(before, after) - 1);
    if (wall === undefined || wall >= change + Math.max(before, after)) continue;
    const when = `${formatTime(wall).slice(0, 16).replace('T', ' ')} in ${zone.name}`;
    warn(
      field,
      after > before
        ? `daylight saving: ${when} does not exist; ${skipped}, and here it moves forward by the gap`
        : `daylight saving: ${when} comes twice; ${repeated}, and here only the first counts`,
    );
  }
}
