/**
 * Pauses and resumes the targets of MaintenanceWindows, one pass at a time. This is no Metacontroller hook, because the
 * gate of an object depends on all windows, and because it must still act on an object after its window was deleted.
 * Replicas need no leader: each computes the same writes, and every write carries the resourceVersion that it read.
 */
import type { ChildKind } from '../../api/child-kinds.ts';
import { digest } from '../../api/hash.ts';
import { HOLIDAY_CALENDAR } from '../../api/holiday-calendar.ts';
import type { KindDefinition } from '../../api/kind-definition.ts';
import { BYPASS_LABEL, MAINTENANCE_WINDOW, type TargetProblem } from '../../api/maintenance-window.ts';
import { API_VERSION, type JsonMap, type KubeObject, objectKey, valueAt } from '../../api/objects.ts';
import type { Decision } from '../../api/planning.ts';
import { clip } from '../../api/problems.ts';
import { ApiError, hasStatus } from '../../kube/api-error.ts';
import type { KubeClient } from '../../kube/client.ts';
import { mergePatchBetween } from '../../kube/merge-patch.ts';
import { deriveName } from '../../template/names.ts';
import { earliest, formatTime, hasCome, SECOND, wholeSecond } from '../../time/instants.ts';
import { groupKind } from '../overrides/scalers.ts';
import { eventObject } from '../signals/events.ts';
import { type Bypass, describeBypass } from './bypass.ts';
import { compileWindows, type Window } from './compile.ts';
import { isMarked } from './record.ts';
import { type Outcome, reportsOf } from './report.ts';
import { type Labels, namespaceLabelsIn, pausedRefsOf } from './scope.ts';
import { hasPatch, isClosed, planTarget, type TargetGate, targetGate, WINDOWS_MANAGER } from './target.ts';

const ours = ({ kind, plural }: KindDefinition): ChildKind => ({
  apiVersion: API_VERSION,
  kind,
  plural,
  namespaced: false,
});
export const WINDOWS = ours(MAINTENANCE_WINDOW);
export const CALENDARS = ours(HOLIDAY_CALENDAR);
export const NAMESPACES: ChildKind = { apiVersion: 'v1', kind: 'Namespace', plural: 'namespaces', namespaced: false };
const EVENTS: ChildKind = { apiVersion: 'v1', kind: 'Event', plural: 'events', namespaced: true };

const CONCURRENCY = 8;
const RETRY = { transient: 2 * SECOND, refused: 30 * SECOND };

export interface ControllerOptions {
  client: Pick<KubeClient, 'list' | 'get' | 'patch' | 'create'>;
  /** The enabled target kinds. */
  kinds: readonly ChildKind[];
  /** The metadata of all objects of a kind. An error if the kind cannot be watched, and undefined until that is known. */
  outlines(kind: ChildKind): KubeObject[] | Error | undefined;
  clock(): number;
  log(decision: Decision): void;
}

export interface PassResult {
  /** When the next pass is due if nothing changes. */
  wakeAt?: number;
  /** The kinds that a window names, or that have an object which is still held. Others need no watch. */
  neededKinds: ChildKind[];
}

interface Rules {
  version: string;
  windows: Window[];
  namespaces: Map<string | undefined, Labels | undefined>;
}

/** What an earlier pass found. It only saves requests, and may be lost at any time. */
interface Settled extends Outcome {
  fingerprint: string;
  version: string;
  retryAt?: number;
}

/** An object that must be looked at even if no window selects it. */
const hasMarks = (object: KubeObject): boolean =>
  isMarked(object) || object.metadata.labels?.[BYPASS_LABEL] !== undefined;

/** Changes whenever the object's gate or its pause field may have. A few kinds have no generation. */
export function fingerprintOf({
  metadata: { uid, generation, resourceVersion, labels, annotations },
}: KubeObject): string {
  return JSON.stringify([uid, generation ?? resourceVersion, labels, annotations]);
}

const demandOf = ({ wakeAt, ...gate }: TargetGate): string => JSON.stringify(gate);

export class WindowController {
  readonly #options: ControllerOptions;
  #rules: Rules | undefined;
  #settled = new Map<string, Settled>();

  constructor(options: ControllerOptions) {
    this.#options = options;
  }

