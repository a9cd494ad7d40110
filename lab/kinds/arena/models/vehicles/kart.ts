import type { Modeller } from "../../../../render/models/modeller.js";
import {
  axle,
  chimney,
  flames,
  headLamps,
  pair,
  rivets,
  smoke,
  tailLamps,
  wheel,
} from "../parts.js";

const QUARTER = Math.PI / 2;

/** A low single-seater with wings and fat tyres. */
function futuristic(m: Modeller): void {
  const { shell, paint, frame, metal, glass, light } = m.finishes;
  m.loft(paint, [
    [-0.82, 0.12, 0.14, 0.3],
    [-0.55, 0.21, 0.09, 0.44],
    [-0.25, 0.25, 0.08, 0.4],
    [0.2, 0.23, 0.08, 0.38],
    [0.65, 0.14, 0.09, 0.28],
    [1.02, 0.06, 0.1, 0.17],
  ]);
  m.loft(
    shell,
    [
      [-0.36, 0.09, 0.09, 0.2],
      [-0.15, 0.15, 0.08, 0.3],
      [0.2, 0.14, 0.08, 0.29],
      [0.32, 0.1, 0.1, 0.24],
    ],
    { at: [0, 0.35, 0], mirror: true },
  );
  m.box(frame, [1.5, 0.62, 0.05], { at: [0, 0, 0.08] });
  m.plate(
    shell,
    [
      [1.06, 0],
      [0.96, 0.56],
      [0.82, 0.56],
      [0.84, 0],
      [0.82, -0.56],
      [0.96, -0.56],
    ],
    0.04,
    { at: [0, 0, 0.11] },
  );
  m.box(shell, [0.25, 1, 0.035], { at: [-0.86, 0, 0.6], turn: [0, 0.2, 0] }, 0.015);
  m.box(paint, [0.33, 0.035, 0.2], { at: [-0.86, 0.51, 0.57], mirror: true }, 0.015);
  m.sphere(shell, 0.145, { at: [-0.1, 0, 0.52] });
  m.sphere(glass, 0.12, { at: [-0.05, 0, 0.53], scale: [1, 1.08, 0.66] });
  m.part("wheel", [...axle(0.56, 0.52, 0.19, true), ...axle(-0.58, 0.53, 0.23)], () =>
    wheel(m, 1.15),
  );
  headLamps(m, [0.98, 0.34, 0.15]);
  tailLamps(m, [-0.86, 0.18, 0.28]);
  flames(m, pair("jet", [-0.84, 0.09, 0.2], { signal: "thrust", scale: 0.6 }));
  if (!m.detailed) return;
  m.sphere(frame, 0.18, { at: [-0.04, 0, 0.37], scale: [1.6, 1, 0.4] });
  m.loft(frame, [
    [-0.75, 0.02, 0.3, 0.36],
    [-0.36, 0.08, 0.36, 0.6],
    [-0.28, 0.07, 0.4, 0.6],
  ]);
  m.box(shell, [0.68, 0.06, 0.012], { at: [0.6, 0, 0.288], turn: [0, 0.25, 0] });
  m.box(paint, [0.2, 0.03, 0.1], { at: [0.89, 0.57, 0.14], mirror: true }, 0.012);
  m.box(frame, [0.08, 0.03, 0.32], { at: [-0.8, 0.13, 0.44], turn: [0, -0.3, 0], mirror: true });
  m.box(light, [0.42, 0.02, 0.025], { at: [0.02, 0.495, 0.2], mirror: true });
  m.box(light, [0.02, 0.96, 0.02], { at: [-0.985, 0, 0.625] });
  m.box(frame, [0.02, 0.16, 0.1], { at: [0.32, 0.35, 0.17], mirror: true });
  for (const x of [0.56, -0.58]) m.cylinder(metal, 0.022, 1, { axis: "y", at: [x, 0, 0.2] });
}

