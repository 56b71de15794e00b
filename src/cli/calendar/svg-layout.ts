/** In pixels. */
export const WIDTH = 1280;
export const MARGIN = 32;
export const PLOT = { left: 310, width: 938, top: 132 };
export const HEIGHTS = { group: 26, row: 40, subRow: 26, load: 76, legend: 60 };
/** A generous mean, since the viewer picks the font. */
export const CHARACTER_WIDTH = 6;
export const HATCH = 'url(#opt-out)';

export const xOf = (place: number): number => PLOT.left + place * PLOT.width;
