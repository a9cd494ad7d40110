import type { Triple } from "../../../../render/framing.js";
import type { Modeller } from "../../../../render/models/modeller.js";
import type { Finish } from "../../../../render/theme.js";
import {
  axle,
  chimney,
  gear,
  glow,
  headLamps,
  pair,
  rivets,
  smoke,
  tailLamps,
  wheel,
} from "../parts.js";

const QUARTER = Math.PI / 2;

/** An open bin with flared sides, whose floor is at its place. */
function hopper(m: Modeller, walls: Finish, rim: Finish, at: Triple): void {
  m.traits.hold = at;
  m.group({ at }, () => {
    m.box(m.finishes.frame, [0.6, 0.6, 0.05], { at: [0, 0, -0.02] });
    m.group({ around: 4 }, () => {
      m.plate(
        walls,
        [
          [-0.31, 0],
          [0.31, 0],
          [0.39, 0.27],
          [-0.39, 0.27],
        ],
        0.04,
        { at: [0, -0.3, 0], turn: [QUARTER + 0.28, 0, 0] },
      );
      m.box(rim, [0.8, 0.055, 0.045], { at: [0, 0.375, 0.265] });
    });
  });
}

/** A wide reel at the front, on two arms. */
function reel(m: Modeller, bars: Finish, count: number): void {
  const { frame, metal, paint } = m.finishes;
  m.plate(
    paint,
    [
      [0.5, 0.1],
      [1, 0.06],
      [1.04, 0.22],
      [0.86, 0.38],
      [0.5, 0.34],
    ],
    0.05,
    { at: [0, 0.62, 0], turn: [QUARTER, 0, 0], mirror: true },
  );
  m.box(frame, [0.07, 1.22, 0.24], { at: [0.62, 0, 0.21], turn: [0, -0.3, 0] });
  m.part("reel", [{ motion: "spin", at: [0.85, 0, 0.22], turn: [-QUARTER, 0, 0], rate: 4 }], () => {
    m.cylinder(frame, 0.06, 1.2);
    m.box(bars, [0.07, 0.025, 1.16], { at: [0.135, 0, 0], around: count });
    for (const z of m.detailed ? [-0.56, -0.19, 0.19, 0.56] : [])
      m.cylinder(metal, 0.15, 0.02, { at: [0, 0, z] });
  });
}

/** A six-wheeled rover with a glass cab. */
function futuristic(m: Modeller): void {
  const { shell, paint, frame, trim, glass, light } = m.finishes;
  m.box(frame, [1.35, 0.72, 0.2], { at: [-0.12, 0, 0.27] });
  m.box(paint, [1.42, 1.04, 0.13], { at: [-0.14, 0, 0.46] }, 0.05);
  m.loft(shell, [
    [0, 0.31, 0.45, 0.88],
    [0.3, 0.33, 0.45, 0.88],
    [0.5, 0.31, 0.42, 0.68],
    [0.62, 0.26, 0.4, 0.54],
  ]);
  m.loft(
    glass,
    [
      [0.12, 0.335, 0.62, 0.85],
      [0.32, 0.335, 0.6, 0.875],
      [0.55, 0.27, 0.54, 0.67],
    ],
    { at: [0.01, 0, 0] },
  );
  hopper(m, paint, shell, [-0.44, 0, 0.55]);
  reel(m, light, 5);
  m.part(
    "wheel",
    [...axle(0.32, 0.47, 0.2, true), ...axle(-0.16, 0.47, 0.2), ...axle(-0.62, 0.47, 0.2)],
    () => wheel(m, 1.1),
  );
  headLamps(m, [0.58, 0.4, 0.47]);
  tailLamps(m, [-0.86, 0.36, 0.46]);
  if (!m.detailed) return;
  m.box(paint, [0.26, 0.42, 0.04], { at: [0.15, 0, 0.89] }, 0.018);
  m.box(light, [0.9, 0.02, 0.025], { at: [-0.2, 0.52, 0.46], mirror: true });
  m.box(trim, [0.36, 0.12, 0.1], { at: [0.24, 0.42, 0.55], mirror: true }, 0.03);
  m.cylinder({ color: 0xffa53d, glow: 2 }, 0.04, 0.06, { at: [0.1, 0.13, 0.93], mirror: true });
  m.tube(
    frame,
    [
      [0.02, -0.27, 0.85],
      [-0.02, -0.27, 1.2],
    ],
    0.008,
  );
  glow(m, [0.1, 0, 0.95], 0.3, 0xffa53d);
}

/** A traction engine with a wooden tub. */
function steampunk(m: Modeller): void {
  const { shell, paint, frame, metal, trim } = m.finishes;
  m.box(frame, [1.35, 0.6, 0.14], { at: [-0.1, 0, 0.33] });
  m.lathe(
    paint,
    [
      [0, -0.08],
      [0.26, -0.08],
      [0.26, 0.5],
    ],
    { axis: "x", at: [0, 0, 0.6] },
  );
  m.lathe(
    shell,
    [
      [0.26, 0.5],
      [0.25, 0.6],
      [0.15, 0.68],
      [0, 0.7],
    ],
    { axis: "x", at: [0, 0, 0.6] },
  );
  chimney(m, { at: [0.42, 0, 0.8], scale: 0.55 });
  m.box(trim, [0.62, 0.62, 0.2], { at: [-0.48, 0, 0.47] });
  hopper(m, trim, metal, [-0.48, 0, 0.6]);
  reel(m, shell, 6);
  m.part("wheel", [...axle(0.32, 0.44, 0.22, true), ...axle(-0.42, 0.56, 0.42)], () =>
    wheel(m, 0.55),
  );
  headLamps(m, [0.62, 0.27, 0.72]);
  tailLamps(m, [-0.82, 0.22, 0.45]);
  smoke(m, [0.42, 0, 1.3], 0.18, [-0.2, 0, 0.9]);
  if (!m.detailed) return;
  for (const x of [-0.04, 0.24, 0.5]) m.ring(metal, 0.262, 0.02, { axis: "x", at: [x, 0, 0.6] });
  rivets(m, 0.25, 14, 0.017, { axis: "x", at: [0.59, 0, 0.6] });
  m.sphere(metal, 0.1, { at: [0.1, 0, 0.86], scale: [1, 1, 1.3] });
  m.cylinder(frame, 0.03, 1.1, { axis: "y", at: [-0.42, 0, 0.42] });
  m.cylinder(shell, 0.06, 0.24, { axis: "x", at: [0.4, 0.3, 0.54], mirror: true });
  m.part("piston", pair("stroke", [0.22, 0.3, 0.54], { rate: 8 }), () =>
    m.cylinder(metal, 0.022, 0.26, { axis: "x" }),
  );
  m.part("flywheel", pair("spin", [0.05, 0.33, 0.72], { turn: [-QUARTER, 0, 0], rate: 4 }), () =>
    gear(m, metal, 0.2, 10),
  );
}

export function harvester(m: Modeller): void {
  Object.assign(m.traits, { paint: 0xf2b134, intake: [0.95, 0, 0.25] });
  (m.style === "futuristic" ? futuristic : steampunk)(m);
}
