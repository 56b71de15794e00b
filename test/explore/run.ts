/** `npm run explore -- [FAULTS] [SLOTS] [NAME]`: searches the small worlds whose name matches. */
import { casesOf } from './cases.ts';
import { explore } from './search.ts';

const [faults = '2', slots = '2', pattern = ''] = process.argv.slice(2);

for (const theCase of casesOf(Number(slots), Number(faults)).filter(({ name }) => new RegExp(pattern).test(name))) {
  const started = process.cpuUsage();
  const { worlds, violation, path } = explore(theCase, Number(faults));
  const seconds = (process.cpuUsage(started).user / 1e6).toFixed(0);
  console.log(`${worlds.toLocaleString('en').padStart(11)} worlds ${seconds.padStart(4)} s  ${theCase.name}`);
  if (!violation) continue;
  console.log(`\n${violation.message}\n${path.join('; ')}\n`);
  process.exitCode = 1;
}
