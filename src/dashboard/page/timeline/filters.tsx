import type { VNode } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { usePage } from '../context.ts';
import type { Address } from '../model/address.ts';
import { groupOf } from '../model/list.ts';
import { Icon } from '../parts/basics.tsx';

export const NO_FILTER = { search: '', kind: '', namespace: '', cluster: '', show: 'all', at: undefined } as const;

const SHOW_NAMES: Record<Address['show'], string> = {
  all: 'Any state',
  attention: 'Needs attention',
  active: 'Active',
  asleep: 'Asleep',
  stopped: 'Paused or opted out',
};

function Choice({
  field,
  label,
  options,
}: {
  field: 'kind' | 'cluster' | 'namespace' | 'show';
  label: string;
  options: string[][];
}): VNode {
  const { address, go } = usePage();
  return (
    <select
      aria-label={label}
      class={address[field] === NO_FILTER[field] ? undefined : 'set'}
      value={address[field]}
      onChange={(event) => go({ [field]: event.currentTarget.value })}
    >
      {options.map(([value, name = value]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function Filters(): VNode {
  const { address, go, rows, standing } = usePage();
  const search = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const focus = (event: KeyboardEvent): void => {
      if (event.key !== '/' || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      search.current?.focus();
    };
    addEventListener('keydown', focus);
    return () => removeEventListener('keydown', focus);
  }, []);
  // A value from the URL stays among the options, even if no row has it.
  const [namespaces, kinds] = useMemo(() => {
    const distinct = (values: string[]): string[][] => [...new Set(values)].filter(Boolean).map((value) => [value]);
    return [
      distinct([...rows.map(groupOf), address.namespace]),
      distinct([...rows.map(({ kind }) => kind), address.kind]).sort(),
    ];
  }, [rows, address.namespace, address.kind]);
  const clusters = [...new Set([...standing.clusters.map(({ name }) => name), address.cluster])].filter(Boolean);
  return (
    <search class="filters">
      <label class="search">
        <Icon name="search" />
        <input
          ref={search}
          type="search"
          aria-label="Search"
          placeholder="Name or label"
          value={address.search}
          onInput={(event) => go({ search: event.currentTarget.value })}
        />
      </label>
      {standing.clusters.length > 1 && (
        <Choice field="cluster" label="Cluster" options={[['', 'Any cluster'], ...clusters.map((name) => [name])]} />
      )}
      <Choice field="namespace" label="Namespace" options={[['', 'Any namespace'], ...namespaces]} />
      <Choice field="kind" label="Kind" options={[['', 'Any kind'], ...kinds]} />
      <Choice field="show" label="State" options={Object.entries(SHOW_NAMES)} />
    </search>
  );
}
