/**
 * Paces the writes that the API server keeps refusing.
 *
 * A refused write fails its sync, and each failed sync reserves one of the ten retries a second that all parents of a
 * controller share. Reservations have no limit: 1,000 refused parents that try every 30 s add 70 s to the queue
 * in each round. A healthy parent whose sync then fails once has no timer left, and stands at the back of that queue.
 *
 * So a refused parent asks only at its turn. At other times its absent objects are left out of the answer, which to a
 * planner is one more refusal, and to Metacontroller a sync that succeeded. Turns are all that is remembered, by each
 * replica for itself, and losing them loses nothing.
 */

import type { Condition } from '../src/api/conditions.ts';
import { canonicalJson, digest } from '../src/api/hash.ts';
import { type KubeObject, kindKey, objectKey, type Resource, valueAt } from '../src/api/objects.ts';
import { APPEARANCE_TIMEOUT, type Plan } from '../src/api/planning.ts';
import { isNotificationJob } from '../src/controllers/signals/receivers.ts';
import { HOUR, SECOND } from '../src/time/instants.ts';
import { Deferral } from './deferral.ts';
import { type HookRequest, objectsOf } from './protocol.ts';

/** The reasons of `Ready` once a create, or else an update or a delete, has not taken effect for 30 s. */
const NOT_CREATED = ['ObjectsMissing', 'CopyMissing'];
const NOT_CHANGED = ['RolloutRefused', 'DeletionRefused'];

/** A namespace gets a turn in each `interval`, and may save up `saved`. Each parent that recovers earns `earned` more. */
const TURNS = { interval: SECOND, saved: 10, earned: 5 };
/** A parent is synced at least every hour while it waits for anything, so one that is silent for longer is gone. */
const MEMORY = 2 * HOUR;

interface Refused {
  /** A hash of the generation and the annotations. When a user changes either, the next try comes at once. */
  revision: string;
  runCount: unknown;
  /** The objects that it was last seen to lack. */
  absent: string[];
  seenAt: number;
  lastTurn?: { writes: string; at: number };
  nextTurn?: number;
}

interface Tenant {
  parents: Map<string, Refused>;
  /** The latest turn that was given out. */
  bookedUntil: number;
  spareTurns: number;
}

function readyReason(status: unknown): string {
  const conditions = valueAt(status, ['conditions']) as Condition[] | undefined;
  return conditions?.find(({ type }) => type === 'Ready')?.reason ?? '';
}

/** When the parent may next ask for `writes`. If that is now, the turn is taken. */
function turnOf(tenant: Tenant, refused: Refused, writes: string, now: number): number {
  const { lastTurn } = refused;
  // A sync that succeeds resets Metacontroller's back-off, so the retry after a turn comes within milliseconds.
  if (lastTurn?.writes === writes && now < lastTurn.at + APPEARANCE_TIMEOUT) return lastTurn.at + APPEARANCE_TIMEOUT;
  if (refused.nextTurn === undefined) {
    // Parents that have recovered leave their bookings behind.
    const last = Math.min(tenant.bookedUntil, now + tenant.parents.size * TURNS.interval);
    tenant.bookedUntil = Math.max(last, now - TURNS.saved * TURNS.interval) + TURNS.interval;
    refused.nextTurn = tenant.bookedUntil;
  }
  if (now < refused.nextTurn) {
    if (tenant.spareTurns === 0) return refused.nextTurn;
    tenant.spareTurns--;
  }
  refused.nextTurn = undefined;
  refused.lastTurn = { writes, at: now };
  return now;
}

/** The plan that the same request would get at another time. */
export type Forecast = (time: number) => Plan | Promise<Plan>;

/** For how many milliseconds a sync looks ahead. */
const LOOK_AHEAD = 25;

/**
 * When a parent that waits for its turn has to wake. A planner wakes every 30 s only to ask again. Were the hook down
 * then, each of those syncs would fail and book a retry, so a wake-up that would bring the same plan is passed over.
 */
