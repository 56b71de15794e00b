/** What `status` reads from one cluster. */
import { type Detail, detailOf } from '../../operate/detail.ts';
import { findSchedule } from '../../operate/names.ts';
import { type OverrideRow, readOwnOverrides } from '../../operate/own-overrides.ts';
import { readOverview, readSchedule } from '../../operate/reading.ts';
import { type Summary, summarizeAll } from '../../operate/summary.ts';
import type { Session } from './session.ts';

export interface StatusReport {
  /** With a name: that schedule, and for a ClusterScheduledScaling the ScheduledScalings that it created. */
  summaries: Summary[];
  /** Only with a name. */
  detail?: Detail;
  /** Only without a name. */
  overrides?: OverrideRow[];
  gaps: readonly string[];
}

export async function readStatus(session: Session, name: string | undefined): Promise<StatusReport> {
  const { cluster, namespace, options } = session;
  if (name === undefined) {
    const view = await readOverview(cluster, session.namespaces, options.selector);
    const overrides = await readOwnOverrides(cluster, session.namespaces, options.selector);
    return { summaries: summarizeAll(view), overrides: overrides.rows, gaps: [...view.gaps, ...overrides.gaps] };
  }
  const schedule = await findSchedule(cluster, name, namespace);
  const view = await readSchedule(cluster, schedule);
  const detail = detailOf(schedule, view);
  return { summaries: [detail, ...detail.copies], detail, gaps: view.gaps };
}

export const needsAttention = ({ summaries }: StatusReport): boolean =>
  summaries.some(({ attention }) => attention.length > 0);
