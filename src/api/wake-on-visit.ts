import { type CelRule, duration, fields, type Static } from './schema.ts';

/** On a Service: `true` turns the wake page on without an Ingress or HTTPRoute, and `false` turns it off. */
export const WAKE_PAGE_ANNOTATION = 'cronresource.io/wake-page';

export const MANAGED_BY_LABEL = 'endpointslice.kubernetes.io/managed-by';
/** The value of that label on the EndpointSlices that lead to the wake page. */
export const WAKE_SLICE_MANAGER = 'wake.cronresource.io';

/** On the ScheduleOptOuts that the wake page creates, with the value `true`. */
export const WAKE_OPT_OUT_LABEL = 'cronresource.io/wake-page';

/**
 * The ports of a wake server's Pod, of which each sleeping Service gets one. They are below the kernel's range for
 * outgoing connections.
 */
export const WAKE_PORTS = { first: 20_000, last: 29_999 } as const;

export const WakeOnVisitSchema = fields(
  'While a target is scaled to zero, its URL shows a page with a button that wakes it by creating a ScheduleOptOut. Needs `optOutOptions.allowOptOut`, and an installation with the wake server.',
  {
    duration: duration('How long the button keeps the targets awake. At most `optOutOptions.maxAllowedDuration`.'),
  },
);
export type WakeOnVisit = Static<typeof WakeOnVisitSchema>;

export const WAKE_NEEDS_OPT_OUTS = 'needs optOutOptions.allowOptOut: true, because its button creates an opt-out';

export const WAKE_ON_VISIT_RULE: CelRule = {
  rule: '!has(self.wakeOnVisit) || has(self.optOutOptions) && has(self.optOutOptions.allowOptOut) && self.optOutOptions.allowOptOut',
  message: `wakeOnVisit ${WAKE_NEEDS_OPT_OUTS}`,
};
