/** How kube-downscaler and GoKubeDownscaler each combine the annotations of a workload and of its namespace. */
import { quote, SpecError } from '../../api/problems.ts';
import { parseTime } from '../../time/timestamp.ts';
import { UTC } from '../../time/zone.ts';
import { ALWAYS, type Downscaler, parseSpans, RejectedByTool, type Span } from './downscaler-spans.ts';

export const PREFIX = 'downscaler/';
export const fieldOf = (key: string): string => `metadata.annotations.${PREFIX}${key}`;

/** Annotations without their prefix. */
export type Settings = Record<string, string | undefined>;

export const REPLICAS_KEYS = {
  'kube-downscaler': 'downtime-replicas',
  gokubedownscaler: 'downscale-replicas',
} as const;
const TIMES = ['uptime', 'downtime'];
const PERIODS = ['upscale-period', 'downscale-period'];
const FORCES = ['force-uptime', 'force-downtime'];
export const RULE_KEYS = [...TIMES, ...PERIODS, ...FORCES, 'exclude', 'exclude-until', ...Object.values(REPLICAS_KEYS)];

export interface Rule {
  /** Every span that `isDown` may pass to `covers`. */
  spans: Span[];
  /**
   * Whether the workload is scaled down at a time. `covers` says if spans include that time. Undefined means that the
   * tool leaves the workload as it is.
   */
  isDown(covers: (spans: Span[]) => boolean): boolean | undefined;
  replicas: number;
}

type Read = (settings: Settings | undefined, key: string) => Span[];

/** Undefined if a time is in both the down spans and the up spans, or in neither. */
const either = (down: boolean, up: boolean): boolean | undefined => (down === up ? undefined : down);

/**
 * An annotation on the workload replaces the same annotation on its namespace. The `force-` annotations count only on
 * the namespace.
 */
function kubeDownscaler(workload: Settings, namespace: Settings, read: Read): Rule['isDown'] {
  if ([workload, namespace].some(({ exclude = 'false' }) => exclude.toLowerCase() !== 'false')) return () => false;
  const settings = {
    uptime: 'always',
    'upscale-period': 'never',
    'downscale-period': 'never',
    ...namespace,
    ...workload,
  } as Settings;
  const spared = [
    ...read(workload, 'exclude-until'),
    ...read(namespace, 'exclude-until'),
    ...read(namespace, 'force-uptime'),
  ];
  const forced = read(namespace, 'force-downtime');
  const byPeriods = PERIODS.some((key) => settings[key] !== 'never');
  const [up = [], down = []] = (byPeriods ? PERIODS : TIMES).map((key) => read(settings, key));
  return (covers) => {
    if (covers(spared)) return false;
    return covers(forced) || (byPeriods ? either(covers(down), covers(up)) : covers(down) || !covers(up));
  };
}

/**
 * Annotations work in groups. If the workload has any annotation of a group, the namespace's annotations of that group
 * are ignored.
 */
function goKubeDownscaler(workload: Settings, namespace: Settings, read: Read): Rule['isDown'] {
  const scopes = [workload, namespace];
  const scopeWith = (...keys: string[]): Settings | undefined =>
    scopes.find((scope) => keys.some((key) => key in scope));
  for (const scope of scopes) {
    const [time, other] = [...TIMES, ...PERIODS].filter((key) => key in scope);
    if (time && other && TIMES.includes(time))
      throw new RejectedByTool(fieldOf(other), `GoKubeDownscaler refuses it beside ${time}`);
  }
  const excluded = [
    ...read(scopeWith('exclude'), 'exclude'),
    ...scopes.flatMap((scope) => read(scope, 'exclude-until')),
  ];
  const wakesExcluded = scopes.some((scope) => scope['upscale-excluded']?.toLowerCase() === 'true');
  const [spared = [], forced = []] = FORCES.map((key) => read(scopeWith(...FORCES), key));
  const scope = scopeWith(...TIMES, ...PERIODS) ?? {};
  const [uptime = [], downtime = [], up = [], down = []] = [...TIMES, ...PERIODS].map((key) => read(scope, key));
  return (covers) => {
    if (covers(excluded)) return wakesExcluded ? false : undefined;
    if (covers(spared) || covers(forced)) return either(covers(forced), covers(spared));
    if ('downtime' in scope) return covers(downtime);
    return 'uptime' in scope ? !covers(uptime) : either(covers(down), covers(up));
  };
}

/** The annotations of an object that `tool` ignores, and that the other downscaler would read. */
export function foreignKeys(tool: Downscaler, settings: Settings, isWorkload: boolean): string[] {
  const keys = [...Object.values(REPLICAS_KEYS), ...(isWorkload && tool === 'kube-downscaler' ? FORCES : [])];
  return keys.filter((key) => key in settings && key !== REPLICAS_KEYS[tool]);
}

/** Throws a SpecError. */
export function ruleOf(tool: Downscaler, workload: Settings, namespace: Settings, defaultZone?: string): Rule {
  const spans: Span[] = [];
  const read: Read = (settings, key) => {
    const [value, field] = [settings?.[key], fieldOf(key)];
    if (value === undefined) return [];
    const found =
      key === 'exclude-until'
        ? [{ ...ALWAYS, to: parseTime(value, UTC, field) }]
        : parseSpans(value, { tool, field, defaultZone });
    spans.push(...found);
    return found;
  };
  const isDown = (tool === 'kube-downscaler' ? kubeDownscaler : goKubeDownscaler)(workload, namespace, read);
  const key = REPLICAS_KEYS[tool];
  const replicas = workload[key] ?? namespace[key] ?? '0';
  if (!/^\s*\d+\s*$/.test(replicas))
    throw new SpecError(fieldOf(key), `${quote(replicas)} is not a number of replicas`);
  return { spans, isDown, replicas: Number(replicas) };
}
