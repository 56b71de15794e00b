/** Errors and warnings about input files, with their file and line. */
import { isMap, isNode, isScalar, isSeq, type Node } from 'yaml';
import type { KubeObject } from '../api/objects.ts';
import type { Document } from './read.ts';

export type Warn = (field: string, message: string) => void;

export interface Finding {
  severity: 'error' | 'warning';
  file: string;
  line?: number;
  kind: string;
  namespace?: string;
  name?: string;
  field: string;
  message: string;
}

/** The offset of `field` below `node`, or of the nearest field above it that is written. Keys may hold dots. */
function offsetOf(node: unknown, field: string): number | undefined {
  if (isSeq(node)) {
    const [step, index] = /^\[(\d+)\]\.?/.exec(field) ?? [];
    const item = node.items[Number(index)];
    return step && isNode(item) ? (offsetOf(item, field.slice(step.length)) ?? item.range?.[0]) : undefined;
  }
  if (!isMap(node)) return undefined;
  for (const { key, value } of node.items.toReversed()) {
    const name = isScalar(key) ? String(key.value) : undefined;
    const rest = name !== undefined && field.startsWith(name) ? field.slice(name.length) : undefined;
    if (rest === undefined || !/^($|[.[])/.test(rest)) continue;
    return offsetOf(value, rest.replace(/^\./, '')) ?? (key as Node).range?.[0];
  }
  return undefined;
}

export function findingAt(document: Document, severity: Finding['severity'], field: string, message: string): Finding {
  const { file, source, object } = document;
  const offset = offsetOf(source?.node, field);
  const line = offset === undefined ? document.line : source?.lineAt(offset);
  const { namespace, name } = object.metadata;
  return { severity, file, line, kind: object.kind, namespace, name, field, message };
}

function titleOf({ kind, namespace, name }: Pick<Finding, 'kind' | 'namespace' | 'name'>): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name ?? '(no name)'}`;
}

export function titleOfObject({ kind, metadata }: KubeObject): string {
  return titleOf({ ...metadata, kind });
}

/** In the form of a compiler's message, which editors and CI systems link to the line. */
export function formatFinding(finding: Finding): string {
  const { file, line, severity, field, message } = finding;
  return `${file}${line ? `:${line}` : ''}: ${severity}: ${titleOf(finding)}: ${field}: ${message}`;
}

export function hasErrors(findings: readonly Finding[]): boolean {
  return findings.some(({ severity }) => severity === 'error');
}
