/** Reads our objects as a cluster would, without one. `validate`, `explain`, `calendar` and `import` all start here. */
import { type EnabledKinds, enabledKinds } from '../api/child-kinds.ts';
import type { CronResourceSpec } from '../api/cron-resource.ts';
import { KINDS } from '../api/kinds.ts';
import { API_VERSION, type KubeObject, type Resource, valueAt } from '../api/objects.ts';
import type { OptOutStatus } from '../api/opt-out.ts';
import { attempt, quote, SpecError } from '../api/problems.ts';
import { conformStored } from '../api/validation.ts';
import { type OptOutFields, resolveOptOuts } from '../controllers/opt-outs/opt-outs.ts';
import { UsageError } from '../documents/errors.ts';
import { type Finding, findingAt, titleOfObject, type Warn } from '../documents/findings.ts';
import { kindsFor } from '../documents/offline-kinds.ts';
import type { Document } from '../documents/read.ts';
import { formatTime, wholeSecond } from '../time/instants.ts';
import { CHECKS, type Contents, checkNotify, STAND_IN } from './checks.ts';
import { checkEnvelope, isMeantAsOurs, repeatedKeys, warnOfSize } from './envelope.ts';
import { checkRequests, type PlannedBackfill } from './requests.ts';
import { schemaFaultsOf, withVersionEnabled } from './template-checks.ts';
import { type DeclaredKinds, warnOfContents } from './warnings.ts';

export interface InspectOptions {
  now: number;
  /** For objects that name none. */
  namespace: string;
  /** The severity when an object breaks a built-in kind's schema, which the hooks do not reject. Default: `warning`. */
  schemaSeverity?: Finding['severity'];
  /** The kinds that the cluster has enabled in addition to the default ones. */
  declared?: DeclaredKinds;
}

/** A valid object of ours. */
export interface Inspected extends Contents {
  document: Document;
  /** As the API server would store it if it were applied now. */
  object: Resource;
  suspended: boolean;
  /** The backfill that the object's annotation would start. */
  backfill?: PlannedBackfill;
  /** The opt-outs in the input that target this object. For an opt-out, its own status. */
  optOuts: OptOutStatus[];
}

export interface Inspection {
  valid: Inspected[];
  findings: Finding[];
  /** How many objects are ours, valid or not. */
  checked: number;
}

function stored({ object }: Document, { now, namespace }: InspectOptions): Resource {
  const namespaced = KINDS.find(({ kind }) => kind === object.kind)?.namespaced ?? true;
  const metadata = {
    creationTimestamp: formatTime(wholeSecond(now)),
    ...object.metadata,
    namespace: namespaced ? object.metadata.namespace || namespace : undefined,
  };
  return { ...object, metadata, spec: object.spec };
}

/**
 * Runs `check`. A HolidayCalendar that is missing from the input gets a warning, and counts as empty. Throws a
 * SpecError.
 */
function withCalendars<T>(check: (related: KubeObject[]) => T, related: KubeObject[], warn: Warn): T {
  const result = attempt(() => check(related));
  if (!(result instanceof SpecError)) return result;
  if (result.reason !== 'CalendarNotFound') throw result;
  const [kind = '', name = ''] = result.problem.split(' ');
  warn(result.field, `${kind} ${name} is not among the files, so its dates are left out here`);
  return withCalendars(
    check,
    [...related, { apiVersion: API_VERSION, kind, metadata: { name }, spec: { dates: [] } }],
    warn,
  );
}

/** Throws a SpecError. */
function contentsOf(object: Resource, related: KubeObject[], kinds: EnabledKinds, warn: Warn): Contents {
  const definition = checkEnvelope(object);
  if (definition.status && object.status !== undefined) conformStored(definition.status, object.status, 'status');
  if ('notify' in definition.spec.properties) checkNotify(object, kinds);
  const check = (checked: Resource): Contents => ({
    timetables: [],
    objects: [],
    ...withCalendars((all) => CHECKS[object.kind]?.(checked, all, kinds), related, warn),
  });
  const contents = attempt(() => check(object));
  if (!(contents instanceof SpecError)) return contents;
  if (contents.reason === 'VersionDisabled') {
    warn(contents.field, contents.problem);
    const version = valueAt(object.spec, ['template', 'objectReference', 'version']);
    return contentsOf(
      object,
      related.map((one) => withVersionEnabled(one, version)),
      kinds,
      warn,
    );
  }
  if (contents.reason !== 'TemplateNotFound') throw contents;
  const title = contents.problem.replace(/ does not exist$/, '');
  warn(contents.field, `${title} is not among the files, so its contents are not checked`);
  const { completionCriteria, ...spec } = object.spec as CronResourceSpec;
  const state = { ...STAND_IN, metadata: { namespace: object.metadata.namespace ?? 'default' } };
  const criteria = completionCriteria && { completionCriteria: { ...completionCriteria, kind: undefined } };
  const rest = attempt(() => check({ ...object, spec: { ...spec, ...criteria, template: { state } } }));
  // The missing template may be what defines a variable.
  if (rest instanceof SpecError && !rest.problem.startsWith('${vars.')) throw rest;
  return { timetables: rest instanceof SpecError ? [] : rest.timetables, objects: [] };
}

