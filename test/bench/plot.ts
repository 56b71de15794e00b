import { percentile } from './figures.ts';

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [760, 424, 60, 740, 50, 290];
const [LEAST, MOST] = [0.03, 200];
const COLOURS = ['#0b63ce', '#d9480f', '#7a5195', '#666666', '#2b8a3e'];

const x = (seconds: number) =>
  (LEFT + ((RIGHT - LEFT) * Math.log(Math.max(seconds, LEAST) / LEAST)) / Math.log(MOST / LEAST)).toFixed(1);
const y = (share: number) => (BOTTOM - (BOTTOM - TOP) * share).toFixed(1);

/** For each contender, the share of the Jobs that had been seen by each time after the slot. */
export function latenessPlot(contenders: [name: string, seconds: number[]][]) {
  const grid = [
    ...[0.1, 0.3, 1, 3, 10, 30, 100].map(
      (tick) =>
        `<path d="M${x(tick)} ${TOP}V${BOTTOM}" stroke="#ddd"/><text x="${x(tick)}" y="${BOTTOM + 18}" text-anchor="middle">${tick} s</text>`,
    ),
    ...[0, 0.25, 0.5, 0.75, 1].map(
      (tick) =>
        `<path d="M${LEFT} ${y(tick)}H${RIGHT}" stroke="#ddd"/><text x="${LEFT - 8}" y="${y(tick)}" dy="4" text-anchor="end">${tick * 100}%</text>`,
    ),
  ];
  const curves = contenders.map(([name, seconds], index) => {
    const points = Array.from({ length: 101 }, (_, step) => `${x(percentile(seconds, step / 100))},${y(step / 100)}`);
    const [left, top] = [LEFT + (index % 2) * 340, BOTTOM + 55 + Math.floor(index / 2) * 24];
    const stroke = `stroke="${COLOURS[index]}" stroke-width="2.5" fill="none"`;
    return `<polyline points="${points.join(' ')}" ${stroke}/><path d="M${left} ${top}h24" ${stroke}/><text x="${left + 32}" y="${top + 4}">${name}</text>`;
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" font-family="sans-serif" font-size="13" fill="#222">`,
    `<rect width="${WIDTH}" height="${HEIGHT}" fill="#fff"/>`,
    `<text x="${LEFT}" y="28" font-size="16">1,000 Jobs due in one instant: the share that exists, by the time since the slot</text>`,
    ...grid,
    ...curves,
    '</svg>\n',
  ].join('\n');
}
