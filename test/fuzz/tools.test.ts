import { expect, test } from 'vitest';
import { KINDS } from '../../src/api/kinds.ts';
import { svgPicture } from '../../src/cli/calendar/svg-picture.ts';
import { textPicture } from '../../src/cli/calendar/text-picture.ts';
import { UsageError } from '../../src/documents/errors.ts';
import { formatFinding } from '../../src/documents/findings.ts';
import { parseDocuments } from '../../src/documents/read.ts';
import { objectInWords } from '../../src/explain/object-words.ts';
import { scheduleInWords } from '../../src/explain/schedule-words.ts';
import { weekOf } from '../../src/forecast/week.ts';
import { importDocuments } from '../../src/importers/import/import.ts';
import { inspect } from '../../src/inspect/inspect.ts';
import { UTC } from '../../src/time/zone.ts';
import { damaged } from './damage.ts';
import { Dice } from './dice.ts';
import { Faults, origin, seeds } from './seeds.ts';
import { drawObject, drawRelated, START } from './specs.ts';

const CRON_JOB = {
  apiVersion: 'batch/v1',
  kind: 'CronJob',
  metadata: { name: 'a', labels: { a: 'b' }, ownerReferences: [{ kind: 'Backup', name: 'a', controller: true }] },
  spec: {
    schedule: '30 2 * * *',
    timeZone: 'Europe/Berlin',
    startingDeadlineSeconds: 5,
    jobTemplate: { metadata: { labels: {} }, spec: {} },
  },
};
const SLEEP_INFO = {
  apiVersion: 'kube-green.com/v1alpha1',
  kind: 'SleepInfo',
  metadata: { name: 'a' },
  spec: {
    ...{ weekdays: '1-5', sleepAt: '20:00', wakeUpAt: '08:00', excludeRef: [{ matchLabels: { a: 'b' } }] },
    includeRef: [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }],
    patches: [{ target: { group: 'apps', kind: 'ReplicaSet' }, patch: '- {op: add, path: /spec/replicas, value: 0}' }],
  },
};

function useEveryTool(objects) {
  const documents = parseDocuments(JSON.stringify(objects), 'file');
  const { valid, findings } = inspect(documents, { now: START, namespace: 'shop' });
  // A day of seconds is slow to draw, and has a test of its own.
  const drawn = valid.filter(({ object }) => !/\d?1(\.5)?s"/.test(JSON.stringify([object.spec, objects.at(1)?.spec])));
  const week = weekOf(drawn, UTC, UTC.dayOf(START), 2);
  return {
    valid: valid.length,
    text: [
      ...[...findings, ...importDocuments(documents, { now: START }).findings].map(formatFinding),
      ...valid.flatMap((each) => [
        ...objectInWords(each),
        ...each.timetables.flatMap((one) => scheduleInWords(one, START)),
      ]),
      textPicture(week, 100, false),
      svgPicture(week, START),
    ].join('\n'),
  };
}

test('no file makes a tool crash, or show a missing value', () => {
  const faults = new Faults();
  let valid = 0;
  for (const seed of seeds(120)) {
    const dice = new Dice(seed);
    const parent = drawObject(dice, KINDS[seed % KINDS.length].kind, 'parent');
    const objects = [parent, ...drawRelated(dice, parent)];
    for (const input of [objects, damaged(dice, objects), damaged(dice, [CRON_JOB, SLEEP_INFO])]) {
      try {
        const result = useEveryTool(input);
        valid += result.valid;
        const [missing] = (input === objects && /.{0,30}(NaN|undefined|\[object)/.exec(result.text)) || [];
        if (missing) faults.add(seed, `shows ${missing}`, input);
      } catch (error) {
        if (!(error instanceof UsageError)) faults.add(seed, origin(error.stack), input);
      }
    }
  }
  expect(faults.list).toEqual([]);
  if (!process.env.FUZZ_SEED) expect(valid).toBeGreaterThan(120);
}, 3_600_000);
