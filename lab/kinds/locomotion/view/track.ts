/** A running track in a park, with a ruler along its front. The physics is flat, so nothing beside the lane is in the way. */
import { Group, Mesh, PlaneGeometry } from "three";
import { Random } from "worldfork";
import { LINE } from "#lab-support";
import type { Drawing } from "../../../render/content.js";
import type { Materials } from "../../../render/materials.js";
import { buildModel, type Modeller } from "../../../render/models/modeller.js";
import { pine } from "../../../render/models/pine.js";
import { PATTERNS, type Pattern, patternTexture } from "../../../render/patterns.js";
import { type Finish, mixColors, type Theme } from "../../../render/theme.js";

/** The track covers the range that a body may be in. All in metres. */
const [START, END] = [-20, 80];
const LANE = 1.3;
/** Of the track's edges. The runner's lane is the nearest. */
const [FRONT, BACK] = [LANE / 2 + 0.25, -2.5 * LANE - 0.25];
const PAINT = 0.003;
const CHEQUER = LANE / 6;
/** Scenery is built in stretches, so that only those in view are drawn. */
const STRETCH = 10;
/** The least room for one of the ruler's numbers, in pixels. */
const LABEL_PIXELS = 110;

const COLORS = {
  futuristic: { track: 0x3f62b8, grass: 0x2f6658, trees: [0x17585a, 0x2f7f78] },
  steampunk: { track: 0xa85438, grass: 0x5c6a3c, trees: [0x3c4a28, 0x8a7030] },
};
const WHITE: Finish = { color: 0xe8ecf2 };

/** A rectangle of paint on the track. */
function mark(
  m: Modeller,
  finish: Finish,
  x: number,
  length: number,
  near: number,
  far: number,
): void {
  m.face(finish, [
    [x, PAINT, near],
    [x + length, PAINT, near],
    [x + length, PAINT, far],
    [x, PAINT, far],
  ]);
}

function addMarkings(m: Modeller, from: number): void {
  for (let lane = 0; lane < 4; lane++)
    mark(m, WHITE, from, STRETCH, (0.5 - lane) * LANE + 0.02, (0.5 - lane) * LANE - 0.02);
  for (let x = from; x < from + STRETCH; x += 0.25) {
    const isWhole = Number.isInteger(x);
    mark(
      m,
      WHITE,
      x - 0.008,
      0.016,
      isWhole ? FRONT : LANE / 2 + 0.1,
      x % 5 === 0 ? BACK : isWhole ? 0.3 : LANE / 2,
    );
  }
  const start = { color: m.theme.accent, glow: 0.8 };
  if (from === 0) m.group({ at: [0, PAINT, 0] }, () => mark(m, start, -0.04, 0.08, FRONT, BACK));
}

/** Boards with a lit rail, a lamp, and pennants. */
function addBoards(m: Modeller, from: number): void {
  const { frame, trim, light, metal } = m.finishes;
  const z = BACK - 0.3;
  for (let x = from; x < from + STRETCH; x += 2) {
    m.box(x % 4 ? frame : trim, [1.96, 0.34, 0.05], { at: [x + 1, 0.19, z] });
    for (const dx of [0.8, 1, 1.2]) {
      const chevron = [
        [0, -0.1],
        [0.06, -0.1],
        [0.15, 0],
        [0.06, 0.1],
        [0, 0.1],
        [0.09, 0],
      ] as const;
      if (x % 4) m.plate({ ...light, glow: 0.7 }, chevron, 0.06, { at: [x + dx, 0.19, z] });
    }
  }
  m.box({ ...light, glow: 1 }, [STRETCH, 0.02, 0.07], { at: [from + STRETCH / 2, 0.37, z] });
  for (const x of [from + 2.5, from + 7.5]) {
    m.cylinder(metal, 0.025, 1.9, { axis: "y", at: [x, 0.95, z - 1.5] });
    m.box({ color: 0xf0445c, glow: 0.2 }, [0.26, 0.8, 0.01], { at: [x + 0.16, 1.4, z - 1.5] });
    m.sphere(light, 0.07, { at: [x, 1.95, z - 1.5] });
  }
}

