/** What the plots are drawn with. Lines and text take the page's colour, and are black on their own. */
import { log, pow } from "../../core/math.js";
import { sum } from "../../core/numbers.js";
import { escapeMarkup, number } from "./format.js";

/** About one column of a paper, and readable on a phone. */
export const WIDTH = 400;
export const MARGIN = 16;
/** A generous mean width of a letter. */
const LETTER = 6.6;
/** From one line of text to the next. */
export const LINE = 15;

/** After Okabe and Ito: distinct for colour-blind readers, on white and on black. */
const COLOURS = [
  "#2b87c8",
  "#e69f00",
  "#009e73",
  "#d55e00",
  "#cc79a7",
  "#56b4e9",
  "#8c8c8c",
  "#a6a000",
];
/** Markers, as paths around the origin. With the colours, they tell 40 series apart. */
const SHAPES = [
  "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  "m-3.5-3.5h7v7h-7z",
  "m0-5l4.6 8.2h-9.2z",
  "m0-5l5 5l-5 5l-5-5z",
  "m0 5l4.6-8.2h-9.2z",
];

type Attributes = Record<string, string | number>;

const round = (value: number): number => Math.round(value * 10) / 10;

export function element(name: string, attributes: Attributes, content = ""): string {
  const written = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${typeof value === "number" ? round(value) : escapeMarkup(value)}"`,
  );
  return `<${name}${written.join("")}>${content}</${name}>`;
}

/** Generous, since no font is at hand to measure with. */
export function widthOf(words: string): number {
  const widthOfLetter = (letter: string): number =>
    /[mwMW@%]|[^\0-\u2e7f]/u.test(letter) ? 2 : /\p{Lu}/u.test(letter) ? 1.35 : 1;
  return LETTER * sum(Array.from(words, widthOfLetter));
}

/** Breaks between words where it can. */
export function wrap(words: string, room: number): string[] {
  const lines = [""];
  for (const word of words.split(/(?<= )/)) {
    for (const piece of widthOf(word.trimEnd()) > room ? word : [word]) {
      const longer = lines[lines.length - 1] + piece;
      if (widthOf(longer.trimEnd()) <= room) lines[lines.length - 1] = longer;
      else lines.push(piece);
    }
  }
  return lines;
}

export function text(x: number, y: number, words: string, style: Attributes = {}): string {
  return element("text", { x, y, ...style }, escapeMarkup(words));
}

/** The first line stands at `y`. */
export function paragraph(x: number, y: number, lines: readonly string[]): string {
  return lines.map((words, at) => text(x, y + at * LINE, words)).join("");
}

export function line(points: readonly (readonly number[])[], style: Attributes): string {
  const d = `M${points.map((point) => point.map(round).join(" ")).join("L")}`;
  return element("path", { d, fill: "none", stroke: "currentColor", ...style });
}

export const colourOf = (series: number): string => COLOURS[series % COLOURS.length];

export function marker(x: number, y: number, series: number): string {
  const d = `M${round(x)} ${round(y)}${SHAPES[series % SHAPES.length]}`;
  return element("path", { d, fill: colourOf(series) });
}

export const GRID = { opacity: "0.14" };
export const QUIET = { opacity: "0.72" };

export function picture(title: string, height: number, parts: readonly string[]): string {
  const attributes = {
    xmlns: "http://www.w3.org/2000/svg",
    viewBox: `0 0 ${WIDTH} ${height}`,
    width: WIDTH,
    height,
    role: "img",
    "aria-label": title,
    fill: "currentColor",
    "font-family": "Inter, Helvetica, Arial, sans-serif",
    "font-size": 12,
  };
  return element("svg", attributes, `\n${parts.join("\n")}\n`);
}

export interface Axis {
  ticks: number[];
  format(value: number): string;
  /** From 0 at the first tick to 1 at the last. */
  share(value: number): number;
}

const decadeOf = (value: number): number => Math.floor(log(value) / Math.LN10 + 1e-9);
const tidy = (value: number): number => Number(value.toPrecision(12));

function extent(values: readonly number[]): [number, number] {
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

/** Covers `values` in up to six round steps. */
export function linearAxis(values: readonly number[]): Axis {
  let [low, high] = extent(values);
  const size = Math.max(Math.abs(low), Math.abs(high));
  if (high - low <= size * 1e-9) [low, high] = [low - (size || 1) / 10, high + (size || 1) / 10];
  const rough = (high - low) / 5;
  const unit = tidy(pow(10, decadeOf(rough)));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
  const [first, last] = [Math.floor(tidy(low / step)), Math.ceil(tidy(high / step))];
  return {
    ticks: Array.from({ length: last - first + 1 }, (_, index) => tidy((first + index) * step)),
    format: (value) => (step >= 1 ? number(value) : String(value).replace("-", "−")),
    share: (value) => (value / step - first) / (last - first),
  };
}

/** Covers positive `values`, with ticks at 1, 2 and 5 or, over a wide range, at powers of ten. */
export function logAxis(values: readonly number[]): Axis {
  const [least, most] = extent(values);
  const [low, high] = [least / 1.1, most * 1.1];
  const factors = high / low > 30 ? [1] : [1, 2, 5];
  const all: number[] = [];
  for (let decade = decadeOf(low); decade <= decadeOf(high) + 1; decade++) {
    all.push(...factors.map((factor) => tidy(factor * pow(10, decade))));
  }
  const ticks = all.filter((_, at) => !(all[at + 1] <= low) && !(all[at - 1] >= high));
  const [first, last] = extent(ticks);
  return { ticks, format: number, share: (value) => log(value / first) / log(last / first) };
}
