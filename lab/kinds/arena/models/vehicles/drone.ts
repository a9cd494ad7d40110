import type { Joint } from "../../../../render/models/model.js";
import type { Modeller } from "../../../../render/models/modeller.js";
import { flames, gear, glow, jet, rivets, smoke } from "../parts.js";

const QUARTER = Math.PI / 2;
const CANVAS = { color: 0xf0e0bd, roughness: 0.9 };

/** Rotors that turn in opposite ways, `reach` from the centre. */
function rotors(count: number, first: number, reach: number, z: number, rate: number): Joint[] {
  return Array.from({ length: count }, (_, i) => {
    const angle = first + (2 * Math.PI * i) / count;
    const at = [reach * Math.cos(angle), reach * Math.sin(angle), z] as const;
    return { motion: "spin", at, rate: i % 2 ? rate : -rate };
  });
}

/** Four ducted fans about a pod with one eye. */
function futuristic(m: Modeller): void {
  const { shell, paint, frame, metal, glass, light } = m.finishes;
  m.loft(shell, [
    [-0.46, 0.08, -0.03, 0.07],
    [-0.3, 0.2, -0.11, 0.15],
    [0.1, 0.25, -0.14, 0.2],
    [0.38, 0.19, -0.11, 0.14],
    [0.5, 0.11, -0.07, 0.07],
  ]);
  m.sphere(glass, 0.14, { at: [0.17, 0, 0.14], scale: [1.5, 1, 0.7] });
  m.sphere(light, 0.075, { at: [0.5, 0, 0] });
  m.group({ turn: [0, 0, QUARTER / 2], around: 4 }, () => {
    m.box(frame, [0.55, 0.09, 0.05], { at: [0.42, 0, -0.04] });
    m.group({ at: [0.68, 0, 0] }, () => {
      m.lathe(paint, [
        [0.28, 0.07],
        [0.28, -0.06],
        [0.33, -0.06],
        [0.36, 0.02],
        [0.33, 0.08],
        [0.28, 0.07],
      ]);
      m.cylinder(frame, 0.06, 0.12, { at: [0, 0, -0.02] });
      if (!m.detailed) return;
      m.ring(light, 0.355, 0.016, { at: [0, 0, 0.035], turn: [0, 0, -0.7] }, 1.4);
      m.box(frame, [0.03, 0.56, 0.03], { at: [0, 0, -0.04] });
    });
  });
  m.part("rotor", rotors(4, QUARTER / 2, 0.68, 0.04, 26), () => {
    m.plate(
      metal,
      [
        [0, -0.02],
        [0.25, -0.06],
        [0.26, 0.04],
        [0, 0.02],
      ],
      0.014,
      { turn: [0.3, 0, 0], around: 3 },
    );
    if (m.detailed) m.sphere(shell, 0.045);
  });
  glow(m, [0.54, 0, 0], 0.35, light.color);
  if (!m.detailed) return;
  m.box(paint, [0.3, 0.09, 0.04], { at: [-0.2, 0, 0.16], turn: [0, -0.13, 0] }, 0.015);
  m.tube(
    frame,
    [
      [0.3, 0.22, -0.24],
      [0.2, 0.22, -0.28],
      [-0.3, 0.22, -0.28],
    ],
    0.018,
    { mirror: true },
  );
  m.tube(
    frame,
    [
      [0, 0.15, -0.1],
      [0, 0.22, -0.28],
    ],
    0.018,
    { mirror: true },
  );
}

/** A round boiler with a lens, hung between three canvas airscrews. */
function steampunk(m: Modeller): void {
  const { shell, paint, frame, metal, glass, light } = m.finishes;
  m.sphere(shell, 0.33);
  m.lathe(paint, [
    [0.335, 0.06],
    [0.29, 0.2],
    [0.18, 0.3],
    [0, 0.345],
  ]);
  m.ring(metal, 0.335, 0.035, { at: [0, 0, 0.04] });
  m.lathe(
    metal,
    [
      [0.12, 0.26],
      [0.11, 0.48],
      [0.15, 0.52],
      [0.15, 0.58],
      [0, 0.56],
    ],
    { axis: "x" },
  );
  m.sphere(glass, 0.12, { at: [0.57, 0, 0], scale: [0.5, 1, 1] });
  m.group({ turn: [0, 0, Math.PI], around: 3 }, () => {
    m.tube(
      frame,
      [
        [0.25, 0, -0.12],
        [0.5, 0, -0.17],
        [0.68, 0, -0.08],
        [0.7, 0, 0.14],
      ],
      0.035,
    );
    m.ring(metal, 0.36, 0.02, { at: [0.7, 0, 0.1] });
    if (!m.detailed) return;
    m.tube(
      metal,
      [
        [0.7, -0.36, 0.1],
        [0.7, 0, -0.06],
        [0.7, 0.36, 0.1],
      ],
      0.014,
    );
    m.sphere(light, 0.05, { at: [1.06, 0, 0.1] });
  });
  m.part("airscrew", rotors(3, Math.PI, 0.7, 0.14, 15), () => {
    m.plate(
      CANVAS,
      [
        [0.03, 0],
        [0.27, -0.12],
        [0.32, 0],
        [0.28, 0.11],
      ],
      0.012,
      { turn: [0.3, 0, 0], around: 4 },
    );
    m.cone(metal, 0.06, 0.16, { at: [0, 0, 0.04] });
  });
  if (!m.detailed) return;
  rivets(m, 0.37, 14, 0.02, { at: [0, 0, 0.04] });
  m.cone(frame, 0.14, 0.22, { at: [0, 0, -0.38], turn: [Math.PI, 0, 0] });
  m.part("gear", [{ motion: "spin", at: [0, 0, 0.36], rate: 2 }], () => gear(m, metal, 0.17, 9));
  smoke(m, [-0.2, 0, 0.35], 0.12, [-0.4, 0, 0.7]);
}

export function drone(m: Modeller): void {
  Object.assign(m.traits, {
    hovers: true,
    paint: 0x5ad1e6,
    intake: [0.6, 0, 0],
    hold: [-0.1, 0, 0.3],
  });
  (m.style === "futuristic" ? futuristic : steampunk)(m);
  flames(m, [
    jet("thrust", [-0.42, 0, -0.1], 0.9),
    jet("reverse", [0.45, 0, -0.1], 0.7, Math.PI),
    jet("port", [0, -0.28, -0.1], 0.8, QUARTER),
    jet("starboard", [0, 0.28, -0.1], 0.8, -QUARTER),
    jet("left", [-0.4, 0.1, -0.1], 0.4, -QUARTER),
    jet("right", [-0.4, -0.1, -0.1], 0.4, QUARTER),
  ]);
}
