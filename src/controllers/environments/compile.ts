import type { EnabledKinds } from '../../api/child-kinds.ts';
import { type EnvironmentSpec, EnvironmentSpecSchema } from '../../api/environment.ts';
import { type NamedSchedule, type ScheduleRules, ScheduleRulesSchema } from '../../api/environment-schedules.ts';
import type { EnvironmentStatus } from '../../api/environment-status.ts';
import { digest } from '../../api/hash.ts';
import { checkLabelSelector, type LabelSelector } from '../../api/label-selector.ts';
import { formatBytes, LIMITS } from '../../api/limits.ts';
import type { KubeObject, Resource } from '../../api/objects.ts';
import type { Observation, Settings } from '../../api/planning.ts';
import { quote, SpecError } from '../../api/problems.ts';
import { conformSpec } from '../../api/validation.ts';
import { type Scope, variableScope } from '../../template/placeholders.ts';
import { findSharedTemplate, templateObjects } from '../../template/resolve.ts';
import type { SharedTemplate, TemplateObject } from '../../template/shared-template.ts';
import { Calendar, ownerOf } from '../../time/calendar.ts';
import { checkCronItems } from '../../time/cron-items.ts';
import { parseDuration } from '../../time/duration.ts';
import { expressionsOf } from '../../time/slots.ts';
import { compileOptOutPolicy } from '../opt-outs/policy.ts';
import type { CompiledSchedule, EnvironmentResource, Source } from './compiled-schedule.ts';
import { checkIgnoredFields, compileIgnoredFields, type IgnoredField } from './ignored-fields.ts';
import { renderRevision } from './rendering.ts';
import { newRedeploy } from './requests.ts';
import { type CompiledWorkflow, compileWorkflows } from './workflow-jobs.ts';

/** In an environment, `endTime` and ineligible days only skip slots. They do not end a workflow that has started. */
class SlotCalendar extends Calendar {
  override cutoff = (): undefined => undefined;
  override allowsDay = (): boolean => true;
}

export interface CompiledOverride {
  source: Source;
  field: string;
  selector: LabelSelector;
  calendar: Calendar;
}

/** A validated spec together with its shared template. In each list, the template's items come first. */
export interface Environment {
  spec: EnvironmentSpec;
  schedules: CompiledSchedule[];
  /** The schedules of type `workflows`. */
  workflows: CompiledWorkflow[];
  overrides: CompiledOverride[];
  /** Empty if the environment has only workflows. */
  objects: TemplateObject[];
  scope: Scope;
  ignored: IgnoredField[];
  /** In milliseconds. */
  healthTimeout: number;
  takenFromTemplate: EnvironmentStatus['takenFromTemplate'];
}

/**
 * The schedules and `targetOverrides` of the shared template. While the template is a draft, the environment keeps the
 * copy in its status until it is edited or redeployed.
 */
function effectiveTemplateRules(parent: EnvironmentResource, { spec, fieldOf }: SharedTemplate): ScheduleRules {
  const taken = parent.status?.takenFromTemplate;
  if (
    spec.versionState === 'draft' &&
    taken?.generation === (parent.metadata.generation ?? 1) &&
    !newRedeploy(parent)
  ) {
    return conformSpec(ScheduleRulesSchema, taken.rules, 'status.takenFromTemplate.rules');
  }
  const rules = { schedules: spec.schedules, targetOverrides: spec.targetOverrides };
  // These rules are copied into the status of each environment, so their size is limited.
  const bytes = Buffer.byteLength(JSON.stringify(rules));
  if (bytes <= LIMITS.objectBytes) return rules;
  throw new SpecError(
    fieldOf('schedules'),
    `are ${formatBytes(bytes)}; the limit is ${formatBytes(LIMITS.objectBytes)}`,
  );
}

/** Each sync searches every cron expression, so an environment has the same limit as one CronResource. */
const MAX_EXPRESSIONS = 100;

function checkExpressionCount(...holders: ScheduleRules[]): void {
  const all = holders
    .flatMap(({ schedules = [], targetOverrides = [] }) => [...schedules, ...targetOverrides])
    .map(({ schedule }) => schedule);
  checkCronItems(all, 'spec.schedules');
  const count = all.reduce((sum, schedule) => sum + expressionsOf(schedule).length, 0);
  if (count <= MAX_EXPRESSIONS) return;
  throw new SpecError(
    'spec.schedules',
    `has ${count} cron expressions, including those of targetOverrides and the template; the limit is ${MAX_EXPRESSIONS}`,
  );
}

function checkNewName(name: string, field: string, earlier: CompiledSchedule[], source: Source): void {
  const first = earlier.find((schedule) => schedule.name === name);
  if (!first) return;
  const problem = first.source === source ? 'is defined twice' : 'is set by the template, and cannot be redefined';
  throw new SpecError(`${field}.name`, `${quote(name)} ${problem}`);
}

