import { DirectionalLight, HemisphereLight, type Scene, Vector3 } from "three";
import type { CameraRig } from "./camera.js";
import type { Framing } from "./framing.js";
import type { Theme } from "./theme.js";

const SHADOW_TEXELS = 2048;
/** Things this far outside the picture still cast shadows into it, m. */
const SHADOW_MARGIN = 4;

/** Light from the sky, and a sun whose shadows cover what the camera sees. */
export class Lighting {
  private readonly sun = new DirectionalLight(0xffffff, 2.9);
  private readonly towardsSun = new Vector3();
  private readonly across = new Vector3();
  private readonly along = new Vector3();
  private readonly sky = new HemisphereLight(0xffffff, 0xffffff, 1.6);

  constructor(scene: Scene) {
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(SHADOW_TEXELS);
    scene.add(this.sun, this.sun.target, this.sky);
  }

  set(theme: Theme, { up, sun }: Framing): void {
    this.towardsSun.fromArray(sun ?? (up === "z" ? [-0.55, -0.4, 0.75] : [-0.4, 0.8, 0.5]));
    this.towardsSun.normalize();
    this.across.crossVectors(this.sun.up, this.towardsSun).normalize();
    this.along.crossVectors(this.towardsSun, this.across);
    this.sky.position.fromArray(up === "z" ? [0.3, 0.2, 1] : [0.2, 1, 0.4]);
    this.sky.color.set(theme.sky);
    this.sky.groundColor.set(theme.horizon).multiplyScalar(0.5);
    this.sun.color.set(theme.sun);
  }

  /** The reach grows in steps and the centre moves by whole texels, so shadows do not shimmer. */
  update(rig: CameraRig): void {
    const { shadow, target, position } = this.sun;
    const seen = (0.62 * rig.size.length()) / rig.pixelsPerMetre;
    const margin = SHADOW_MARGIN * (rig.framing.scale ?? 1);
    const reach = 1.25 ** Math.ceil(Math.log(seen + margin) / Math.log(1.25));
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
    this.sun.dispose();
  }
}
