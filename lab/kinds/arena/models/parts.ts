/** Parts that several models share. */
import type { Triple } from "../../../render/framing.js";
import type { Joint, Motion, Signal } from "../../../render/models/model.js";
import type { Modeller, Place } from "../../../render/models/modeller.js";
import { gearOutline } from "../../../render/models/shapes.js";
import type { Finish } from "../../../render/theme.js";

const HEADLIGHT: Finish = { color: 0xfff3d6, glow: 2 };
const RED = 0xff2d3d;

/** A joint and its twin on the other side. */
export function pair(motion: Motion, [x, y, z]: Triple, more: Joint = {}): Joint[] {
  return [y, -y].map((side) => ({ motion, at: [x, side, z], ...more }));
}

/** A jet that pushes towards `heading`, in radians from +x. */
export function jet(signal: Signal, at: Triple, scale: number, heading = 0): Joint {
  return { motion: "jet", signal, at, scale, turn: [0, 0, heading] };
}

export const flameColor = (m: Modeller): number => (m.style === "futuristic" ? 0x2f9dff : 0xff6a1f);

/** Flames one unit long, at `joints`. */
export function flames(m: Modeller, joints: readonly Joint[]): void {
  const backwards: Place = { axis: "x", turn: [0, 0, Math.PI] };
  m.part("flame", joints, () => {
    m.beam(
      flameColor(m),
      [
        [0.1, 0],
        [0.145, 0.14],
        [0.12, 0.45],
        [0.02, 1.1],
      ],
      backwards,
    );
    m.beam(
      0xfff1d0,
      [
        [0.075, 0],
        [0.08, 0.14],
        [0, 0.62],
      ],
      backwards,
    );
  });
}

export function glow(
  m: Modeller,
  at: Triple,
  radius: number,
  color: number,
  signal?: Signal,
): void {
  m.effect({ type: "glow", at, radius, color, opacity: signal ? 0.9 : 0.55, signal });
}

export function smoke(
  m: Modeller,
  at: Triple,
  radius: number,
  drift: Triple,
  signal?: Signal,
): void {
  m.effect({ type: "smoke", at, radius, drift, color: 0xe6d9c8, opacity: 0.4, signal });
}

/** A circle of rivet heads about z. */
export function rivets(
  m: Modeller,
  radius: number,
  count: number,
  size: number,
  place: Place,
): void {
  if (!m.detailed) return;
  const head: Triple[] = [
    [size, 0, 0],
    [-size, 0, 0],
    [0, size, 0],
    [0, -size, 0],
    [0, 0, size],
    [0, 0, -size],
  ];
  m.group(place, () => m.hull(m.finishes.metal, head, { at: [radius, 0, 0], around: count }));
}

/** A spoked gear wheel. */
export function gear(
  m: Modeller,
  finish: Finish,
  radius: number,
  teeth: number,
  place: Place = {},
) {
  m.group({ ...place }, () =>
    m.group({ scale: radius }, () => {
      const depth = Math.min(0.25, 2.4 / teeth);
      m.lathe(finish, [
        [0.62, 0.07],
        [0.62, -0.07],
        [1 - depth, -0.07],
        [1 - depth, 0.07],
        [0.62, 0.07],
      ]);
      m.plate(
        finish,
        gearOutline(1, teeth)
          .slice(0, 4)
          .concat([[0.7, 0]]),
        0.13,
        { around: teeth },
      );
      m.box(finish, [0.6, 0.13, 0.09], { at: [0.35, 0, 0], around: 5 });
      m.cylinder(finish, 0.2, 0.2);
    }),
  );
}