function addTrees(m: Modeller, from: number, random: Random): void {
  const [dark, pale] = COLORS[m.style].trees;
  for (let tree = 0; tree < 9; tree++) {
    const at = [from + STRETCH * random.uniform(), 0, -13 - 17 * random.uniform()] as const;
    const [size, shade] = [1.3 + 1.3 * random.uniform(), random.uniform()];
    m.group({ axis: "y", scale: [0.3 * size, size, 0.3 * size], at }, () =>
      pine(m, (tier) => ({ color: mixColors(dark, pale, 0.6 * shade + 0.4 * tier) })),
    );
  }
}

/** Chequers on the track, and on a board behind it. */
function addFinish(m: Modeller): void {
  const { frame, light, rubber } = m.finishes;
  for (let square = 0; square < 54; square++) {
    const [row, column] = [Math.floor(square / 3), square % 3];
    const finish = (row + column) % 2 ? WHITE : { color: rubber.color };
    const near = LANE / 2 - row * CHEQUER;
    m.group({ at: [0, PAINT, 0] }, () =>
      mark(m, finish, LINE + column * CHEQUER, CHEQUER, near, near - CHEQUER),
    );
    if (row < 10)
      m.box(finish, [CHEQUER, CHEQUER, 0.04], {
        at: [LINE + (row - 4.5) * CHEQUER, 1.3 + column * CHEQUER, BACK],
      });
  }
  for (const x of [LINE - 5.2 * CHEQUER, LINE + 5.2 * CHEQUER]) {
    m.box(frame, [0.09, 1.9, 0.09], { at: [x, 0.95, BACK] });
    m.sphere(light, 0.09, { at: [x, 1.98, BACK] });
  }
}

/** A level sheet with its pattern at `scale` times the usual size. */
function sheet(
  materials: Materials,
  pattern: Pattern,
  color: number,
  scale: number,
  [left, right, near, far]: number[],
): Mesh {
  const geometry = new PlaneGeometry(right - left, near - far)
    .rotateX(-Math.PI / 2)
    .translate((left + right) / 2, 0, (near + far) / 2);
  const { position, uv } = geometry.attributes;
  for (let at = 0; at < uv.count; at++)
    uv.setXY(at, position.getX(at) / scale, position.getZ(at) / scale);
  return new Mesh(geometry, materials.plain({ color }, patternTexture(pattern)));
}

export function buildTrack(theme: Theme, materials: Materials): Group {
  const { track, grass } = COLORS[theme.style];
  const far = 150;
  const lawns = [
    [START - far, END + far, far, FRONT],
    [START - far, END + far, BACK, -far],
    [START - far, START, FRONT, BACK],
    [END, END + far, FRONT, BACK],
  ];
  const meshes = [
    sheet(materials, PATTERNS.gravel, track, 0.3, [START, END, FRONT, BACK]),
    ...lawns.map((edges) => sheet(materials, PATTERNS.grass, grass, 0.3, edges)),
  ];
  const random = new Random(5);
  for (let from = START; from < END; from += STRETCH) {
    const build = (m: Modeller) => {
      addMarkings(m, from);
      addBoards(m, from);
      addTrees(m, from, random);
      if (from === LINE) addFinish(m);
    };
    for (const { geometry, surface } of buildModel(build, theme, false).parts)
      meshes.push(new Mesh(geometry, materials[surface]));
  }
  for (const mesh of meshes) mesh.receiveShadow = true;
  return new Group().add(...meshes);
}

const LABELS = Array.from({ length: END - START + 1 }, (_, i) =>
  `${START + i} m`.replace("-", "−"),
);

/** The numbers thin out as the camera draws back. */
export function drawRuler({ signs, pixelsPerMetre }: Drawing): void {
  const wanted = LABEL_PIXELS / pixelsPerMetre;
  const step = wanted <= 1 ? 1 : wanted <= 2 ? 2 : wanted <= 5 ? 5 : wanted <= 10 ? 10 : 20;
  for (let x = START; x <= END; x += step) {
    signs.add(x, -28 / pixelsPerMetre, FRONT, 0, LABELS[x - START]);
  }
}
