import { Color, type MeshStandardMaterial, SRGBColorSpace, type Texture } from "three";
import type { Materials } from "../../../render/materials.js";
import type { Finish } from "../../../render/theme.js";
import type { Surface } from "../parts.js";
import { createTexture, type SurfaceMap } from "./textures.js";

export function colorOf({ rgba }: Surface, otherwise: number): Color {
  return rgba
    ? new Color().setRGB(rgba[0], rgba[1], rgba[2], SRGBColorSpace)
    : new Color(otherwise);
}

/** The materials of one model. Parts that look alike share one. */
export class Surfaces {
  private readonly textures = new Map<SurfaceMap["texture"], Texture>();
  private readonly made = new Map<string, MeshStandardMaterial>();

  constructor(private readonly materials: Materials) {}

  /** `plain` is the style's finish, for a part that the model gives no colour. */
  materialOf(surface: Surface, plain: Finish): MeshStandardMaterial {
    const { rgba, roughness, metalness, emission: glow, map } = surface;
    const color = colorOf(surface, plain.color).getHex();
    const finish = rgba ? { color, roughness, metalness, glow } : plain;
    // A body that has only invisible geoms shows them all the same.
    const opacity = rgba?.[3] || 1;
    const texture = map && this.textureOf(map);
    const key = JSON.stringify([finish, opacity, texture?.id]);
    const material = this.made.get(key) ?? this.materials.plain(finish, texture);
    this.made.set(key, material);
    return Object.assign(material, { opacity, transparent: opacity < 1, depthWrite: opacity >= 1 });
  }

  private textureOf({ texture }: SurfaceMap): Texture {
    const made = this.textures.get(texture) ?? createTexture(texture);
    this.textures.set(texture, made);
    return made;
  }
}
