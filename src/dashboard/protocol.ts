/** What the server and the page say to each other. Instants are milliseconds; times in sentences are RFC 3339 in UTC. */
import type { TargetsStatus } from '../api/maintenance-window.ts';
import type { Outcome } from '../api/run-status.ts';
import type { Range } from '../forecast/sampling.ts';
import type { OptOutRow } from '../operate/actions/approval.ts';
import type { Detail } from '../operate/detail.ts';
import type { Diff } from '../operate/diff.ts';
import type { Outage } from '../operate/heartbeat.ts';
import type { Step } from '../operate/summary.ts';
import type { Statement } from '../operate/why/explanation.ts';

/** A schedule in the list. Its `key` is `Kind/namespace/name`, with an empty namespace at cluster scope. */
export interface Row {
  key: string;
  /** The context, if the dashboard shows several. The key then ends in `@` and the context. */
  cluster?: string;
  kind: string;
  namespace?: string;
  name: string;
  /** Its `resourceVersion`. */
  version?: string;
  /** As `key=value`, for searching. */
  labels?: string[];
  schedule: string;
  state: string;
  next?: Step;
  /** The reasons why the schedule needs attention. */
  attention: string[];
}

export interface ClusterStatus {
  name: string;
  user?: string;
  /** Set while the server cannot follow the cluster. */
  lost?: Outage;
}

export interface BoardStatus {
  clusters: ClusterStatus[];
  /** The namespaces given with `--namespace`. */
  namespaces?: string[];
  simulated: boolean;
  readOnly: boolean;
  now: number;
  /** A sentence for each thing that is not shown. */
  gaps: string[];
  /** Changes whenever the slots of some schedule do. */
  plan: number;
}

/** One line of `/api/changes`. The first has every row. */
export interface Update {
  standing: BoardStatus;
  changed: Row[];
  removed: string[];
}

/** The longest time between two updates. After three times as long without one, the page reconnects. */
export const HEARTBEAT = 5000;

export type { Range };

/** Occurrences that are closer than one of `columns` become a band. */
export interface Frame extends Range {
  columns: number;
}

export type MarkKind = 'run' | 'window' | 'sleep' | 'hold' | 'deployed' | 'gate' | 'optOut' | 'holiday' | 'freeze';
/** `Unrecorded` was due, but neither the status nor the dashboard knows what became of it. */
export type MarkState = 'Planned' | 'Unrecorded' | 'Pending' | 'Running' | Outcome;

export interface Mark {
  kind: MarkKind;
  state: MarkState;
  start: number;
  end?: number;
  /** The mark stands for many occurrences, the last of which starts or ends at `end`. */
  band?: boolean;
  note?: string;
}

/** How many schedules start in each minute that has any. `minutes` count from 1970. */
export interface Starts {
  minutes: number[];
  counts: number[];
}

export interface Trouble extends Statement {
  row: Row;
}

export interface Attention {
  approvals: (OptOutRow & { target: string })[];
  troubles: Trouble[];
  /** How many troubles are left out. */
  more: number;
}

export interface SchedulePage {
  row: Row;
  detail: Detail;
  why: Statement;
  /** The attempt number of each run that is a retry, by the run's name. */
  attempts: Record<string, number | undefined>;
  description?: string;
  /** Its schedule, or each of an environment's. */
  timings: { name?: string; role: string; sentences: string[]; zone: string }[];
  /** Only the names of the variables, because a value may be meant for a Secret. */
  variables: string[];
  /** The schedules of an environment that allow opt-outs. */
  skippableSchedules: string[];
  /** The pending change, or a message that says why it cannot be shown. */
  diff?: Diff | string;
  gaps: readonly string[];
  /** The kinds of its objects, targets or copies that the user may not list. */
  hiddenKinds: string[];
  hidesEvents: boolean;
  /** For a MaintenanceWindow: what it selects and freezes, in sentences, and what has become of its targets. */
  window?: { sentences: string[]; targets?: TargetsStatus };
  /** The run whose log the page should show. */
  failedRun?: string;
  /** The names of its opt-outs that have been approved. */
  approved: string[];
}

export interface Amount {
  cores: number;
  gibibytes: number;
}

export interface Saving {
  cluster?: string;
  namespace: string;
  /** The keys of the schedules that release it. */
  schedules: string[];
  now: Amount;
  /** These two are in core hours and GiB hours. */
  soFar: Amount;
  comingWeek: Amount;
}

export interface SavingsPage {
  namespaces: Saving[];
  /** The clusters that did not answer, if there are several. */
  uncounted?: string[];
  gaps: string[];
}

export interface Problem {
  severity: 'error' | 'warning';
  line: number;
  message: string;
}

export interface Trial {
  problems: Problem[];
  schedules: { row: Row; marks: Mark[]; sentences: string[] }[];
}

export const VERBS = [
  'rerun',
  'dismiss',
  'run',
  'backfill',
  'cancel',
  'pause',
  'suspend',
  'resume',
  'skip',
  'wake',
  'approve',
  'decline',
  'revoke',
] as const;
export type Verb = (typeof VERBS)[number];

/** What a form holds, as typed. */
export interface Terms {
  variables?: Record<string, string>;
  from?: string;
  to?: string;
  maxParallel?: string;
  duration?: string;
  slots?: string;
  scheduleName?: string;
  /** The `value` of one of the offer's `choices`. */
  choice?: string;
  reason?: string;
}

export interface Request {
  /** The key of a schedule, or for `approve`, `decline` and `revoke` of an opt-out. */
  key: string;
  verb: Verb;
  terms?: Terms;
}

export interface Choice {
  value: string;
  label: string;
}

export interface LogTail {
  /** Absent if no Pod of the run has a failed container. */
  tail?: { pod: string; container: string; text: string };
}

export interface Offer {
  verb: Verb;
  /** For `rerun` and `dismiss`: the slots that it can apply to. */
  choices?: Choice[];
  /** Why it cannot be taken. */
  refusal?: string;
  /** True if it would be refused with the form's default values, so that it cannot be taken with one click. */
  needsForm?: boolean;
}

export interface Preview {
  title: string;
  notes: string[];
  deletes: string[];
  /** Why `deletes` may be incomplete. */
  doubts: string[];
  slots?: string[];
  timeZone?: string;
}

/** In `confirmed`: the user has seen the preview's doubts. */
export const DOUBTS = '*doubts';

/** An action that would delete something which the user has not confirmed is not taken. */
export type Result = { unconfirmed: Preview } | { title: string; ok: boolean; messages: string[] };

/** Each is a POST of JSON to `/api/NAME`. */
export interface Calls {
  lanes: (body: Frame & { keys: string[] }) => Record<string, Mark[]>;
  /** Without `keys`, of all schedules. */
  starts: (body: Range & { keys?: string[] }) => Starts;
  /** The keys of the schedules that start in a minute. */
  due: (body: { minute: number }) => string[];
  attention: (body: object) => Attention;
  schedule: (body: { key: string }) => SchedulePage;
  savings: (body: object) => SavingsPage;
  trial: (body: Frame & { text: string }) => Trial;
  log: (body: { key: string; run: string }) => LogTail;
  offers: (body: { key: string }) => Offer[];
  preview: (body: Request) => Preview;
  act: (body: Request & { confirmed: string[] }) => Result;
  /** Moves a simulator's clock on, or without `by` starts it again. Returns a message if the clock stopped early. */
  clock: (body: { by?: number }) => { note?: string };
}

export const LONGEST_RANGE = 32 * 24 * 3_600_000;
export const LONGEST_TRIAL = 200_000;