/**
 * Accepts or rejects each opt-out as its target's hook would, and records the accepted ones in the target's timetables.
 */
function applyOptOuts(valid: Inspected[], now: number, warnOf: (document: Document) => Warn): void {
  const targetOf = ({ object }: Inspected): string =>
    titleOfObject({
      ...object,
      kind: valueAt(object.spec, ['targetRef', 'kind']) as string,
      metadata: { ...object.metadata, name: valueAt(object.spec, ['targetRef', 'name']) as string },
    });
  const requests = new Map<string, Inspected[]>();
  for (const each of valid.filter(({ object }) => object.kind === 'ScheduleOptOut')) {
    requests.set(targetOf(each), [...(requests.get(targetOf(each)) ?? []), each]);
  }
  for (const target of valid) {
    const own = requests.get(titleOfObject(target.object));
    if (!own) continue;
    const named = (scheduleName: string | undefined) => {
      const timetable = target.timetables.find(({ name }) => name === scheduleName);
      return (
        timetable?.optOutPolicy && {
          policy: timetable.optOutPolicy,
          calendar: timetable.calendar,
          type: timetable.role,
        }
      );
    };
    const related = own.map(({ object }) => object);
    const { status, exemptions } = resolveOptOuts(
      target.object as Resource<unknown, OptOutFields>,
      related,
      named,
      now,
    );
    target.optOuts = status.optOuts ?? [];
    for (const timetable of target.timetables) {
      timetable.exemptions = exemptions.filter(({ scheduleName }) => scheduleName === timetable.name);
    }
    for (const request of own) {
      request.optOuts = target.optOuts.filter(({ name }) => name === request.object.metadata.name);
      const [ruling] = request.optOuts;
      if (ruling?.state === 'Rejected')
        warnOf(request.document)('spec', `its target would reject it: ${ruling.message}`);
    }
  }
}

export function inspect(documents: Document[], options: InspectOptions): Inspection {
  const ours = documents.filter(({ object }) => isMeantAsOurs(object));
  const objects = ours.map((document) => stored(document, options));
  // If two objects have the same name, the later one wins, as with `kubectl apply`.
  const related = objects
    .filter(
      ({ kind, apiVersion }) =>
        ['CronResourceTemplate', 'HolidayCalendar'].includes(kind) && apiVersion === API_VERSION,
    )
    .reverse();
  const kinds = enabledKinds(
    kindsFor(
      documents.map(({ object }) => object),
      options.declared?.kinds,
    ),
  );
  const findings = new Map(ours.map((document): [Document, Finding[]] => [document, []]));
  const warnOf =
    (document: Document): Warn =>
    (field, message) => {
      findings.get(document)?.push(findingAt(document, 'warning', field, message));
    };
  const seen = new Map<string, Document>();
  const valid = ours.flatMap((document, index): Inspected[] => {
    const object = objects[index] as Resource;
    const warn = warnOf(document);
    for (const { key, line } of repeatedKeys(document)) {
      const message = `${quote(key)} is given twice in one map, and the last counts; is a "---" or a "-" missing?`;
      findings.get(document)?.push({ ...findingAt(document, 'warning', key, message), line });
    }
    const fail: Warn = (field, message) => findings.get(document)?.push(findingAt(document, 'error', field, message));
    const contents = attempt(() => contentsOf(object, related, kinds, warn));
    if (contents instanceof SpecError) {
      fail(contents.field.replace(/^\./, ''), contents.problem);
      return [];
    }
    const first = seen.get(titleOfObject(object));
    if (first) warn('metadata.name', `is also the name of the object at ${first.file}:${first.line}`);
    else seen.set(titleOfObject(object), document);
    for (const { field, problem } of schemaFaultsOf(object, contents.objects)) {
      findings.get(document)?.push(findingAt(document, options.schemaSeverity ?? 'warning', field, problem));
    }
    warnOfSize(object, warn);
    warnOfContents(object, contents, options.now, warn, options.declared);
    const backfill = checkRequests(object, contents, options.now, { warn, fail });
    // A template has no slots of its own: stagger and start time depend on the environment that uses it.
    if (object.kind === 'CronResourceTemplate') contents.timetables = [];
    const suspended = valueAt(object.spec, ['suspend']) === true;
    return [{ ...contents, document, object, suspended, backfill, optOuts: [] }];
  });
  applyOptOuts(valid, options.now, warnOf);
  return { valid, findings: [...findings.values()].flat(), checked: ours.length };
}

/**
 * Throws a UsageError if the input has none of our objects. Otherwise a command would print nothing and seem to
 * succeed.
 */
export function requireSome({ checked }: Inspection, documents: Document[]): void {
  if (checked > 0) return;
  const importable = documents.some(({ object }) =>
    /^(CronJob|CronWorkflow|ScaledObject|SleepInfo)$/.test(object.kind),
  );
  const hint = importable ? '; `cronresource import` converts the schedules of other tools' : '';
  throw new UsageError(`the input holds no object of ${API_VERSION}${hint}`);
}
