/** Models that fill a collider, in its own axes, with y up. Their paint is the body's colour. */
import { type BufferGeometry, CylinderGeometry, Euler, Quaternion } from "three";
import type { Shape } from "worldfork/spatial";
import type { Triple } from "../../../render/framing.js";
import { type Modeller, solidGeometry } from "../../../render/models/modeller.js";
import { pine } from "../../../render/models/pine.js";
import { type Finish, mixColors, SIGNALS, type Theme } from "../../../render/theme.js";
import { type BodyLooks, type Look, type Role, softened } from "./shapes.js";

const QUARTER = Math.PI / 2;
/** The most ribs or bays along one side, however long it is. */
const MAX_REPEATS = 40;

/** Returns false, and adds nothing, for a shape that it does not fit. */
type Prop = (m: Modeller, shape: Shape, body: BodyLooks) => boolean;

const paint = (light: number, roughness = 0.6): Finish => ({
  color: mixColors(0, 0xffffff, light),
  roughness,
  painted: true,
});

const repeats = (length: number, pitch: number): number =>
  Math.min(MAX_REPEATS, Math.max(1, Math.round(length / pitch)));

/** Beams along the twelve edges of a box. */
function edges(m: Modeller, finish: Finish, [x, y, z]: Triple, beam: number): void {
  const [dx, dy, dz] = [x, y, z].map((side) => (side - beam) / 2);
  for (const side of [-1, 1]) {
    m.box(finish, [x, beam, beam], { at: [0, dy, side * dz], mirror: true });
    m.box(finish, [beam, beam, z - 2 * beam], { at: [side * dx, dy, 0], mirror: true });
    for (const end of [-1, 1])
      m.box(finish, [beam, y - 2 * beam, beam], { at: [side * dx, 0, end * dz] });
  }
}

/** Runs `build` for the four upright sides of a box, each turned to face +z at `depth`. */
function sides(m: Modeller, [x, , z]: Triple, build: (width: number, depth: number) => void): void {
  for (let side = 0; side < 4; side++) {
    const [width, across] = side % 2 ? [z, x] : [x, z];
    m.group({ turn: [0, side * QUARTER, 0] }, () => build(width, across / 2));
  }
}

const ofBox =
  (build: (m: Modeller, size: Triple, least: number) => void): Prop =>
  (m, shape) => {
    if (shape.kind === "box") build(m, shape.size, Math.min(...shape.size));
    return shape.kind === "box";
  };

const crate = ofBox((m, size, least) => {
  const [[x, y, z], beam] = [size, 0.13 * least];
  m.box(paint(0.72, 0.9), [x - beam, y - beam, z - beam]);
  edges(m, paint(1, 0.9), size, beam);
  sides(m, size, (width, depth) => {
    const [run, rise] = [width - 2 * beam, y - 2 * beam];
    m.box(paint(0.92, 0.9), [Math.hypot(run, rise), 0.9 * beam, 0.6 * beam], {
      turn: [0, 0, Math.atan2(rise, run)],
      at: [0, 0, depth - 0.4 * beam],
    });
  });
});

const container = ofBox((m, size, least) => {
  const [[x, y, z], beam] = [size, 0.08 * least];
  m.box(paint(0.85), [x - beam, y - 0.5 * beam, z - beam]);
  edges(m, paint(0.65), size, beam);
  sides(m, size, (width, depth) => {
    const ribs = repeats(width, 2.4 * beam);
    const pitch = (width - 2 * beam) / ribs;
    for (let rib = 0; rib < ribs; rib++) {
      const at = [(rib + 0.5 - ribs / 2) * pitch, 0, depth - 0.4 * beam] as const;
      m.box(paint(1), [0.5 * pitch, y - 2 * beam, 0.6 * beam], { at });
    }
  });
});

/** A lattice along the box's longest side. */
const girder = ofBox((m, [x, y, z], least) => {
  const longest = Math.max(x, y, z);
  const [size, turn]: Triple[] =
    y === longest
      ? [
          [x, y, z],
          [0, 0, 0],
        ]
      : x === longest
        ? [
            [y, x, z],
            [0, 0, QUARTER],
          ]
        : [
            [x, z, y],
            [QUARTER, 0, 0],
          ];
  const beam = 0.2 * least;
  m.group({ turn }, () => {
    edges(m, paint(1), size, beam);
    sides(m, size, (width, depth) => {
      const bays = repeats(longest, 1.3 * width);
      const [run, rise] = [width - beam, (longest - beam) / bays];
      for (let bay = 0; bay < bays; bay++) {
        m.box(paint(0.85), [Math.hypot(run, rise), 0.6 * beam, 0.5 * beam], {
          turn: [0, 0, (bay % 2 ? 1 : -1) * Math.atan2(rise, run)],
          at: [0, (bay + 0.5 - bays / 2) * rise, depth - beam / 2],
        });
      }
    });
  });
});

const tree: Prop = (m, shape) => {
  if (shape.kind !== "cone") return false;
  const { radius, height } = shape;
  m.group({ axis: "y", scale: [radius, height, radius], at: [0, -height / 2, 0] }, () =>
    pine(m, (tier) => ({ ...paint(0.8 + 0.2 * tier, 1), glow: 0.1 * tier })),
  );
  return true;
};

