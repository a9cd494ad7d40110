/**
 * The machine that a body is drawn as. Each part is in its own axes: x forwards, y up, z to the
 * viewer. A link lies along y, with the joint that it hangs from at the top.
 */
import type { Modeller } from "../../../render/models/modeller.js";
import type { Section } from "../../../render/models/shapes.js";
import type { Finish } from "../../../render/theme.js";

/** A link's capsule, m. */
export interface Capsule {
  readonly halfLength: number;
  readonly radius: number;
}

/** A hub's radius, and half its width, in radii of its link. */
export const HUB = 1.15;
/** Of a snout or an aerial, in radii of its head. */
export const HEAD_REACH = 1.6;

const QUARTER = Math.PI / 2;
/** A loft's z comes to point up. */
const UPRIGHT = [-QUARTER, 0, 0] as const;

function hub(m: Modeller, { halfLength, radius }: Capsule): void {
  m.cylinder(m.finishes.frame, HUB * radius, 2 * HUB * radius, { at: [0, halfLength, 0] });
  m.cylinder(m.finishes.metal, 0.45 * radius, 2.06 * HUB * radius, { at: [0, halfLength, 0] });
}

/** Armour at the top, and a piston below it. */
export function limb(m: Modeller, link: Capsule, armour: Finish): void {
  const { halfLength: end, radius } = link;
  hub(m, link);
  m.cylinder(m.finishes.metal, 0.55 * radius, 2 * end, { axis: "y" });
  m.sphere(m.finishes.frame, radius, { at: [0, -end, 0] });
  const profile = [
    [0, -0.6 * end],
    [0.8 * radius, -0.55 * end],
    [1.15 * radius, 0.35 * end],
    [radius, 0.85 * end],
    [0, end],
  ] as const;
  m.lathe(armour, profile, { axis: "y", scale: [1.2, 1, 0.9] });
}

/** A shoe whose sole is the capsule's underside: −x, once a foot points forwards. */
export function foot(m: Modeller, link: Capsule): void {
  const { halfLength: end, radius } = link;
  const { paint, rubber } = m.finishes;
  hub(m, { halfLength: end, radius: 0.8 * radius });
  const [heel, toe] = [-end - 0.8 * radius, end + 0.8 * radius];
  const shoe: Section[] = [
    [heel, 0.5 * radius, -0.5 * radius, 0.3 * radius],
    [-end, 0.85 * radius, -0.7 * radius, radius],
    [0.6 * end, radius, -0.7 * radius, 0.45 * radius],
    [toe, 0.6 * radius, -0.5 * radius, 0.1 * radius],
  ];
  const sole: Section[] = [
    [heel, 0.6 * radius, -0.65 * radius, -0.35 * radius],
    [-end, radius, -radius, -0.45 * radius],
    [end, 1.05 * radius, -radius, -0.45 * radius],
    [toe, 0.7 * radius, -0.65 * radius, -0.3 * radius],
  ];
  m.group({ turn: [0, 0, -QUARTER] }, () => {
    m.loft(paint, shoe, { turn: UPRIGHT });
    m.loft(rubber, sole, { turn: UPRIGHT });
  });
}

/** Of a body that stands upright: a chest over hips. */
export function chest(m: Modeller, { halfLength: end, radius }: Capsule, halfWidth: number): void {
  const { paint, frame, shell, light, trim } = m.finishes;
  m.cylinder(frame, 1.1 * radius, 2 * halfWidth, { at: [0, -end, 0] });
  m.cylinder(trim, radius, 2 * end, { axis: "y" });
  for (const y of [-0.7, -0.5])
    m.cylinder(frame, 1.25 * radius, 0.1 * end, { axis: "y", at: [0, y * end, 0] });
  const ribs: Section[] = [
    [-0.35 * end, 0.7 * halfWidth, -1.2 * radius, 1.2 * radius],
    [0.3 * end, halfWidth, -2.1 * radius, 1.6 * radius],
    [0.85 * end, halfWidth, -1.9 * radius, 1.6 * radius],
    [end + 0.6 * radius, 0.6 * halfWidth, -radius, radius],
  ];
  m.group({ turn: [0, 0, QUARTER] }, () => m.loft(paint, ribs, { turn: UPRIGHT }));
  m.cylinder(shell, 1.1 * radius, 2.15 * halfWidth, { at: [0, 0.62 * end, 0] });
  m.cylinder(light, 0.5 * radius, 2.2 * halfWidth, { at: [0, 0.62 * end, 0] });
  m.box(
    shell,
    [1.3 * radius, end, 1.4 * halfWidth],
    { at: [-2 * radius, 0.45 * end, 0] },
    0.4 * radius,
  );
}

