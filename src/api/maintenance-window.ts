import { commonStatusFields } from './conditions.ts';
import { type KindDefinition, READY_COLUMN } from './kind-definition.ts';
import { labelSelector } from './label-selector.ts';
import { ONE_WAY_TO_SELECT } from './override.ts';
import { dateList, slotFields, slotRules } from './schedule.ts';
import {
  celRules,
  choice,
  descriptionField,
  duration,
  fields,
  flag,
  freeForm,
  integer,
  list,
  objectName,
  optional,
  type Static,
  shortName,
  text,
  timestamp,
} from './schema.ts';

/** On an object that a MaintenanceWindow has paused: which windows hold it, and what the paused fields were before. */
export const HELD_ANNOTATION = 'cronresource.io/held';
/** With the value `true`, an object that a MaintenanceWindow has paused is not resumed when its gate opens. */
export const KEEP_PAUSED_ANNOTATION = 'cronresource.io/keep-paused';
/** `SECONDS.UID`: the object's gate is open until this Unix time. The UID makes a copy of the label have no effect. */
export const BYPASS_LABEL = 'cronresource.io/bypass-until';
export const BYPASSED_BY_ANNOTATION = 'cronresource.io/bypassed-by';
export const BYPASS_REASON_ANNOTATION = 'cronresource.io/bypass-reason';

export const WINDOW_LIMITS = { refs: 64, problems: 20, exceptions: 50, patchBytes: 4096 } as const;

export const SCHEDULE_OR_FREEZE = 'set schedule, freeze or both';
export const DATES_OR_CALENDARS = 'set dates, calendars or both';

const word = (description: string): ReturnType<typeof text> => text(description, { minLength: 1, maxLength: 253 });

const WindowTargetSchema = fields(
  'Objects of one kind, by name or by label.',
  {
    apiVersion: word(
      'The API version of the objects, such as `helm.toolkit.fluxcd.io/v2`. Only the group is compared.',
    ),
    kind: word(
      'The kind of the objects. Except for `ScheduledEnvironment`, it must be enabled as a target kind in the install.',
    ),
    name: optional(word('The name of the object.')),
    names: optional(list('The names of several objects.', word(''), { minItems: 1, maxItems: 500 })),
    labelSelector: optional(labelSelector('Selects objects by label. `{}` selects all of the kind.')),
    patch: optional(
      freeForm(
        "A JSON merge patch that pauses an object. It is not needed for a Deployment, Flux's HelmRelease and Kustomization, Argo CD's Application, or Fleet's Cluster, GitRepo and Bundle.",
      ),
    ),
  },
  celRules({
    rule: 'has(self.name) ? !has(self.names) && !has(self.labelSelector) : has(self.names) != has(self.labelSelector)',
    message: ONE_WAY_TO_SELECT,
  }),
);
export type WindowTarget = Static<typeof WindowTargetSchema>;

const scopeFields = {
  namespaces: optional(
    list('Selects only objects in these namespaces. Default: all namespaces.', shortName(''), {
      minItems: 1,
      maxItems: 1000,
    }),
  ),
  namespaceSelector: optional(labelSelector('Selects only objects in namespaces that have these labels.')),
  selector: optional(labelSelector('Selects only objects that have these labels.')),
  targetRefs: optional(
    list(
      'The objects to pause while changes may not roll out. If this is set, the window applies to ScheduledEnvironments only if an entry names that kind. Default: all ScheduledEnvironments.',
      WindowTargetSchema,
      { minItems: 1, maxItems: WINDOW_LIMITS.refs },
    ),
  ),
};

export const WindowScopeSchema = fields('The objects that a MaintenanceWindow selects.', scopeFields);
export type WindowScope = Static<typeof WindowScopeSchema>;

const FreezeSchema = fields(
  'Whole days on which no changes roll out, whatever any schedule or priority says.',
  {
    dates: optional(dateList('The frozen days')),
    calendars: optional(
      list('The names of HolidayCalendars, whose dates are frozen too.', objectName(''), { maxItems: 8 }),
    ),
    timeZone: optional(
      text('The time zone in which the days begin and end. Default: `schedule.timeZone`, or else UTC.', {
        maxLength: 64,
      }),
    ),
  },
  celRules({ rule: 'has(self.dates) || has(self.calendars)', message: DATES_OR_CALENDARS }),
);
export type FreezeSpec = Static<typeof FreezeSchema>;