function wakeBefore(turn: number, plan: Plan, forecast: Forecast): number {
  const deadline = performance.now() + LOOK_AHEAD;
  const textOf = ({ status, children }: Plan): string => JSON.stringify([status, children]);
  const text = textOf(plan);
  let wakeAt = plan.wakeAt ?? turn;
  while (wakeAt < turn && performance.now() < deadline) {
    const later = forecast(wakeAt);
    if (later instanceof Promise || textOf(later) !== text) break;
    wakeAt = later.wakeAt ?? turn;
  }
  return Math.min(wakeAt, turn);
}

export class Refusals {
  readonly #tenants = new Map<string | undefined, Tenant>();
  #sweptAt = 0;

  /** The plan itself, or one without its creates. An update or a delete cannot be left out, so that throws a `Deferral`. */
  pace(request: HookRequest, plan: Plan, now: number, forecast: Forecast): Plan {
    const parent = request.parent as Resource;
    const { namespace, uid, generation, annotations } = parent.metadata;
    // The stored status, and not the new one: while the API server is down nothing is stored, and nobody was refused.
    const reason = readyReason(parent.status);
    const isRefused = NOT_CREATED.includes(reason) || NOT_CHANGED.includes(reason);
    if (uid === undefined || !(isRefused || this.#tenants.get(namespace)?.parents.has(uid))) return plan;

    this.#sweep(now);
    const tenant: Tenant = this.#tenants.get(namespace) ?? { parents: new Map(), bookedUntil: 0, spareTurns: 0 };
    this.#tenants.set(namespace, tenant);
    const children = objectsOf(request.children);
    const keyOf = (object: KubeObject): string => objectKey(object, namespace);
    const observed = new Set(children.map(keyOf));
    const revision = digest([generation, annotations]);
    const runCount = valueAt(parent.status, ['runCount']);

    // A new slot clears the reason for 30 s, so a parent stays refused until something of it has been created.
    const before = tenant.parents.get(uid);
    const hasRecovered = before && (before.runCount !== runCount || before.absent.some((key) => observed.has(key)));
    if (hasRecovered || (!isRefused && before?.absent.length === 0)) {
      tenant.parents.delete(uid);
      // A quota that no longer refuses this parent probably no longer refuses the others in its namespace.
      tenant.spareTurns = Math.min(tenant.spareTurns + TURNS.earned, tenant.parents.size);
      return plan;
    }
    const refused = before ?? { revision, runCount, absent: [], seenAt: now };
    tenant.parents.set(uid, refused);
    refused.seenAt = now;
    if (refused.revision !== revision) {
      Object.assign(refused, { revision, lastTurn: undefined, nextTurn: now });
    }

    // Events and notifications are how people learn of the refusal.
    const isAbsent = (object: KubeObject): boolean =>
      !observed.has(keyOf(object)) && kindKey(object) in (request.children ?? {}) && !isNotificationJob(object);
    const absent = plan.children.filter(isAbsent).map(keyOf);
    if (absent.length > 0) {
      refused.absent = absent;
      const turn = turnOf(tenant, refused, digest(absent), now);
      if (turn <= now) return plan;
      const rest = plan.children.filter((object) => !isAbsent(object));
      return { ...plan, children: rest, wakeAt: wakeBefore(turn, plan, forecast) };
    }

    const hasNews =
      canonicalJson(plan.status) !== canonicalJson(parent.status) ||
      plan.children.some((object) => !observed.has(keyOf(object)));
    if (hasNews || !NOT_CHANGED.includes(reason)) return plan;
    const turn = turnOf(tenant, refused, digest(children.map(({ metadata }) => metadata.resourceVersion)), now);
    if (turn <= now) return plan;
    throw new Deferral('refused', wakeBefore(turn, plan, forecast) - now, `${reason}: the next try is not yet due`);
  }

  #sweep(now: number): void {
    if (Math.abs(now - this.#sweptAt) < HOUR) return;
    this.#sweptAt = now;
    for (const [namespace, { parents }] of this.#tenants) {
      for (const [uid, { seenAt }] of parents) if (now - seenAt > MEMORY) parents.delete(uid);
      if (parents.size === 0) this.#tenants.delete(namespace);
    }
  }
}
