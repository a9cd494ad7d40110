import {
  AdditiveBlending,
  Color,
  DoubleSide,
  InstancedMesh,
  Material,
  type Mesh,
  MeshBasicMaterial,
  MeshStandardMaterial,
  type Object3D,
  Texture,
  Vector4,
} from "three";
import { keepInRange, MATTE_ROUGHNESS, readFinishes, type Shader, shade } from "./shading.js";
import type { Finish, Theme } from "./theme.js";

/** Surfaces melt into the background from 1 to 1.8 half-sizes away from x, y. */
export interface FadeArea {
  readonly x: number;
  readonly y: number;
  readonly halfWidth: number;
  readonly halfHeight: number;
  /** For a floor under a y that points up: `y` and `halfHeight` then run along z. */
  readonly isLevel?: boolean;
  /** Under a `Sky`: they melt into its haze instead, which is whole at one half-size all round. */
  readonly isHaze?: boolean;
}

export const backgroundOf = (theme: Theme, area: FadeArea | undefined): number =>
  area?.isHaze ? theme.haze : theme.background;

/** The stage's materials. They outlive scenes, so that a switch compiles no shader again. */
export class Materials {
  /** For the geometry that a `Modeller` makes. The second mirrors nothing. */
  readonly solid = new MeshStandardMaterial({ vertexColors: true });
  readonly matte = new MeshStandardMaterial({ vertexColors: true });
  /** Adds its vertex colours to the picture: flames, beams and holograms. */
  readonly flame = new MeshBasicMaterial({
    vertexColors: true,
    transparent: true,
    blending: AdditiveBlending,
    depthWrite: false,
    side: DoubleSide,
    forceSinglePass: true,
  });
  /** Unlit and never too far to be drawn. Its triangles cover each other in their order. */
  readonly backdrop = new MeshBasicMaterial({
    vertexColors: true,
    depthWrite: false,
    side: DoubleSide,
  });
  private readonly uniforms = {
    skyColor: { value: new Color() },
    horizonColor: { value: new Color() },
    groundColor: { value: new Color() },
    rimColor: { value: new Color() },
    upIsZ: { value: true },
    fadeIsLevel: { value: false },
    fadeIsHaze: { value: false },
    fadeArea: { value: new Vector4() },
    fadeColor: { value: new Color() },
  };
  private readonly shared: readonly Material[] = [
    this.solid,
    this.matte,
    this.flame,
    this.backdrop,
  ];

  constructor() {
    this.matte.defines = { ...this.matte.defines, MATTE: "" };
    this.solid.onBeforeCompile = this.matte.onBeforeCompile = (shader) => {
      this.light(shader);
      readFinishes(shader);
    };
    this.backdrop.onBeforeCompile = keepInRange;
  }

  /** A material for plain geometry. It belongs to the content that asks for it. */
  plain({ color, roughness = 0.8, metalness = 0, glow = 0 }: Finish, map?: Texture) {
    const material = new MeshStandardMaterial({ color, roughness, metalness, map: map ?? null });
    material.emissive.set(color).multiplyScalar(glow);
    if (roughness >= MATTE_ROUGHNESS) material.defines = { ...material.defines, MATTE: "" };
    material.onBeforeCompile = (shader) => this.light(shader);
    return material;
  }

  setSurroundings(theme: Theme, up: "y" | "z", area: FadeArea | undefined): void {
    const { x = 0, y = 0, halfWidth = Infinity, halfHeight = Infinity } = area ?? {};
    const { uniforms } = this;
    for (const name of ["sky", "horizon", "ground", "rim"] as const) {
      uniforms[`${name}Color`].value.set(theme[name]);
    }
    uniforms.upIsZ.value = up === "z";
    uniforms.fadeIsLevel.value = area?.isLevel ?? false;
    uniforms.fadeIsHaze.value = area?.isHaze ?? false;
    uniforms.fadeArea.value.set(x, y, 1 / halfWidth, 1 / halfHeight);
    // The fade comes last, so it works in display colours.
    uniforms.fadeColor.value.set(backgroundOf(theme, area)).convertLinearToSRGB();
  }

  /** Moves the area that has not faded, for a floor with no end. */
  fadeAround(x: number, y: number, halfSize: number): void {
    this.uniforms.fadeArea.value.set(x, y, 1 / halfSize, 1 / halfSize);
  }

  private light(shader: Shader): void {
    Object.assign(shader.uniforms, this.uniforms);
    shade(shader);
  }

  /** Frees what a tree of objects holds on the GPU, but for the shared materials. */
  release(root: Object3D): void {
    root.removeFromParent();
    root.traverse((object) => {
      if (object instanceof InstancedMesh) object.dispose();
      const { geometry, material } = object as Partial<Mesh>;
      geometry?.dispose();
      for (const own of [material].flat()) {
        if (!(own instanceof Material) || this.shared.includes(own)) continue;
        for (const value of Object.values(own)) if (value instanceof Texture) value.dispose();
        own.dispose();
      }
    });
  }

  dispose(): void {
    for (const material of this.shared) material.dispose();
  }
}