/** A drum with rings on its top. */
const target: Prop = (m, shape) => {
  if (shape.kind !== "cylinder") return false;
  const [radius, top] = [shape.radius, shape.height / 2];
  m.lathe(
    paint(0.6),
    [
      [0, -top],
      [radius, -top],
      [radius, top],
    ],
    { axis: "y" },
  );
  for (let ring = 0; ring < 5; ring++) {
    const finish = ring % 2 ? m.finishes.frame : { ...paint(1), glow: 0.6 };
    m.lathe(
      finish,
      [
        [radius * (1 - ring / 5), top],
        [radius * (1 - (ring + 1) / 5), top],
      ],
      { axis: "y" },
    );
  }
  return true;
};

/** With seams, so that it can be seen to turn. */
const ball: Prop = (m, shape) => {
  if (shape.kind !== "sphere") return false;
  m.mesh({ ...paint(1, 0.3), metalness: 0.35 }, softened(shape));
  const rim = 1.012 * shape.radius;
  for (const turn of [0, QUARTER])
    m.mesh(paint(0.4), new CylinderGeometry(rim, rim, 0.1 * rim, 28, 1, true), {
      turn: [0, 0, turn],
    });
  return true;
};

/** What a scene moves has a lit edge, and a disc has spokes that show it turn. */
const platform: Prop = (m, shape) => {
  const { light, frame } = m.finishes;
  if (shape.kind === "box") {
    const [x, y, z] = shape.size;
    const beam = 0.25 * Math.min(x, y, z);
    m.box(paint(1), [x - beam, y - 0.1 * beam, z - beam]);
    edges(m, frame, shape.size, beam);
    m.box(light, [x - 0.5 * beam, 0.6 * beam, z - 0.5 * beam]);
  } else if (shape.kind === "cylinder") {
    const { radius, height } = shape;
    m.cylinder(paint(1), radius, height, { axis: "y" });
    m.group({ axis: "y" }, () => {
      m.cylinder(light, 1.003 * radius, 0.2 * Math.min(height, radius));
      m.box(frame, [0.8 * radius, 0.03 * radius, 1.02 * height], {
        at: [0.58 * radius, 0, 0],
        around: 12,
      });
    });
  }
  return shape.kind === "box" || shape.kind === "cylinder";
};

/** A crash-test dummy's: dark at the joints, with a visor on the head and a lamp on the chest. */
const bone: Prop = (m, shape, { name }) => {
  if (shape.kind !== "capsule") return false;
  const { frame, glass, light, shell } = m.finishes;
  const [radius, end] = [shape.radius, shape.height / 2];
  const cap = (from: number, to: number, z: number) =>
    [0, 1, 2].map((step): [number, number] => {
      const angle = from + ((to - from) * step) / 2;
      return [radius * Math.cos(angle), z + radius * Math.sin(angle)];
    });
  const isHead = name.endsWith(".head");
  const skin = isHead ? shell : paint(1, 0.4);
  m.lathe(frame, [[0, -end - radius], ...cap(-1.2, -0.6, -end).slice(1)], { axis: "y" });
  m.lathe(
    skin,
    [
      ...cap(-0.6, 0, -end),
      ...cap(0, 0.9, end),
      [0.3 * radius, end + 0.95 * radius],
      [0, end + radius],
    ],
    { axis: "y" },
  );
  if (isHead)
    m.sphere(glass, radius, { scale: [0.86, 0.5, 0.7], at: [0, 0.1 * radius, 0.42 * radius] });
  if (name.endsWith(".chest"))
    m.cylinder(light, 0.25 * radius, 0.2 * radius, { at: [0, 0, 0.92 * radius] });
  return true;
};

const NAMED: Partial<Record<Look, Prop>> = { crate, container, girder, tree, target };

/** For a body that names a model, and no colour. */
export const PROP_COLORS: Partial<Record<Look, number>> = {
  crate: 0xd9a35b,
  container: 0x3f7cac,
  girder: 0xf2c94c,
  tree: 0x3b7a4a,
  target: SIGNALS.good,
};

/** The one that the body names, or else that suits what it does. */
export function propOf({ look, type, colliders }: BodyLooks, role: Role): Prop | undefined {
  if (look) return NAMED[look];
  if (role !== "plain") return role === "bone" ? bone : undefined;
  if (type === "kinematic") return platform;
  return type === "dynamic" && colliders.some(({ shape }) => shape.kind === "sphere")
    ? ball
    : undefined;
}

/** For the stage's `solid` material. A collider that the prop does not fit is drawn as it is. */
export function propGeometry(
  prop: Prop,
  body: BodyLooks,
  role: Role,
  theme: Theme,
): BufferGeometry {
  return solidGeometry(theme, (m) => {
    for (const { shape, position, rotation, sensor } of body.colliders) {
      const { x, y, z } = new Euler().setFromQuaternion(new Quaternion(...rotation));
      m.group({ at: position, turn: [x, y, z] }, () => {
        if (!sensor && !prop(m, shape, body)) m.mesh(paint(1), softened(shape));
      });
    }
    // Two capsules meet in a point, so a ball fills the joint.
    const shape = body.colliders[0].shape;
    if (role === "bone" && "radius" in shape) m.sphere(m.finishes.frame, 0.72 * shape.radius);
  });
}
