import type { Modeller } from "../../../../render/models/modeller.js";
import { flameColor, flames, gear, glow, jet, rivets, smoke } from "../parts.js";

const QUARTER = Math.PI / 2;
const ALONG = { axis: "x" } as const;

/** A slim white dart with swept wings and two outboard pods. */
function futuristic(m: Modeller): void {
  const { shell, paint, frame, metal, glass, light } = m.finishes;
  m.lathe(
    shell,
    [
      [0, -0.62],
      [0.25, -0.62],
      [0.32, -0.35],
      [0.345, 0],
      [0.325, 0.35],
      [0.265, 0.68],
    ],
    ALONG,
  );
  m.lathe(
    paint,
    [
      [0.265, 0.68],
      [0.2, 0.9],
      [0.11, 1.11],
      [0.03, 1.24],
      [0, 1.26],
    ],
    ALONG,
  );
  m.lathe(
    frame,
    [
      [0, -0.7],
      [0.2, -0.86],
      [0.235, -0.86],
      [0.17, -0.68],
      [0.24, -0.6],
    ],
    ALONG,
  );
  m.sphere(glass, 0.17, { at: [0.36, 0, 0.235], scale: [1.9, 1, 0.95] });
  m.plate(
    paint,
    [
      [0.22, 0.28],
      [-0.55, 0.24],
      [-0.72, 0.7],
      [-0.42, 0.7],
    ],
    0.07,
    { mirror: true },
  );
  m.plate(
    paint,
    [
      [-0.05, 0.3],
      [-0.58, 0.22],
      [-0.8, 0.6],
      [-0.58, 0.6],
    ],
    0.05,
    { turn: [QUARTER, 0, 0] },
  );
  m.group({ at: [-0.52, 0.7, 0], mirror: true }, () => {
    m.lathe(
      shell,
      [
        [0, -0.36],
        [0.075, -0.36],
        [0.1, -0.1],
        [0.085, 0.16],
        [0, 0.42],
      ],
      ALONG,
    );
    m.cylinder(light, 0.065, 0.06, { axis: "x", at: [-0.38, 0, 0] });
    if (m.detailed) m.ring(frame, 0.092, 0.016, { axis: "x", at: [-0.2, 0, 0] });
  });
  if (!m.detailed) return;
  m.ring(frame, 0.262, 0.016, { axis: "x", at: [0.68, 0, 0] });
  m.ring(frame, 0.318, 0.02, { axis: "x", at: [-0.34, 0, 0] });
  m.ring(light, 0.205, 0.022, { axis: "x", at: [-0.86, 0, 0] });
  m.ring(metal, 0.245, 0.03, { axis: "x", at: [-0.62, 0, 0] });
  m.plate(
    frame,
    [
      [0.78, 0.2],
      [0.5, 0.26],
      [0.44, 0.45],
      [0.54, 0.45],
    ],
    0.04,
    { mirror: true },
  );
  m.tube(
    light,
    [
      [0.16, 0.35, 0.035],
      [-0.38, 0.64, 0.035],
    ],
    0.015,
    { mirror: true },
  );
  m.box(frame, [0.3, 0.05, 0.04], { at: [-0.1, 0.17, 0.28], turn: [-0.5, 0, 0], mirror: true });
}

