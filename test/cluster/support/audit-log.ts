import { readFileSync } from 'node:fs';
import type { Json } from './api-client.ts';

export interface AuditEvent {
  auditID: string;
  verb: string;
  user: { username: string };
  objectRef?: { resource: string; namespace?: string; name?: string; apiGroup?: string; subresource?: string };
  responseStatus?: { code: number };
  requestObject?: Json;
  responseObject?: Json;
  requestReceivedTimestamp: string;
  stageTimestamp: string;
}

/** Every write with both its bodies, and every `get` and `list` without them. */
export const AUDIT_RULES = [
  { level: 'None', users: ['system:apiserver'] },
  { level: 'None', resources: [{ group: '', resources: ['events'] }] },
  { level: 'RequestResponse', verbs: ['create', 'update', 'patch', 'delete', 'deletecollection'] },
  { level: 'Metadata', verbs: ['get', 'list'], resources: [{ group: '' }, { group: 'batch' }, { group: 'apps' }] },
  { level: 'Metadata', verbs: ['get', 'list'], resources: [{ group: 'cronresource.io' }] },
];

export function readAuditLog(file: string): AuditEvent[] {
  const lines = readFileSync(file, 'utf8').split('\n');
  // What follows the last line break is nothing, or a line that is still being written.
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}

export function isWrite({ verb }: AuditEvent) {
  return verb !== 'get' && verb !== 'list';
}

export function succeeded({ responseStatus }: AuditEvent) {
  return responseStatus !== undefined && responseStatus.code < 300;
}
