/** A bar for the busiest minute of each part of the picture. */
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Starts } from '../../protocol.ts';
import { usePage } from '../context.ts';
import { busiestOf, type Peak, peaksOf } from '../model/collisions.ts';
import { counted, numberOf, timeOf } from '../model/words.ts';
import { Icon, Link } from '../parts/basics.tsx';
import type { Scale } from './axis.tsx';

const [HEIGHT, BAR] = [34, 4];

export function Collisions({ starts, range, width }: Scale & { starts?: Starts }): VNode {
  const page = usePage();
  const peaks = useMemo(
    () => (starts ? peaksOf(starts, range, width / BAR, page.now) : []),
    [starts, range, width, page.now],
  );
  const { at } = page.address;
  const busiest = busiestOf(peaks);
  const most = Math.max(4, ...peaks.map(({ count }) => count));
  const xOf = ({ bin }: Peak): number => bin * BAR;
  return (
    <div class="line collisions">
      <div class="label">
        <span class="name">Starts in the same minute</span>
        <span class="about">
          {at !== undefined ? (
            <button type="button" class="set" title="Show the others too" onClick={() => page.go({ at: undefined })}>
              Only {timeOf(at, page)} <Icon name="close" />
            </button>
          ) : busiest ? (
            <Link to={{ at: busiest.at }}>
              Most: {numberOf(busiest.count)}, on {timeOf(busiest.at, page)}
            </Link>
          ) : starts ? (
            'No collision to come'
          ) : (
            'Counting…'
          )}
        </span>
      </div>
      <svg class="lane" height={HEIGHT} aria-hidden="true">
        {peaks.map((peak) => {
          const height = Math.max(2, (peak.count / most) * (HEIGHT - 4));
          const look = peak.at === at ? 'chosen' : peak.count > 1 && peak.count > most / 2 ? 'high' : '';
          return (
            // biome-ignore lint/a11y/noStaticElementInteractions: the link beside it serves the keyboard
            <g key={peak.at} class={look} onClick={() => page.go({ at: peak.at })}>
              <title>{`${timeOf(peak.at, page)}: ${counted(peak.count, 'schedule')}`}</title>
              <rect class="reach" x={xOf(peak) - 1} width={BAR + 1} height={HEIGHT} />
              <rect x={xOf(peak)} y={HEIGHT - height} width={BAR - 1} height={height} rx="1" />
            </g>
          );
        })}
      </svg>
    </div>
  );
}
