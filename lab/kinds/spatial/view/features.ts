/** What changes shape in a 3D scene: destructibles, cloth, vehicles, and characters. */
import { Box3, Color, Group, type Object3D } from "three";
import type { SpatialInspection, SpatialScene } from "worldfork";
import type { Pose } from "worldfork/spatial";
import { ChunkMesh, ClothMesh } from "worldfork/three";
import type { Drawing } from "../../../render/content.js";
import type { GroundMarks } from "../../../render/ground-marks.js";
import type { Materials } from "../../../render/materials.js";
import type { Theme } from "../../../render/theme.js";
import { carModel } from "./car.js";
import { drawLamps, drawWheelMarks } from "./car-effects.js";
import { CharacterMeshes } from "./character.js";
import { clothMesh } from "./cloth.js";
import { patterned, patternOf } from "./surfaces.js";

/** Cut faces are paler than a weathered surface. */
const FRESH = new Color(0xd8d2c8);

type Update = (world: SpatialInspection, drawing: Drawing) => void;

function poseOf({ x, y, z, qx, qy, qz, qw }: SpatialInspection["bodies"][number]): Pose {
  return { position: [x, y, z], rotation: [qx, qy, qz, qw] };
}

export class FeatureMeshes {
  readonly root = new Group();
  /** Around the destructibles and the cloth, in their own axes: a hint for a scene with no camera. */
  readonly bounds = new Box3();
  private readonly updates: Update[] = [];

  constructor(
    { looks: { things, bodies }, dt }: SpatialScene,
    theme: Theme,
    materials: Materials,
    ground: GroundMarks,
  ) {
    const paint = (color?: string | number) => new Color(color ?? theme.finishes.shell.color);
    const bodyOf = (owner: string) => bodies.findIndex((body) => body.owner === owner);
    const matte = (color: Color) => materials.plain({ color: color.getHex(), roughness: 0.9 });

    for (const [index, { color, look, looks }] of things.destructibles.entries()) {
      const pattern = patternOf(look);
      const outer = pattern ? patterned(materials, pattern, color) : matte(paint(color));
      const mesh = new ChunkMesh(looks, outer, matte(outer.color.clone().lerp(FRESH, 0.25)));
      this.add(mesh, (world) => mesh.setPoses(world.destructibles[index].chunks));
    }
    for (const [index, { color, looks }] of things.cloth.entries()) {
      const mesh = clothMesh(looks, paint(color), materials);
      this.add(mesh, (world) => mesh.setPositions(world.cloth[index].positions));
    }
    for (const [index, { name, color, looks }] of things.vehicles.entries()) {
      const model = carModel(looks, paint(color ?? theme.accent).getHex(), theme, materials);
      const body = bodyOf(name);
      this.add(model, (world, drawing) => {
        const [pose, telemetry] = [poseOf(world.bodies[body]), world.vehicles[index]];
        model.position.set(...pose.position);
        model.quaternion.set(...pose.rotation);
        model.setShape(telemetry, pose);
        drawLamps(model, looks, telemetry, drawing);
        drawWheelMarks(model, looks, telemetry, world.bodies[body], ground, drawing);
      });
    }
    const characters = things.characters.map(({ name, color }) => {
      const body = bodyOf(name);
      const { radius, height } = bodies[body].colliders[0].shape as {
        radius: number;
        height: number;
      };
      return { body, color: paint(color ?? theme.accent), radius, height: height + 2 * radius };
    });
    const figures = new CharacterMeshes(characters, theme, materials);
    // The world's own time, which does not run on in a pause.
    this.add(figures.root, (world, { animations }) =>
      figures.update(world, animations ? world.frame * dt : 0),
    );
  }

  update(world: SpatialInspection, drawing: Drawing): void {
    for (const update of this.updates) update(world, drawing);
  }

  private add(object: Object3D, update: Update): void {
    if (object instanceof ChunkMesh || object instanceof ClothMesh)
      this.bounds.expandByObject(object);
    this.root.add(object);
    this.updates.push(update);
  }
}
