import {
  BackSide,
  BufferAttribute,
  Color,
  DirectionalLight,
  Mesh,
  MeshBasicMaterial,
  PMREMGenerator,
  Scene,
  SphereGeometry,
  Vector3,
  type WebGLRenderer,
  type WebGLRenderTarget,
} from "three";
import type { CameraRig } from "./camera.js";
import type { Framing } from "./content.js";
import type { Theme } from "./theme.js";

const SHADOW_TEXELS = 2048;

/** A sky with y up, and three soft lamps in it for metal to mirror. */
function paintSky(theme: Theme): SphereGeometry {
  const lamps = [
    { from: new Vector3(-0.5, 0.7, 0.5), color: theme.sun, power: 5 },
    { from: new Vector3(0.8, 0.3, -0.5), color: theme.rim, power: 4 },
    { from: new Vector3(0.5, 0.15, 0.85), color: theme.sky, power: 2.5 },
  ];
  const dome = new SphereGeometry(10, 48, 24);
  const { normal } = dome.attributes;
  const colors = new BufferAttribute(new Float32Array(3 * normal.count), 3);
  const direction = new Vector3();
  for (let i = 0; i < normal.count; i++) {
    const { y } = direction.fromBufferAttribute(normal, i);
    const pole = new Color(y > 0 ? theme.sky : theme.ground);
    const color = new Color(theme.horizon).lerp(pole, Math.abs(y) ** 0.6);
    for (const { from, color: tint, power } of lamps) {
      const strength = power * Math.exp(-((direction.angleTo(from) / 0.4) ** 4));
      color.add(new Color(tint).multiplyScalar(strength));
    }
    colors.setXYZ(i, color.r, color.g, color.b);
  }
  return dome.setAttribute("color", colors);
}

/** A sky to reflect, and a sun whose shadows cover what the camera sees. */
export class Lighting {
  private readonly sun = new DirectionalLight(0xffffff, 2.2);
  private readonly towardsSun = new Vector3();
  private readonly across = new Vector3();
  private readonly along = new Vector3();
  private sky: WebGLRenderTarget | undefined;
  private theme: Theme | undefined;

  constructor(
    private readonly renderer: WebGLRenderer,
    private readonly scene: Scene,
  ) {
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(SHADOW_TEXELS);
    this.sun.shadow.radius = 2;
    this.sun.shadow.intensity = 0.85;
    scene.environmentIntensity = 0.75;
    scene.add(this.sun, this.sun.target);
  }

  set(theme: Theme, { up, sun }: Framing): void {
    this.towardsSun.fromArray(sun ?? (up === "z" ? [-0.55, -0.4, 0.75] : [-0.4, 0.8, 0.5]));
    this.towardsSun.normalize();
    this.across.crossVectors(this.sun.up, this.towardsSun).normalize();
    this.along.crossVectors(this.towardsSun, this.across);
    this.scene.environmentRotation.x = up === "z" ? Math.PI / 2 : 0;
    this.sun.color.set(theme.sun);
    if (theme === this.theme) return;
    this.theme = theme;
    this.bake();
  }

  /** Makes the sky again, as it must be after the GPU has lost it. */
  bake(): void {
    if (!this.theme) return;
    const material = new MeshBasicMaterial({ vertexColors: true, side: BackSide });
    const dome = new Mesh(paintSky(this.theme), material);
    const generator = new PMREMGenerator(this.renderer);
    this.sky?.dispose();
    this.sky = generator.fromScene(new Scene().add(dome), 0, 1, 20, { size: 64 });
    this.scene.environment = this.sky.texture;
    this.renderer.setClearColor(this.theme.background);
    for (const used of [generator, material, dome.geometry]) used.dispose();
  }

  /** The reach grows in steps and the centre moves by whole texels, so shadows do not shimmer. */
  update(rig: CameraRig): void {
    const { shadow, target, position } = this.sun;
    const seen = (0.62 * rig.size.length()) / rig.pixelsPerMetre;
    const reach = 1.25 ** Math.ceil(Math.log(seen + 4) / Math.log(1.25));
    const texel = (2 * reach) / SHADOW_TEXELS;
    const centre = target.position.copy(rig.shown.target);
    centre.addScaledVector(this.across, -(centre.dot(this.across) % texel));
    centre.addScaledVector(this.along, -(centre.dot(this.along) % texel));
    position.copy(centre).addScaledVector(this.towardsSun, 2 * reach);
    shadow.normalBias = 2 * texel;
    const { camera } = shadow;
    camera.left = camera.bottom = -reach;
    camera.right = camera.top = reach;
    camera.far = 4 * reach;
    camera.updateProjectionMatrix();
  }

  dispose(): void {
    this.sky?.dispose();
    this.sun.dispose();
  }
}
