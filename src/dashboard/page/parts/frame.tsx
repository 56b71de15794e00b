/** The header, banners and notices that every screen has. */
import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { DAY, HOUR, MINUTE } from '../../../time/instants.ts';
import { type Notice, usePage } from '../context.ts';
import { zoneNamed } from '../model/address.ts';
import { sentenceOf, timeOf } from '../model/words.ts';
import { currentName, zoneChoices } from '../model/zones.ts';
import { call } from '../server.ts';
import { Gaps, Icon, Link, Words } from './basics.tsx';
import { ConnectionBadge, Outages } from './connection.tsx';

export const TABS = { timeline: 'Timeline', attention: 'Attention', savings: 'Savings', try: 'Try' };
const MOVES = { '10 min': 10 * MINUTE, '1 hour': HOUR, '1 day': DAY, '1 week': 7 * DAY };

function ZoneChoice(): VNode {
  const { zone, go } = usePage();
  const options = useMemo(
    () =>
      zoneChoices(currentName(zone.name)).map((name) => (
        <option key={name} value={name}>
          {name.replaceAll('_', ' ')}
        </option>
      )),
    [zone],
  );
  return (
    <select
      class="zone"
      aria-label="Time zone"
      value={currentName(zone.name)}
      onChange={({ currentTarget: { value } }) => zoneNamed(value) && go({ zone: value })}
    >
      {options}
    </select>
  );
}

export function Header(): VNode {
  const { address, rows, standing } = usePage();
  const troubled = useMemo(() => rows.filter(({ attention }) => attention.length > 0).length, [rows]);
  return (
    <header class="top">
      <span class="brand">
        <img src="/icon.svg" alt="" width="22" height="22" />
        CronResource
      </span>
      <nav aria-label="Screens">
        {(Object.keys(TABS) as (keyof typeof TABS)[]).map((screen) => (
          <Link key={screen} to={{ screen }} aria-current={address.screen === screen ? 'page' : undefined}>
            {TABS[screen]}
            {screen === 'attention' && troubled > 0 && <span class="count">{troubled}</span>}
          </Link>
        ))}
      </nav>
      <span class="source">
        {standing.readOnly && <span class="badge quiet">Read-only</span>}
        <ConnectionBadge />
      </span>
      <ZoneChoice />
    </header>
  );
}

function ClockBar(): VNode {
  const page = usePage();
  const [isBusy, setBusy] = useState(false);
  const move = async (by?: number): Promise<void> => {
    if (isBusy) return;
    setBusy(true);
    const { note } = await call('clock', { by }).catch(({ message }: Error) => ({ note: sentenceOf(message) }));
    if (note) page.tell({ ok: false, title: 'The clock', messages: [note] });
    setBusy(false);
  };
  return (
    <section class="banner clock" aria-label="Simulated clock" aria-busy={isBusy}>
      <Icon name="clock" />
      <span>
        Simulation, at <strong>{timeOf(page.now, page)}</strong>
      </span>
      <span class="moves">
        {Object.entries(MOVES).map(([label, by]) => (
          <button type="button" key={label} aria-disabled={isBusy} onClick={() => move(by)}>
            +{label}
          </button>
        ))}
        <button type="button" aria-disabled={isBusy} onClick={() => move()}>
          Reset
        </button>
      </span>
    </section>
  );
}

export function Banners(): VNode {
  const { simulated, gaps } = usePage().standing;
  return (
    <>
      <Outages />
      {simulated && <ClockBar />}
      {gaps.length > 0 && (
        <div class="banner">
          <Gaps gaps={gaps} />
        </div>
      )}
    </>
  );
}

/** A notice of success disappears by itself. */
export function Toast({ notice, close }: { notice?: Notice; close(): void }): VNode {
  useEffect(() => {
    const timer = notice?.ok ? setTimeout(close, 10_000) : undefined;
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div role="status">
      {notice && (
        <div class={`toast ${notice.ok ? 'good' : 'bad'}`}>
          <Icon name={notice.ok ? 'check' : 'alert'} />
          <div>
            <strong>{notice.title}</strong>
            <p>
              <Words text={notice.messages.join(' ') || 'Done.'} />
            </p>
          </div>
          <button type="button" class="plain" aria-label="Dismiss" onClick={close}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}
