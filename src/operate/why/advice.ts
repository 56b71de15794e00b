import { commandFor, type Schedule } from '../schedules.ts';

const DOCTOR = 'An operator finds the cause with `cronresource doctor`.';
const CORRECT = 'Correct the field that is named. `cronresource validate FILE` checks a spec before it is applied.';

/** What to do about each reason of a condition. Reasons whose message already says so are left out. */
const ADVICE: Record<string, string | ((schedule: Schedule) => string | undefined)> = {
  NotSynced: DOCTOR,
  OverrideNotApplied: DOCTOR,
  OverrideNotRestored: DOCTOR,
  ApiUnavailable: DOCTOR,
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
  ObjectsNotAdopted: (schedule) => `Hand them over with ${commandFor('adopt', schedule)}.`,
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
  TargetOwned: 'Target the owner that is named.',
  TargetRefused: 'Remove what refuses the write. It is tried again by itself.',
  RestoreFailed: 'Remove what refuses the write. It is tried again by itself.',
  NotApplicable: 'Correct the effect, or put the target in spec.excludeRefs.',
};

export function adviceFor(reason: string, schedule: Schedule): string | undefined {
  const cure = Object.hasOwn(ADVICE, reason) ? ADVICE[reason] : undefined;
  return typeof cure === 'function' ? cure(schedule) : cure;
}
