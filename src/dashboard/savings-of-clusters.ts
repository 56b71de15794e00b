/** Joins the savings of every cluster that answers. */
import { despite, OperateError } from '../operate/errors.ts';
import type { Boards } from './boards.ts';
import { inCluster } from './keys.ts';
import type { SavingsPage } from './protocol.ts';
import { SavingsEstimator } from './savings.ts';

export function savingsOfClusters(boards: Boards): () => Promise<SavingsPage> {
  const readers = boards.each.map((board) => {
    const estimator = new SavingsEstimator(board);
    const cluster = board.clusterInKeys;
    return async (): Promise<SavingsPage> => {
      const page = await board.read(() => estimator.page()).catch(despite(['Unreachable'], (error) => error));
      if (page instanceof OperateError) {
        if (cluster === undefined) throw page;
        return { namespaces: [], gaps: [], uncounted: [cluster] };
      }
      return {
        namespaces: page.namespaces.map((saving) => ({
          ...saving,
          cluster,
          schedules: saving.schedules.map((key) => inCluster(key, cluster)),
        })),
        gaps: page.gaps.map((gap) => board.attribute(gap)),
      };
    };
  });
  return async () => {
    const pages = await Promise.all(readers.map((read) => read()));
    return {
      namespaces: pages.flatMap(({ namespaces }) => namespaces),
      gaps: pages.flatMap(({ gaps }) => gaps),
      uncounted: pages.flatMap(({ uncounted = [] }) => uncounted),
    };
  };
}
