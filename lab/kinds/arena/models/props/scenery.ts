/** Things that only stand about, in metres, on z = 0. */
import { Random } from "worldfork";
import type { Triple } from "../../../../render/framing.js";
import type { Modeller } from "../../../../render/models/modeller.js";
import type { Pair } from "../../../../render/models/shapes.js";
import { type Finish, mixColors } from "../../../../render/theme.js";
import { chimney, gear, glow } from "../parts.js";
import { boulder, CRYSTAL, circleOutline } from "./cargo.js";

const QUARTER = Math.PI / 2;
export const WHITE_PAINT: Finish = { color: 0xdfe4ec, roughness: 0.7 };

/** A pine, or a round tree in autumn. `shade` is from 0 to 1. */
export function tree(m: Modeller, shade = 0.5): void {
  m.box({ color: 0x3a2c28 }, [0.25, 0.25, 1.2], { at: [0, 0, 0.4] });
  if (m.style === "futuristic") {
    const cone = [...circleOutline(6).map(([x, y]): Triple => [x, y, 0]), [0, 0, 1.7] as const];
    for (let tier = 0; tier < 3; tier++) {
      const color = mixColors(mixColors(0x14514f, 0x1f5a78, shade), 0x63d6c0, 0.1 * tier);
      m.hull({ color }, cone, {
        at: [0, 0, 0.6 + 0.8 * tier],
        scale: 1.15 - 0.25 * tier,
        turn: [0, 0, tier],
      });
    }
  } else {
    const crown = boulder(circleOutline(6), new Random(Math.floor(100 * shade)));
    m.hull({ color: mixColors(0x6e3a20, 0x937030, shade) }, crown, {
      at: [0, 0, 1.8],
      scale: [1.25, 1.25, 1.7],
    });
  }
}

/** What grows on rock: a cluster of crystals, or a valve with a lamp on it. */
export function outcrop(m: Modeller, shade = 0.5): void {
  const { shell, metal, frame, light } = m.finishes;
  if (m.style === "futuristic") {
    const color = mixColors(0x2fb9ff, 0x6a7bff, shade);
    for (let i = 0; i < 4; i++) {
      const turn = [0.75 * Math.sin(2.3 * i), 0.75 * Math.cos(2.3 * i), 0] as const;
      m.hull({ color, roughness: 0.2, glow: 0.45 }, CRYSTAL, {
        at: [0, 0, -0.2],
        turn,
        scale: 1.7 - 0.25 * i,
      });
    }
    m.effect({ type: "glow", at: [0, 0, 0.6], radius: 2.6, color, opacity: 0.3 });
  } else if (shade < 0.6) {
    gear(m, shade < 0.3 ? shell : metal, 1.2, 12, { at: [0, 0, 0.45], turn: [0.15, 0.1, 0] });
    gear(m, frame, 0.75, 8, { at: [1.55, 0.7, 0.4] });
  } else {
    chimney(m, { scale: [2, 2, 1.3], at: [0, 0, -0.2] });
    m.sphere(light, 0.3, { at: [0, 0, 0.85] });
    glow(m, [0, 0, 1], 1.6, light.color);
  }
}

/** A lamp on a post, which leans out towards +y. */
export function lampPost(m: Modeller): void {
  const { frame, metal, trim, light } = m.finishes;
  const futuristic = m.style === "futuristic";
  const color = futuristic ? 0xbfe6ff : light.color;
  if (futuristic) {
    m.tube(
      trim,
      [
        [0, 0, 0],
        [0, 0, 2.8],
        [0, 0.3, 3.8],
        [0, 1.2, 4.2],
      ],
      0.08,
    );
    m.box({ color, glow: 2 }, [0.3, 0.9, 0.1], { at: [0, 1.3, 4.2] });
  } else {
    m.lathe(frame, [
      [0.22, 0],
      [0.09, 0.6],
      [0.06, 3.1],
      [0.2, 3.2],
    ]);
    m.lathe(light, [
      [0.16, 3.2],
      [0.28, 3.7],
    ]);
    m.cone(metal, 0.36, 0.35, { at: [0, 0, 3.87] });
  }
  glow(m, futuristic ? [0, 1.3, 4.2] : [0, 0, 3.5], 1.8, color);
  m.effect({ type: "pool", at: [0, 3, 0.08], radius: 7, color, opacity: 0.13 });
}

