/** The shapes of the SVG picture. */

import type { RowRole } from '../../forecast/week.ts';
import { printable } from '../../text/terminal.ts';

export const COLOURS: Record<RowRole, string> = {
  run: '#2563eb',
  window: '#0e8fa3',
  scaling: '#d97706',
  deployed: '#169c5a',
  deploy: '#169c5a',
  destroy: '#dc2645',
  workflows: '#c026d3',
  gate: '#7c3aed',
};

/** Pale, because deploys and destroys are drawn over it. */
export const FILLS: Partial<Record<RowRole, string>> = { deployed: '#bdebd0' };

type Attributes = Record<string, string | number | undefined>;

export function escaped(text: string): string {
  return printable(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

const rounded = (value: number): number => Math.round(value * 10) / 10;

/** `content` is markup; a user's text must have been through `escaped`. */
export function element(name: string, attributes: Attributes, content = ''): string {
  const written = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ` ${key}="${typeof value === 'number' ? rounded(value) : escaped(value as string)}"`);
  return `<${name}${written.join('')}${content ? `>${content}</${name}>` : '/>'}`;
}

export function label(x: number, y: number, style: string, text: string, anchor?: 'middle' | 'end'): string {
  return element('text', { x, y, class: style, 'text-anchor': anchor }, escaped(text));
}

const tooltip = (text: string | undefined): string => (text ? element('title', {}, escaped(text)) : '');

export const BAR_HEIGHT = 18;

export function bar(fill: string, left: number, right: number, middle: number, title?: string): string {
  const width = Math.max(right - left, 3);
  const box = { x: left, y: middle - BAR_HEIGHT / 2, width, height: BAR_HEIGHT, rx: Math.min(4, width / 2) };
  return element('rect', { ...box, fill }, tooltip(title));
}

/** Slots so frequent that they are drawn as one band. */
export function band(role: RowRole, left: number, right: number, middle: number, title: string): string {
  const box = { x: left, y: middle - 5, width: Math.max(right - left, 2), height: 10, rx: 2 };
  return element('rect', { ...box, fill: COLOURS[role], 'fill-opacity': '0.55' }, tooltip(title));
}

const OUTLINES: Partial<Record<RowRole, string>> = {
  deploy: 'm0-6l6 11h-12z',
  destroy: 'm0 6l6-11h-12z',
  workflows: 'm0-6l6 6l-6 6l-6-6z',
};

/** One slot: a shape of its own for each role, so that colour is not all that tells them apart; a tick in a crowd. */
export function point(role: RowRole, x: number, middle: number, crowded: boolean, title?: string): string {
  const fill = COLOURS[role];
  const outline = crowded ? 'm-.8-5h1.6v10h-1.6z' : OUTLINES[role];
  return outline
    ? element('path', { d: `M${rounded(x)} ${middle}${outline}`, fill }, tooltip(title))
    : element('circle', { cx: x, cy: middle, r: 4.5, fill }, tooltip(title));
}

export const isBar = (role: RowRole): boolean => role !== 'run' && !OUTLINES[role];
