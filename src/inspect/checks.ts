/** The hooks' own checks for each kind, and the schedules that they find. */
import type { EnabledKinds } from '../api/child-kinds.ts';
import type { CronResourceSpec } from '../api/cron-resource.ts';
import { CronResourceTemplateSpecSchema } from '../api/cron-resource-template.ts';
import type { EnvironmentSpec } from '../api/environment.ts';
import { selectsLabels } from '../api/label-selector.ts';
import { type KubeObject, type Resource, valueAt } from '../api/objects.ts';
import { DEFAULT_SETTINGS } from '../api/planning.ts';
import { attempt, SpecError } from '../api/problems.ts';
import type { Schedule } from '../api/schedule.ts';
import { conformSpec } from '../api/validation.ts';
import { compilePolicy } from '../controllers/cluster-scaling/policy.ts';
import { checkEnvironment, compileEnvironment, type Environment } from '../controllers/environments/compile.ts';
import { requestedSpan } from '../controllers/opt-outs/review.ts';
import { compileOverride } from '../controllers/overrides/compile.ts';
import { compileRules, type Rules } from '../controllers/runs/rules.ts';
import { compileScaling } from '../controllers/scaling/rules.ts';
import { receiversOf } from '../controllers/signals/receivers.ts';
import { compileWindow } from '../controllers/windows/compile.ts';
import { progressOf, type Role, type Timetable } from '../forecast/timetable.ts';
import { windowTimetables } from '../forecast/windows.ts';
import { variableScope } from '../template/placeholders.ts';
import { findSharedTemplate, templateObjects } from '../template/resolve.ts';
import type { TemplateObject } from '../template/shared-template.ts';
import { compileHolidays, type Holidays } from '../time/holidays.ts';
import { UTC } from '../time/zone.ts';
import { checkOwnKinds, versionsOf } from './template-checks.ts';

export interface Contents {
  timetables: Timetable[];
  /** What it creates, with its shared template merged in. */
  objects: TemplateObject[];
  /** For a HolidayCalendar. */
  holidays?: Holidays;
  /** For a CronResource whose template is known. */
  rules?: Rules;
}

type Check = (object: Resource, related: KubeObject[], kinds: EnabledKinds) => Partial<Contents>;

/** Takes the place of objects that are in another file, so that the rest of a spec can be checked. */
export const STAND_IN = { apiVersion: 'v1', kind: 'ConfigMap' };

function timetableOf(object: Resource, rules: Rules, role: Role): Timetable {
  const { calendar, policy, halt, optOuts } = rules;
  const [suspend, paused] = [halt?.level === 'Suspended', halt?.level === 'Paused'];
  return {
    role,
    field: 'spec.schedule',
    schedule: (object.spec as { schedule: Schedule }).schedule,
    calendar,
    summary: rules.summary,
    halted: suspend || paused,
    optOutPolicy: optOuts,
    concurrencyPolicy: policy,
    ...progressOf(object, calendar),
  };
}

const checkCronResource: Check = (object, related, kinds) => {
  const rules = compileRules(object, related, kinds);
  const { template } = object.spec as CronResourceSpec;
  return {
    timetables: [timetableOf(object, rules, rules.calendar.windowed ? 'window' : 'run')],
    objects: templateObjects(template, findSharedTemplate(template, object, related)),
    rules,
  };
};

function namedTimetables({ schedules, spec }: Environment): Timetable[] {
  return schedules.map(({ name, type, source, field, definition, calendar, policy }) => ({
    name,
    role: type,
    field: `${field}.schedule`,
    schedule: definition.schedule,
    calendar,
    halted: spec.suspend && !(type === 'destroy' && source === 'Template'),
    source,
    enforced: definition.enforced,
    optOutPolicy: policy,
  }));
}

