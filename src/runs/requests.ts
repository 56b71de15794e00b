/** Asks for the objects that runs lack. */
import { isKept } from '../api/markers.ts';
import { APPEARANCE_TIMEOUT } from '../api/planning.ts';
import { someOf } from '../api/problems.ts';
import { wholeSecond } from '../time/instants.ts';
import { endByTime } from './ends.ts';
import type { ActiveRun, PendingRun } from './ledger.ts';
import { orNone, track } from './progress.ts';
import { recordRequest } from './slots.ts';
import { start } from './starts.ts';
import type { ValidSync } from './sync.ts';

/** Objects of earlier runs that hold these names. Their runs, if over, are retained no longer. */
function claimNames({ observed, ledger }: ValidSync, run: PendingRun, keys: string[]): string[] {
  const taken = keys.filter((key) => observed.runOf(key) && !observed.isReusedBy(key, run.name));
  const holders = new Set(taken.map((key) => observed.runOf(key)?.name));
  if (holders.size > 0) ledger.retained = ledger.retained.filter(({ name }) => !holders.has(name));
  return taken;
}

function replacedObjects({ observed, ledger }: ValidSync): string[] {
  return ledger.history
    .flatMap(({ name, outcome }) => (outcome === 'Replaced' ? [...(observed.runs.get(name)?.objects ?? [])] : []))
    .flatMap(([key, object]) => (isKept(object) ? [] : [key]));
}

/** A create that meets a taken name fails without an event, so only a timer brings another try. */
function armRetry({ alarm, now }: ValidSync, requestTime: number): void {
  alarm.set(requestTime + APPEARANCE_TIMEOUT * (Math.floor(Math.max(0, now - requestTime) / APPEARANCE_TIMEOUT) + 1));
}

function requestRun(sync: ValidSync, run: PendingRun): void {
  const { ledger, observed, rules, now } = sync;
  const objects = rules.blueprint.render(run);
  const keys = [...objects.keys()].filter((key) => !observed.isReusedBy(key, run.name));
  // None of the run starts before all can: a new Job must not mount the last run's ConfigMap.
  const blockers = [...new Set([...claimNames(sync, run, keys), ...replacedObjects(sync)])];
  if (blockers.length > 0) {
    if (sync.silent === run) recordRequest(sync, run);
    run.requestTime = undefined;
    sync.waits.set(run.name, blockers.sort());
    return;
  }
  if (run.requestTime === undefined || sync.silent === run) {
    const lateness = now - Math.max(run.scheduledTime, ledger.cursor.sinceTime);
    ledger.decisions.push({
      action: 'Requested',
      subject: run.name,
      message: `asked for ${someOf(keys) || 'nothing new'}`,
      lateness,
    });
  }
  // A replica whose clock is behind may carry out another's request, and a timeout counts from here.
  run.requestTime ??= Math.max(wholeSecond(now), run.scheduledTime);
  if (keys.length === 0) {
    sync.silent = undefined;
    start(sync, run);
    const started = ledger.active.find(({ name }) => name === run.name) as ActiveRun;
    track(sync, started);
    endByTime(sync, started);
    return;
  }
  for (const [key, object] of objects) sync.wanted.set(key, object);
  sync.waits.set(run.name, keys);
  armRetry(sync, run.requestTime);
}

/** Asks again for what never appeared, and heals a window, from the template as it is now. */
function requestAwaited(sync: ValidSync, run: ActiveRun, awaited: string[]): void {
  const { ledger, rules } = sync;
  const objects = rules.blueprint.render(run);
  const dropped = new Set(awaited.filter((key) => !objects.has(key)));
  run.objects = run.objects.filter((key) => !dropped.has(key));
  // A window with nothing left is made afresh, lest it stay open and empty. What has finished is still on the list.
  if (run.objects.length === 0 && run.endTime !== undefined) run.objects = run.awaited = [...objects.keys()];
  else run.awaited = orNone(awaited.filter((key) => !dropped.has(key)));
  if (!run.awaited) {
    run.requestTime = undefined;
    return;
  }
  if (run.requestTime === undefined) {
    ledger.decisions.push({ action: 'Healing', subject: run.name, message: `asked again for ${someOf(run.awaited)}` });
    run.requestTime = wholeSecond(sync.now);
  }
  claimNames(sync, run, run.awaited);
  const missing = new Set(run.awaited);
  for (const [key, object] of objects) if (missing.has(key)) sync.wanted.set(key, object);
  sync.waits.set(run.name, run.awaited);
  armRetry(sync, run.requestTime);
}

export function requestObjects(sync: ValidSync): void {
  const { ledger, silent } = sync;
  for (const run of ledger.active) if (run.awaited) requestAwaited(sync, run, run.awaited);
  for (const run of silent ? [...ledger.pending, silent] : ledger.pending) requestRun(sync, run);
}