/** An arch over a road that runs along x. */
export function gantry(m: Modeller, width = 9): void {
  const { shell, frame, metal, light } = m.finishes;
  const y = width / 2 + 0.9;
  if (m.style === "futuristic") {
    m.plate(
      shell,
      [
        [-0.9, 0],
        [0.5, 0],
        [0.5, 4.7],
        [-0.3, 4.7],
      ],
      0.45,
      { at: [0, y, 0], turn: [QUARTER, 0, 0], mirror: true },
    );
    m.box(shell, [0.9, 2 * y + 0.5, 0.4], { at: [0.1, 0, 4.7] }, 0.12);
    m.box(frame, [0.3, 2 * y, 0.7], { at: [0.1, 0, 4.2] });
    m.box(light, [0.16, 2 * y, 0.06], { at: [0.1, 0, 4.91] });
    m.box(light, [0.12, 0.5, 3.6], { at: [0.15, y, 2.3], mirror: true });
  } else {
    m.group({ at: [0, y, 0], mirror: true }, () => {
      m.box({ color: 0x8f4630 }, [1.1, 1.1, 1.2], { at: [0, 0, 0.6] });
      m.lathe(frame, [
        [0.4, 1.2],
        [0.26, 1.6],
        [0.24, 4.4],
        [0.45, 4.6],
        [0, 4.6],
      ]);
      m.sphere(shell, 0.45, { at: [0, 0, 4.9] });
      m.cone(metal, 0.1, 0.8, { at: [0, 0, 5.6] });
    });
    m.tube(
      metal,
      [
        [0, -y, 4.3],
        [0, -y / 2, 5.2],
        [0, 0, 5.5],
        [0, y / 2, 5.2],
        [0, y, 4.3],
      ],
      0.12,
    );
    m.box(frame, [0.3, 2 * y, 0.3], { at: [0, 0, 4.2] });
    for (const share of [0.35, 0.65])
      m.box(frame, [0.1, 0.1, 1], { at: [0, share * y, 4.95 - 0.5 * share], mirror: true });
    gear(m, metal, 0.95, 14, { axis: "x", at: [0, 0, 5.2] });
    m.cylinder({ color: 0xf6e7c4, glow: 0.6 }, 0.6, 0.3, { axis: "x", at: [0, 0, 5.2] });
  }
  const go: Finish = m.style === "futuristic" ? { color: 0x4ade80, glow: 1.5 } : light;
  for (let i = -2; i <= 2; i++) {
    m.sphere(go, 0.2, { at: [0.1, 0.75 * i, 4.1], scale: [1.4, 1, 1] });
    glow(m, [0.1, 0.75 * i, 4.1], 0.8, go.color);
  }
}

/** Terraces 14 m long with a crowd on them, which face +y. */
export function grandstand(m: Modeller): void {
  const { shell, frame, trim, light } = m.finishes;
  const random = new Random(3);
  const futuristic = m.style === "futuristic";
  const shirts = futuristic
    ? [0xff6b81, 0x5ad1e6, 0xf2d06b, 0xe8edf5, 0x8f7bff]
    : [0xa8432f, 0xe0cba0, 0x3f6f68, 0x2e2622, 0xc7932f];
  for (let row = 0; row < 4; row++) {
    const height = 0.5 + 0.45 * row;
    m.box(trim, [14, 0.9, height], { at: [0, 1.35 - 0.9 * row, height / 2] });
    for (let seat = 0; seat < 22; seat++) {
      const color = shirts[Math.floor(random.uniform() * 7)];
      const at = [0.62 * (seat - 10.5), 1.35 - 0.9 * row, height] as const;
      if (color !== undefined) m.hull({ color }, CRYSTAL, { at, scale: [0.9, 0.9, 0.65] });
    }
  }
  for (const x of [-6.8, 0, 6.8]) m.box(frame, [0.2, 0.2, 3.8], { at: [x, -1.8, 1.9] });
  for (let panel = 0; panel < 10; panel++) {
    const stripe = { color: panel % 2 ? 0xe9d9b5 : 0xa8432f };
    m.box(futuristic ? shell : stripe, [futuristic ? 1.38 : 1.45, 1.7, 0.08], {
      at: [1.45 * (panel - 4.5), -1.3, 3.8],
      turn: [futuristic ? 0.2 : -0.25, 0, 0],
    });
  }
  m.box(light, [14, 0.06, 0.08], { at: [0, 1.82, 0.4] });
}

/** The project's mark, one unit wide and flat: a world that forks into three. */
export function emblem(m: Modeller): void {
  const lit: Finish = { color: m.theme.accent, glow: 0.5, metalness: 0.3, roughness: 0.4 };
  m.cylinder(m.finishes.frame, 0.5, 0.01);
  m.group({ at: [0, 0, 0.006], scale: [1, 1, 0.2] }, () => {
    m.ring(m.finishes.metal, 0.48, 0.012);
    const branch = (finish: Finish, [x0, y0]: Pair, [x1, y1]: Pair) => {
      const path = [0, 0.25, 0.5, 0.75, 1].map(
        (t): Triple => [x0 + (x1 - x0) * t, y0 + (y1 - y0) * t * t * (3 - 2 * t), 0],
      );
      m.tube(finish, path, 0.03);
    };
    branch(m.finishes.metal, [-0.3, 0], [0.28, -0.22]);
    branch(m.finishes.metal, [-0.07, 0.08], [0.36, -0.01]);
    branch(lit, [-0.3, 0], [0.25, 0.22]);
    m.cylinder(WHITE_PAINT, 0.09, 0.07, { at: [-0.3, 0, 0] });
    m.cylinder(lit, 0.08, 0.07, { at: [0.25, 0.22, 0] });
  });
}
