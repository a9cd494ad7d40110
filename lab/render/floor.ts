import { CanvasTexture, type MeshStandardMaterial, RepeatWrapping, SRGBColorSpace } from "three";
import { Random } from "worldfork";
import type { Materials } from "./materials.js";
import { cssColor, mixColors, type Theme } from "./theme.js";

export type FloorPattern = "tiles" | "road";

const TEXELS = 512;
/** Metres after which a pattern repeats. */
const REPEAT = { tiles: 16, road: 10 };

type Pen = CanvasRenderingContext2D;

/** Lays `columns` by `rows` of one shape, every other row shifted, so that the edges wrap. */
function lay(pen: Pen, columns: number, rows: number, shape: number[][], color: () => number) {
  pen.save();
  pen.scale(TEXELS / columns, TEXELS / rows);
  for (let cell = 0; cell < columns * rows; cell++) {
    const row = Math.floor(cell / columns);
    const column = (cell % columns) + (row % 2) / 2;
    pen.fillStyle = cssColor(color());
    for (const left of [column, column - columns]) {
      for (const top of [row, row + rows]) {
        pen.beginPath();
        for (const [x, y] of shape) pen.lineTo(left + x, top + y);
        pen.fill();
      }
    }
  }
  pen.restore();
}

const hexagon = (size: number): number[][] =>
  [0, 1, 2, 3, 4, 5].map((i) => [
    0.5 + (size * Math.sin((i * Math.PI) / 3)) / Math.sqrt(3),
    (size * Math.cos((i * Math.PI) / 3)) / 1.5,
  ]);

/** A rectangle with its corners cut. */
const slab = (gap: number, cut: number): number[][] =>
  [0, 1, 2, 3, 4, 5, 6, 7].map((i) => {
    const angle = ((i + 0.5) * Math.PI) / 4;
    const side = (value: number) => Math.sign(value) * (0.5 - (Math.abs(value) > 0.5 ? gap : cut));
    return [0.5 + side(Math.cos(angle)), -0.5 + side(Math.sin(angle))];
  });

/** Paints one repeat of the pattern. */
function paint(pen: Pen, { style, ground }: Theme, pattern: FloorPattern): void {
  const random = new Random(1);
  const base = pattern === "road" ? mixColors(ground, 0x2c2d33, 0.65) : ground;
  const shade = (range: number) => () => mixColors(base, 0xffffff, range * random.uniform());
  const futuristic = style === "futuristic";
  const seams = futuristic ? mixColors(base, 0x6f9be0, 0.2) : mixColors(base, 0, 0.3);
  pen.fillStyle = cssColor(futuristic && pattern === "road" ? base : seams);
  pen.fillRect(0, 0, TEXELS, TEXELS);
  if (pattern === "tiles" && futuristic) lay(pen, 7, 8, hexagon(0.975), shade(0.025));
  else if (pattern === "tiles") lay(pen, 6, 10, slab(0.014, 0.05), shade(0.05));
  else if (!futuristic) lay(pen, 14, 20, slab(0.035, 0.14), shade(0.06));
  for (let i = 0; i < 14_000; i++) {
    pen.fillStyle = i % 2 ? "#ffffff07" : "#00000012";
    pen.fillRect(TEXELS * random.uniform(), TEXELS * random.uniform(), 2, 2);
  }
}

const painted = new Map<string, HTMLCanvasElement>();

function canvasOf(theme: Theme, pattern: FloorPattern): HTMLCanvasElement {
  const key = `${theme.style} ${pattern}`;
  let canvas = painted.get(key);
  if (!canvas) {
    canvas = Object.assign(document.createElement("canvas"), { width: TEXELS, height: TEXELS });
    const pen = canvas.getContext("2d", { willReadFrequently: true });
    if (pen) paint(pen, theme, pattern);
    painted.set(key, canvas);
  }
  return canvas;
}

/** The floor of a style, for geometry whose texture coordinates are in metres. */
export function floorMaterial(
  materials: Materials,
  theme: Theme,
  pattern: FloorPattern = "tiles",
): MeshStandardMaterial {
  const texture = new CanvasTexture(canvasOf(theme, pattern));
  texture.repeat.setScalar(1 / REPEAT[pattern]);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.colorSpace = SRGBColorSpace;
  texture.anisotropy = 2;
  return materials.plain({ color: 0xffffff, roughness: 0.75 }, texture);
}
