/**
 * `npx tsx test/upgrade/record.ts [NAME]`: stores what this release leaves in a cluster, for later releases to open.
 * The file is named after the package's version, unless NAME is given.
 */
import { writeFileSync } from 'node:fs';
import manifest from '../../package.json' with { type: 'json' };
import { KINDS } from '../../src/api/kinds.ts';
import { HELD_ANNOTATION } from '../../src/api/maintenance-window.ts';
import { RECORD_ANNOTATION } from '../../src/api/override-record.ts';
import { readDocuments } from '../../src/documents/read.ts';
import { scenarioOf } from '../../src/simulator/scenario.ts';
import { FAILING, JOB_DURATION, RELEASES, sequelOf } from './snapshot.ts';

const [START, TIME] = ['2027-03-01T00:30:00Z', '2027-03-05T22:30:30Z'];
const EXAMPLES = ['shared-template', 'environment-working-week', 'environment-maintenance-window', 'scaling-sleep'];

const recordOn = ({ metadata }) => JSON.parse(metadata.annotations[RECORD_ANNOTATION]);

/** Whether an object has reached the state that states.yaml has it for. */
const REACHED = {
  'CronResource/running': ({ status }) => status.active.length === 1,
  'CronResource/queued': ({ status }) => status.pending.length === 2,
  'CronResource/failing-before-its-retry': ({ status }) => status.pending[0].attempt === 2,
  'CronResource/failing-in-its-retry': ({ status }) => status.active[0].attempt === 2,
  'CronResource/backfill': ({ status }) => status.backfill.phase === 'Running',
  'CronResource/backfill-done': ({ status }) => status.backfill.phase === 'Completed',
  'CronResource/backfill-refused': ({ status }) => status.backfill.phase === 'Refused',
  'CronResource/parameters': ({ status }) => status.active[0].variables.mode === 'full',
  'CronResource/catching-up': ({ status }) => status.cursor.behind,
  'CronResource/in-waves': ({ status }) => status.active[0].awaited.length === 1,
  'ConfigMap/data': ({ metadata }) => metadata.ownerReferences.length === 2,
  'CronResource/notifying': ({ status }) => status.notifications.length === 1,
  'CronResource/skipping': ({ status }) => status.optOuts[0].state === 'Scheduled',
  'ScheduledEnvironment/held': ({ status }) => status.pendingRevision,
  'ScheduledEnvironment/in-a-rollout': ({ status }) => status.appliedRevision !== status.healthyRevision,
  'ScheduledEnvironment/rolled-back': ({ status }) => status.failedRevision,
  'ScheduledEnvironment/bypassed': ({ status }) => status.bypass.state === 'Used',
  'ScheduledEnvironment/reshaped': ({ status }) => status.pendingChanges.added && status.pendingChanges.removed,
  'ScheduledEnvironment/redeployed': ({ status }) => status.redeploy && status.schedules.some(({ failure }) => failure),
  'CronResource/failing-backfill': ({ status }) => status.backfill.failedSlots && status.active[0].backfill,
  'CronResource/failing-and-told': ({ status }) => status.unrecovered,
  'CronResource/extending': ({ status }) => status.active[0].willExtend,
  'CronResource/restaggered': ({ status }) => status.cursor.startedTime,
  'CronResource/kept-later': ({ status }) => status.cursor.kept,
  'CronResource/in-doubt': ({ status }) => status.active[0].missingTime,
  'CronResource/approving': ({ status }) => status.optOuts[0].approvalTime,
  'ClusterCronResource/elsewhere': ({ status }) => status.active.length === 1,
  'ClusterScheduledScaling/office-hours': ({ status }) => status.problems.length === 1,
  'Deployment/yielding': (target) => recordOn(target).holders[0].overruled,
  'Deployment/applied': (target) => recordOn(target).lent,
  'DaemonSet/agent': (target) => recordOn(target).pods,
  'CronResource/failing-and-rerun': ({ status }) => status.needsRerun.length === 2 && status.active.length === 1,
  'CronResource/paused-by-a-user': ({ status }) => status.requests[0].user === 'on-call',
  'CronResource/second-wave': ({ status }) => status.active[0].fromWave === 1,
  'Deployment/behind-a-gate': ({ metadata }) => metadata.annotations[HELD_ANNOTATION],
  'MaintenanceWindow/for-deployments': ({ status }) => status.phase === 'Frozen',
  'CronResource/on-working-days': ({ status }) => status.calendars[0].workingDates,
  'ScheduledEnvironment/installed': ({ status }) => status.completedJobs,
  'ResourceOverride/in-waves': ({ status }) => status.waves,
};

const documents = await readDocuments([
  'test/upgrade/states.yaml',
  ...EXAMPLES.map((name) => `manifests/examples/${name}.yaml`),
]);
const simulation = scenarioOf(
  documents.map(({ object }) => object),
  { start: Date.parse(START), jobDuration: JOB_DURATION, failing: FAILING },
);
const doubted = { apiVersion: 'batch/v1', kind: 'Job', metadata: { namespace: 'default', name: 'in-doubt' } };
simulation.at(Date.parse(TIME) - 10_000, () => simulation.cluster.delete(doubted));
await simulation.runUntil(Date.parse(TIME));
const snapshot = JSON.parse(JSON.stringify({ time: TIME, objects: simulation.cluster.all() }));

const absent = KINDS.filter(({ kind }) => !snapshot.objects.some((object) => object.kind === kind));
if (absent.length > 0) throw new Error(`add to states.yaml: ${absent.map(({ kind }) => kind).join(', ')}`);
const astray = Object.entries(REACHED).flatMap(([name, isReached]) => {
  const object = snapshot.objects.find(({ kind, metadata }) => `${kind}/${metadata.name}` === name);
  return isReached(object) ? [] : [`${name} is not in its state: ${JSON.stringify(object)}`];
});
if (astray.length > 0) throw new Error(astray.join('\n'));

const lines = (items) => `[\n${items.map((item) => JSON.stringify(item)).join(',\n')}\n]`;
const text = `{"time": "${TIME}",\n"objects": ${lines(snapshot.objects)},\n"sequel": ${lines(await sequelOf(snapshot))}}\n`;
// The record of a release is never replaced.
writeFileSync(new URL(`${process.argv[2] ?? manifest.version}.json`, RELEASES), text, { flag: 'wx' });