const checkScheduledEnvironment: Check = (object, related, kinds) => {
  const environment = checkEnvironment(object, related, kinds, DEFAULT_SETTINGS);
  const { spec, overrides, objects } = environment;
  const timetables = namedTimetables(environment);
  const shared = spec.template && findSharedTemplate(spec.template, object, related);
  const definitions = [shared?.spec, spec].flatMap((holder) => holder?.targetOverrides ?? []);
  const place = overrides.findIndex(({ selector }) => selectsLabels(selector, object.metadata.labels));
  const [gate, schedule] = [overrides[place], definitions[place]?.schedule];
  if (gate && schedule) {
    const { calendar, field } = gate;
    const name = field.slice(field.lastIndexOf('.') + 1);
    timetables.push({ name, role: 'gate', field: `${field}.schedule`, schedule, calendar, halted: spec.suspend });
  }
  return { timetables, objects };
};

/**
 * A template's objects may be incomplete, and may use variables that the referring object defines. So they are checked
 * with each object that refers to the template, and only the rest is checked here.
 */
const checkTemplate: Check = (object, related, kinds) => {
  const [timetables] = versionsOf(conformSpec(CronResourceTemplateSpecSchema, object.spec)).map((form) => {
    const { variables, targetOverrides } = form.spec;
    // The schedules are checked as if an environment had them, and an environment's own may not be `enforced`.
    const schedules = form.spec.schedules?.map((one) => (one.type === 'destroy' ? { ...one, enforced: false } : one));
    variableScope([variables, 'spec.variables']);
    checkOwnKinds(form);
    const spec: EnvironmentSpec = { template: { state: STAND_IN }, variables, schedules, targetOverrides };
    const environment = attempt(() =>
      compileEnvironment({ ...object, spec, status: undefined }, related, kinds, DEFAULT_SETTINGS),
    );
    if (!(environment instanceof SpecError)) return namedTimetables(environment);
    if (environment.problem.startsWith('${vars.')) return [];
    const field = environment.field.replace(/^spec\.(schedules|targetOverrides)/, (_, key) => form.fieldOf(key));
    throw new SpecError(field, environment.problem, environment.reason);
  });
  return { timetables };
};

/**
 * A wrong `notify` does not stop a schedule, so without this check nobody would notice it until a notification is lost.
 * Throws a SpecError.
 */
export function checkNotify(parent: Resource, kinds: EnabledKinds): void {
  const items = receiversOf(valueAt(parent.spec, ['notify']), { parent, kinds, settings: DEFAULT_SETTINGS });
  for (const item of items) if (item instanceof SpecError) throw item;
}

/**
 * The check for each kind. Each throws a SpecError. EnvironmentRevisions have none, because only the hook writes them.
 */
export const CHECKS: Record<string, Check | undefined> = {
  CronResource: checkCronResource,
  ClusterCronResource: checkCronResource,
  CronResourceTemplate: checkTemplate,
  ScheduledEnvironment: checkScheduledEnvironment,
  ScheduledScaling: (object, related) => ({
    timetables: [timetableOf(object, compileScaling(object, related), 'scaling')],
  }),
  ClusterScheduledScaling: (object, related) => ({
    timetables: [timetableOf(object, compilePolicy(object, related).rules, 'scaling')],
  }),
  HolidayCalendar: (object) => ({ holidays: compileHolidays(object) }),
  MaintenanceWindow(object, related) {
    const window = compileWindow(object, related);
    if (window.problem) throw window.problem;
    return { timetables: windowTimetables([window]) };
  },
  ResourceOverride({ spec }) {
    compileOverride(spec);
    return {};
  },
  ScheduleOptOut(object) {
    requestedSpan(object, UTC, 0);
    const namesSchedule = valueAt(object.spec, ['scheduleName']) !== undefined;
    if (namesSchedule === (valueAt(object.spec, ['targetRef', 'kind']) === 'ScheduledEnvironment')) return {};
    throw new SpecError('spec.scheduleName', 'is required for a ScheduledEnvironment, and for no other kind');
  },
};
