/** Which items of a policy's `notify` its copies may see. src/controllers/signals/forwarding.ts describes how the others are sent. */
import type { NotifyRule } from '../../api/notify.ts';
import type { ScheduledScalingSpec } from '../../api/scaling.ts';

/** An inline URL or header may hold a token. */
export function isSentByPolicy({ namespace, http: { endpoint, headers = [] } }: NotifyRule): boolean {
  return namespace !== undefined || endpoint !== undefined || headers.some(({ value }) => value !== undefined);
}

export function notifyOfCopies(rules: NotifyRule[] = []): Pick<ScheduledScalingSpec, 'notify' | 'notifyPolicy'> {
  const notify = rules.filter((rule) => !isSentByPolicy(rule));
  const notifyPolicy = rules.filter(isSentByPolicy).map((rule) => ({ on: rule.on ?? rule.true, before: rule.before }));
  return { ...(notify.length > 0 && { notify }), ...(notifyPolicy.length > 0 && { notifyPolicy }) };
}
