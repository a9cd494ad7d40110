/** The materials of what is drawn as its bare colliders, or with a pattern on them. */
import {
  type BufferGeometry,
  Color,
  DoubleSide,
  Float32BufferAttribute,
  type MeshStandardMaterial,
} from "three";
import type { Materials } from "../../../render/materials.js";
import { PATTERNS, type Pattern, patternTexture } from "../../../render/patterns.js";
import type { Look } from "./shapes.js";

export function patternOf(look: Look | undefined): Pattern | undefined {
  const patterns: Partial<Record<Look, Pattern>> = PATTERNS;
  return look && patterns[look];
}

/** Texture coordinates in metres: each triangle is seen along the axis that it faces most. */
export function projectPattern(geometry: BufferGeometry): BufferGeometry {
  const { position, normal } = geometry.attributes;
  const uvs = new Float32Array(2 * position.count);
  for (let first = 0; first < position.count; first += 3) {
    const [x, y, z] = [0, 1, 2].map((axis) =>
      Math.abs(
        normal.getComponent(first, axis) +
          normal.getComponent(first + 1, axis) +
          normal.getComponent(first + 2, axis),
      ),
    );
    const [u, v] = y >= x && y >= z ? [0, 2] : x > z ? [2, 1] : [0, 1];
    for (let at = first; at < first + 3; at++) {
      uvs[2 * at] = position.getComponent(at, u);
      uvs[2 * at + 1] = position.getComponent(at, v);
    }
  }
  return geometry.setAttribute("uv", new Float32BufferAttribute(uvs, 2));
}

export function patterned(materials: Materials, pattern: Pattern, color?: string | number) {
  const tint = new Color(color ?? pattern.color).getHex();
  return materials.plain({ color: tint, roughness: 0.9 }, patternTexture(pattern));
}

/** White materials, which each instance tints. Bodies share them. */
export class Surfaces {
  private readonly made = new Map<Pattern | undefined, MeshStandardMaterial[]>();
  readonly glass: MeshStandardMaterial;

  constructor(private readonly materials: Materials) {
    this.glass = materials.plain({ color: 0xffffff, roughness: 0.3, glow: 0.1 });
    Object.assign(this.glass, { transparent: true, opacity: 0.25, depthWrite: false });
  }

  /** A sheet, such as a terrain, has no inside, and may lie just above a floor that must not show through. */
  of(pattern: Pattern | undefined, isSheet: boolean): MeshStandardMaterial {
    const pair = this.made.get(pattern) ?? [];
    this.made.set(pattern, pair);
    pair[Number(isSheet)] ??= Object.assign(
      pattern
        ? patterned(this.materials, pattern, 0xffffff)
        : this.materials.plain({ color: 0xffffff, roughness: 0.45, metalness: 0.1 }),
      isSheet ? SHEET : {},
    );
    return pair[Number(isSheet)];
  }
}

export const SHEET = {
  side: DoubleSide,
  forceSinglePass: true,
  polygonOffset: true,
  polygonOffsetFactor: -1,
  polygonOffsetUnits: -2,
};
