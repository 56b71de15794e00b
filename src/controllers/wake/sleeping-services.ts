/** Decides which Services of a namespace lead to the wake page now. */
import { selectsLabels } from '../../api/label-selector.ts';
import { pagePortsOf } from './service-ports.ts';
import type { NamespaceFacts, OptOut, Override, Schedule, Service, ServicePort } from './watched.ts';

/** Each page takes a port of the server, so one namespace must not be able to take them all. */
export const PAGES_PER_NAMESPACE = 100;

/** An override of a schedule that has `wakeOnVisit`. */
export interface Hold {
  override: Override;
  schedule: Schedule & { duration: string };
  /** The opt-outs that the page has created for the schedule, oldest first. */
  optOuts: OptOut[];
}

export interface SleepingService {
  name: string;
  ports: ServicePort[];
  /** What keeps it asleep, or is waking it. Never empty. */
  holds: Hold[];
  /** Whether its workload has its replicas back, and only the Pods are not ready. */
  isStarting: boolean;
}

function holdsIn({ overrides, schedules, optOuts }: NamespaceFacts): Hold[] {
  return overrides.flatMap((override) => {
    const schedule = schedules.find(({ uid }) => uid === override.scheduleUid);
    if (!schedule?.duration) return [];
    return {
      override,
      schedule: { ...schedule, duration: schedule.duration },
      optOuts: optOuts.filter((each) => each.scheduleName === schedule.name).sort((a, b) => a.createdAt - b.createdAt),
    };
  });
}

function sleepingService(service: Service, allHolds: Hold[], facts: NamespaceFacts): SleepingService | undefined {
  const { name, selector, annotation } = service;
  const ports = pagePortsOf(service, facts.backends);
  if (ports.length === 0 || Object.keys(selector).length === 0) return undefined;
  if (facts.slices.some((slice) => slice.service === name && !slice.page && slice.isReady)) return undefined;

  const workloads = facts.workloads.filter(({ podLabels }) => selectsLabels({ matchLabels: selector }, podLabels));
  const direct = allHolds.filter(({ override }) => workloads.some(({ key }) => override.targets.includes(key)));
  // The Pods of an annotated Service may come from a kind that is not watched, such as an operator's.
  const holds = direct.length === 0 && annotation === 'true' ? allHolds : direct;
  if (holds.length === 0) return undefined;

  // The button could not wake a workload that an override without a wake page also keeps at zero.
  const others = facts.overrides.filter((each) => !each.deletedAt && !holds.some(({ override }) => override === each));
  if (workloads.some(({ stoppedBy }) => others.some(({ uid }) => stoppedBy.includes(uid)))) return undefined;

  // Pods that should be running and are not ready mean that the application is broken, and not that it is asleep.
  const isStarting = workloads.some(({ replicas }) => replicas > 0);
  if (isStarting && !holds.some(({ override }) => override.deletedAt)) return undefined;
  return { name, ports, holds, isStarting };
}

/**
 * `ipFamily` is that of this server's address. A headless Service is left out, because its DNS name would resolve to
 * this server for every port.
 */
export function sleepingServices(facts: NamespaceFacts, ipFamily: string): SleepingService[] {
  const holds = holdsIn(facts);
  if (holds.length === 0) return [];
  return facts.services
    .filter(({ clusterIpFamilies }) => clusterIpFamilies.includes(ipFamily))
    .flatMap((service) => sleepingService(service, holds, facts) ?? [])
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .slice(0, PAGES_PER_NAMESPACE);
}
