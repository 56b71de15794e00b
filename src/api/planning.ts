import type { EnabledKinds } from './child-kinds.ts';
import type { FailureCause } from './failure-cause.ts';
import type { KubeObject, Resource } from './objects.ts';

/** The settings of the install. A plan depends only on these and on the hook request. */
export interface Settings {
  /** In milliseconds: how long a `deploy` slot without a `scheduleWindow` opens the gate. */
  defaultScheduleWindow?: number;
  curlImage: string;
  /** The namespaces of the install and of Metacontroller, which no ClusterScheduledScaling selects. */
  systemNamespaces: readonly string[];
  /** Whether hook responses include Events. `serve` turns this on. A simulation reads the decisions directly. */
  events?: boolean;
  /** Whether the wake server is installed. Undefined in a simulation, which then reports nothing about it. */
  wakeServer?: boolean;
}

export const DEFAULT_SETTINGS: Settings = {
  curlImage: 'curlimages/curl:8.16.0',
  systemNamespaces: ['cronresource-system', 'metacontroller'],
};

/** One sync, as a planner sees it. The status has been checked against its schema; the spec has not. */
export interface Observation<Status = unknown> {
  parent: Resource<unknown, Status>;
  children: KubeObject[];
  related: KubeObject[];
  kinds: EnabledKinds;
  settings: Settings;
  /** Milliseconds since the epoch. */
  now: number;
}

/** Something that a sync changed: one log line. It must not quote templates or children, which may hold Secrets. */
export interface Decision {
  /** One of a fixed set of words, such as `Requested` or an outcome; it becomes a metric label. */
  action: string;
  /** The run, schedule or target concerned. */
  subject?: string;
  message: string;
  /** For a run that is being started: how long after its slot, in milliseconds. */
  lateness?: number;
  /** For the end of a run: false if it counts as a failure, whatever the name of its outcome. */
  healthy?: boolean;
  /** For the end of a run that did not succeed: what its Pods said. */
  cause?: FailureCause;
}

export interface Plan<Status = unknown> {
  status: Status;
  children: KubeObject[];
  /** The next instant at which the plan would differ; undefined if the clock will never change it. */
  wakeAt?: number;
  decisions: Decision[];
  finalized?: boolean;
  /** How long the server delays the response, in milliseconds. The parent's next sync waits for the response. */
  pause?: number;
}

/** A rule of Metacontroller's customize hook. */
export interface RelatedRule {
  apiVersion: string;
  resource: string;
  namespace?: string;
  names?: string[];
  labelSelector?: object;
}

/** How long an object may take to appear before it is overdue. */
export const APPEARANCE_TIMEOUT = 30_000;