function checkFieldsOfType(definition: NamedSchedule, field: string, source: Source): void {
  const { type, workflows, variables, schedule, enforced } = definition;
  if (enforced && (type !== 'destroy' || source !== 'Template')) {
    throw new SpecError(`${field}.enforced`, 'is allowed only on a destroy schedule of a CronResourceTemplate');
  }
  if ((type === 'workflows') !== (workflows !== undefined)) {
    throw new SpecError(
      `${field}.workflows`,
      workflows ? `is not allowed with type ${type}` : 'is required with type workflows',
    );
  }
  if (type !== 'destroy') return;
  if (variables?.length)
    throw new SpecError(`${field}.variables`, `is not allowed with type destroy, which creates nothing; remove it`);
  if (schedule.scheduleWindow !== undefined) {
    throw new SpecError(
      `${field}.schedule.scheduleWindow`,
      `is not allowed with type destroy, which runs however late it is; remove it`,
    );
  }
}

function addRules(
  environment: Environment,
  { parent, related }: Pick<Observation<EnvironmentStatus>, 'parent' | 'related'>,
  rules: ScheduleRules,
  source: Source,
  fieldOf: SharedTemplate['fieldOf'],
): void {
  rules.schedules?.forEach((definition, index) => {
    const { name, type, schedule, variables, optOutOptions } = definition;
    const field = `${fieldOf('schedules')}[${index}]`;
    checkNewName(name, field, environment.schedules, source);
    checkFieldsOfType(definition, field, source);
    const record = parent.status?.schedules?.find((one) => one.name === name && one.type === type);
    const firstName = schedule.staggered && record?.firstName;
    const calendar = new SlotCalendar(schedule, ownerOf(parent, firstName ?? name), `${field}.schedule`, related);
    environment.schedules.push({
      name,
      type,
      source,
      field,
      definition,
      calendar,
      hash: digest({ ...schedule, scheduleWindow: undefined, calendars: calendar.fingerprint }),
      variablesHash: variables?.length ? digest(variables) : undefined,
      firstName,
      policy: compileOptOutPolicy(optOutOptions, `${field}.optOutOptions`),
      scope: new Map([...environment.scope, ...variableScope([variables, `${field}.variables`])]),
    });
  });
  rules.targetOverrides?.forEach(({ selector, schedule }, index) => {
    const field = `${fieldOf('targetOverrides')}[${index}]`;
    checkLabelSelector(selector, `${field}.selector`);
    const calendar = new Calendar(schedule, ownerOf(parent), `${field}.schedule`, related);
    environment.overrides.push({ source, field, selector, calendar });
  });
}

function objectsOf(
  { template }: EnvironmentSpec,
  schedules: CompiledSchedule[],
  shared?: SharedTemplate,
): TemplateObject[] {
  const hasObjects = [template, shared?.spec].some((holder) => holder?.state ?? holder?.resources);
  if (!hasObjects && schedules.length > 0 && schedules.every(({ type }) => type === 'workflows')) return [];
  if (!template) throw new SpecError('spec.template', 'is required, unless all schedules are workflows');
  return templateObjects(template, shared);
}

/** Validates an environment, except for its objects, whose variables depend on the time. Throws a SpecError. */
export function compileEnvironment(
  parent: EnvironmentResource,
  related: KubeObject[],
  kinds: EnabledKinds,
  settings: Settings,
): Environment {
  const spec = conformSpec(EnvironmentSpecSchema, parent.spec);
  const shared = spec.template && findSharedTemplate(spec.template, parent, related);
  const scope = variableScope(
    [shared?.spec.variables, shared?.fieldOf('variables') ?? ''],
    [spec.variables, 'spec.variables'],
  );
  const environment: Environment = {
    spec,
    schedules: [],
    workflows: [],
    overrides: [],
    objects: [],
    scope,
    ignored: compileIgnoredFields(spec.ignoreFields),
    healthTimeout: parseDuration(spec.healthTimeout ?? '10m', 'spec.healthTimeout'),
    takenFromTemplate: undefined,
  };
  const rules = shared ? effectiveTemplateRules(parent, shared) : {};
  checkExpressionCount(rules, spec);
  if (shared) {
    environment.takenFromTemplate = { generation: parent.metadata.generation ?? 1, rules };
    addRules(environment, { parent, related }, rules, 'Template', shared.fieldOf);
  }
  addRules(environment, { parent, related }, spec, 'Environment', (key) => `spec.${key}`);
  environment.workflows = compileWorkflows(environment.schedules, { parent, kinds, settings });
  environment.objects = objectsOf(spec, environment.schedules, shared);
  return environment;
}

/** As `compileEnvironment`, and also renders the objects with each set of variables that a slot could choose. */
export function checkEnvironment(
  parent: Resource,
  related: KubeObject[],
  kinds: EnabledKinds,
  settings: Settings,
): Environment {
  const environment = compileEnvironment({ ...parent, status: undefined }, related, kinds, settings);
  const variants = environment.schedules.filter(({ type, definition }) => type === 'deploy' && definition.variables);
  const objects = [environment, ...variants].flatMap(
    ({ scope }) => renderRevision(environment.objects, scope, parent, kinds).objects,
  );
  checkIgnoredFields(environment.ignored, objects);
  return environment;
}