/** Of a body that lies along x. Its bulk hangs below the capsule, so that it can land on its back. */
export function barrel(m: Modeller, { halfLength: end, radius }: Capsule, halfWidth: number): void {
  const { paint, frame, shell, light } = m.finishes;
  const ribs: Section[] = [
    [-end - 1.4 * radius, 0.5 * halfWidth, -0.8 * radius, 0.4 * radius],
    [-end, 0.95 * halfWidth, -2.2 * radius, 1.1 * radius],
    [-0.65 * end, halfWidth, -2 * radius, 1.2 * radius],
    [-0.3 * end, 0.75 * halfWidth, -1.5 * radius, radius],
    [0.3 * end, 1.05 * halfWidth, -3.7 * radius, 1.1 * radius],
    [0.8 * end, 1.05 * halfWidth, -3.7 * radius, 1.3 * radius],
    [end + 1.5 * radius, 0.6 * halfWidth, -1.4 * radius, 0.9 * radius],
  ];
  m.group({ turn: UPRIGHT }, () => {
    m.loft(paint, ribs);
    m.loft(
      shell,
      ribs
        .slice(3)
        .map(([x, half, bottom]): Section => [x, 0.9 * half, bottom - 0.1 * radius, 0.45 * bottom]),
    );
    for (const share of [-0.5, -0.38, -0.26, -0.14]) {
      const swell = 0.8 + Math.abs(share + 0.3);
      const band = (x: number): Section => [
        x,
        1.03 * swell * halfWidth,
        -2.1 * swell * radius,
        1.2 * radius,
      ];
      m.loft(frame, [band(share * end - 0.2 * radius), band(share * end + 0.2 * radius)]);
    }
    m.box(light, [0.45 * end, 0.1 * halfWidth, 0.3 * radius], {
      at: [0.52 * end, 1.02 * halfWidth, -0.8 * radius],
      mirror: true,
    });
  });
}

/** Heads have a radius of 1, and a neck towards their body. */
export function helmet(m: Modeller): void {
  const { shell, glass, light, frame, paint, metal } = m.finishes;
  m.cylinder(frame, 0.4, 1, { axis: "y", at: [0, -1, 0] });
  m.sphere(shell, 1, { scale: [1.08, 0.95, 0.95] });
  m.sphere(glass, 0.85, { scale: [0.95, 0.58, 1], at: [0.42, 0.08, 0] });
  m.cylinder(paint, 0.4, 2, { at: [-0.2, 0, 0] });
  m.cylinder(metal, 0.04, 0.7, { axis: "y", at: [-0.4, 1.1, 0] });
  m.sphere(light, 0.11, { at: [-0.4, 1.45, 0] });
  for (const z of [-0.56, 0.56]) m.sphere(light, 0.15, { at: [0.95, 0.1, z] });
}

export function catHead(m: Modeller): void {
  const { paint, shell, frame, light } = m.finishes;
  m.group({ turn: UPRIGHT }, () => {
    m.tube(
      frame,
      [
        [-2, 0, -1.1],
        [-0.3, 0, -0.1],
      ],
      0.55,
    );
    m.loft(paint, [
      [-1, 0.45, -0.45, 0.45],
      [-0.5, 0.85, -0.75, 0.8],
      [0.4, 0.85, -0.6, 0.72],
      [0.9, 0.55, -0.4, 0.3],
      [1.5, 0.4, -0.35, 0.12],
    ]);
    m.loft(shell, [
      [-0.1, 0.6, -0.82, -0.3],
      [1.35, 0.36, -0.66, -0.4],
    ]);
    m.box(frame, [0.22, 0.45, 0.25], { at: [1.48, 0, 0] }, 0.08);
    m.box(light, [0.42, 0.1, 0.15], { at: [0.5, 0.74, 0.28], turn: [0, 0.3, -0.45], mirror: true });
    m.hull(
      frame,
      [
        [-0.15, 0.45, 0.65],
        [-0.8, 0.3, 0.55],
        [-0.6, 0.8, 0.45],
        [-0.75, 0.7, 1.35],
      ],
      { mirror: true },
    );
  });
}

/** From the origin to x = −1. */
export function tail(m: Modeller): void {
  const { paint, frame, light } = m.finishes;
  const spine = (share: number) => [-share, 0.22 * share * (2 * share - 1), 0] as const;
  for (let ring = 0; ring < 7; ring++)
    m.tube(ring % 2 ? frame : paint, [spine(ring / 7), spine((ring + 1) / 7)], 0.05 - 0.003 * ring);
  m.sphere(light, 0.045, { at: spine(1) });
}