export const MaintenanceWindowSpecSchema = fields(
  'When changes may roll out, and to which objects.',
  {
    description: descriptionField,
    schedule: optional(
      fields(
        'The times at which changes may roll out.',
        { ...slotFields, scheduleWindow: duration('How long after each scheduled time changes may roll out.') },
        celRules(...slotRules),
      ),
    ),
    priority: optional(
      integer(
        'Among the windows that select an object, only the schedules with the highest priority count. Default: 0.',
        {
          minimum: -1_000_000,
          maximum: 1_000_000,
        },
      ),
    ),
    freeze: optional(FreezeSchema),
    paused: optional(
      flag('If true, no changes roll out to the selected objects, even while another MaintenanceWindow is open.'),
    ),
    ...scopeFields,
  },
  celRules({ rule: 'has(self.schedule) || has(self.freeze)', message: SCHEDULE_OR_FREEZE }),
);
export type MaintenanceWindowSpec = Static<typeof MaintenanceWindowSpecSchema>;

const PHASES = ['Open', 'Closed', 'Frozen', 'Paused', 'Invalid'] as const;
export type WindowPhase = (typeof PHASES)[number];

const TargetsStatusSchema = fields('The state of the objects in `targetRefs`. ScheduledEnvironments are not counted.', {
  observedGeneration: integer('The generation of the spec that these numbers describe.'),
  phase: choice('The phase of the window that these numbers describe.', PHASES),
  selected: integer('How many objects the window selects.'),
  held: integer('How many selected objects this window or another has paused, because their gate is closed.'),
  pausedByOthers: integer('How many selected objects someone else has paused. The window does not resume them.'),
  bypassed: integer('How many selected objects have a bypass.'),
  problems: optional(
    list(
      `The first ${WINDOW_LIMITS.problems} problems.`,
      fields('An object or a kind that could not be paused or resumed.', {
        target: text('The object, as `Kind.group/namespace/name`, or the kind.'),
        reason: text('The cause of the problem, as one CamelCase word.'),
        message: text('A description of the problem.'),
      }),
    ),
  ),
  closedExcept: optional(
    list(
      'Internal. While this window is closed, the selectors of the open windows that have the same or a higher priority. The admission policies read them.',
      freeForm(''),
    ),
  ),
});
export type TargetsStatus = Static<typeof TargetsStatusSchema>;
export type TargetProblem = NonNullable<TargetsStatus['problems']>[number];

const MaintenanceWindowStatusSchema = fields('The state of this window by itself. Other windows may overrule it.', {
  ...commonStatusFields,
  phase: optional(choice('Whether the window lets changes roll out now, and if not, why.', PHASES)),
  closeTime: optional(timestamp('When the open window closes.')),
  nextOpenTime: optional(timestamp('When the closed window opens.')),
  targets: optional(TargetsStatusSchema),
});
export type MaintenanceWindowStatus = Static<typeof MaintenanceWindowStatusSchema>;

export const MAINTENANCE_WINDOW: KindDefinition = {
  kind: 'MaintenanceWindow',
  plural: 'maintenancewindows',
  shortNames: ['mwin'],
  namespaced: false,
  description:
    "Sets when changes may roll out. At other times it pauses the objects that it selects, such as Flux's HelmReleases, and holds back changes to ScheduledEnvironments.",
  spec: MaintenanceWindowSpecSchema,
  status: MaintenanceWindowStatusSchema,
  columns: [
    { name: 'Cron', type: 'string', jsonPath: '.spec.schedule.cron' },
    { name: 'Window', type: 'string', jsonPath: '.spec.schedule.scheduleWindow' },
    { name: 'Zone', type: 'string', jsonPath: '.spec.schedule.timeZone' },
    { name: 'Paused', type: 'string', jsonPath: '.spec.paused' },
    { name: 'Phase', type: 'string', jsonPath: '.status.phase' },
    { name: 'Opens', type: 'string', jsonPath: '.status.nextOpenTime' },
    { name: 'Closes', type: 'string', jsonPath: '.status.closeTime', priority: 1 },
    { name: 'Held', type: 'integer', jsonPath: '.status.targets.held' },
    READY_COLUMN,
  ],
};
