/** What changes shape in a 3D scene: destructibles, cloth, vehicles, and where characters look. */
import { Box3, CapsuleGeometry, Color, DoubleSide, Group, Mesh } from "three";
import type { SpatialInspection, SpatialLooks } from "worldfork";
import type { Pose } from "worldfork/spatial";
import { ChunkMesh, ClothMesh } from "worldfork/three";
import type { Materials } from "../../../render/materials.js";
import type { Theme } from "../../../render/theme.js";
import { carModel } from "./car.js";

/** Cut faces are paler than a weathered surface. */
const FRESH = new Color(0xd8d2c8);

function poseOf({ x, y, z, qx, qy, qz, qw }: SpatialInspection["bodies"][number]): Pose {
  return { position: [x, y, z], rotation: [qx, qy, qz, qw] };
}

/** A band across the face of a capsule that looks along +Z. */
function visorGeometry({ colliders: [{ shape }] }: SpatialLooks["bodies"][number]) {
  const { radius = 0, height = 0 } = shape as { radius?: number; height?: number };
  return new CapsuleGeometry(0.36 * radius, 0.8 * radius, 4, 12)
    .rotateZ(Math.PI / 2)
    .translate(0, height / 2, 0.74 * radius);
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
    for (const [index, { name }] of things.characters.entries()) {
      const body = bodyOf(name);
      const glass = materials.plain({ color: 0x141c2b, roughness: 0.15, metalness: 0.6 });
      const visor = new Mesh(visorGeometry(bodies[body]), glass);
      this.add(visor, (world) => {
        visor.position.set(...poseOf(world.bodies[body]).position);
        visor.rotation.y = world.characters[index].facing;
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
