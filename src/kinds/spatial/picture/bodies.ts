/** The colliders of a 3D scene as solids, each in its body's frame. */
import { COLOURS, colourOf } from "../../../core/canvas.js";
import {
  box,
  capsule,
  cylinder,
  type Mesh,
  type Solid,
  triangles,
} from "../../../core/raster/solids.js";
import { compose, fromAxes, fromPose } from "../../../core/raster/transform.js";
import { consume } from "../rapier/raw.js";
import { rawShape } from "../rapier/shapes.js";
import type { SpatialLooks } from "../scene/looks.js";
import { scale, X, Y, Z, ZERO } from "../vector.js";
import type { Shape } from "../world/shapes.js";
import { trianglesOf } from "../world/surfaces.js";

/** Round meshes lie along z, and round shapes along Y. */
const UPRIGHT = fromAxes(Z, X, Y, ZERO);
/** Beyond this many bodies each is small in the picture, so round ones get fewer sides. */
const CROWD = 400;
/** A fixed collider that is at least this wide and deep is ground, m. */
const GROUND_SIDE = 6;

function meshOf(shape: Shape, sides: number | undefined): Mesh {
  switch (shape.kind) {
    case "box":
      return box(scale(shape.size, 0.5));
    case "sphere":
      return capsule(shape.radius, 0, sides);
    case "capsule":
      return capsule(shape.radius, shape.height / 2, sides);
    case "cylinder":
      return cylinder(shape.radius, shape.height / 2, sides);
    case "cone":
      return cylinder(shape.radius, shape.height / 2, sides, 0);
    case "mesh":
    case "heightfield":
      return triangles(trianglesOf(shape).positions, trianglesOf(shape).indices);
    case "hull": {
      const hull = consume(rawShape(shape), (raw) =>
        consume(raw.convexMeshData(), ({ vertices, indices }) => triangles(vertices, indices)),
      );
      return hull ?? triangles([], []);
    }
  }
}

/** A list for each body. */
export function bodySolids({ bodies, agentBodies }: SpatialLooks): Solid[][] {
  const sides = bodies.length > CROWD ? 10 : undefined;
  return bodies.map(({ colliders, type, color }, body) =>
    colliders.map(({ shape, position, rotation, sensor }) => {
      const mesh = meshOf(shape, sides);
      const pose = fromPose(position, rotation);
      const transform = "radius" in shape ? compose(pose, UPRIGHT) : pose;
      if (sensor) return { mesh, transform, colour: colourOf(color, COLOURS.target), opacity: 0.5 };
      const [, middle] = [...mesh.bounds.reach].sort((a, b) => a - b);
      const isGround = type === "fixed" && 2 * middle >= GROUND_SIDE;
      const still = isGround ? COLOURS.floor : COLOURS.body;
      const moving = agentBodies.includes(body) ? COLOURS.agent : COLOURS.limb;
      const colour = colourOf(color, type === "fixed" ? still : moving);
      return { mesh, transform, colour, isGround };
    }),
  );
}
