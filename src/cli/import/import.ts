import type { KubeObject } from '../../api/objects.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import type { Document } from '../documents.ts';
import { type Finding, findingAt } from '../findings.ts';
import { inspect } from '../inspect/inspect.ts';
import type { ImportContext, Importer } from './conversion.ts';
import { CRON_JOB_IMPORTER } from './cron-job.ts';
import { SLEEP_INFO_IMPORTER } from './sleep-info.ts';

const IMPORTERS = [CRON_JOB_IMPORTER, SLEEP_INFO_IMPORTER];

export interface Imported {
  objects: KubeObject[];
  findings: Finding[];
  advice: string[];
}

/** Nothing is written that a hook would refuse. Throws a SpecError. */
function convertChecked(importer: Importer, document: Document, context: ImportContext): KubeObject[] {
  const objects = importer.convert(document.object, context);
  const results = objects.map((object) => ({ file: document.file, object }));
  const { findings } = inspect(results, { now: context.now, namespace: 'default' });
  const error = findings.find(({ severity }) => severity === 'error');
  if (!error) return objects;
  throw new SpecError(
    error.field,
    error.field.startsWith('spec') ? `${error.message} (in the ${error.kind})` : error.message,
  );
}

export function importDocuments(documents: Document[], context: Omit<ImportContext, 'warn'>): Imported {
  const imported: Imported = { objects: [], findings: [], advice: [] };
  for (const document of documents) {
    const importer = IMPORTERS.find(({ accepts }) => accepts(document.object));
    if (!importer) continue;
    const warnings = new Map<string, Finding>();
    const warn = (field: string, message: string): void => {
      warnings.set(field + message, findingAt(document, 'warning', field, message));
    };
    const objects = attempt(() => convertChecked(importer, document, { ...context, warn }));
    if (objects instanceof SpecError) {
      imported.findings.push(findingAt(document, 'error', objects.field, objects.problem));
      continue;
    }
    imported.objects.push(...objects);
    imported.findings.push(...warnings.values());
    imported.advice = [...new Set([...imported.advice, ...importer.advice])];
  }
  return imported;
}
