/** The colours and finishes of each style, shared by every kind of scene. Colours are 0xRRGGBB. */
import type { Style } from "./view.js";

/** What a surface is made of. */
export interface Finish {
  readonly color: number;
  readonly roughness?: number;
  readonly metalness?: number;
  /** Light given off, in multiples of its colour. */
  readonly glow?: number;
  /** Whether it is tinted by its owner's paint. */
  readonly painted?: boolean;
}

type FinishName = "paint" | "shell" | "frame" | "metal" | "trim" | "rubber" | "glass" | "light";

export interface Theme {
  readonly style: Style;
  readonly background: number;
  /** Takes the place of the background under an open sky. */
  readonly haze: number;
  readonly sky: number;
  readonly horizon: number;
  readonly sun: number;
  /** The light from behind, which draws edges. */
  readonly rim: number;
  readonly accent: number;
  readonly ground: number;
  readonly finishes: Readonly<Record<FinishName, Finish>>;
}

export const THEMES: Readonly<Record<Style, Theme>> = {
  futuristic: {
    style: "futuristic",
    background: 0x0a0f1c,
    haze: 0x4a5a92,
    sky: 0xb4c6ee,
    horizon: 0x4a5f96,
    sun: 0xfff4e6,
    rim: 0x5fd4ff,
    accent: 0x4fe3ff,
    ground: 0x2b3650,
    finishes: {
      paint: { color: 0xffffff, roughness: 0.3, metalness: 0.1, painted: true },
      shell: { color: 0xe8edf5, roughness: 0.32, metalness: 0.05 },
      frame: { color: 0x252c3b, roughness: 0.5, metalness: 0.4 },
      metal: { color: 0xa9b5c8, roughness: 0.3, metalness: 0.9 },
      trim: { color: 0x5a6883, roughness: 0.4, metalness: 0.6 },
      rubber: { color: 0x15171d, roughness: 0.85 },
      glass: { color: 0x0c2440, roughness: 0.08, metalness: 0.7, glow: 0.5 },
      light: { color: 0x4fe3ff, glow: 1.6 },
    },
  },
  steampunk: {
    style: "steampunk",
    background: 0x120f0d,
    haze: 0x8c7058,
    sky: 0xc4d0cc,
    horizon: 0x8f6f52,
    sun: 0xffe6c4,
    rim: 0xff9d52,
    accent: 0xffbe5c,
    ground: 0x4e4b47,
    finishes: {
      paint: { color: 0xd0c4b8, roughness: 0.42, metalness: 0.2, painted: true },
      shell: { color: 0xd9814e, roughness: 0.34, metalness: 0.85 },
      frame: { color: 0x35302e, roughness: 0.55, metalness: 0.5 },
      metal: { color: 0xedbd5e, roughness: 0.3, metalness: 0.9 },
      trim: { color: 0x744526, roughness: 0.7 },
      rubber: { color: 0x231a15, roughness: 0.85 },
      glass: { color: 0x4fb5a5, roughness: 0.1, metalness: 0.4, glow: 0.3 },
      light: { color: 0xffb554, glow: 1.8 },
    },
  },
};

/** Colours that carry a meaning, and so are the same in both styles. */
export const SIGNALS = {
  good: 0x4ade80,
  middling: 0xfbbf24,
  bad: 0xfb5870,
  carrying: 0xc084fc,
  other: 0x5b9dff,
  chosen: 0xffffff,
  velocity: 0x67e8f9,
  force: 0xfb923c,
  contact: 0xf472b6,
} as const;

export const cssColor = (color: number): string => `#${color.toString(16).padStart(6, "0")}`;

/** From `#rgb` or `#rrggbb`, with any alpha dropped. */
export function parseColor(css: string): number {
  const digits = css.length <= 5 ? css.slice(1).replace(/./g, "$&$&") : css.slice(1);
  return Number.parseInt(digits.slice(0, 6), 16);
}

export function mixColors(from: number, to: number, share: number): number {
  let mixed = 0;
  for (let shift = 0; shift <= 16; shift += 8) {
    const start = (from >> shift) & 255;
    mixed |= Math.round(start + (((to >> shift) & 255) - start) * share) << shift;
  }
  return mixed;
}

/** Green at 0, through amber, to red at 1. */
export function alarmColor(share: number): number {
  const { good, middling, bad } = SIGNALS;
  return share < 0.5
    ? mixColors(good, middling, 2 * share)
    : mixColors(middling, bad, 2 * share - 1);
}