  /** Whether a change to this object needs a pass. */
  concerns(object: KubeObject): boolean {
    const rules = this.#rules;
    if (!rules || hasMarks(object) || this.#settled.has(objectKey(object))) return true;
    return this.#gateOf(object, rules).windows.length > 0;
  }

  /** Throws an ApiError if the windows cannot be read. It then changes nothing. */
  async pass(): Promise<PassResult> {
    const { kinds, outlines, clock } = this.#options;
    // The targets are listed before the rules are read, so that the rules have the Namespace of every target.
    const listed = new Map(kinds.map((kind) => [kind, outlines(kind)]));
    const rules = await this.#readRules();
    const named = new Set(rules.windows.flatMap(({ scope }) => pausedRefsOf(scope)).map(groupKind));
    const reportedAt = clock();
    const settled = new Map<string, Settled>();
    const work: { kind: ChildKind; object: KubeObject; closes: boolean }[] = [];
    const neededKinds = kinds.filter((kind) => {
      const objects = listed.get(kind);
      return named.has(groupKind(kind)) || (Array.isArray(objects) && objects.some(hasMarks));
    });
    for (const kind of neededKinds) {
      const objects = listed.get(kind);
      for (const object of Array.isArray(objects) ? objects : []) {
        const known = this.#recall(object, rules);
        if (known === 'Unaffected') continue;
        if ('fingerprint' in known) settled.set(objectKey(object), known);
        else work.push({ kind, object, closes: isClosed(known) });
      }
    }
    // Closing a gate is more urgent than opening one.
    work.sort((a, b) => Number(a.closes) - Number(b.closes));
    const worker = async (): Promise<void> => {
      for (let item = work.pop(); item; item = work.pop()) {
        const result = await this.#settle(item.kind, item.object, rules);
        if (result) settled.set(objectKey(item.object), result);
      }
    };
    await Promise.all(Array.from({ length: CONCURRENCY }, worker));
    this.#settled = settled;

    let wakeAt: number | undefined;
    for (const { gate, retryAt } of settled.values()) wakeAt = earliest(wakeAt, gate.wakeAt, retryAt);
    if (neededKinds.every((kind) => listed.get(kind)))
      wakeAt = earliest(wakeAt, await this.#report(rules.windows, listed, reportedAt));
    return { wakeAt, neededKinds };
  }

  /** The rules never come from a cache, which could miss a new freeze and so open a gate. */
  async #readRules(): Promise<Rules> {
    const list = async (kind: ChildKind, metadataOnly?: boolean): Promise<KubeObject[]> =>
      (await this.#options.client.list(kind, { metadataOnly })).items;
    const objects = (await Promise.all([list(WINDOWS), list(CALENDARS)])).flat();
    const windows = compileWindows(objects);
    const needsLabels = windows.some(({ scope }) => scope?.namespaceSelector);
    const namespaces = new Map(
      (needsLabels ? await list(NAMESPACES, true) : []).map((one) => [
        one.metadata.name,
        namespaceLabelsIn([one], one.metadata.name),
      ]),
    );
    const version = digest([objects.map(({ metadata }) => [metadata.uid, metadata.generation]), [...namespaces]]);
    this.#rules = { version, windows, namespaces };
    return this.#rules;
  }

  #gateOf(object: KubeObject, { windows, namespaces }: Rules): TargetGate {
    return targetGate(object, windows, namespaces.get(object.metadata.namespace), this.#options.clock());
  }

  /** What is known of an object without a request: the earlier result if that still holds, or else its gate. */
  #recall(object: KubeObject, rules: Rules): Settled | TargetGate | 'Unaffected' {
    const now = this.#options.clock();
    const earlier = this.#settled.get(objectKey(object));
    const isUnchanged = earlier?.fingerprint === fingerprintOf(object) && !hasCome(earlier.retryAt, now);
    if (isUnchanged && earlier.version === rules.version && !hasCome(earlier.gate.wakeAt, now)) return earlier;
    const gate = this.#gateOf(object, rules);
    if (gate.windows.length === 0 && !hasMarks(object)) return 'Unaffected';
    return isUnchanged && demandOf(gate) === demandOf(earlier.gate)
      ? { ...earlier, gate, version: rules.version }
      : gate;
  }

  /** Reads the object and writes what it needs. Undefined if the object is gone. */
  async #settle(kind: ChildKind, outline: KubeObject, rules: Rules): Promise<Settled | undefined> {
    const { client, clock, log } = this.#options;
    const { namespace, name } = outline.metadata;
    const target = objectKey(outline);
    const known = { fingerprint: fingerprintOf(outline), version: rules.version };
    let gate = this.#gateOf(outline, rules);
    const failed = (reason: string, message: string, delay: number): Settled => {
      log({ action: reason, subject: target, message });
      return { ...known, gate, retryAt: clock() + delay, problem: { target, reason, message: clip(message, 500) } };
    };
    try {
      for (let attempt = 1; ; attempt++) {
        const live = await client.get(kind, namespace, name);
        // Flux decides by `spec.suspend` whether a deletion uninstalls the release, so that must not change halfway.
        if (live.metadata.deletionTimestamp) return undefined;
        gate = this.#gateOf(live, rules);
        const { state, write } = planTarget(live, gate, clock());
        if (gate.bypass) await this.#announce(live, gate.bypass);
        if (!write) return { ...known, gate, state };
        const body = {
          ...write,
          metadata: { ...(write.metadata as JsonMap), resourceVersion: live.metadata.resourceVersion },
        };
        const stored = await client
          .patch(kind, namespace, name, body, { fieldManager: WINDOWS_MANAGER })
          .catch((error) => (hasStatus(error, 409) && attempt < 4 ? undefined : Promise.reject(error)));
        if (!stored) continue;
        if (state === 'Held' && !hasPatch(stored, gate.patch ?? {}))
          return failed(
            'TargetRefused',
            'the API server accepted the patch that pauses it, but stored other values',
            RETRY.refused,
          );
        log({ action: state, subject: target, message: `its gate is ${isClosed(gate) ? 'closed' : 'open'}` });
        return { ...known, gate, state };
      }
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.status === 404) return undefined;
      const message = `it could not be ${isClosed(gate) ? 'paused' : 'resumed'}: ${error.message}`;
      return failed('TargetRefused', message, error.transient ? RETRY.transient : RETRY.refused);
    }
  }

  /** The Event's name comes from the bypass, so a repeat is refused. An emergency fix does not wait for a failed Event. */
  async #announce(object: KubeObject, bypass: Bypass): Promise<void> {
    const { client, clock, log } = this.#options;
    const decision = { action: 'GateBypassed', subject: objectKey(object), message: describeBypass(bypass) };
    const event = eventObject(object, {
      name: deriveName(object.metadata.name, `.${digest([object.metadata.uid, bypass.until])}`),
      reason: decision.action,
      message: decision.message,
      warning: true,
      time: formatTime(wholeSecond(clock())),
    });
    await client.create(EVENTS, event.metadata.namespace, event).then(
      () => log(decision),
      (error: Error) =>
        hasStatus(error, 409) || log({ ...decision, message: `${decision.message} (no Event: ${error.message})` }),
    );
  }

  /** Writes `status.targets` where it has changed, and returns when it will change next. */
  async #report(windows: Window[], listed: Map<ChildKind, unknown>, now: number): Promise<number | undefined> {
    const problemOfKind = (target: string): TargetProblem | undefined => {
      const kind = this.#options.kinds.find((one) => groupKind(one) === target);
      if (!kind) {
        const message = 'the kind is not enabled. Add it to overrides.extraKinds in the chart, or to --target-kinds';
        return { target, reason: 'KindNotEnabled', message };
      }
      const objects = listed.get(kind);
      if (!(objects instanceof Error)) return undefined;
      return {
        target,
        reason: 'TargetsUnreadable',
        message: clip(`its objects cannot be listed: ${objects.message}`, 500),
      };
    };
    const { byWindow, wakeAt } = reportsOf(windows, this.#settled.values(), problemOfKind, now);
    let retryAt: number | undefined;
    for (const [{ name, object }, report] of byWindow) {
      const stored = (valueAt(object, ['status', 'targets']) ?? {}) as JsonMap;
      const targets = mergePatchBetween(stored, JSON.parse(JSON.stringify(report)));
      if (Object.keys(targets).length === 0) continue;
      const body = { metadata: { resourceVersion: object.metadata.resourceVersion }, status: { targets } };
      await this.#options.client
        .patch(WINDOWS, undefined, name, body, { subresource: 'status', fieldManager: WINDOWS_MANAGER })
        .catch((error: Error) => {
          retryAt = this.#options.clock() + RETRY.transient;
          if (!hasStatus(error, 409))
            this.#options.log({ action: 'StatusNotWritten', subject: name, message: error.message });
        });
    }
    return earliest(wakeAt, retryAt);
  }
}
