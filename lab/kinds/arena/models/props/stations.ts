/** The fixed places of a task, each made for a zone of radius 1 and low enough to drive over. */
import type { Triple } from "../../../../render/framing.js";
import type { Modeller } from "../../../../render/models/modeller.js";
import { gearOutline } from "../../../../render/models/shapes.js";
import type { Finish } from "../../../../render/theme.js";
import { chimney, gear, glow, rivets, smoke } from "../parts.js";
import { dropColor } from "./cargo.js";

/** The mouth of a refinery's hopper. */
export const REFINERY_INLET: Triple = [0, 1.12, 0.3];

/** A flat band with bevelled edges. */
function hoop(m: Modeller, finish: Finish, inner: number, outer: number, top: number): void {
  const bevel = top / 3;
  m.lathe(finish, [
    [inner, 0],
    [outer, 0],
    [outer - bevel, top],
    [inner + bevel, top],
    [inner, 0],
  ]);
}

/** Where rocks are delivered. */
export function dock(m: Modeller): void {
  const { shell, frame, metal, trim, light } = m.finishes;
  hoop(m, frame, 0.94, 1.12, 0.04);
  if (m.style === "futuristic") {
    m.ring(light, 0.95, 0.014, { at: [0, 0, 0.035] });
    m.group({ turn: [0, 0, Math.PI / 4], around: 4 }, () => {
      m.plate(
        shell,
        [
          [0.86, -0.07],
          [1.04, -0.19],
          [1.26, -0.12],
          [1.26, 0.12],
          [1.04, 0.19],
          [0.86, 0.07],
        ],
        0.07,
        { at: [0, 0, 0.04] },
      );
      m.box(light, [0.2, 0.04, 0.02], { at: [1.04, 0, 0.075] });
      m.ring(trim, 1.05, 0.03, { at: [0, 0, 0.03], turn: [0, 0, 0.35] }, 0.87);
      glow(m, [1, 0, 0.1], 0.35, light.color);
    });
    m.part("collar", [{ motion: "spin", rate: 0.4 }], () =>
      m.ring(light, 1.17, 0.01, { around: 3 }, 1.2),
    );
  } else {
    m.ring(metal, 0.96, 0.03, { at: [0, 0, 0.03] });
    rivets(m, 1.05, 30, 0.02, { at: [0, 0, 0.04] });
    m.group({ around: 6 }, () => {
      m.cylinder(shell, 0.1, 0.09, { at: [1.06, 0, 0.04] });
      m.sphere(light, 0.06, { at: [1.06, 0, 0.08] });
      glow(m, [1.06, 0, 0.1], 0.35, light.color);
    });
    m.part("collar", [{ motion: "spin", rate: 0.25 }], () =>
      m.plate(shell, gearOutline(1.23, 28).slice(0, 4), 0.05, { around: 28 }),
    );
  }
}

/** A checkpoint. Its lamps take the paint, which shows its state. */
export function gate(m: Modeller): void {
  const { shell, frame, metal, trim } = m.finishes;
  const lamp: Finish = { color: 0xffffff, glow: 1.3, painted: true };
  if (m.style === "futuristic") {
    m.ring(trim, 1.03, 0.01);
    m.group({ turn: [0, 0, Math.PI / 4], around: 4 }, () => {
      m.ring(trim, 1.03, 0.022, { turn: [0, 0, -0.3] }, 0.6);
      m.plate(
        shell,
        [
          [0.99, -0.07],
          [1.11, -0.04],
          [1.11, 0.04],
          [0.99, 0.07],
        ],
        0.06,
      );
      m.plate(
        lamp,
        [
          [0.9, 0],
          [1.02, -0.045],
          [1.02, 0.045],
        ],
        0.07,
      );
    });
  } else {
    m.ring(frame, 1.03, 0.016);
    m.group({ around: 3, turn: [0, 0, Math.PI / 2] }, () => {
      m.ring(metal, 1.03, 0.024, { turn: [0, 0, -0.25] }, 0.5);
      m.plate(shell, gearOutline(0.12, 8), 0.05, { at: [1.03, 0, 0] });
      m.sphere(lamp, 0.055, { at: [1.03, 0, 0.03] });
    });
  }
}

/** A gravity well: a dark star in spinning hoops, or an orrery. */
export function well(m: Modeller): void {
  const { shell, frame, metal, light } = m.finishes;
  const futuristic = m.style === "futuristic";
  const core: Finish = futuristic ? { color: 0xa07bff, glow: 1.5 } : light;
  const tilts = [0.5, -0.9].map(
    (tilt, i) =>
      ({
        motion: "spin",
        turn: [tilt, 0.5 - i, 0],
        rate: 1.1 - 2 * i,
        scale: 1 - 0.22 * i,
      }) as const,
  );
  m.traits.hovers = true;
  if (futuristic) {
    m.sphere({ color: 0x07050f, roughness: 0.15, metalness: 0.8 }, 0.42);
    m.ring(core, 0.46, 0.035);
    m.part("hoop", tilts, () => {
      m.ring(shell, 1, 0.055, { around: 3 }, 1.5);
      m.ring(core, 0.92, 0.018);
    });
  } else {
    m.sphere(core, 0.34);
    gear(m, frame, 1.05, 16, { at: [0, 0, -0.45] });
    m.part("hoop", tilts, () => {
      m.ring(metal, 0.95, 0.04);
      m.sphere(shell, 0.14, { at: [0.95, 0, 0] });
      m.sphere(m.finishes.glass, 0.1, { at: [-0.95, 0, 0] });
    });
  }
  m.effect({ type: "glow", at: [0, 0, -0.6], radius: 3.2, color: core.color, opacity: 0.6 });
}

