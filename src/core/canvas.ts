/** Flat shapes as RGB pixels, with no browser and no graphics library. */
import { atan2, cos, sin } from "./math.js";

export type Point = readonly [x: number, y: number];
/** 0xRRGGBB. */
export type Colour = number;

/** The part of the plane that must be in the picture. y is up. */
export interface Window {
  centre: Point;
  size: Point;
}

/** The one palette of all kinds' pictures. */
export const COLOURS = {
  wall: 0x1b2330,
  floor: 0xe4e9f0,
  zone: 0xcdd6e3,
  target: 0x8fd9a8,
  pickup: 0xf2a93b,
  body: 0x7c8799,
  agent: 0x3b6fe0,
  limb: 0x86a8f0,
  mark: 0xffffff,
  sky: 0xb9cde6,
};

/** Reads "#rgb" or "#rrggbb", and leaves out any opacity after it. */
export function colourOf(written: string | undefined, otherwise: Colour): Colour {
  if (!written) return otherwise;
  const digits = written.length < 7 ? written.replace(/\w/g, "$&$&") : written;
  return Number(`0x${digits.slice(1, 7)}`);
}

/** Each pixel is the mean of SAMPLES × SAMPLES, which smooths the edges. */
const SAMPLES = 2;
const ARC_SIDES = 16;

export class Canvas {
  private readonly samples: Uint32Array;
  private readonly columns: number;
  private readonly rows: number;
  /** Samples per metre. */
  private readonly scale: number;

  constructor(
    private readonly width: number,
    private readonly height: number,
    private readonly window: Window,
    background: Colour,
  ) {
    this.columns = SAMPLES * width;
    this.rows = SAMPLES * height;
    this.samples = new Uint32Array(this.columns * this.rows).fill(background);
    this.scale = Math.min(this.columns / window.size[0], this.rows / window.size[1]);
  }

  /** The side of a pixel, m. */
  get pixel(): number {
    return SAMPLES / this.scale;
  }

  /** Fills by the even-odd rule, so the outline need not be convex. */
  polygon(outline: readonly Point[], colour: Colour): void {
    const { columns, rows, scale } = this;
    const [centreX, centreY] = this.window.centre;
    const xs = outline.map(([x]) => columns / 2 + (x - centreX) * scale);
    const ys = outline.map(([, y]) => rows / 2 - (y - centreY) * scale);
    const last = Math.min(rows - 1, Math.max(...ys));
    for (let row = Math.max(0, Math.floor(Math.min(...ys))); row <= last; row++) {
      const y = row + 0.5;
      const crossings: number[] = [];
      for (let a = xs.length - 1, b = 0; b < xs.length; a = b++) {
        if (ys[a] <= y === ys[b] <= y) continue;
        const x = xs[a] + ((y - ys[a]) / (ys[b] - ys[a])) * (xs[b] - xs[a]);
        crossings.push(row * columns + Math.max(0, Math.min(columns, Math.round(x))));
      }
      crossings.sort((a, b) => a - b);
      for (let i = 0; i < crossings.length; i += 2) {
        this.samples.fill(colour, crossings[i], crossings[i + 1]);
      }
    }
  }

  /** A line with round ends, never thinner than a pixel. */
  capsule(from: Point, to: Point, radius: number, colour: Colour): void {
    const reach = Math.max(radius, this.pixel / 2);
    const heading = atan2(to[1] - from[1], to[0] - from[0]);
    const arc = (end: Point, start: number): Point[] =>
      Array.from({ length: ARC_SIDES + 1 }, (_, i) =>
        place(end, start + (Math.PI * i) / ARC_SIDES, [reach, 0]),
      );
    this.polygon([...arc(to, heading - Math.PI / 2), ...arc(from, heading + Math.PI / 2)], colour);
  }

  disc(centre: Point, radius: number, colour: Colour): void {
    this.capsule(centre, centre, radius, colour);
  }

  /** A circle's outline, from `radius` outwards. */
  ring(centre: Point, radius: number, width: number, colour: Colour): void {
    const circle = (reach: number): Point[] =>
      Array.from({ length: 2 * ARC_SIDES + 1 }, (_, i) =>
        place(centre, (Math.PI * i) / ARC_SIDES, [reach, 0]),
      );
    this.polygon([...circle(radius), ...circle(radius + width)], colour);
  }

  /** [row][column][red, green, blue], from the top left. */
  pixels(): Uint8Array {
    const { width, height, columns, samples } = this;
    const pixels = new Uint8Array(3 * width * height);
    for (let at = 0; at < width * height; at++) {
      const first = SAMPLES * (Math.floor(at / width) * columns + (at % width));
      let redAndBlue = 0;
      let green = 0;
      for (let down = 0; down < SAMPLES; down++) {
        for (let across = 0; across < SAMPLES; across++) {
          const sample = samples[first + down * columns + across];
          redAndBlue += sample & 0xff00ff;
          green += sample & 0xff00;
        }
      }
      pixels[3 * at] = (redAndBlue >> 16) / (SAMPLES * SAMPLES);
      pixels[3 * at + 1] = (green >> 8) / (SAMPLES * SAMPLES);
      pixels[3 * at + 2] = (redAndBlue & 0xffff) / (SAMPLES * SAMPLES);
    }
    return pixels;
  }
}

/** Where a point of a body at `origin`, turned by `angle`, is. */
export function place(origin: Point, angle: number, [x, y]: Point): Point {
  const [c, s] = [cos(angle), sin(angle)];
  return [origin[0] + c * x - s * y, origin[1] + s * x + c * y];
}
