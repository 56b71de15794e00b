import { readFileSync } from 'node:fs';
import { pino } from 'pino';
import supertest from 'supertest';
import { describe, expect, it } from 'vitest';
import { buildApp } from '../../hooks/app.ts';
import { SCHEDULE_HOOKS } from '../../hooks/schedule-hooks.ts';
import { DEFAULT_SETTINGS } from '../../src/api/planning.ts';
import { STATUS_VERSION } from '../../src/controllers/runs/migrate.ts';

/**
 * Sends a request of test/cluster/record-requests.ts to the production app, at the time when it was recorded. With
 * `status`, the parent has that status in place of the recorded one.
 */
async function replay(name, status?) {
  const file = new URL(`../fixtures/recorded/${name}.json`, import.meta.url);
  const { path, time, request } = JSON.parse(readFileSync(file, 'utf8'));
  if (status) request.parent.status = status;
  const now = Date.parse(time);
  const app = buildApp({
    hooks: SCHEDULE_HOOKS,
    settings: DEFAULT_SETTINGS,
    log: pino({ enabled: false }),
    clock: () => now,
  });
  await app.ready();
  const { body: answer } = await supertest(app.server).post(path).send(request).expect(200);
  await app.close();
  // Each recorded parent has `repeatInterval: 8s`.
  return { request, answer, now, slot: Date.parse(request.parent.metadata.creationTimestamp) + 8000 };
}

const jobsIn = (request) => Object.values(request.children['Job.batch/v1']).map(({ metadata }) => metadata.name);
const namesOf = (answer) => answer.children.map(({ metadata }) => metadata.name);

describe('requests from Metacontroller v4.17.2', () => {
  it('names the template to watch', async () => {
    const { answer } = await replay('customize');
    expect(answer.relatedResources).toContainEqual({
      apiVersion: 'cronresource.io/v1alpha1',
      resource: 'cronresourcetemplates',
      namespace: 'shop',
      names: ['report'],
    });
  });

  it('sleeps until the slot', async () => {
    const { answer, now, slot } = await replay('job-waiting');
    expect(answer).toMatchObject({
      children: [],
      status: { phase: 'Waiting' },
      resyncAfterSeconds: (slot - now) / 1000,
    });
  });

  it("asks for the template's Job at the slot, and leaves the status as it is", async () => {
    const waiting = await replay('job-waiting');
    const { request, answer, slot } = await replay('job-due', waiting.answer.status);
    expect(answer.children).toMatchObject([
      { kind: 'Job', spec: { template: { spec: { containers: [{ image: 'busybox' }] } } } },
    ]);
    expect(Date.parse(answer.children[0].metadata.annotations['cronresource.io/scheduled-time'])).toBe(slot);
    expect(answer.status).toEqual(request.parent.status);
  });

  it('stores the run first if the status did not announce it, and then asks for the Job', async () => {
    const first = await replay('job-due');
    expect(first.answer.children).toEqual([]);
    const { answer } = await replay('job-due', first.answer.status);
    expect(answer.children).toMatchObject([{ kind: 'Job' }]);
  });

  it('changes nothing but the version of the status while the Job runs', async () => {
    const { request, answer } = await replay('job-running');
    const { status } = request.parent;
    expect(jobsIn(request)).toHaveLength(1);
    expect(namesOf(answer)).toEqual(jobsIn(request));
    expect(answer.status).toEqual({ ...status, cursor: { ...status.cursor, version: STATUS_VERSION } });
  });

  it('records that the Job succeeded, and keeps it', async () => {
    const { request, answer } = await replay('job-finished');
    expect(answer.status.history).toMatchObject([{ outcome: 'Succeeded' }]);
    expect(namesOf(answer)).toEqual(jobsIn(request));
  });

  it('lets a Namespace go when its window closes', async () => {
    const { request, answer } = await replay('namespace-closing');
    expect(Object.keys(request.children['Namespace.v1'])).toHaveLength(1);
    expect(answer).toMatchObject({ children: [], status: { history: [{ outcome: 'Ended' }] } });
  });
});
