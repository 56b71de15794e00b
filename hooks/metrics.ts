import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Decision } from '../src/api/planning.ts';
import { SECOND } from '../src/time/instants.ts';
import { DEFERRAL_CAUSES, type DeferralCause } from './deferral.ts';

/** Labels come from fixed sets alone (our kinds, routes and actions), never from a name that a user chose. */
export class Metrics {
  readonly registry = new Registry();

  readonly #syncs = new Counter({
    name: 'cronresource_syncs_total',
    help: 'Sync and finalize requests that were answered.',
    labelNames: ['kind'],
    registers: [this.registry],
  });

  readonly #duration = new Histogram({
    name: 'cronresource_sync_duration_seconds',
    help: 'Time taken to check a request and plan its answer.',
    labelNames: ['kind'],
    buckets: [0.0001, 0.00025, 0.001, 0.005, 0.025, 0.1, 0.5, 1, 2.5, 5, 10],
    registers: [this.registry],
  });

  readonly #errors = new Counter({
    name: 'cronresource_request_errors_total',
    help: 'Hook requests answered with an error, by HTTP status.',
    labelNames: ['code'],
    registers: [this.registry],
  });

  readonly #deferrals = new Counter({
    name: 'cronresource_deferrals_total',
    help: 'Hook requests that were put off, with a 429 or by leaving out their creates.',
    labelNames: ['cause'],
    registers: [this.registry],
  });

  readonly #decisions = new Counter({
    name: 'cronresource_decisions_total',
    help: 'Decisions taken, one for each such log line.',
    labelNames: ['kind', 'action'],
    registers: [this.registry],
  });

  readonly #lateness = new Histogram({
    name: 'cronresource_run_lateness_seconds',
    help: 'Time from a slot until its objects were asked for.',
    labelNames: ['kind'],
    buckets: [0.01, 0.05, 0.25, 1, 2.5, 5, 10, 30, 60, 300, 3600],
    registers: [this.registry],
  });

  constructor(kinds: readonly string[]) {
    // A series that exists from the start lets `increase()` see its first event.
    for (const kind of kinds) {
      this.#syncs.inc({ kind }, 0);
      this.#lateness.zero({ kind });
    }
    for (const code of [400, 401, 413, 500]) this.#errors.inc({ code }, 0);
    for (const cause of DEFERRAL_CAUSES) this.#deferrals.inc({ cause }, 0);
  }

  /** Adds the process's CPU, memory and event loop, whose collectors run for as long as the process does. */
  watchProcess(): void {
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 200 });
  }

  /** Adds the end of the certificate in use, which `expiry` gives in milliseconds. */
  watchCertificate(expiry: () => number): void {
    const gauge: Gauge = new Gauge({
      name: 'cronresource_certificate_expiry_time_seconds',
      help: 'When the TLS certificate in use expires.',
      registers: [this.registry],
      collect: () => gauge.set(expiry() / SECOND),
    });
  }

  synced(kind: string, milliseconds: number, decisions: Decision[]): void {
    const labels = { kind };
    this.#syncs.inc(labels);
    this.#duration.observe(labels, milliseconds / SECOND);
    for (const { action, lateness } of decisions) {
      this.#decisions.inc({ kind, action });
      if (lateness !== undefined) this.#lateness.observe(labels, lateness / SECOND);
    }
  }

  deferred(cause: DeferralCause): void {
    this.#deferrals.inc({ cause });
  }

  failed(code: number): void {
    this.#errors.inc({ code });
  }
}
