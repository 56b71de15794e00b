import { SCHEDULED_SCALING } from '../../api/scaling.ts';
import { commandFor, isClusterScaling, policyStatus, type Schedule } from '../schedules.ts';

const DOCTOR = 'An operator finds the cause with `cronresource doctor`.';
const REMOVE_REFUSAL = 'Remove what refuses the write. It is tried again by itself.';
const CORRECT = 'Correct the field that is named. `cronresource validate FILE` checks a spec before it is applied.';

const MOST_COMMANDS = 5;

/** A ClusterScheduledScaling only repeats this reason from its copies, and each copy adopts its own overrides. */
function adoptionAdvice(schedule: Schedule): string {
  if (!isClusterScaling(schedule)) return `Hand them over with ${commandFor('adopt', schedule)}.`;
  const commands = (policyStatus(schedule).problems ?? [])
    .filter(({ reason }) => reason === 'ObjectsNotAdopted')
    .slice(0, MOST_COMMANDS)
    .map(({ namespace }) =>
      commandFor('adopt', { ...schedule, kind: SCHEDULED_SCALING.kind, metadata: { ...schedule.metadata, namespace } }),
    );
  return `In each namespace that has this problem, hand them over to the ScheduledScaling there: ${commands.join(', ')}.`;
}

/** What to do about each reason of a condition. Reasons whose message already says so are left out. */
const ADVICE: Record<string, string | ((schedule: Schedule) => string | undefined)> = {
  NotSynced: DOCTOR,
  OverrideNotApplied: DOCTOR,
  OverrideNotRestored: DOCTOR,
  ApiUnavailable:
    'The override controller keeps trying. If its request is forbidden, its ClusterRole lacks a rule: have an operator run `cronresource install`, or apply the whole chart or all the manifests again. For any other error, an operator checks the API server, and runs `cronresource doctor`.',
  InvalidSpec: CORRECT,
  InvalidMaintenanceWindow: 'An operator corrects the MaintenanceWindow. Until then its gate stays closed.',
  TemplateNotFound: 'Create the template, or correct spec.template.objectReference.',
  TemplateNotShared: "The template's owner adds this namespace to its spec.allowedNamespaces.",
  KindNotDeclared: 'Add the kind to the list that is named.',
  KindNotEnabled: 'Use an enabled kind and version, or have an operator enable this one.',
  VersionNotFound: 'Pin a version that the template has.',
  VersionDisabled: 'Pin an active version.',
  CalendarNotFound: 'Correct excludeCalendars, or have an operator create the HolidayCalendar.',
  InvalidCalendar: 'An operator corrects the date in the HolidayCalendar.',
  ObjectsMissing:
    'Remove what refuses the object, such as a quota or a policy. If nothing does, its name is taken: rename it, or see whether `cronresource adopt` can take over the object that has the name.',
  WorkflowFailed: (schedule) => `Read the logs of its latest run with ${commandFor('logs', schedule)}.`,
  ObjectsNotAdopted: adoptionAdvice,
  CopyMissing: (schedule) => `After a restore, hand the copies over with ${commandFor('adopt', schedule)}.`,
  Paused: (schedule) => `Resume it with ${commandFor('resume', schedule)}.`,
  Suspended: (schedule) => `Resume it with ${commandFor('resume', schedule)}.`,
  NeverDue: 'Check cron against eligibleDays and the excluded dates.',
  RolloutRefused: 'Undo the change that is refused, or delete the object so that it is made anew.',
  RolloutFailed: 'Correct the template, or delete the Job to run it again.',
  RolledBack: (schedule) => `Correct the template, or try the revision again with ${commandFor('run', schedule)}.`,
  RevisionLost: (schedule) => `Take the revision again with ${commandFor('run', schedule)}.`,
  DeletionRefused: "See what holds the object: a finalizer, admission, or Metacontroller's role.",
  TargetNotFound: 'Correct spec.targetRefs.',
  TargetOwned: 'In spec.targetRefs, name the owner in place of the object that it controls.',
  TargetRefused: REMOVE_REFUSAL,
  RestoreFailed: REMOVE_REFUSAL,
  NotApplicable: 'Correct the effect, or put the target in spec.excludeRefs.',
};

export const REASONS_WITH_ADVICE: readonly string[] = Object.keys(ADVICE);

/** Without a schedule, there is no advice that needs its name. */
export function adviceFor(reason: string, schedule: Schedule | undefined): string | undefined {
  const cure = Object.hasOwn(ADVICE, reason) ? ADVICE[reason] : undefined;
  return typeof cure === 'function' ? schedule && cure(schedule) : cure;
}
