import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { UTC } from '../../time/zone.ts';
import { parseKey } from '../keys.ts';
import { type Notice, type Page, PageContext } from './context.ts';
import { useLive } from './live.ts';
import { type Address, formatAddress, parseAddress, zoneNamed } from './model/address.ts';
import { sourceOf } from './model/clusters.ts';
import { Empty } from './parts/basics.tsx';
import { Banners, Header, TABS, Toast } from './parts/frame.tsx';
import { AttentionScreen } from './screens/attention.tsx';
import { SavingsScreen } from './screens/savings.tsx';
import { ScheduleScreen } from './screens/schedule.tsx';
import { TimelineScreen } from './screens/timeline.tsx';
import { TryScreen } from './screens/try.tsx';
import { Patterns } from './timeline/legend.tsx';

const SCREENS: Record<Address['screen'], () => VNode> = {
  timeline: TimelineScreen,
  attention: AttentionScreen,
  savings: SavingsScreen,
  try: TryScreen,
  schedule: ScheduleScreen,
};

const OWN_ZONE = zoneNamed(Intl.DateTimeFormat().resolvedOptions().timeZone) ?? UTC;

function useAddress(): [Address, Page['go']] {
  const [address, setAddress] = useState(() => parseAddress(location.search));
  useEffect(() => addEventListener('popstate', () => setAddress(parseAddress(location.search))), []);
  const go: Page['go'] = (change) => {
    const next = { ...parseAddress(location.search), ...change };
    history['screen' in change || 'at' in change ? 'pushState' : 'replaceState'](null, '', formatAddress(next));
    setAddress(next);
  };
  return [address, go];
}

export function App(): VNode {
  const [address, go] = useAddress();
  const [notice, tell] = useState<Notice | undefined>(undefined);
  const live = useLive();
  const { standing, link } = live;
  const { screen, key } = address;
  const title = screen === 'schedule' ? parseKey(key).name : TABS[screen];
  const source = standing && sourceOf(standing);
  useEffect(() => {
    document.title = [title, source, 'CronResource'].filter(Boolean).join(' · ');
  }, [title, source]);
  // After a link is followed, move the keyboard focus to the new screen.
  useEffect(() => {
    const main = document.querySelector('main:not(.alone)');
    main?.setAttribute('tabindex', '-1');
    if (main instanceof HTMLElement) main.focus();
  }, [screen, key]);

  if (link === 'denied') {
    return (
      <main class="alone">
        <Empty icon="lock" title="This page needs its token">
          Open the whole address that <code>cronresource dashboard</code> printed. Each run has a new one.
        </Empty>
      </main>
    );
  }
  if (!standing) {
    return (
      <main class="alone">
        <Empty
          icon={link === 'new' ? 'clock' : 'alert'}
          title={link === 'new' ? 'Reading the schedules…' : 'The dashboard does not answer'}
        />
      </main>
    );
  }
  const zone = (address.zone && zoneNamed(address.zone)) || OWN_ZONE;
  const Screen = SCREENS[screen];
  return (
    <PageContext.Provider value={{ ...live, standing, address, go, tell, zone, now: standing.now }}>
      <Patterns />
      <Header />
      <Banners />
      <Screen key={screen === 'schedule' ? key : screen} />
      <Toast notice={notice} close={() => tell(undefined)} />
    </PageContext.Provider>
  );
}
