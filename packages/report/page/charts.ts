import { arrow, dot, line, plot, ruleX, ruleY, text } from '@observablehq/plot';
import type { FigureData } from '../src/html/page-data';

const AXIS_COLOURS = ['#d63a3a', '#2b9a4b', '#2f6fe0'];
const LINE_COLOURS: Record<string, string> = {
  x: AXIS_COLOURS[0],
  y: AXIS_COLOURS[1],
  z: AXIS_COLOURS[2],
  roll: '#f0a01e',
  pitch: '#5cc8c0',
  yaw: '#a463f2',
  time: '#4a5568',
};
const [GOOD, BAD, RULE] = ['#1a7f4b', '#b45309', '#8792a2'];
const STYLE = { fontFamily: 'inherit', fontSize: '11px', color: '#4a5568' };
const SMALL = { width: 330, height: 210, marginBottom: 36, style: STYLE };

export function framesChart({ plane, frames }: FigureData['frames']): Element {
  const extents = [0, 1, 2].map((axis) => frames.map(({ origin }) => origin[axis]));
  const size = Math.max(0.1, ...extents.map((values) => Math.max(...values) - Math.min(...values)));
  const [across, up] = plane;
  const [width, height, marginLeft, marginRight, marginTop, marginBottom] = [500, 320, 46, 14, 24, 36];
  // One scale for both axes and both views.
  const perPixel = (1.7 * size) / (height - marginTop - marginBottom);
  const scale = (axis: number, pixels: number) => {
    const middle = (Math.max(...extents[axis]) + Math.min(...extents[axis])) / 2;
    const domain = [-0.5, 0.5].map((side) => middle + side * pixels * perPixel);
    return { domain, label: `${'xyz'[axis]} (m)`, grid: true, ticks: pixels / 60 };
  };
  const length = 34 * perPixel;
  const arrows = frames
    .flatMap(({ origin, axes }) =>
      axes.map((axis, index) => ({
        x1: origin[across],
        y1: origin[up],
        x2: origin[across] + length * axis[across],
        y2: origin[up] + length * axis[up],
        stroke: AXIS_COLOURS[index],
      })),
    )
    .filter(({ x1, y1, x2, y2 }) => Math.hypot(x2 - x1, y2 - y1) > length / 5);
  const points = frames.map((frame) => ({ ...frame, x: frame.origin[across], y: frame.origin[up] }));
  // From the top down, each label keeps a line's distance from the one before.
  let ceiling = Infinity;
  const labels = points
    .toSorted((a, b) => b.y - a.y)
    .map((point) => ({ ...point, y: (ceiling = Math.min(point.y - 12 * perPixel, ceiling - 15 * perPixel)) }));
  return plot({
    ...{ width, height, marginLeft, marginRight, marginTop, marginBottom, style: STYLE },
    x: scale(across, width - marginLeft - marginRight),
    y: scale(up, height - marginTop - marginBottom),
    marks: [
      arrow(arrows, { x1: 'x1', y1: 'y1', x2: 'x2', y2: 'y2', stroke: 'stroke', strokeWidth: 1.6 }),
      dot(points, {
        x: 'x',
        y: 'y',
        r: 5.5,
        stroke: 'colour',
        strokeWidth: 2,
        fill: (d) => (d.whole ? d.colour : 'white'),
      }),
      text(labels, {
        x: 'x',
        y: 'y',
        text: 'name',
        dx: -9,
        textAnchor: 'end',
        fontSize: 12,
        fill: '#1a202c',
        stroke: 'white',
      }),
    ],
  });
}

/** A logarithmic scale with a line at each power of ten. */
function decades(least: number, most: number) {
  const [from, to] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(most))];
  const ticks = Array.from({ length: to - from + 1 }, (_, index) => Number(`1e${from + index}`));
  return { domain: [ticks[0], ticks[to - from]], ticks, grid: true };
}

export function controlsChart({ needed, controls }: FigureData['controls']): Element {
  const shown = controls.map(({ label, margin }) => ({
    label,
    margin: Math.max(margin, 1),
    colour: margin >= needed ? GOOD : BAD,
  }));
  const most = Math.max(100, ...shown.map(({ margin }) => margin));
  return plot({
    ...SMALL,
    marginLeft: 86,
    x: { type: 'log', ...decades(1, most), label: 'How much worse it fits, over chance', tickFormat: '~s' },
    y: { domain: shown.map(({ label }) => label), label: null, tickSize: 0, tickPadding: 9 },
    marks: [
      ruleX([needed], { stroke: RULE, strokeDasharray: '3 3' }),
      text(['needed'], { x: needed, frameAnchor: 'top', dy: -12 }),
      ruleY(shown, { y: 'label', x1: 1, x2: 'margin', stroke: 'colour', strokeWidth: 1.5 }),
      dot(shown, { y: 'label', x: 'margin', fill: 'colour', r: 4 }),
    ],
  });
}

const LEAST_CHANGE = 1e-4;

export function roundsChart(rounds: FigureData['rounds']): Element {
  const shown = rounds.map((entry) => ({ ...entry, change: Math.max(entry.change, LEAST_CHANGE) }));
  const changes = shown.map(({ change }) => change);
  const axes = [...new Set(shown.map(({ axis }) => axis))];
  const last = Math.max(...shown.map(({ round }) => round));
  return plot({
    ...SMALL,
    height: 190,
    marginLeft: 52,
    marginTop: 26,
    color: { domain: axes, range: axes.map((axis) => LINE_COLOURS[axis]), legend: true, swatchSize: 8 },
    x: { domain: [0.8, last + 0.2], label: 'Round', ticks: Math.min(last, 6), interval: 1, tickFormat: 'd' },
    y: {
      type: 'log',
      ...decades(Math.min(0.01, ...changes), Math.max(1, ...changes)),
      label: "Change, over the axis's limit",
      tickFormat: '~r',
    },
    marks: [
      line(shown, { x: 'round', y: 'change', stroke: 'axis' }),
      dot(shown, { x: 'round', y: 'change', fill: 'axis', r: 2 }),
    ],
  });
}
