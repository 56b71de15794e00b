import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { KINDS } from '../../src/api/kinds.ts';
import { API_VERSION } from '../../src/api/objects.ts';
import { DEFAULT_SETTINGS } from '../../src/install/settings.ts';
import { FAILING, RELEASES, reopen, sequelOf } from './snapshot.ts';

const read = (file) => JSON.parse(readFileSync(new URL(file, RELEASES), 'utf8'));
const ours = (objects) => objects.filter(({ apiVersion }) => apiVersion === API_VERSION);

/**
 * What must still be in a status after its migration. The bookkeeping is converted, and the test of the next three days
 * shows that it means the same. A held window joins `active`, the slots that 0.1.0 skipped in silence get an entry,
 * and the message of a condition may be reworded.
 */
function lastingPartOf({ cursor, schedules, active, history, counts, conditions, ...status }) {
  const { skipped: _, ...otherCounts } = counts ?? {};
  return {
    ...status,
    ...(cursor && { cursor: { scheduleHash: cursor.scheduleHash, sinceTime: cursor.sinceTime } }),
    ...(schedules && { schedules: schedules.map(({ runs: _runs, ...rest }) => rest) }),
    ...(active && { active: expect.arrayContaining(active.map((run) => expect.objectContaining(run))) }),
    ...(history && { history: expect.arrayContaining(history.slice(0, 9)) }),
    ...(counts && { counts: otherCounts }),
    ...(conditions && { conditions: conditions.map(({ message: _message, ...rest }) => rest) }),
  };
}

it('has a record of this version, and still has every kind in it', () => {
  const kinds = ours(read(`${manifest.version}.json`).objects).map(({ kind }) => kind);
  expect(KINDS.map(({ kind }) => kind)).toEqual(expect.arrayContaining([...new Set(kinds)]));
});

it('installs the image of this version by default', () => {
  expect(DEFAULT_SETTINGS.image).toBe(`cronresource:${manifest.version}`);
});

describe.each(readdirSync(RELEASES))('the cluster of %s', (file) => {
  const snapshot = read(file);

  it('is synced without a write, but for what a status gains', async () => {
    const simulation = reopen(snapshot);
    const changes = [];
    simulation.cluster.watch((change) => changes.push(change));
    await simulation.runUntil(simulation.now);
    const bare = (object) => ({ ...object, status: undefined, metadata: { ...object.metadata, resourceVersion: '' } });
    for (const { before, after } of changes) {
      // The statuses of our kinds may gain fields and conditions, and the simulator gives workloads a status.
      if (after.apiVersion !== API_VERSION) {
        expect(['Deployment', 'DaemonSet', 'PersistentVolumeClaim']).toContain(after.kind);
      }
      if (after.kind === 'PersistentVolumeClaim') {
        // A kept claim gains its Namespace as a second owner, and Metacontroller records that in an annotation.
        expect([after.spec, after.metadata.labels]).toEqual([before.spec, before.metadata.labels]);
        expect(after.metadata.ownerReferences).toEqual(expect.arrayContaining(before.metadata.ownerReferences));
      } else expect(bare(after)).toEqual(bare(before));
      const { status } = snapshot.objects.find(({ metadata }) => metadata.uid === after.metadata.uid);
      if (!status) continue;
      const conditions = after.status.conditions?.slice(0, status.conditions.length);
      expect({ ...after.status, conditions }).toMatchObject(lastingPartOf(status));
    }
  });

  const deletesFailedJob = (line) => line.includes(' delete Job ') && FAILING.test(line);

  /** Since 0.3.0 the latest failed run is kept by default. */
  const deletedFailedRuns = file < '0.3' && snapshot.sequel.some(deletesFailedJob);

  if (deletedFailedRuns) {
    it('goes on with the same runs, but keeps the latest failed run', async () => {
      const sequel = await sequelOf(snapshot);
      const others = (lines) => lines.filter((line) => !deletesFailedJob(line));
      expect(others(sequel)).toEqual(others(snapshot.sequel));
      for (const line of sequel.filter(deletesFailedJob)) {
        const recorded = snapshot.sequel.find((one) => one.endsWith(line.slice(line.indexOf(' '))));
        expect(recorded <= line, line).toBe(true);
      }
    });

    it('deletes failed runs when that release did, given retention.failedRuns: 0', async () => {
      const objects = snapshot.objects
        .filter(({ metadata }) => FAILING.test(metadata.name))
        .map((object) =>
          object.kind === 'CronResource'
            ? { ...object, spec: { ...object.spec, retention: { failedRuns: 0, ...object.spec.retention } } }
            : object,
        );
      expect((await sequelOf({ ...snapshot, objects })).filter(deletesFailedJob)).toEqual(
        snapshot.sequel.filter(deletesFailedJob),
      );
    });
  } else {
    it('goes on with the same runs at the same times', async () => {
      expect(await sequelOf(snapshot)).toEqual(snapshot.sequel);
    });
  }

  it('gets its targets back as they were', async () => {
    const simulation = reopen(snapshot);
    const { cluster } = simulation;
    const target = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { namespace: 'peak', name: 'api' } };
    expect(cluster.get(target).spec).toMatchObject({ replicas: 5, minReadySeconds: 30 });
    for (const object of ours(cluster.all())) if (object.metadata.namespace === 'peak') cluster.delete(object);
    await simulation.runUntil(simulation.now);
    const { metadata, spec } = cluster.get(target);
    expect([metadata.annotations, metadata.labels, spec.replicas, spec.minReadySeconds]).toEqual([
      undefined,
      undefined,
      2,
      undefined,
    ]);
    expect(spec.template.spec.containers[0].resources).toEqual({ limits: { cpu: '500m' } });
  });
});
