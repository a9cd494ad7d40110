/** Things that get carried, each made for a radius of 1. */
import { Random } from "worldfork";
import type { Triple } from "../../../../render/framing.js";
import type { Modeller } from "../../../../render/models/modeller.js";
import type { Pair } from "../../../../render/models/shapes.js";
import type { Finish, Theme } from "../../../../render/theme.js";
import { glow, rivets } from "../parts.js";

export const dropColor = ({ style }: Theme): number =>
  style === "futuristic" ? 0x3dffc0 : 0x6cf0c8;
export const oreColor = ({ style }: Theme): number =>
  style === "futuristic" ? 0xd07bff : 0xffc53d;

export function circleOutline(corners: number): Pair[] {
  return Array.from({ length: corners }, (_, i) => {
    const angle = (2 * Math.PI * i) / corners;
    return [Math.cos(angle), Math.sin(angle)];
  });
}

/** A six-sided crystal one unit tall, standing on its place. */
export const CRYSTAL: readonly Triple[] = [
  ...circleOutline(6).flatMap(([x, y]): Triple[] => [
    [0.16 * x, 0.16 * y, 0],
    [0.22 * x, 0.22 * y, 0.7],
  ]),
  [0, 0, 1],
];

/** Boulder points whose shadow on the plane is exactly `outline`. */
export function boulder(outline: readonly Pair[], random: Random): Triple[] {
  return outline.flatMap(([x, y], i): Triple[] => {
    const [nextX, nextY] = outline[(i + 1) % outline.length];
    const [middleX, middleY] = [(x + nextX) / 2, (y + nextY) / 2];
    const vary = (value: number) => value * (0.8 + 0.35 * random.uniform());
    const inset = vary(0.72);
    return [
      [x, y, 0.3 * random.uniform() - 0.15],
      [inset * middleX, inset * middleY, vary(0.55)],
      [0.3 * x, 0.3 * y, vary(0.72)],
      [0.7 * middleX, 0.7 * middleY, -0.6],
    ];
  });
}

/** Ore: a boulder that grows crystals, or one studded with gold. */
export function rock(m: Modeller, outline: readonly Pair[] = circleOutline(9)): void {
  const random = new Random(outline.length);
  const futuristic = m.style === "futuristic";
  const color = oreColor(m.theme);
  const ore: Finish = {
    color,
    roughness: 0.25,
    metalness: futuristic ? 0.1 : 0.7,
    glow: futuristic ? 0.35 : 0.25,
  };
  m.traits.hovers = true;
  m.hull({ color: futuristic ? 0x77799a : 0x857568, roughness: 0.7 }, boulder(outline, random));
  const veins = m.detailed ? 9 : 4;
  for (let i = 0; i < veins; i++) {
    const [x, y] = outline[Math.floor((i * outline.length) / veins)];
    const reach = 0.12 + 0.36 * ((i * 0.618) % 1);
    const at = [reach * x, reach * y, 0.72 - 0.6 * reach] as const;
    const turn = [-1.5 * reach * y, 1.5 * reach * x, i] as const;
    if (futuristic) m.hull(ore, CRYSTAL, { at, turn, scale: 0.4 + 0.25 * random.uniform() });
    else
      m.box(ore, [0.3, 0.26, 0.34], {
        at,
        turn: [i, 2 * i, 0],
        scale: 0.8 + 0.5 * random.uniform(),
      });
  }
  m.effect({ type: "pool", at: [0, 0, -0.5], radius: 2.1, color, opacity: 0.5 });
}

/** A loose body that is not cargo. */
export function block(m: Modeller, outline?: readonly Pair[]): void {
  const { trim, frame, metal, light } = m.finishes;
  m.traits.hovers = true;
  m.plate(frame, outline ?? circleOutline(24), 0.7);
  m.plate(trim, outline ?? circleOutline(24), 1, { scale: [0.85, 0.85, 1] });
  m.box(m.style === "futuristic" ? light : metal, [0.5, 0.1, 1.06], { at: [0.25, 0, 0] });
}

/** A teardrop of dew, or a stoppered flask of it. */
export function drop(m: Modeller): void {
  const dew: Finish = { color: dropColor(m.theme), roughness: 0.15, glow: 0.6 };
  m.traits.hovers = true;
  if (m.style === "futuristic") {
    m.lathe(dew, [
      [0, -0.7],
      [0.36, -0.6],
      [0.6, -0.35],
      [0.66, -0.05],
      [0.54, 0.3],
      [0.26, 0.72],
      [0, 1.2],
    ]);
  } else {
    m.sphere(dew, 0.66);
    m.lathe(m.finishes.metal, [
      [0.36, 0.52],
      [0.2, 0.7],
      [0.2, 0.95],
      [0.3, 1.1],
      [0, 1.1],
    ]);
    m.ring(m.finishes.metal, 0.67, 0.07, { axis: "x", around: m.detailed ? 3 : 1 });
  }
  m.effect({ type: "glow", at: [0, 0, 0], radius: 2.6, color: dew.color, opacity: 0.33 });
}

/** The smallest piece of a vehicle's load: 8 triangles. */
export function nugget(m: Modeller): void {
  const corners = circleOutline(4).map(([x, y]): Triple => [x, y, 0]);
  m.hull({ color: dropColor(m.theme), roughness: 0.2, glow: 0.55 }, [
    ...corners,
    [0, 0, 1.1],
    [0, 0, -1.1],
  ]);
}

/** A magnet with three claws, or a grapnel. Its cable leaves towards +x. */
export function hook(m: Modeller): void {
  const { metal, frame, light } = m.finishes;
  m.traits.hovers = true;
  if (m.style === "futuristic") {
    m.lathe(
      frame,
      [
        [0, -0.3],
        [0.9, -0.3],
        [0.8, 0.4],
        [0.25, 1.1],
        [0, 1.1],
      ],
      { axis: "x" },
    );
    m.sphere(light, 0.65, { at: [-0.4, 0, 0] });
    m.group({ axis: "x" }, () =>
      m.tube(
        metal,
        [
          [0.6, 0, 0.3],
          [1.4, 0, -0.3],
          [1.3, 0, -1.2],
          [0.8, 0, -1.7],
        ],
        0.18,
        { around: 4 },
      ),
    );
  } else {
    m.cylinder(metal, 0.24, 2.4, { axis: "x" });
    m.ring(metal, 0.45, 0.15, { at: [1.5, 0, 0] });
    m.group({ axis: "x" }, () =>
      m.tube(
        metal,
        [
          [0, 0, -1.1],
          [0.8, 0, -1.4],
          [1.45, 0, -0.8],
          [1.4, 0, 0],
        ],
        0.2,
        { around: 4 },
      ),
    );
    rivets(m, 0.26, 4, 0.16, { axis: "x" });
  }
  glow(m, [0, 0, 0], 3.5, light.color);
}

/** A piece of tether, from the origin to x = 1: a glowing cord with a bead, or two links of chain. */
export function link(m: Modeller): void {
  const { metal, frame, light } = m.finishes;
  m.traits.hovers = true;
  if (m.style === "futuristic") {
    m.cylinder(light, 0.06, 1, { axis: "x", at: [0.5, 0, 0] });
    m.cylinder(frame, 0.11, 0.2, { axis: "x", at: [0.5, 0, 0] });
  } else {
    m.ring(metal, 0.15, 0.05, { at: [0.25, 0, 0], scale: [1.9, 1, 1] });
    m.ring(metal, 0.15, 0.05, { axis: "y", at: [0.75, 0, 0], scale: [1.9, 1, 1] });
  }
}
