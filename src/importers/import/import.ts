import { type KubeObject, valueAt } from '../../api/objects.ts';
import { attempt, quote, SpecError } from '../../api/problems.ts';
import { checkNesting } from '../../api/validation.ts';
import { type Finding, findingAt, titleOfObject } from '../../documents/findings.ts';
import type { Document } from '../../documents/read.ts';
import { inspect } from '../../inspect/inspect.ts';
import { withOriginalValues } from '../original-values.ts';
import type { ImportContext, Importer } from './conversion.ts';
import { CRON_JOB_IMPORTER } from './cron-job.ts';
import { CRON_WORKFLOW_IMPORTER } from './cron-workflow.ts';
import { DOWNSCALER_IMPORTER } from './downscaler.ts';
import { KEDA_IMPORTER } from './keda.ts';
import { SLEEP_INFO_IMPORTER } from './sleep-info.ts';

const IMPORTERS = [CRON_JOB_IMPORTER, CRON_WORKFLOW_IMPORTER, KEDA_IMPORTER, SLEEP_INFO_IMPORTER, DOWNSCALER_IMPORTER];

export const SOURCES = IMPORTERS.flatMap(({ sources }) => sources);

export interface Imported {
  objects: KubeObject[];
  findings: Finding[];
  advice: string[];
}

/** Nothing is written that `validate` would refuse. Throws a SpecError. */
function convertChecked(importer: Importer, document: Document, context: ImportContext): KubeObject[] {
  const { metadata } = document.object;
  const name = metadata.name ?? String(valueAt(metadata, ['generateName']) ?? '').replace(/-$/, '');
  if (name === '') throw new SpecError('metadata.name', 'is required');
  checkNesting(document.object.spec, 'spec');
  const original = withOriginalValues(document.object);
  const objects = importer.convert({ ...original, metadata: { ...original.metadata, name } }, context);
  const results = objects.map((object) => ({ file: document.file, object }));
  const { findings } = inspect(results, { now: context.now, namespace: 'default', schemaSeverity: 'error' });
  const error = findings.find(({ severity }) => severity === 'error');
  if (!error) return objects;
  throw new SpecError(
    error.field,
    error.field.startsWith('spec') ? `${error.message} (in the ${error.kind})` : error.message,
  );
}

const IMPORTED_TYPES = [
  { apiVersion: 'batch/v1', kind: 'CronJob' },
  { apiVersion: 'argoproj.io/v1alpha1', kind: 'CronWorkflow' },
  { apiVersion: 'keda.sh/v1alpha1', kind: 'ScaledObject' },
  { apiVersion: 'kube-green.com/v1alpha1', kind: 'SleepInfo' },
];

/** For an object that would be imported if its `kind` and `apiVersion` were right. It must not be ignored in silence. */
function mistypedKind(object: KubeObject, importers: Importer[]): SpecError | undefined {
  const letters = (kind: string): string =>
    kind
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[^a-z]/g, '');
  const meant = IMPORTED_TYPES.find(({ kind }) => letters(kind) === letters(object.kind));
  if (!meant || !importers.some(({ accepts }) => !accepts(object) && accepts({ ...object, ...meant })))
    return undefined;
  const field = meant.kind === object.kind ? 'apiVersion' : 'kind';
  return new SpecError(field, `must be ${meant[field]} for the object to be imported, not ${quote(object[field])}`);
}

export function importDocuments(documents: Document[], options: Omit<ImportContext, 'warn' | 'input'>): Imported {
  const { from } = options;
  const imported: Imported = { objects: [], findings: [], advice: [] };
  const importers = IMPORTERS.filter(({ sources }) => from === undefined || sources.includes(from));
  const input = documents.map(({ object }) => object);
  const origins = new Map<string, Document>();
  for (const document of documents) {
    const typo = mistypedKind(document.object, importers);
    if (typo) imported.findings.push(findingAt(document, 'error', typo.field, typo.problem));
    let isReplaced = false;
    for (const importer of importers.filter(({ accepts }) => accepts(document.object))) {
      const warnings = new Map<string, Finding>();
      const warn = (field: string, message: string): void => {
        warnings.set(field + message, findingAt(document, 'warning', field, message));
      };
      const objects = attempt(() => convertChecked(importer, document, { ...options, input, warn }));
      if (objects instanceof SpecError) {
        imported.findings.push(findingAt(document, 'error', objects.field, objects.problem));
        continue;
      }
      for (const title of objects.map(titleOfObject)) {
        const first = origins.get(title);
        if (first) warn('metadata.name', `gives ${title}, as ${first.file}:${first.line} does; rename one`);
        else origins.set(title, document);
      }
      if (isReplaced && objects.length > 0) {
        warn(
          'metadata.annotations',
          'the imported downtime targets this object, and not the object that is imported to replace it; import only one with --from',
        );
      }
      isReplaced = true;
      imported.objects.push(...objects);
      imported.findings.push(...warnings.values());
      if (objects.length > 0) imported.advice = [...new Set([...imported.advice, ...importer.advice])];
    }
  }
  return imported;
}
