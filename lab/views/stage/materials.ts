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
  type WebGLProgramParametersWithUniforms,
} from "three";
import type { Finish } from "./theme.js";

/** Surfaces melt into the background from 1 to 1.6 half-sizes away from x, y. */
export interface FadeArea {
  readonly x: number;
  readonly y: number;
  readonly halfWidth: number;
  readonly halfHeight: number;
}

type Shader = WebGLProgramParametersWithUniforms;

const after = (source: string, chunk: string, code: string): string =>
  source.replace(`#include <${chunk}>`, `$&\n${code}`);

/** Reads roughness, metalness, glow and paint from each vertex, so a whole model is one draw call. */
function readFinishes(shader: Shader): void {
  shader.vertexShader = `attribute vec4 finish; varying vec3 vFinish;\n${after(
    shader.vertexShader,
    "color_vertex",
    "vFinish = finish.xyz; vColor.rgb = mix(color.rgb, vColor.rgb, finish.w);",
  )}`;
  shader.fragmentShader = `varying vec3 vFinish;\n${after(
    shader.fragmentShader,
    "metalnessmap_fragment",
    `roughnessFactor = vFinish.x;
    metalnessFactor = vFinish.y;
    totalEmissiveRadiance = diffuseColor.rgb * vFinish.z;
    diffuseColor.rgb *= 1.0 - 0.8 * min(vFinish.z, 1.0);`,
  )}`;
}

/** The stage's materials. They outlive scenes, so that a switch compiles no shader again. */
export class Materials {
  /** For the geometry that a `Modeller` makes. */
  readonly solid = new MeshStandardMaterial({ vertexColors: true });
  /** Adds its vertex colours to the picture: flames, beams and holograms. */
  readonly flame = new MeshBasicMaterial({
    vertexColors: true,
    transparent: true,
    blending: AdditiveBlending,
    depthWrite: false,
    side: DoubleSide,
    forceSinglePass: true,
    toneMapped: false,
  });
  private readonly fade = {
    fadeArea: { value: new Vector4() },
    fadeColor: { value: new Color() },
  };

  constructor() {
    this.solid.onBeforeCompile = (shader) => {
      readFinishes(shader);
      this.addFade(shader);
    };
  }

  /** A material for plain geometry. It belongs to the content that asks for it. */
  plain({ color, roughness = 0.8, metalness = 0, glow = 0 }: Finish, map?: Texture) {
    const material = new MeshStandardMaterial({ color, roughness, metalness, map: map ?? null });
    material.emissive.set(color).multiplyScalar(glow);
    material.onBeforeCompile = (shader) => this.addFade(shader);
    return material;
  }

  setFade(background: number, area: FadeArea | undefined): void {
    const { x = 0, y = 0, halfWidth = Infinity, halfHeight = Infinity } = area ?? {};
    this.fade.fadeArea.value.set(x, y, 1 / halfWidth, 1 / halfHeight);
    // The fade comes after tone mapping, so it works in display colours.
    this.fade.fadeColor.value.set(background).convertLinearToSRGB();
  }

  private addFade(shader: Shader): void {
    Object.assign(shader.uniforms, this.fade);
    shader.vertexShader = `uniform vec4 fadeArea; varying vec2 vFade;\n${after(
      shader.vertexShader,
      "project_vertex",
      "vFade = (((mvPosition - viewMatrix[3]) * viewMatrix).xy - fadeArea.xy) * fadeArea.zw;",
    )}`;
    shader.fragmentShader = `uniform vec3 fadeColor; varying vec2 vFade;\n${after(
      shader.fragmentShader,
      "colorspace_fragment",
      `float away = sqrt(length(vFade * vFade));
      gl_FragColor.rgb = mix(gl_FragColor.rgb, fadeColor, smoothstep(1.0, 1.6, away));`,
    )}`;
  }

  /** Frees what a tree of objects holds on the GPU, but for the shared materials. */
  release(root: Object3D): void {
    root.removeFromParent();
    root.traverse((object) => {
      if (object instanceof InstancedMesh) object.dispose();
      const { geometry, material } = object as Partial<Mesh>;
      geometry?.dispose();
      for (const own of [material].flat()) {
        if (!(own instanceof Material) || own === this.solid || own === this.flame) continue;
        for (const value of Object.values(own)) if (value instanceof Texture) value.dispose();
        own.dispose();
      }
    });
  }

  dispose(): void {
    this.solid.dispose();
    this.flame.dispose();
  }
}