/** An apron, with machinery behind it from y = 1 to y = 1.7. */
export function refinery(m: Modeller): void {
  const { shell, frame, metal, trim, glass, light } = m.finishes;
  const dew: Finish = { color: dropColor(m.theme), glow: 0.9 };
  const [x, y] = REFINERY_INLET;
  hoop(m, frame, 0.93, 1.02, 0.012);
  m.box(m.style === "futuristic" ? light : metal, [0.03, 0.1, 0.01], {
    at: [0.975, 0, 0.012],
    around: 24,
  });
  m.box(frame, [1.7, 0.68, 0.2], { at: [0, 1.36, 0.1] }, 0.03);
  m.lathe(
    metal,
    [
      [0.06, 0],
      [0.17, 0.14],
      [0.15, 0.14],
      [0, 0.05],
    ],
    { at: [x, y, 0.19] },
  );
  m.cylinder(dew, 0.1, 0.02, { at: [x, y, 0.28] });
  glow(m, REFINERY_INLET, 0.4, dew.color);
  const sides = { turn: [0, 0, Math.PI / 2] } as const;
  if (m.style === "futuristic") {
    m.box(shell, [0.62, 0.4, 0.42], { at: [0, 1.48, 0.4] }, 0.06);
    m.box(glass, [0.5, 0.02, 0.12], { at: [0, 1.275, 0.48] });
    m.box(light, [1.6, 0.02, 0.02], { at: [0, 1.02, 0.15] });
    m.cylinder(frame, 0.15, 0.03, { at: [0, 1.48, 0.62] });
    m.group(sides, () =>
      m.group({ at: [1.4, 0.58, 0.2], mirror: true }, () => {
        m.cylinder(trim, 0.21, 0.08, { at: [0, 0, 0.04] });
        m.cylinder(dew, 0.17, 0.26, { at: [0, 0, 0.2] });
        m.box(frame, [0.03, 0.05, 0.3], { at: [0.18, 0, 0.2], around: 6 });
        m.lathe(shell, [
          [0, 0.32],
          [0.21, 0.32],
          [0.21, 0.42],
          [0.16, 0.5],
          [0.08, 0.54],
          [0, 0.55],
        ]);
        m.tube(
          metal,
          [
            [0, 0, 0.53],
            [0, -0.08, 0.6],
            [0.04, -0.24, 0.52],
            [0.05, -0.3, 0.36],
          ],
          0.025,
        );
      }),
    );
    m.part("fan", [{ motion: "spin", at: [0, 1.48, 0.645], rate: 3 }], () =>
      m.box(metal, [0.12, 0.05, 0.01], { at: [0.075, 0, 0], turn: [0.4, 0, 0], around: 5 }),
    );
    return;
  }
  m.box({ color: 0x8f4630, roughness: 0.9 }, [0.66, 0.38, 0.34], { at: [0, 1.49, 0.37] });
  m.plate(
    frame,
    [
      [-0.38, 0],
      [0.38, 0],
      [0, 0.2],
    ],
    0.44,
    { at: [0, 1.49, 0.54], turn: [Math.PI / 2, 0, 0] },
  );
  m.group(sides, () =>
    m.group({ mirror: true }, () => {
      m.box(light, [0.02, 0.09, 0.15], { at: [1.3, 0.22, 0.38] });
      m.lathe(
        shell,
        [
          [0.15, 0],
          [0.22, 0.1],
          [0.21, 0.22],
          [0.09, 0.34],
          [0.05, 0.5],
          [0, 0.52],
        ],
        { at: [1.32, 0.6, 0.2] },
      );
      m.ring(metal, 0.22, 0.015, { at: [1.32, 0.6, 0.34] });
      m.tube(
        metal,
        [
          [1.32, 0.6, 0.68],
          [1.33, 0.52, 0.76],
          [1.38, 0.38, 0.66],
          [1.42, 0.32, 0.48],
        ],
        0.022,
      );
      m.cylinder(dew, 0.05, 0.14, { at: [1.1, 0.36, 0.27] });
      chimney(m, { at: [1.6, 0.45, 0.2], scale: [0.4, 0.4, 0.8] });
      smoke(m, [1.6, 0.45, 0.95], 0.12, [0.2, 0, 0.5]);
    }),
  );
  m.part(
    "gear",
    [{ motion: "spin", at: [0, 1.26, 0.55], turn: [Math.PI / 2, 0, 0], rate: 1 }],
    () => gear(m, metal, 0.13, 10),
  );
}
