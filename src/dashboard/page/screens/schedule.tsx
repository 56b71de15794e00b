import type { VNode } from 'preact';
import { SECOND } from '../../../time/instants.ts';
import { parseKey } from '../../keys.ts';
import type { Row, SchedulePage } from '../../protocol.ts';
import { usePage, useSize } from '../context.ts';
import { isLost, placeOf } from '../model/clusters.ts';
import { moodOf, numberOf, sentenceOf, spaced } from '../model/words.ts';
import { Actions } from '../parts/actions.tsx';
import { Badge, Empty, Failure, Gaps, Icon, Link, Time, Why, Words } from '../parts/basics.tsx';
import { useCall } from '../server.ts';
import { frameOf, useRange } from '../timeline/axis.tsx';
import { Chart } from '../timeline/chart.tsx';
import { FailedLog, NeedsRerun, Requests } from './failure-cards.tsx';
import {
  Backfill,
  Events,
  Namespaces,
  Objects,
  OptOuts,
  PendingChanges,
  Runs,
  Targets,
  WindowTargets,
} from './schedule-cards.tsx';

/** Its objects and Events are not watched, so they are read this often, and whenever the schedule changes. */
const REREAD = 15 * SECOND;

function OwnChart({ row }: { row: Row }): VNode {
  const [ruler, { width }] = useSize<HTMLDivElement>();
  const scale = { range: useRange(), width };
  const frame = frameOf(scale);
  const { data } = useCall('lanes', frame && { ...frame, keys: [row.key] }, usePage().version);
  return <Chart ruler={ruler} scale={scale} lanes={[{ row, marks: data?.[row.key] }]} />;
}

function Facts({ timings, detail, description, window }: SchedulePage): VNode {
  const { next, last, asleep, savings, schedule } = detail;
  return (
    <section class="card" aria-label="Schedule">
      <h2>Schedule</h2>
      {description && <p>{description}</p>}
      <dl>
        {timings.length === 0 && (
          <div>
            <dt>When</dt>
            <dd>{schedule || 'It has no schedules.'}</dd>
          </div>
        )}
        {timings.map(({ name, role, sentences }) => (
          <div key={`${name} ${role}`}>
            <dt>{name ?? 'When'}</dt>
            <dd>
              {name && <span class="muted">{spaced(role)} · </span>}
              {sentences.join(' ')}
            </dd>
          </div>
        ))}
        {window && (
          <div>
            <dt>Effect</dt>
            <dd>{window.sentences.join(' ')}</dd>
          </div>
        )}
        {next && (
          <div>
            <dt>Next</dt>
            <dd>
              {next.action} on <Time at={next.time} distance />
            </dd>
          </div>
        )}
        {last && (
          <div>
            <dt>Last</dt>
            <dd>
              {spaced(last.outcome).toLowerCase()} on <Time at={last.time} distance />
            </dd>
          </div>
        )}
        {asleep && (
          <div>
            <dt>Asleep</dt>
            <dd>
              <Words text={asleep} />
            </dd>
          </div>
        )}
        {savings && (
          <div>
            <dt>Released</dt>
            <dd>
              {numberOf(savings.cpuCoreHours, 1)} core hours and {numberOf(savings.memoryGiBHours, 1)} GiB hours so far
            </dd>
          </div>
        )}
      </dl>
    </section>
  );
}

export function ScheduleScreen(): VNode {
  const { address, rows, now, standing, link } = usePage();
  const { key } = address;
  const { name } = parseKey(key);
  const listed = rows.find((row) => row.key === key);
  const isCutOff = link !== 'open' || isLost(standing, key);
  const { data, error } = useCall('schedule', { key }, `${listed?.version} ${Math.floor(now / REREAD)} ${isCutOff}`);
  const back = (
    <Link class="back" to={{ screen: 'timeline' }}>
      <Icon name="left" />
      Timeline
    </Link>
  );
  if (error && !listed && !isCutOff) {
    return (
      <main class="sheet">
        {back}
        <Empty icon="search" title={`${name || 'That schedule'} cannot be shown`}>
          <Words text={sentenceOf(error)} />
        </Empty>
      </main>
    );
  }
  const row = listed ?? data?.row;
  const detail = data?.detail;
  return (
    <main class="sheet">
      {back}
      <header class="heading">
        <div>
          <h1>
            {name} {row && <Badge word={row.state} />}
          </h1>
          <p class="muted">{placeOf(key)}</p>
        </div>
        {data && (
          <Actions
            target={key}
            version={`${standing.plan} ${row?.state} ${data.row.attention} ${detail?.backfill?.phase} ${detail?.needsRerun.length} ${data.why.cures}`}
            schedule={data}
          />
        )}
      </header>
      {!isCutOff && <Failure message={error} />}
      {!data && (isCutOff || !error) && <Empty icon="clock" title="Waiting for the cluster…" />}
      {data && detail && (
        <div class="pair">
          <section
            class={`card ${data.row.attention.length > 0 ? moodOf(data.row.attention[0] as string, 'bad') : ''}`}
            aria-label="Now"
          >
            <h2>
              Now
              {data.row.attention.map((reason) => (
                <Badge key={reason} word={reason} otherwise="bad" />
              ))}
            </h2>
            <Why {...data.why} />
          </section>
          <Facts {...data} />
        </div>
      )}
      {data?.failedRun && !standing.simulated && (
        <FailedLog target={key} run={data.failedRun} version={listed?.version} />
      )}
      {detail && <NeedsRerun {...detail} />}
      {listed && (data || error) && <OwnChart row={listed} />}
      {data && detail && (
        <>
          <Backfill {...detail} />
          <PendingChanges {...data} />
          <Targets {...data} />
          <WindowTargets {...data} />
          <Namespaces {...data} />
          <Runs {...data} />
          <Objects {...data} />
          <OptOuts {...data} />
          <Requests {...detail} />
          {(!standing.simulated || detail.events.length > 0) && <Events {...data} />}
          <Gaps gaps={data.gaps} />
        </>
      )}
    </main>
  );
}