/** A wheel of radius 1 about y, to be scaled by its joint: a fat tyre, or spokes in a rim. */
export function wheel(m: Modeller, width: number): void {
  const { rubber, frame, light, metal, paint } = m.finishes;
  const half = width / 2;
  m.group({ axis: "y", scale: 0.3 }, () => {
    const side = half / 0.3;
    const size = 1 / 0.3;
    const rim = (finish: Finish, inner: number, outer: number, z: number, bevel: number) => {
      const [r0, r1, b] = [inner * size, outer * size, bevel * size];
      m.lathe(finish, [
        [r0, z],
        [r0, -z],
        [r1 - b, -z],
        [r1, b - z],
        [r1, z - b],
        [r1 - b, z],
        [r0, z],
      ]);
    };
    if (!m.detailed) {
      m.cylinder(rubber, size, 2 * side);
      m.cylinder(m.style === "futuristic" ? light : metal, 0.5 * size, 2.1 * side);
    } else if (m.style === "futuristic") {
      rim(rubber, 0.6, 1, side, 0.14);
      rim(light, 0.54, 0.62, 1.01 * side, 0);
      m.cylinder(frame, 0.56 * size, 1.5 * side);
      m.box(metal, [0.5 * size, 0.16 * size, 1.9 * side], { at: [0.28 * size, 0, 0], around: 5 });
    } else {
      rim(rubber, 0.88, 1, side, 0.04);
      rim(paint, 0.76, 0.89, 1.1 * side, 0);
      m.box(metal, [0.8 * size, 0.07 * size, side], { at: [0.4 * size, 0, 0], around: 10 });
      m.cylinder(metal, 0.2 * size, 2.8 * side);
    }
  });
}

/** Wheels at x, ±y that stand on the ground. */
export function axle(x: number, y: number, radius: number, steered = false): Joint[] {
  return pair(steered ? "steeredWheel" : "wheel", [x, y, radius], {
    scale: radius,
    rate: 1 / radius,
  });
}

/** Red lamps that brighten under braking, and white ones for reversing. */
export function tailLamps(m: Modeller, [x, y, z]: Triple): void {
  m.box({ color: RED, glow: 0.25 }, [0.04, 0.12, 0.06], { at: [x, y, z], mirror: true });
  m.part("brake lamp", pair("lamp", [x, y, z], { signal: "brake" }), () =>
    m.box({ color: RED, glow: 2.5 }, [0.06, 0.14, 0.08]),
  );
  m.part("reversing lamp", [{ motion: "lamp", at: [x, 0, z], signal: "reverse" }], () =>
    m.box(HEADLIGHT, [0.06, 0.12, 0.07]),
  );
  m.group({ mirror: true }, () => glow(m, [x, y, z], 0.4, RED, "brake"));
  glow(m, [x, 0, z], 0.35, HEADLIGHT.color, "reverse");
}

/** Lamps at x, ±y, and their light on the road ahead. */
export function headLamps(m: Modeller, [x, y, z]: Triple): void {
  m.group({ at: [x, y, z], mirror: true }, () => {
    if (m.style === "futuristic") m.box(HEADLIGHT, [0.04, 0.11, 0.035]);
    else {
      m.lathe(
        m.finishes.metal,
        [
          [0, -0.1],
          [0.055, -0.06],
          [0.075, 0.02],
        ],
        { axis: "x" },
      );
      m.sphere(m.finishes.light, 0.062, { at: [0.01, 0, 0] });
    }
    if (m.detailed) glow(m, [0.04, 0, 0], 0.25, m.theme.sun);
  });
  m.effect({ type: "pool", at: [x + 1.2, 0, 0.07], radius: 1.4, color: m.theme.sun, opacity: 0.1 });
}

/** A funnel one unit tall, standing on its place. */
export function chimney(m: Modeller, place: Place): void {
  m.group(place, () => {
    m.lathe(m.finishes.frame, [
      [0.2, 0],
      [0.14, 0.14],
      [0.14, 0.6],
      [0.27, 0.92],
      [0.2, 0.92],
      [0, 0.7],
    ]);
    m.ring(m.finishes.metal, 0.25, 0.05, { at: [0, 0, 0.93] });
    if (m.detailed) m.ring(m.finishes.metal, 0.15, 0.03, { at: [0, 0, 0.3] });
  });
}

/** One nozzle of a `thrusters` actuator. It pushes towards +x, or backwards if it can reverse. */
export function thruster(m: Modeller): void {
  m.lathe(
    m.finishes.frame,
    [
      [0, -0.3],
      [0.14, -0.36],
      [0.1, -0.2],
      [0.12, 0.1],
      [0, 0.2],
    ],
    { axis: "x" },
  );
  flames(m, [jet("thrust", [-0.34, 0, 0], 1.5), jet("reverse", [0.34, 0, 0], 1.5, Math.PI)]);
  glow(m, [-0.6, 0, 0], 1, flameColor(m), "thrust");
  glow(m, [0.6, 0, 0], 1, flameColor(m), "reverse");
}
