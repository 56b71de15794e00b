const KIB = 1024;
const MIB = 1024 * KIB;

export const LIMITS = {
  bodyBytes: 32 * MIB,
  /** Values in one request: each can cost far more heap than its two bytes of JSON. */
  bodyValues: 1_500_000,
  /** Up to this many keys, V8 makes a hidden class for each new sequence of keys. Beyond, it fills a hash table. */
  shortMap: 128,
  /** Keys in all the longer maps of a request. */
  longMapKeys: 1_000_000,
  /** A map with more keys is slower still to parse and to walk. No child has room for so many. */
  largeMap: 35_000,
  /** Keys in all the large maps of a request. No stored object has room for so many. */
  mapKeys: 250_000,
  /** Different sequences of keys with which the maps of a request begin. Each is slow to parse the first time. */
  keySequences: 200_000,
  /** A spec or a status. The API server takes no object this large. */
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
  retainedRuns: 100,
  /** Runs that have objects, active and retained together. Each takes a record in the status. */
  liveRuns: 400,
  history: 10,
  optOutUses: 100,
} as const;

/** What the API server adds to a child, `managedFields` mostly. */
const SERVER_BYTES_PER_OBJECT = 4 * KIB;

/** The size in a request of `objects` children whose templates total `bytes`; each also holds a copy of itself. */
export function observedSize(objects: number, bytes: number): number {
  return 2 * bytes + objects * SERVER_BYTES_PER_OBJECT;
}

export function formatBytes(bytes: number): string {
  return bytes >= MIB ? `${+(bytes / MIB).toFixed(1)} MiB` : `${Math.ceil(bytes / KIB)} KiB`;
}
