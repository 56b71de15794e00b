import type { VNode } from 'preact';
import type { Mark, MarkKind } from '../../protocol.ts';
import { bar, GLYPHS, type Glyph, glyphFor } from '../model/shapes.ts';
import { KIND_NAMES } from '../model/words.ts';

/** The fills that the style sheet names. */
export function Patterns(): VNode {
  return (
    <svg class="patterns" aria-hidden="true">
      {['holiday', 'optOut', 'freeze'].map((id) => (
        <pattern
          key={id}
          id={id}
          width="6"
          height="6"
          patternUnits="userSpaceOnUse"
          patternTransform={`rotate(${id === 'optOut' ? -45 : 45})`}
        >
          <rect class={id} width="1.5" height="6" />
        </pattern>
      ))}
      {Object.keys(KIND_NAMES).map((kind) => (
        <pattern key={kind} id={`many-${kind}`} width="3" height="3" patternUnits="userSpaceOnUse">
          <rect class={kind} width="2" height="3" />
        </pattern>
      ))}
    </svg>
  );
}

export function GlyphIcon({ glyph }: { glyph: Glyph }): VNode {
  return (
    <svg class="swatch" width="14" height="14" aria-hidden="true">
      <path class={`glyph ${glyph}`} d={`M7 7${GLYPHS[glyph]}`} />
    </svg>
  );
}

const GLYPH_NAMES: Record<Glyph, string> = {
  succeeded: 'Succeeded',
  failed: 'Failed',
  missed: 'Missed',
  skipped: 'Skipped',
  ended: 'Ended',
  running: 'Running',
  pending: 'Due',
  planned: 'Planned',
  unrecorded: 'No record',
};

/** With `only`, the legend explains just those marks. */
export function Legend({ only }: { only?: Mark[] }): VNode {
  const has = (test: (mark: Mark) => boolean): boolean => only?.some(test) ?? true;
  const glyphs = (Object.keys(GLYPH_NAMES) as Glyph[]).filter((glyph) => has((mark) => glyphFor(mark) === glyph));
  const kinds = (Object.keys(KIND_NAMES) as MarkKind[]).filter(
    (kind) => kind !== 'run' && has((mark) => mark.kind === kind),
  );
  const swatch = (look: string, name: string, height = 12): VNode => (
    <li key={name}>
      <svg class="swatch" width="20" height="14" aria-hidden="true">
        <path class={`bar ${look}`} d={bar(1, 19, 7 - height / 2, height, 3)} />
      </svg>
      {name}
    </li>
  );
  return (
    <ul class="legend" aria-label="Legend">
      {glyphs.map((glyph) => (
        <li key={glyph}>
          <GlyphIcon glyph={glyph} />
          {GLYPH_NAMES[glyph]}
        </li>
      ))}
      {has(({ band }) => Boolean(band)) && swatch('run planned band', 'Many slots')}
      {kinds.map((kind) => swatch(`${kind} planned`, KIND_NAMES[kind], kind === 'gate' ? 4 : 12))}
    </ul>
  );
}
