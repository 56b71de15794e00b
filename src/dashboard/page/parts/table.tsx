import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { numberOf } from '../model/words.ts';

interface Props {
  title: string;
  head: string[];
  rows: ComponentChildren[][];
  /** What to say if there are no rows. Without it, nothing is shown then. */
  none?: string;
  /** Says that rows may be missing. It is shown in place of `none`. */
  caveat?: string;
  children?: ComponentChildren;
}

const AT_FIRST = 12;

/** A card with a table, of which the first rows are shown. */
export function TableCard({ title, head, rows, none, caveat, children }: Props): VNode | null {
  const [isWhole, setWhole] = useState(false);
  if (rows.length === 0 && !none && !caveat) return null;
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      {children}
      {caveat && <p class="muted">{caveat}</p>}
      {rows.length === 0 ? (
        !caveat && <p class="muted">{none}</p>
      ) : (
        <table class="stacking">
          <thead>
            <tr>
              {head.map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {(isWhole ? rows : rows.slice(0, AT_FIRST)).map((cells, index) => (
              <tr key={index}>
                {cells.map((cell, column) => (
                  <td key={column} data-name={head[column]}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {!isWhole && rows.length > AT_FIRST && (
        <button type="button" onClick={() => setWhole(true)}>
          Show all {numberOf(rows.length)}
        </button>
      )}
    </section>
  );
}
