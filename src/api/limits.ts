const KIB = 1024;
const MIB = 1024 * KIB;

export const LIMITS = {
  bodyBytes: 32 * MIB,
  /** Values in one request: each can cost far more heap than its two bytes of JSON. */
  bodyValues: 1_500_000,
  /** Keys in one request, counting maps with the same keys once. New keys are far slower to parse than values. */
  bodyKeys: 200_000,
  /**
   * The size of a whole object in etcd, unless `--max-request-bytes` was raised. Only the `validate` command checks it.
   */
  storedBytes: 1.5 * MIB,
  /** All the annotations of an object, of which `kubectl apply` fills one with a copy of it. */
  annotationBytes: 256 * KIB,
  /** Bounds the work on a spec or a status. No cluster stores one this large, however its etcd is set. */
  specBytes: 4 * MIB,
  nesting: 64,
  replicas: 500,
  objectsPerRun: 500,
  /** Metacontroller copies each object into an annotation, and annotations hold 256 KiB in all. */
  objectBytes: 240 * KIB,
  runBytes: 2 * MIB,
  /** All the children of a parent come back in each request, which must stay well inside `bodyBytes`. */
  observedBytes: 16 * MIB,
  concurrentRuns: 100,
  queuedRuns: 100,
  retries: 100,
  backfillSlots: 10_000,
  parallelBackfill: 50,
  /** How many failed slots the status lists, of a backfill and in `needsRerun`, and how many reruns can wait. */
  failedSlots: 100,
  /** The variables of a `run-now` or a backfill, which each of their runs keeps in the status. */
  parameterBytes: 4 * KIB,
  retainedRuns: 100,
  /** Runs that have objects, active and retained together. Each takes a record in the status. */
  liveRuns: 400,
  history: 10,
  /** How many earlier `run-now` values, backfill ids and rerun ids a status remembers. */
  usedIds: 50,
  optOutUses: 100,
} as const;

/** What the API server adds to a child, `managedFields` mostly. */
const SERVER_BYTES_PER_OBJECT = 4 * KIB;

/**
 * The size in a hook request of `objects` children whose templates total `bytes`. Each child also has a copy of itself
 * in an annotation.
 */
export function observedSize(objects: number, bytes: number): number {
  return 2 * bytes + objects * SERVER_BYTES_PER_OBJECT;
}

export function formatBytes(bytes: number): string {
  return bytes >= MIB ? `${+(bytes / MIB).toFixed(1)} MiB` : `${Math.ceil(bytes / KIB)} KiB`;
}
