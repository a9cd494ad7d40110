/** The two forms of plot, as SVG that needs no style sheet. */
import { clamp } from "../../core/math.js";
import type { Interval } from "../statistics.js";
import {
  type Axis,
  colourOf,
  element,
  GRID,
  LINE,
  line,
  linearAxis,
  logAxis,
  MARGIN,
  marker,
  paragraph,
  picture,
  QUIET,
  text,
  WIDTH,
  widthOf,
  wrap,
} from "./svg.js";

export interface Estimate {
  /** Chooses the colour and the marker. */
  series: number;
  value: number;
  interval: Interval | null;
}

export interface Row extends Estimate {
  label: string;
  /** The single trials behind the value. */
  samples?: readonly number[];
}

interface Point extends Estimate {
  /** Its place on the horizontal axis. */
  at?: number;
}

const TITLE = { "text-anchor": "middle" };
const CENTRED = { ...TITLE, ...QUIET };
const ROW = 35;
const MOST_SAMPLES = 64;

export const spanOf = ({ value, interval }: Estimate): number[] => [value, ...(interval ?? [])];

/** The labels of a horizontal axis: as many as fit side by side, and 0 among them. */
function tickLabels({ ticks, format }: Axis, x: (value: number) => number, y: number): string[] {
  const widths = ticks.map((tick) => widthOf(format(tick)));
  const gap = Math.min(...ticks.slice(1).map((tick, at) => x(tick) - x(ticks[at])));
  const stride = Math.ceil((Math.max(...widths) + 8) / gap) || 1;
  const zero = Math.max(0, ticks.indexOf(0));
  return ticks.flatMap((tick, at) => {
    if ((at - zero) % stride !== 0) return [];
    const half = widths[at] / 2;
    return text(clamp(x(tick), half, WIDTH - half), y, format(tick), CENTRED);
  });
}

/** One labelled row for each estimate. `format` and `include` shape the axis. */
export function intervalPlot(
  title: string,
  rows: readonly Row[],
  { format, include = [] }: { format?: Axis["format"]; include?: number[] } = {},
): string {
  const samplesOf = ({ samples = [] }: Row) => (samples.length > MOST_SAMPLES ? [] : samples);
  const axis = linearAxis([...include, ...rows.flatMap(spanOf), ...rows.flatMap(samplesOf)]);
  const left = MARGIN + 10;
  const x = (value: number): number => left + axis.share(value) * (WIDTH - 2 * left);
  const parts: string[] = [];
  let bottom = 8;
  for (const row of rows) {
    const label = wrap(row.label, WIDTH - left - MARGIN / 2);
    const top = bottom + 6;
    bottom += ROW + (label.length - 1) * LINE;
    const y = bottom - 16;
    const across = (values: readonly number[]) => values.map((value) => [x(value), y]);
    const stroke = colourOf(row.series);
    // The scale runs along each row, so that no grid line crosses a label.
    const notches = axis.ticks.map((tick) => {
      const ends = [y - 4, y + 4].map((end) => [x(tick), end]);
      return line(ends, tick === 0 && include.length === 1 ? {} : { opacity: "0.3" });
    });
    parts.push(
      paragraph(left, top, label),
      line(across(axis.ticks), GRID),
      ...notches,
      ...samplesOf(row).map((sample) =>
        element("circle", { cx: x(sample), cy: y, r: 2.2, opacity: "0.3" }),
      ),
      row.interval ? line(across(row.interval), { stroke, "stroke-width": 2.5 }) : "",
      marker(x(row.value), y, row.series),
    );
  }
  parts.push(
    ...tickLabels({ ...axis, format: format ?? axis.format }, x, bottom + 8),
    text(WIDTH / 2, bottom + 28, title, TITLE),
  );
  return picture(title, bottom + 36, parts);
}

/** Lays out the names in rows from `top`, and returns where they end. */
function legend(names: ReadonlyMap<number, string>, top: number, parts: string[]): number {
  let [x, y] = [MARGIN, top];
  for (const [series, name] of names) {
    const lines = wrap(name, WIDTH - MARGIN - 24);
    const width = 24 + widthOf(name);
    if (x > MARGIN && x + width > WIDTH) [x, y] = [MARGIN, y + 18];
    parts.push(marker(x + 5, y - 4, series), paragraph(x + 15, y, lines));
    [x, y] = [x + width, y + (lines.length - 1) * LINE];
  }
  return y;
}

interface Chart {
  title: string;
  across: Axis & { title: string };
  up: Axis & { title: string };
  /** By series. */
  names: readonly string[];
}

/** Joins the points of each series. One with no place on the axis is a dashed horizontal line. */
export function linePlot(points: readonly Point[], { title, across, up, names }: Chart): string {
  const left = 30 + Math.max(...up.ticks.map((tick) => widthOf(up.format(tick))));
  const [right, top, bottom] = [WIDTH - MARGIN - 12, 10, 220];
  const x = (at: number): number => left + across.share(at) * (right - left);
  const y = (value: number): number => bottom - up.share(value) * (bottom - top);
  const level = (value: number) => [left, right].map((end) => [end, y(value)]);
  const upright = (at: number) => [top, bottom].map((end) => [x(at), end]);
  const middle = (top + bottom) / 2;
  const parts = [
    ...up.ticks.flatMap((tick) => [
      line(level(tick), GRID),
      text(left - 6, y(tick) + 4, up.format(tick), { "text-anchor": "end", ...QUIET }),
    ]),
    ...across.ticks.map((tick) => line(upright(tick), GRID)),
    ...tickLabels(across, x, bottom + 19),
    text((left + right) / 2, bottom + 38, across.title, TITLE),
    text(-middle, 12, up.title, { ...TITLE, transform: "rotate(-90)" }),
  ];
  const shown = new Map(points.map(({ series }) => [series, names[series]]));
  for (const series of shown.keys()) {
    const stroke = colourOf(series);
    const own = points.filter((point) => point.series === series);
    const placed = own.flatMap(({ at, ...point }) => (at === undefined ? [] : { at, ...point }));
    placed.sort((a, b) => a.at - b.at);
    if (placed.length === 0)
      parts.push(line(level(own[0].value), { stroke, "stroke-dasharray": "5 4" }));
    if (placed.length > 1) {
      const path = placed.map(({ at, value }) => [x(at), y(value)]);
      parts.push(line(path, { stroke, "stroke-width": 1.5 }));
    }
    for (const { at, value, interval } of placed) {
      const bar = interval?.map((end) => [x(at), y(end)]);
      if (bar) parts.push(line(bar, { stroke, opacity: "0.6" }));
      parts.push(marker(x(at), y(value), series));
    }
  }
  const end = legend(shown, bottom + 62, parts);
  return picture(title, end + 8, parts);
}

/** Reward against work. A series may simulate nothing. */
export function workPlot(
  estimates: readonly (Estimate & { work: number })[],
  names: readonly string[],
): string {
  const points = estimates.map((point) => ({ ...point, at: point.work || undefined }));
  const across = logAxis(points.flatMap(({ at }) => at ?? []));
  const up = linearAxis(points.flatMap((point) => (point.at ? spanOf(point) : point.value)));
  return linePlot(points, {
    title: "Mean reward against simulated work",
    across: { ...across, title: "Frames simulated per frame executed" },
    up: { ...up, title: "Mean reward" },
    names,
  });
}
