/** A rally car that fits any chassis. It is built facing +x with z up, at the size of the default one. */
import { type BufferGeometry, MathUtils, Matrix4, Mesh } from "three";
import type { SpatialLooks } from "worldfork";
import { VehicleModel } from "worldfork/three";
import type { Triple } from "../../../render/framing.js";
import type { Materials } from "../../../render/materials.js";
import { type Modeller, solidGeometry } from "../../../render/models/modeller.js";
import type { Pair } from "../../../render/models/shapes.js";
import type { Finish, Theme } from "../../../render/theme.js";

export type Design = SpatialLooks["things"]["vehicles"][number]["looks"];

const [WIDTH, HEIGHT, LENGTH] = [1.8, 0.8, 4.3];
const [NOSE, FLOOR] = [LENGTH / 2, -HEIGHT / 2];
/** Panels from tail to nose: many, so that a dent has vertices to move. */
const STATIONS = 43;
/** Outlines as [x, value]: the top of the doors and bonnet, the cabin above it, and the half-width. */
// biome-ignore format: a table
const OUTLINES = {
  belt: [[-2.15, 0.16], [-1.95, 0.24], [0.95, 0.2], [1.75, 0.13], [2.15, 0]],
  cabin: [[-1.95, 0], [-1.45, 0.37], [-0.55, 0.42], [0.25, 0.4], [0.95, 0]],
  width: [[-2.15, 0.76], [-1.75, 0.9], [-0.95, 0.9], [-0.65, 0.85], [0.65, 0.85], [0.95, 0.9], [1.75, 0.9], [2.15, 0.72]],
} satisfies Record<string, Pair[]>;
const HEADLAMP: Finish = { color: 0xfff3cf, glow: 1.6 };
const TAIL_LAMP: Finish = { color: 0xe02424, glow: 0.9 };
const TO_CHASSIS = new Matrix4().set(0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 1);

function along(outline: readonly Pair[], x: number): number {
  const next = Math.max(
    1,
    outline.findIndex(([at], i) => at >= x || i === outline.length - 1),
  );
  const [[x0, from], [x1, to]] = [outline[next - 1], outline[next]];
  return MathUtils.lerp(from, to, MathUtils.clamp((x - x0) / (x1 - x0), 0, 1));
}

/** Where the wheels are, in the model's units. */
type Arch = { x: number; z: number; radius: number };

/** The left half of the body at `x`, from the sill to the middle of the top. */
function section(x: number, arches: readonly Arch[]): Triple[] {
  const [belt, cabin, width] = Object.values(OUTLINES).map((outline) => along(outline, x));
  const cuts = arches.map((arch) =>
    Math.abs(x - arch.x) < arch.radius
      ? arch.z + Math.sqrt(arch.radius ** 2 - (x - arch.x) ** 2)
      : FLOOR,
  );
  const sill = Math.min(belt - 0.06, Math.max(FLOOR, ...cuts));
  const [top, eaves] = [belt + cabin, width * (0.9 - 0.42 * cabin)];
  const points: Pair[] = [
    [0.97 * width, sill],
    [width, Math.max(sill + 0.03, -0.27)],
    [width, Math.max(sill + 0.04, belt - 0.14)],
    [0.92 * width, belt],
    [eaves, top - 0.1 * cabin],
    [eaves - 0.07, top + 0.01],
    [0.3, top + 0.035],
    [0.08, top + 0.04],
    [0, top + 0.04],
  ];
  return points.map(([y, z]) => [x, y, z]);
}

/** Of the panel at `x` that starts at this point of a section. */
function panelFinish({ finishes }: Modeller, paint: Finish, x: number, point: number): Finish {
  const within = (from: number, to: number) => x > from && x < to;
  if (point === 0) return finishes.frame;
  if (point < 3) return within(-0.85 + 0.2 * point, 0.45 + 0.2 * point) ? finishes.shell : paint;
  if (point === 3) return within(-1.35, -0.55) || within(-0.45, 0.75) ? finishes.glass : paint;
  if (point > 4 && (within(0.25, 0.95) || within(-1.85, -1.45))) return finishes.glass;
  return point === 6 ? finishes.shell : paint;
}

function addShell(m: Modeller, paint: Finish, arches: readonly Arch[]): void {
  const sections = Array.from({ length: STATIONS + 1 }, (_, i) =>
    section((i / STATIONS - 0.5) * LENGTH, arches),
  );
  m.group({ mirror: true }, () => {
    for (const [i, ahead] of sections.slice(1).entries()) {
      const behind = sections[i];
      for (let k = 0; k + 1 < ahead.length; k++) {
        const finish = panelFinish(m, paint, (ahead[0][0] + behind[0][0]) / 2, k);
        m.face(finish, [ahead[k], behind[k], behind[k + 1], ahead[k + 1]]);
      }
    }
    m.face(paint, [[NOSE, 0, FLOOR], ...sections[STATIONS]]);
    m.face(paint, [[-NOSE, 0, FLOOR], ...sections[0].toReversed()]);
  });
  // The floor and the wheel wells, in pieces that crumple with the panels.
  for (let piece = -3; piece <= 3; piece++)
    m.box(m.finishes.rubber, [0.56, 1.2, 0.42], { at: [0.56 * piece, 0, FLOOR + 0.21] });
}

