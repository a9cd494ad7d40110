/** A plain picture of a 3D scene: its bodies, vehicles, characters, destructibles and cloth. */
import { COLOURS, colourOf } from "../../../core/canvas.js";
import { boundsOf, box, capsule, type Solid, triangles } from "../../../core/raster/solids.js";
import { drawStage } from "../../../core/raster/stage.js";
import { compose, fromBody, fromPose, IDENTITY } from "../../../core/raster/transform.js";
import { CHUNK_WIDTH } from "../destruction/destructibles.js";
import type { SpatialScene } from "../scene/index.js";
import type { SpatialInspection } from "../scene/inspection.js";
import type { SpatialLooks } from "../scene/looks.js";
import { fromAxisAngle, Y } from "../vector.js";
import { bodySolids } from "./bodies.js";
import { cameraFor } from "./camera.js";
import { vehicleModel } from "./vehicle.js";

type Model = (world: SpatialInspection) => Solid[];

/** A model for each body. A vehicle's has its wheels, and a character's a visor where it looks. */
function bodyModels(looks: SpatialLooks): Model[] {
  const models = bodySolids(looks).map(
    (solids, body): Model =>
      ({ bodies }) => {
        const pose = fromBody(bodies[body]);
        return solids.map((solid) => ({ ...solid, transform: compose(pose, solid.transform) }));
      },
  );
  const bodyOf = (name: string): number => looks.bodies.findIndex(({ owner }) => owner === name);
  for (const [index, { name, color, looks: design }] of looks.things.vehicles.entries()) {
    const [body, model] = [bodyOf(name), vehicleModel(design, colourOf(color, COLOURS.agent))];
    models[body] = (world) => model(world.vehicles[index], fromBody(world.bodies[body]));
  }
  for (const [index, { name }] of looks.things.characters.entries()) {
    const body = bodyOf(name);
    const plain = models[body];
    models[body] = (world) => {
      const [[upright], { x, y, z }] = [plain(world), world.bodies[body]];
      const { facing, crouch = 0 } = world.characters[index];
      const [radius, , half] = upright.mesh.bounds.reach;
      const lowered = compose(fromPose([0, -crouch / 2, 0]), upright.transform);
      const trunk =
        crouch > 0
          ? { ...upright, mesh: capsule(radius, half - radius - crouch / 2), transform: lowered }
          : upright;
      const turned = fromPose([x, y, z], fromAxisAngle(Y, facing));
      const transform = compose(turned, fromPose([0, half - radius - crouch, 0.7 * radius]));
      const mesh = box([0.65 * radius, 0.25 * radius, 0.4 * radius]);
      return [trunk, { mesh, transform, colour: COLOURS.wall }];
    };
  }
  return models.map((model, body) => (world) => (world.bodies[body].present ? model(world) : []));
}

/** What has no body of its own in the scene's list: chunks and cloth. */
function looseModels({ things }: SpatialLooks): Model[] {
  const destructibles = things.destructibles.map(({ color, looks }, index): Model => {
    const meshes = looks.chunks.map((chunk) => triangles(chunk.vertices, chunk.triangles));
    const colour = colourOf(color, COLOURS.limb);
    return (world) =>
      meshes.flatMap((mesh, chunk) => {
        const at = CHUNK_WIDTH * chunk;
        const pose = world.destructibles[index].chunks.slice(at, at + CHUNK_WIDTH);
        // A fading chunk shrinks.
        const fade = pose[CHUNK_WIDTH - 1];
        return fade > 0 ? { mesh, colour, transform: fromPose(pose, pose.slice(3), fade) } : [];
      });
  });
  const cloth = things.cloth.map(({ color, looks }, index): Model => {
    const [indices, colour] = [looks.triangles.flat(), colourOf(color, COLOURS.limb)];
    return (world) => [
      { mesh: triangles(world.cloth[index].positions, indices), transform: IDENTITY, colour },
    ];
  });
  return [...destructibles, ...cloth];
}

export const draw = drawStage(({ looks }: SpatialScene, start: SpatialInspection) => {
  const [bodies, loose] = [bodyModels(looks), looseModels(looks)];
  const isFixed = (body: number): boolean => looks.bodies[body].type === "fixed";
  const lead = looks.agentBodies[0] ?? looks.bodies.findIndex((_, body) => !isFixed(body));
  const atStart = (models: Model[]): Solid[] => models.flatMap((model) => model(start));
  const cameraAt = cameraFor(looks, start, {
    moving: atStart([...bodies.filter((_, body) => !isFixed(body)), ...loose]),
    fixed: atStart(bodies.filter((_, body) => isFixed(body))),
    lead,
    radius: boundsOf(bodies[lead]?.(start) ?? []).radius,
  });
  const agent = bodies[looks.agentBodies[0]];
  const others = [...bodies, ...loose].filter((model) => model !== agent);
  return (world) => ({
    camera: cameraAt(world),
    solids: [
      ...others.flatMap((model) => model(world)),
      ...(agent?.(world) ?? []).map((solid) => ({ ...solid, showsThrough: true })),
    ],
  });
});
