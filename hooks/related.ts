import type { KubeObject } from '../src/api/objects.ts';
import type { RelatedRule } from '../src/api/planning.ts';
import { optOutRules } from '../src/controllers/opt-outs/opt-outs.ts';
import { namespaceOwnerRules } from '../src/template/keep-always.ts';
import { leftBehindRules } from '../src/template/left-behind.ts';
import { podRules } from '../src/template/pod-labels.ts';
import { restoreRules } from '../src/template/restore.ts';
import { calendarRules } from '../src/time/holidays.ts';

/** What every kind with a template needs to see, beside the shared template itself. */
export function sharedRules(parent: KubeObject, controller: unknown): RelatedRule[] {
  return [
    ...optOutRules(parent),
    ...calendarRules(parent),
    ...namespaceOwnerRules(parent),
    ...podRules(parent, controller),
    ...leftBehindRules(parent, controller),
    ...restoreRules(parent, controller),
  ];
}