function addFittings(m: Modeller, paint: Finish, arches: readonly Arch[]): void {
  const { frame, shell, metal, rubber, light } = m.finishes;
  const mirror = true;
  m.box(frame, [0.04, 0.8, 0.2], { at: [NOSE, 0, -0.14] });
  m.box(HEADLAMP, [0.1, 0.26, 0.08], { at: [NOSE - 0.04, 0.56, -0.07], mirror });
  for (const y of [0.13, 0.39]) {
    m.cylinder(frame, 0.115, 0.16, { axis: "x", at: [NOSE - 0.12, y, 0.12], mirror });
    m.cylinder(HEADLAMP, 0.09, 0.02, { axis: "x", at: [NOSE - 0.035, y, 0.12], mirror });
  }
  m.box(TAIL_LAMP, [0.06, 0.36, 0.1], { at: [-NOSE + 0.02, 0.52, 0.05], mirror });
  m.box(shell, [0.02, 0.44, 0.12], { at: [-NOSE, 0, -0.02] });
  m.box(frame, [0.36, 0.22, 0.02], { at: [1.35, 0.5, 0.19], turn: [0, 0.09, 0], mirror });
  m.box(paint, [0.1, 0.14, 0.09], { at: [0.66, 0.85, 0.27], mirror }, 0.03);
  for (const { x, radius } of arches)
    m.box(rubber, [0.02, 0.26, 0.26], { at: [x - radius, 0.77, FLOOR], mirror });
  // The number on the doors: a 1.
  m.box(frame, [0.42, 0.01, 0.3], { at: [0.05, 0.852, -0.1], mirror });
  m.box(shell, [0.06, 0.01, 0.22], { at: [0.05, 0.857, -0.1], mirror });
  if (m.style === "futuristic") {
    m.box(frame, [0.36, 1.5, 0.03], { at: [-1.92, 0, 0.6], turn: [0, 0.2, 0] });
    m.box(paint, [0.42, 0.03, 0.42], { at: [-1.9, 0.74, 0.44], turn: [0, -0.25, 0], mirror });
    m.box(frame, [0.4, 0.3, 0.06], { at: [-0.1, 0, 0.68] }, 0.02);
    m.box(light, [1.3, 0.02, 0.025], { at: [0, 0.845, -0.33], mirror });
  } else {
    m.cylinder(shell, 0.2, 1.1, { axis: "y", at: [-1.88, 0, 0.42] });
    m.ring(metal, 0.2, 0.025, { axis: "y", at: [-1.88, 0.35, 0.42], mirror });
    m.lathe(
      metal,
      [
        [0.06, 0],
        [0.06, 0.36],
        [0.1, 0.44],
      ],
      { at: [-1.88, 0.62, 0.24], mirror },
    );
    m.tube(
      metal,
      [
        [0.8, 0.86, -0.32],
        [-0.8, 0.86, -0.32],
      ],
      0.04,
      { mirror },
    );
  }
}

function bodyGeometry({ size, front, rear }: Design, color: number, theme: Theme): BufferGeometry {
  const scale: Triple = [size[2] / LENGTH, size[0] / WIDTH, size[1] / HEIGHT];
  const arches = [front, rear].map(({ offset, mount, travel, radius }) => ({
    x: offset / scale[0],
    z: (mount - 0.65 * travel) / scale[2],
    radius: (1.25 * radius) / scale[0],
  }));
  const paint = { ...theme.finishes.paint, color };
  return solidGeometry(theme, (m) =>
    m.group({ scale }, () => {
      addShell(m, paint, arches);
      addFittings(m, paint, arches);
    }),
  ).applyMatrix4(TO_CHASSIS);
}

/** Of radius 1 and width 1, with its axle along x. Spokes and tread show it turn. */
function wheel(m: Modeller): void {
  const { rubber, frame, metal, shell } = m.finishes;
  const rim = m.style === "futuristic" ? shell : metal;
  m.detailed = false;
  m.group({ axis: "x" }, () => {
    m.lathe(rubber, [
      [0.62, -0.5],
      [0.88, -0.5],
      [0.97, -0.36],
      [0.97, 0.36],
      [0.88, 0.5],
      [0.62, 0.5],
    ]);
    m.box(rubber, [0.08, 0.2, 0.8], { at: [0.96, 0, 0], around: 16 });
    m.cylinder(frame, 0.64, 0.7);
    m.lathe(rim, [
      [0.58, 0.45],
      [0.58, -0.52],
      [0.68, -0.52],
      [0.68, 0.52],
      [0.58, 0.52],
    ]);
    m.box(rim, [0.62, 0.17, 0.96], { at: [0.3, 0, 0], around: 5 });
  });
}

export function carModel(design: Design, color: number, theme: Theme, materials: Materials) {
  const solid = (geometry: BufferGeometry) =>
    Object.assign(new Mesh(geometry, materials.solid), { castShadow: true, receiveShadow: true });
  const unitWheel = solidGeometry(theme, wheel);
  return new VehicleModel(design, {
    body: bodyGeometry(design, color, theme),
    material: materials.solid,
    wheel({ radius, width }) {
      const mesh = solid(unitWheel);
      mesh.scale.set(width, radius, radius);
      return mesh;
    },
    part: ({ size }) =>
      solid(
        solidGeometry(theme, (m) => m.box(m.finishes.frame, size, {}, 0.2 * Math.min(...size))),
      ),
  });
}
