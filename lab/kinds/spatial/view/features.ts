/** What changes shape in a 3D scene: destructibles, cloth, vehicles, and characters. */
import { Box3, Color, DoubleSide, Group, type Mesh } from "three";
import type { SpatialInspection, SpatialLooks } from "worldfork";
import type { Pose } from "worldfork/spatial";
import { ChunkMesh, ClothMesh } from "worldfork/three";
import type { Materials } from "../../../render/materials.js";
import type { Theme } from "../../../render/theme.js";
import { carModel } from "./car.js";
import { CharacterModel } from "./character.js";

/** Cut faces are paler than a weathered surface. */
const FRESH = new Color(0xd8d2c8);

function poseOf({ x, y, z, qx, qy, qz, qw }: SpatialInspection["bodies"][number]): Pose {
  return { position: [x, y, z], rotation: [qx, qy, qz, qw] };
}

export class FeatureMeshes {
  readonly root = new Group();
  /** Around the destructibles and the cloth, in their own axes: a hint for a scene with no camera. */
  readonly bounds = new Box3();
  private readonly updates: ((world: SpatialInspection) => void)[] = [];

  constructor({ things, bodies }: SpatialLooks, theme: Theme, materials: Materials) {
    const paint = (color?: string) => new Color(color ?? theme.finishes.shell.color);
    const bodyOf = (owner: string) => bodies.findIndex((body) => body.owner === owner);

    for (const [index, { color, looks }] of things.destructibles.entries()) {
      const [outer, inner] = [paint(color), paint(color).lerp(FRESH, 0.35)].map((each) =>
        materials.plain({ color: each.getHex(), roughness: 0.9 }),
      );
      const mesh = new ChunkMesh(looks, outer, inner);
      this.add(mesh, (world) => mesh.setPoses(world.destructibles[index].chunks));
    }
    for (const [index, { color, looks }] of things.cloth.entries()) {
      const material = materials.plain({
        color: paint(color).getHex(),
        roughness: 0.9,
        glow: 0.12,
      });
      const mesh = new ClothMesh(looks, Object.assign(material, { side: DoubleSide }));
      // A sheet with no thickness would shade itself in stripes.
      mesh.receiveShadow = false;
      this.add(mesh, (world) => mesh.setPositions(world.cloth[index].positions));
    }
    for (const [index, { name, color, looks }] of things.vehicles.entries()) {
      const [model, body] = [carModel(looks, paint(color), materials), bodyOf(name)];
      this.add(model, (world) => {
        const pose = poseOf(world.bodies[body]);
        model.position.set(...pose.position);
        model.quaternion.set(...pose.rotation);
        model.setShape(world.vehicles[index], pose);
      });
    }
    for (const [index, { name, color }] of things.characters.entries()) {
      const body = bodyOf(name);
      const model = new CharacterModel(bodies[body], paint(color), materials);
      this.add(model, (world) => {
        model.position.set(...poseOf(world.bodies[body]).position);
        model.setStance(world.characters[index]);
      });
    }
  }

  update(world: SpatialInspection): void {
    for (const update of this.updates) update(world);
  }

  private add(object: Mesh | Group, update: (world: SpatialInspection) => void): void {
    if (object instanceof ChunkMesh || object instanceof ClothMesh)
      this.bounds.expandByObject(object);
    this.root.add(object);
    this.updates.push(update);
  }
}
