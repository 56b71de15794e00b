import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { SCHEDULE_HOOKS } from '../../hooks/schedule-hooks.ts';
import { OCCASIONS } from '../../src/api/notify.ts';
import { isNotificationJob } from '../../src/controllers/signals/receivers.ts';
import { kindsFor } from '../../src/documents/offline-kinds.ts';
import { overrideHooks, targetKindsFor } from '../../src/simulator/overrides.ts';
import { Simulation } from '../../src/simulator/simulation.ts';
import { JOB_DURATION, RELEASES } from '../upgrade/snapshot.ts';
import { HTTP, WITH_EVENTS } from './world.ts';

const isSchedule = ({ kind }) =>
  SCHEDULE_HOOKS.some(({ definition }) => definition.kind === kind && 'notify' in definition.spec.properties);

describe.each(readdirSync(RELEASES))('the cluster of %s, with Events and notify', (file) => {
  async function changesIn(milliseconds, on) {
    const { time, objects } = JSON.parse(readFileSync(new URL(file, RELEASES), 'utf8'));
    for (const { kind, spec } of on ? objects.filter(isSchedule) : []) {
      spec.notify ??= [{ on, http: HTTP, ...(kind === 'ClusterCronResource' && { namespace: 'default' }) }];
    }
    const otherKinds = targetKindsFor(objects);
    const simulation = new Simulation({
      start: Date.parse(time),
      kinds: kindsFor(objects),
      otherKinds,
      settings: on && WITH_EVENTS,
      jobDuration: JOB_DURATION,
      moreHooks: (cluster) => overrideHooks(cluster, otherKinds),
    });
    simulation.cluster.load(objects);
    const changes = { events: [], notifications: [], others: [] };
    simulation.cluster.watch(({ before, after }) => {
      if (before && after) return;
      const object = before ?? after;
      const group = object.kind === 'Event' ? 'events' : isNotificationJob(object) ? 'notifications' : 'others';
      changes[group].push(`${simulation.now} ${after ? '+' : '-'} ${object.kind} ${object.metadata.name}`);
    });
    await simulation.runUntil(simulation.now + milliseconds);
    return changes;
  }

  it('opens with nothing created, and tells nothing old', async () => {
    const past = OCCASIONS.filter((occasion) => occasion !== 'EndingSoon');
    // 0.1.0 did not record the slots that a paused schedule skipped, so they are reported now.
    const events = file === '0.1.0.json' ? Array(2).fill(expect.stringContaining('Event paused.')) : [];
    expect(await changesIn(0, past)).toEqual({ events, notifications: [], others: [] });
  });

  it('goes on as it does without them', async () => {
    const [told, silent] = [await changesIn(86_400_000, OCCASIONS), await changesIn(86_400_000, undefined)];
    expect(told.others.sort()).toEqual(silent.others.sort());
    for (const lines of Object.values(told)) expect(lines.length).toBeGreaterThan(5);
  });
});
