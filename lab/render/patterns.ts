/** Surfaces painted in greys, which a material's colour then tints. */
import { CanvasTexture, RepeatWrapping, SRGBColorSpace } from "three";
import { Random } from "worldfork";

export type Pen = CanvasRenderingContext2D;

/** `paint` fills a square of side 1. */
export interface Pattern {
  /** After which it repeats. */
  readonly metres: number;
  readonly texels: number;
  /** Where a scene gives none. */
  readonly color: number;
  paint(pen: Pen, random: Random): void;
}

export const grey = (light: number, opacity = 1): string =>
  `rgb(${255 * light} ${255 * light} ${255 * light} / ${opacity})`;

export function fill(pen: Pen, style: string, x = 0, y = 0, width = 1, height = 1): void {
  pen.fillStyle = style;
  pen.fillRect(x, y, width, height);
}

/** Light and dark flecks. */
function speckle(
  pen: Pen,
  random: Random,
  count: number,
  width: number,
  height: number,
  opacity: number,
) {
  for (const light of [0.25, 1]) {
    pen.fillStyle = grey(light, opacity);
    for (let i = 0; i < count / 2; i++) {
      const size = 0.5 + random.uniform();
      pen.fillRect(random.uniform(), random.uniform(), size * width, size * height);
    }
  }
}

/** Soft patches, `cells` to a side. A small picture is stretched, with a rim so that the edges wrap. */
function mottle(pen: Pen, random: Random, cells: number, opacity: number): void {
  const values = Array.from({ length: cells * cells }, () => random.uniform());
  const side = cells + 2;
  const small = new OffscreenCanvas(side, side);
  const pixels = new ImageData(side, side);
  for (let at = 0; at < side * side; at++) {
    const value = values[(Math.floor(at / side) % cells) * cells + ((at % side) % cells)];
    pixels.data.set([255 * value, 255 * value, 230 * value, 255 * opacity], 4 * at);
  }
  small.getContext("2d", { willReadFrequently: true })?.putImageData(pixels, 0, 0);
  pen.drawImage(small, -1 / cells, -1 / cells, side / cells, side / cells);
}

/** Blocks in rows, every other row shifted by `shift` of a block. */
function courses(
  pen: Pen,
  columns: number,
  rows: number,
  shift: number,
  seam: number,
  light: () => number,
) {
  for (let cell = 0; cell < columns * rows; cell++) {
    const row = Math.floor(cell / columns);
    const [x, style] = [((cell % columns) + (row % 2) * shift) / columns, grey(light())];
    for (const left of [x, x - 1])
      fill(pen, style, left + seam / 2, row / rows + seam / 2, 1 / columns - seam, 1 / rows - seam);
  }
}

export const PATTERNS = {
  grass: {
    metres: 18,
    texels: 512,
    color: 0x4f7942,
    paint(pen, random) {
      fill(pen, grey(0.85));
      for (const cells of [5, 16, 56]) mottle(pen, random, cells, 0.17);
      speckle(pen, random, 9000, 0.003, 0.003, 0.25);
    },
  },
  gravel: {
    metres: 10,
    texels: 512,
    color: 0xa8957a,
    paint(pen, random) {
      fill(pen, grey(0.9));
      for (const cells of [7, 40]) mottle(pen, random, cells, 0.12);
      speckle(pen, random, 9000, 0.003, 0.003, 0.3);
      speckle(pen, random, 500, 0.007, 0.007, 0.45);
    },
  },
  asphalt: {
    metres: 10,
    texels: 256,
    color: 0xc4c9d6,
    paint(pen, random) {
      fill(pen, grey(0.34));
      mottle(pen, random, 8, 0.04);
      speckle(pen, random, 5000, 0.004, 0.004, 0.07);
    },
  },
  concrete: {
    metres: 3,
    texels: 256,
    color: 0x8d97ad,
    paint(pen, random) {
      fill(pen, grey(0.58));
      courses(pen, 2, 4, 0, 0.007, () => 0.9 + 0.1 * random.uniform());
      for (let tie = 0; tie < 32; tie++)
        fill(pen, grey(0.6), ((tie % 4) + 0.48) / 4, (Math.floor(tie / 4) + 0.46) / 8, 0.01, 0.01);
      mottle(pen, random, 9, 0.08);
      speckle(pen, random, 1500, 0.004, 0.004, 0.1);
    },
  },
  brick: {
    metres: 2,
    texels: 256,
    color: 0xc8664a,
    paint(pen, random) {
      fill(pen, grey(0.48));
      courses(pen, 5, 12, 0.5, 0.01, () => 0.74 + 0.26 * random.uniform());
      speckle(pen, random, 1500, 0.004, 0.004, 0.14);
    },
  },
  wood: {
    metres: 1.1,
    texels: 256,
    color: 0xb9854f,
    paint(pen, random) {
      fill(pen, grey(0.45));
      for (let board = 0; board < 4; board++)
        fill(pen, grey(0.82 + 0.18 * random.uniform()), board / 4 + 0.005, 0, 0.24, 1);
      speckle(pen, random, 300, 0.004, 0.25, 0.12);
    },
  },
  hazard: {
    metres: 0.45,
    texels: 64,
    color: 0xf2c94c,
    paint(pen) {
      fill(pen, grey(1));
      pen.transform(1, 0, 1, 1, 0, 0);
      for (const x of [-1, 0]) fill(pen, grey(0.18), x, 0, 0.5, 1);
    },
  },
  chequered: {
    metres: 0.8,
    texels: 64,
    color: 0xf2f4f8,
    paint(pen) {
      fill(pen, grey(1));
      for (const at of [0, 0.5]) fill(pen, grey(0.16), at, at, 0.5, 0.5);
    },
  },
} satisfies Record<string, Pattern>;

const painted = new WeakMap<Pattern, HTMLCanvasElement>();

/**
 * For texture coordinates in metres. A pattern is painted once. It has no anisotropic filter, which
 * on a ground adds a third to a picture's cost where WebGL runs in software.
 */
export function patternTexture(pattern: Pattern): CanvasTexture {
  const { texels, metres } = pattern;
  let canvas = painted.get(pattern);
  if (!canvas) {
    canvas = Object.assign(document.createElement("canvas"), { width: texels, height: texels });
    const pen = canvas.getContext("2d", { willReadFrequently: true });
    pen?.scale(texels, texels);
    if (pen) pattern.paint(pen, new Random(1));
    painted.set(pattern, canvas);
  }
  const texture = new CanvasTexture(canvas);
  texture.repeat.setScalar(1 / metres);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.colorSpace = SRGBColorSpace;

  return texture;
}
