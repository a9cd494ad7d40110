/** The track: a slab with a ruler along its front, marker posts behind, and the finish line. */
import { BoxGeometry, type BufferGeometry, Group, Mesh } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { LINE } from "#lab-support";
import type { Drawing } from "../../../render/content.js";
import type { Materials } from "../../../render/materials.js";
import { type Finish, mixColors, type Theme } from "../../../render/theme.js";

/** The slab covers the range that a body may be in. All in metres. */
const [START, END] = [-20, 80];
const HALF_WIDTH = 0.9;
const DEPTH = 0.45;
const PAINT = 0.004;
const CHEQUER = 0.15;
/** The least room for one of the ruler's numbers, in pixels. */
const LABEL_PIXELS = 110;

const box = (x: number, y: number, z: number, width: number, height: number, depth: number) =>
  new BoxGeometry(width, height, depth).translate(x, y, z);

const range = (from: number, to: number, step: number): number[] =>
  Array.from({ length: Math.round((to - from) / step) + 1 }, (_, i) => from + i * step);

/** A stripe across the track's top and down its front. */
function stripe(x: number, width: number, drop: number): BufferGeometry {
  return box(x, PAINT - drop / 2, 0, width, drop, 2 * (HALF_WIDTH + PAINT));
}

function chequers(): BufferGeometry[] {
  const rows = range(-HALF_WIDTH + CHEQUER / 2, HALF_WIDTH - CHEQUER / 2, CHEQUER);
  const square = (row: number, column: number) => LINE + CHEQUER * (2 * column + (row % 2) + 0.5);
  return [0, 1].flatMap((column) => [
    ...rows.map((z, row) => box(square(row, column), 0, z, CHEQUER, 3 * PAINT, CHEQUER)),
    ...range(0, 3, 1).map((row) =>
      box(square(row, column), 2.3 - row * CHEQUER, -HALF_WIDTH, CHEQUER, CHEQUER, 0.02),
    ),
  ]);
}

export function buildTrack({ ground, accent, finishes }: Theme, materials: Materials): Group {
  const part = (finish: Finish, pieces: BufferGeometry[]): Mesh => {
    const mesh = new Mesh(mergeGeometries(pieces), materials.plain(finish));
    mesh.receiveShadow = true;
    return mesh;
  };
  const [middle, length] = [(START + END) / 2, END - START];
  const posts = range(0, LINE - 5, 5);
  return new Group().add(
    part({ color: mixColors(ground, 0xffffff, 0.06) }, [
      box(middle, -DEPTH / 2, 0, length, DEPTH, 2 * HALF_WIDTH),
    ]),
    part({ color: mixColors(ground, 0xffffff, 0.4) }, [
      ...range(START, END, 1).map((x) => stripe(x, 0.016, 0.16)),
      ...range(START, END, 0.25).map((x) => box(x, -0.035, HALF_WIDTH, 0.008, 0.07, 2 * PAINT)),
    ]),
    part(finishes.trim, [
      ...posts.map((x) => box(x, 0.3, -HALF_WIDTH, 0.04, 0.6, 0.04)),
      box(LINE, 1.2, -HALF_WIDTH, 0.05, 2.4, 0.05),
    ]),
    part({ color: accent, glow: 0.8 }, [
      ...[0, LINE].map((x) => stripe(x, 0.04, DEPTH)),
      ...posts.map((x) => box(x, 0.64, -HALF_WIDTH, 0.06, 0.08, 0.06)),
    ]),
    part({ color: 0xffffff, glow: 0.3 }, chequers()),
  );
}

const LABELS = range(START, END, 1).map((x) => `${x} m`.replace("-", "−"));

/** The numbers thin out as the camera draws back. */
export function drawRuler({ signs, pixelsPerMetre }: Drawing): void {
  const wanted = LABEL_PIXELS / pixelsPerMetre;
  const step = wanted <= 1 ? 1 : wanted <= 2 ? 2 : wanted <= 5 ? 5 : wanted <= 10 ? 10 : 20;
  for (let x = START; x <= END; x += step) {
    signs.add(x, -0.17 - 30 / pixelsPerMetre, HALF_WIDTH, 0, LABELS[x - START]);
  }
}
