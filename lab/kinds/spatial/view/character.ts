import { CapsuleGeometry, type Color, Group, Mesh } from "three";
import type { SpatialInspection } from "worldfork";
import type { Materials } from "../../../render/materials.js";
import type { BodyLooks } from "./shapes.js";

/** A capsule whose top comes down as it crouches, with a visor where it looks. */
export class CharacterModel extends Group {
  private readonly trunk: Mesh;
  private readonly visor: Mesh;
  private readonly radius: number;
  /** Of the capsule's straight part, when it stands upright. */
  private readonly height: number;
  private crouch = 0;

  constructor({ colliders: [{ shape }] }: BodyLooks, color: Color, materials: Materials) {
    super();
    const { radius = 0, height = 0 } = shape as { radius?: number; height?: number };
    [this.radius, this.height] = [radius, height];
    const paint = materials.plain({ color: color.getHex(), roughness: 0.45, metalness: 0.1 });
    this.trunk = new Mesh(this.capsule(), paint);
    this.trunk.castShadow = this.trunk.receiveShadow = true;
    const band = new CapsuleGeometry(0.36 * radius, 0.8 * radius, 4, 12)
      .rotateZ(Math.PI / 2)
      .translate(0, height / 2, 0.74 * radius);
    const glass = materials.plain({ color: 0x141c2b, roughness: 0.15, metalness: 0.6 });
    this.visor = new Mesh(band, glass);
    this.add(this.trunk, this.visor);
  }

  setStance({ facing, crouch = 0 }: SpatialInspection["characters"][number]): void {
    this.rotation.y = facing;
    if (crouch === this.crouch) return;
    this.crouch = crouch;
    this.visor.position.y = -crouch;
    this.trunk.geometry.dispose();
    this.trunk.geometry = this.capsule();
  }

  private capsule(): CapsuleGeometry {
    const { radius, height, crouch } = this;
    return new CapsuleGeometry(radius, height - crouch, 6, 14).translate(0, -crouch / 2, 0);
  }
}
