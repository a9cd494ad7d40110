/** A plain picture of a robot: its geoms and sites, flexes, tendons and targets. */
import { COLOURS } from "../../../core/canvas.js";
import type { Camera } from "../../../core/raster/camera.js";
import { capsule, rod, type Solid, sheet, triangles } from "../../../core/raster/solids.js";
import { drawStage } from "../../../core/raster/stage.js";
import { compose, fromBody, fromPose, IDENTITY, vectorAt } from "../../../core/raster/transform.js";
import type { RobotInspection } from "../inspection.js";
import type { RobotFlex, RobotLooks } from "../looks.js";
import type { RobotScene } from "../scene.js";
import { cameraFor, floorOf } from "./camera.js";
import { colourOf, isShown, type Part, partsOf } from "./shapes.js";

/** In camera distances: the radius of a target's ball, and the least radius of a cord. */
const [TARGET_RADIUS, CORD_RADIUS] = [0.012, 0.0016];
/** Half the side of a floor that we add, in camera distances. */
const BACKDROP = 1e4;
/** Numbers for each piece in `inspect().tendons`. */
const TENDON_WIDTH = 7;

function placed(parts: readonly Part[], { bodies }: RobotInspection): Part[] {
  return parts.map((part) =>
    part.body < 0
      ? part
      : { ...part, transform: compose(fromBody(bodies[part.body]), part.transform) },
  );
}

function flexSolids(flex: RobotFlex, { flexes }: RobotInspection, thinnest: number): Solid[] {
  const { firstVertex, vertexCount, indices, corners } = flex;
  const points = flexes.slice(3 * firstVertex, 3 * (firstVertex + vertexCount));
  const colour = colourOf(flex.surface, COLOURS.limb);
  if (corners === 3) return [{ mesh: triangles(points, indices), transform: IDENTITY, colour }];
  const end = (at: number) => vectorAt(points, indices[at]);
  return Array.from({ length: indices.length / 2 }, (_, piece) =>
    rod(end(2 * piece), end(2 * piece + 1), Math.max(flex.radius, thinnest), colour),
  );
}

function tendonSolids(looks: RobotLooks, { tendons }: RobotInspection, thinnest: number): Solid[] {
  const solids: Solid[] = [];
  for (let at = 0; at < tendons.length; at += TENDON_WIDTH) {
    const [tendon, ends] = [looks.tendons[tendons[at]], tendons.slice(at + 1, at + TENDON_WIDTH)];
    if (!isShown(tendon)) continue;
    const [radius, colour] = [
      Math.max(tendon.radius, thinnest),
      colourOf(tendon.surface, COLOURS.wall),
    ];
    solids.push(rod(vectorAt(ends, 0), vectorAt(ends, 1), radius, colour));
  }
  return solids;
}

/**
 * A model that has no floor gets one to read its motion against. Where it stands on none, this one
 * lies well below it and can be seen through.
 */
function backdropOf(looks: RobotLooks, parts: readonly Part[], camera: Camera): Solid[] {
  if (parts.some(({ isGround }) => isGround)) return [];
  const floor = floorOf(looks, parts);
  const [side, z] = [BACKDROP * camera.distance, floor ?? camera.target[2] - camera.distance / 3];
  const mesh = sheet(2, 2, (row, column) => [column ? side : -side, row ? side : -side, z]);
  const opacity = floor === undefined ? 0.5 : 1;
  return [{ mesh, transform: IDENTITY, colour: COLOURS.floor, opacity, isGround: true }];
}

export const draw = drawStage((scene: RobotScene, start: RobotInspection) => {
  const { looks } = scene;
  const parts = partsOf(looks);
  const atStart = placed(parts, start);
  const cameraAt = cameraFor(scene, start, atStart);
  const backdrop = backdropOf(looks, atStart, cameraAt(start));
  const { distance } = cameraAt(start);
  const thinnest = CORD_RADIUS * distance;
  const ball = capsule(TARGET_RADIUS * distance, 0);
  // A mocap body that has geoms shows itself.
  const bare = scene.targets.filter(({ body }) => !parts.some((part) => part.body === body));
  return (world) => ({
    camera: cameraAt(world),
    solids: [
      ...placed(parts, world),
      ...backdrop,
      ...looks.flexes.filter(isShown).flatMap((flex) => flexSolids(flex, world, thinnest)),
      ...tendonSolids(looks, world, thinnest),
      ...bare.map(({ name }) => ({
        mesh: ball,
        transform: fromPose(world.targets[name].position),
        colour: COLOURS.pickup,
        showsThrough: true,
      })),
    ],
  });
});
