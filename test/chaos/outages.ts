import type { Cluster } from '../cluster/support/cluster.ts';
import { sleep, until } from '../cluster/support/until.ts';
import { seeded } from './workload.ts';

/** Seconds between kills, at most. */
const VICTIMS = { hook: 150, overrides: 150, metacontroller: 120, apiServer: 180 };

export interface Outage {
  victim: string;
  from: number;
  to: number;
}

/** Kills each process with SIGKILL at random until `end`, and leaves it down for up to 12 s. Outages may overlap. */
export async function causeOutages(cluster: Cluster, seed: string, end: number, report: (outage: Outage) => void) {
  const outages: Outage[] = [];
  const plague = async (victim: keyof typeof VICTIMS) => {
    const draw = seeded(`${seed}/${victim}`);
    // The first comes soon, so that a short run has one of each.
    for (let gap = draw(5000, 45_000); Date.now() + gap < end; gap = draw(5000, VICTIMS[victim] * 1000)) {
      await sleep(gap);
      if (!cluster[victim].running)
        throw new Error(`${victim} ended by itself:\n${cluster[victim].log().slice(-2000)}`);
      const from = Date.now();
      await cluster[victim].kill();
      await sleep(draw(0, 12_000));
      // As a kubelet would, this tries again where one cannot start without the API server.
      await until(`${victim} to start`, () => cluster[victim].start().then(() => true), 180_000, 1000);
      const outage = { victim, from, to: Date.now() };
      outages.push(outage);
      report(outage);
    }
  };
  await Promise.all((Object.keys(VICTIMS) as (keyof typeof VICTIMS)[]).map(plague));
  return outages;
}
