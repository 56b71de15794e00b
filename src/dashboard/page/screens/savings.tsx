import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import { MINUTE } from '../../../time/instants.ts';
import type { Amount } from '../../protocol.ts';
import { usePage } from '../context.ts';
import { type Prices, parsePrice, ranked, totalOf, worthOf } from '../model/prices.ts';
import { numberOf } from '../model/words.ts';
import { Empty, Failure, Gaps, Link, toSchedule } from '../parts/basics.tsx';
import { useCall } from '../server.ts';

function PriceField({ field, label, example }: { field: 'cpu' | 'memory'; label: string; example: string }): VNode {
  const { address, go } = usePage();
  const { problem } = parsePrice(address[field]);
  const id = useId();
  return (
    <div class="price">
      <label>
        {label}
        <input
          inputMode="decimal"
          placeholder={`e.g. ${example}`}
          value={address[field]}
          aria-invalid={problem !== undefined}
          aria-describedby={id}
          onInput={(event) => go({ [field]: event.currentTarget.value })}
        />
      </label>
      <span id={id} class="trouble" role="alert">
        {problem}
      </span>
    </div>
  );
}

const money = (amount: Amount, prices: Prices): string => numberOf(worthOf(amount, prices) ?? 0, 2, 2);

function Tile({
  title,
  amount,
  prices,
  hourly,
}: {
  title: string;
  amount: Amount;
  prices: Prices;
  hourly?: boolean;
}): VNode {
  const isPriced = worthOf(amount, prices) !== undefined;
  const [cores, gibibytes] = hourly ? ['cores', 'GiB'] : ['core hours', 'GiB hours'];
  return (
    <section class="card tile" aria-label={title}>
      <h2>{title}</h2>
      <p class="figure">
        {isPriced ? money(amount, prices) : numberOf(amount.cores, 1)}{' '}
        <span>{isPriced ? hourly && 'an hour' : cores}</span>
      </p>
      <p class="muted">
        {isPriced && `${numberOf(amount.cores, 1)} ${cores} `}and {numberOf(amount.gibibytes, 1)} {gibibytes}
      </p>
    </section>
  );
}

export function SavingsScreen(): VNode {
  const { address, now, standing, rows, link } = usePage();
  const asleep = rows.filter(({ state }) => state === 'Asleep').length;
  const lost = standing.clusters.map((one) => Boolean(one.lost)).join();
  const { data, error } = useCall('savings', {}, `${standing.plan} ${lost} ${asleep} ${Math.floor(now / MINUTE)}`);
  const [cpu, memory] = [parsePrice(address.cpu), parsePrice(address.memory)];
  // If one price cannot be read, no total is shown, because a total from the other price alone would mislead.
  const prices: Prices = (cpu.problem ?? memory.problem) ? {} : { cores: cpu.price, gibibytes: memory.price };
  const isPriced = (prices.cores ?? prices.gibibytes) !== undefined;
  const all = data?.namespaces ?? [];
  const units = ['Core hours', 'GiB hours', ...(isPriced ? ['Worth'] : [])];
  const cells = (amount: Amount): VNode[] =>
    [numberOf(amount.cores, 1, 1), numberOf(amount.gibibytes, 1, 1), ...(isPriced ? [money(amount, prices)] : [])].map(
      (text, index) => <td key={units[index]}>{text}</td>,
    );
  return (
    <main class="sheet">
      <header class="heading">
        <div>
          <h1>Savings</h1>
          <p class="muted">
            The requests of Pods that did not run. They are not a bill: a node costs the same until an autoscaler
            removes it.
          </p>
        </div>
        {all.length > 0 && (
          <div class="prices">
            <PriceField field="cpu" label="Price of a core hour" example="0.04" />
            <PriceField field="memory" label="Price of a GiB hour" example="0.005" />
          </div>
        )}
      </header>
      {link === 'open' && <Failure message={error} />}
      {data?.uncounted?.[0] && (
        <Failure message={`these figures leave out the clusters that do not answer: ${data.uncounted.join(', ')}`} />
      )}
      {!data && !error && <Empty icon="clock" title="Working out the coming week…" />}
      {data && all.length === 0 && (
        <Empty icon="moon" title="Nothing is put to sleep">
          A ScheduledScaling with <code>replicas: 0</code> or <code>maxReplicas</code> releases requests, and so does a
          ClusterScheduledScaling.
        </Empty>
      )}
      {all.length > 0 && (
        <>
          <div class="tiles">
            <Tile title="Released now" amount={totalOf(all, 'now')} prices={prices} hourly />
            <Tile title="So far" amount={totalOf(all, 'soFar')} prices={prices} />
            <Tile title="The coming week" amount={totalOf(all, 'comingWeek')} prices={prices} />
          </div>
          <section class="card wide" aria-label="By namespace">
            <table class="figures">
              <thead>
                <tr>
                  {standing.clusters.length > 1 && <th rowSpan={2}>Cluster</th>}
                  <th rowSpan={2}>Namespace</th>
                  <th colSpan={units.length}>So far</th>
                  <th colSpan={units.length}>The coming week</th>
                  <td rowSpan={2} />
                </tr>
                <tr>{[0, 1].map((half) => units.map((unit) => <th key={`${half} ${unit}`}>{unit}</th>))}</tr>
              </thead>
              <tbody>
                {ranked(all, prices).map(
                  ({ cluster = '', namespace, schedules: [first = '', ...others], soFar, comingWeek, share }) => (
                    <tr key={`${cluster} ${namespace}`}>
                      {cluster && <th scope="row">{cluster}</th>}
                      <th scope="row">
                        <Link
                          to={
                            others.length > 0
                              ? { screen: 'timeline', cluster, namespace, kind: 'ScheduledScaling' }
                              : toSchedule(first)
                          }
                        >
                          {namespace}
                        </Link>
                      </th>
                      {cells(soFar)}
                      {cells(comingWeek)}
                      <td class="share">
                        <span style={{ width: `${share * 100}%` }} />
                      </td>
                    </tr>
                  ),
                )}
              </tbody>
            </table>
          </section>
        </>
      )}
      <Gaps gaps={data?.gaps ?? []} />
    </main>
  );
}
