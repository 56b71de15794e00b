/** Shows whether the page's data is current, and which clusters do not answer. */
import type { VNode } from 'preact';
import { usePage } from '../context.ts';
import { outageWords, sourceOf } from '../model/clusters.ts';
import { timeOf } from '../model/words.ts';
import { Icon, Words } from './basics.tsx';

/** More outages than this are folded, so that they leave room for the page. */
const MOST_BANNERS = 3;

export function ConnectionBadge(): VNode {
  const { standing, link } = usePage();
  const { clusters, simulated, namespaces } = standing;
  const live = link === 'open' ? clusters.filter(({ lost }) => !lost).length : 0;
  const [mood, word] =
    live === clusters.length
      ? ['good', 'Live']
      : live === 0
        ? ['bad', 'Stale']
        : ['warn', `${live} of ${clusters.length} live`];
  const user = clusters.length === 1 && clusters[0]?.user;
  return (
    <>
      {(live === 0 || !simulated) && <span class={`badge ${mood}`}>{word}</span>}
      {!simulated && (
        <span class="cluster" title={clusters.map(({ name, user }) => (user ? `${name}: ${user}` : name)).join('\n')}>
          {sourceOf(standing)}
          <span class="muted">
            {namespaces && ` · ${namespaces.join(', ')}`}
            {user && ` · ${user}`}
          </span>
        </span>
      )}
    </>
  );
}

function Outage({ title, text, mood = 'bad' }: { title: string; text: string; mood?: string }): VNode {
  return (
    <p class={`banner ${mood}`} role="alert">
      <Icon name={mood === 'bad' ? 'alert' : 'clock'} />
      <span>
        <strong>{title}</strong> <Words text={text} />
      </span>
    </p>
  );
}

export function Outages(): VNode {
  const page = usePage();
  const { clusters } = page.standing;
  if (page.link === 'broken') {
    const text = `What you see is from ${timeOf(page.now, page)}. Is \`cronresource dashboard\` still running?`;
    return <Outage title="The dashboard does not answer." text={text} />;
  }
  const banners = clusters
    .filter(({ lost }) => lost)
    .map((one) => (
      <Outage
        key={one.name}
        mood={one.lost?.message ? 'bad' : 'warn'}
        {...outageWords(one, clusters.length > 1, page)}
      />
    ));
  if (banners.length <= MOST_BANNERS) return <>{banners}</>;
  return (
    <details class="outages">
      <summary class="banner bad">
        <Icon name="down" />
        <strong>{banners.length} clusters do not answer.</strong> Their schedules are missing or out of date.
      </summary>
      <div>{banners}</div>
    </details>
  );
}