/** A riveted copper shell with a porthole, curved fins and a pair of steam tanks. */
function steampunk(m: Modeller): void {
  const { shell, paint, frame, metal, glass, light } = m.finishes;
  m.lathe(
    shell,
    [
      [0, -0.58],
      [0.3, -0.58],
      [0.42, -0.3],
      [0.47, 0.05],
      [0.45, 0.33],
      [0.39, 0.58],
    ],
    ALONG,
  );
  m.lathe(
    paint,
    [
      [0.39, 0.58],
      [0.3, 0.78],
      [0.17, 0.96],
      [0.04, 1.06],
    ],
    ALONG,
  );
  m.lathe(
    metal,
    [
      [0.08, 1.01],
      [0.03, 1.1],
      [0, 1.38],
    ],
    ALONG,
  );
  m.lathe(
    frame,
    [
      [0, -0.66],
      [0.26, -0.86],
      [0.3, -0.86],
      [0.19, -0.68],
      [0.22, -0.56],
    ],
    ALONG,
  );
  m.group({ axis: "x" }, () =>
    m.plate(
      paint,
      [
        [0.42, -0.02],
        [0.66, -0.2],
        [0.8, -0.5],
        [0.82, -0.98],
        [0.66, -0.64],
        [0.5, -0.52],
        [0.28, -0.5],
      ],
      0.06,
      { turn: [QUARTER, 0, 0], around: 4 },
    ),
  );
  m.group({ at: [0.24, 0, 0.44], turn: [0, 0.12, 0] }, () => {
    m.ring(metal, 0.175, 0.05);
    m.sphere(glass, 0.16, { scale: [1, 1, 0.5] });
    rivets(m, 0.18, 8, 0.022, { at: [0, 0, 0.045] });
  });
  m.ring(metal, 0.39, 0.035, { axis: "x", at: [0.58, 0, 0] });
  m.ring(metal, 0.455, 0.03, { axis: "x", at: [-0.08, 0, 0] });
  if (!m.detailed) return;
  m.ring(metal, 0.31, 0.035, { axis: "x", at: [-0.56, 0, 0] });
  m.ring(light, 0.26, 0.022, { axis: "x", at: [-0.86, 0, 0] });
  rivets(m, 0.415, 18, 0.022, { axis: "x", at: [0.5, 0, 0] });
  rivets(m, 0.442, 18, 0.022, { axis: "x", at: [-0.17, 0, 0] });
  m.sphere(metal, 0.05, { at: [-0.98, 0.82, 0], mirror: true });
  m.group({ at: [0.05, 0.42, 0.27], mirror: true }, () => {
    m.lathe(
      frame,
      [
        [0, -0.26],
        [0.08, -0.22],
        [0.09, -0.16],
        [0.09, 0.16],
        [0.07, 0.23],
        [0, 0.26],
      ],
      ALONG,
    );
    m.tube(
      metal,
      [
        [-0.24, 0, 0],
        [-0.42, -0.03, -0.01],
        [-0.6, -0.16, -0.09],
        [-0.74, -0.26, -0.17],
      ],
      0.028,
    );
    m.ring(metal, 0.09, 0.018, { axis: "x" });
  });
  m.part(
    "gear",
    [
      { motion: "spin", at: [0.25, 0.49, 0], turn: [QUARTER, 0, 0], rate: 3 },
      { motion: "spin", at: [0.25, -0.49, 0], turn: [QUARTER, 0, 0], rate: 3 },
    ],
    () => gear(m, metal, 0.17, 9),
  );
  smoke(m, [-1.7, 0, 0], 0.28, [-2.4, 0, 0], "thrust");
}

export function rocket(m: Modeller): void {
  Object.assign(m.traits, {
    hovers: true,
    paint: 0xff7a59,
    intake: [1, 0, 0],
    hold: [-0.2, 0, 0.45],
  });
  (m.style === "futuristic" ? futuristic : steampunk)(m);
  flames(m, [
    jet("thrust", [-0.82, 0, 0], 2),
    jet("reverse", [0.9, 0, 0], 0.8, Math.PI),
    jet("left", [0.7, -0.3, 0], 0.55, QUARTER),
    jet("right", [0.7, 0.3, 0], 0.55, -QUARTER),
    jet("port", [0, -0.4, 0], 0.8, QUARTER),
    jet("starboard", [0, 0.4, 0], 0.8, -QUARTER),
  ]);
  glow(m, [-1.2, 0, 0], 1.7, flameColor(m), "thrust");
}