/** A boiler on tall spoked wheels, with a driver in a top hat. */
function steampunk(m: Modeller): void {
  const { shell, paint, frame, metal, trim, rubber, light } = m.finishes;
  m.lathe(
    shell,
    [
      [0, 0],
      [0.22, 0],
      [0.22, 0.72],
      [0.19, 0.8],
      [0.1, 0.86],
      [0, 0.87],
    ],
    { axis: "x", at: [0, 0, 0.44] },
  );
  m.loft(paint, [
    [-0.98, 0.03, 0.38, 0.44],
    [-0.75, 0.2, 0.26, 0.54],
    [-0.45, 0.3, 0.2, 0.6],
    [0.05, 0.28, 0.2, 0.58],
  ]);
  m.box(frame, [1.55, 0.5, 0.07], { at: [0.08, 0, 0.22] });
  m.hull(metal, [
    [0.85, 0.34, 0.07],
    [0.85, -0.34, 0.07],
    [1.1, 0, 0.07],
    [0.84, 0.2, 0.27],
    [0.84, -0.2, 0.27],
  ]);
  chimney(m, { at: [0.6, 0, 0.62], scale: 0.45 });
  m.sphere(trim, 0.16, { at: [-0.3, 0, 0.62], scale: [0.85, 1.15, 1] });
  m.sphere({ color: 0xe2b48f }, 0.1, { at: [-0.28, 0, 0.84] });
  m.lathe(
    rubber,
    [
      [0, 0],
      [0.15, 0],
      [0.15, 0.02],
      [0.085, 0.02],
      [0.1, 0.2],
      [0, 0.2],
    ],
    { at: [-0.29, 0, 0.89], turn: [0, -0.15, 0] },
  );
  m.part("wheel", [...axle(0.6, 0.47, 0.25, true), ...axle(-0.48, 0.5, 0.38)], () =>
    wheel(m, 0.34),
  );
  headLamps(m, [0.86, 0.27, 0.46]);
  tailLamps(m, [-0.8, 0.2, 0.38]);
  flames(m, pair("jet", [-0.9, 0.33, 0.26], { signal: "thrust", scale: 0.55 }));
  smoke(m, [0.6, 0, 1.05], 0.16, [-0.2, 0, 0.8]);
  if (!m.detailed) return;
  for (const x of [0.07, 0.4, 0.72]) m.ring(metal, 0.222, 0.02, { axis: "x", at: [x, 0, 0.44] });
  rivets(m, 0.222, 12, 0.016, { axis: "x", at: [0.47, 0, 0.44] });
  m.sphere(metal, 0.085, { at: [0.25, 0, 0.67], scale: [1, 1, 1.3] });
  m.sphere(light, 0.06, { at: [0.86, 0, 0.44] });
  m.sphere(metal, 0.035, { at: [-0.19, 0.04, 0.86], mirror: true });
  m.ring(trim, 0.22, 0.04, { at: [-0.27, 0, 0.59] });
  m.tube(
    metal,
    [
      [0.35, 0.2, 0.46],
      [0.2, 0.33, 0.4],
      [-0.1, 0.34, 0.28],
      [-0.9, 0.33, 0.26],
    ],
    0.03,
    { mirror: true },
  );
  m.ring(
    paint,
    0.43,
    0.03,
    { at: [-0.48, 0.5, 0.38], turn: [QUARTER, 0, 0.3], scale: [1, 1, 3], mirror: true },
    2.5,
  );
  m.cylinder(frame, 0.025, 0.95, { axis: "y", at: [0.6, 0, 0.25] });
  m.part("steering wheel", [{ motion: "steer", at: [-0.05, 0, 0.7], turn: [0, -0.9, 0] }], () => {
    m.ring(trim, 0.1, 0.016);
    m.box(metal, [0.02, 0.2, 0.02]);
  });
}

export function kart(m: Modeller): void {
  Object.assign(m.traits, { paint: 0xff4d6d, intake: [1, 0, 0.2], hold: [-0.65, 0, 0.55] });
  (m.style === "futuristic" ? futuristic : steampunk)(m);
}
