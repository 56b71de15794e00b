/** The EndpointSlice that leads a sleeping Service to one Pod of the wake server. */
import { isIPv6 } from 'node:net';
import { digest } from '../../api/hash.ts';
import type { KubeObject } from '../../api/objects.ts';
import { MANAGED_BY_LABEL, WAKE_SLICE_MANAGER } from '../../api/wake-on-visit.ts';
import { OVERRIDE_KIND } from '../overrides/api.ts';
import type { SleepingService } from './sleeping-services.ts';
import { SERVICE_NAME_LABEL, SLICE_KIND } from './watched.ts';

export const ipFamilyOf = (address: string): string => (isIPv6(address) ? 'IPv6' : 'IPv4');

/**
 * The overrides own the slice. An override goes once its targets' Pods are ready, so the garbage collector takes the
 * page out of an awake application's path even if no wake server is running.
 *
 * The name holds a hash of the content, so a slice is replaced and never edited. It starts with the name of the
 * Service, because ingress-nginx ignores any other slice.
 */
export function sliceFor({ name, ports, holds }: SleepingService, address: string, port: number): KubeObject {
  const { apiVersion, kind } = OVERRIDE_KIND;
  const ownerReferences = holds
    .map(({ override }) => ({ apiVersion, kind, name: override.name, uid: override.uid }))
    .sort((a, b) => (a.uid < b.uid ? -1 : 1));
  const content = {
    addressType: ipFamilyOf(address),
    endpoints: [{ addresses: [address], conditions: { ready: true, serving: true, terminating: false } }],
    ports: ports.map((each) => ({ name: each.name ?? '', protocol: 'TCP', port })),
  };
  return {
    apiVersion: SLICE_KIND.apiVersion,
    kind: SLICE_KIND.kind,
    metadata: {
      name: `${name}-wake-${digest([content, ownerReferences], 10)}`,
      labels: { [SERVICE_NAME_LABEL]: name, [MANAGED_BY_LABEL]: WAKE_SLICE_MANAGER },
      ownerReferences,
    },
    ...content,
  };
}
