/** A model's geoms and sites as solids, each in its body's frame. */
import { COLOURS, type Colour } from "../../../core/canvas.js";
import { clamp } from "../../../core/math.js";
import {
  box,
  capsule,
  cylinder,
  type Mesh,
  type Solid,
  sheet,
  triangles,
} from "../../../core/raster/solids.js";
import { fromPose, vectorAt } from "../../../core/raster/transform.js";
import type {
  RobotHeightField,
  RobotLooks,
  RobotShape,
  RobotSurface,
  RobotTexture,
} from "../looks.js";

/** MuJoCo's own viewer starts with the groups up to this one. */
const LAST_SHOWN_GROUP = 2;
/** How far a plane with no end is drawn, in sizes of the model. */
const ENDLESS = 1e5;
/** A texture's mean colour is taken from about this many of its pixels. */
const TEXTURE_SAMPLES = 997;

export interface Part extends Solid {
  /** An index into `inspect().bodies`; −1 is the world. */
  readonly body: number;
}

export function isShown({ group, surface }: Pick<RobotShape, "group" | "surface">): boolean {
  return group <= LAST_SHOWN_GROUP && surface.rgba?.[3] !== 0;
}

/** From 0 to 255. */
function meanOf({ width, height, data }: RobotTexture, channel: number): number {
  const channels = data.length / (width * height);
  let sum = 0;
  for (let sample = 0; sample < TEXTURE_SAMPLES; sample++) {
    const pixel = Math.floor((sample * width * height) / TEXTURE_SAMPLES);
    sum += data[channels * pixel + (channels < 3 ? 0 : channel)];
  }
  return sum / TEXTURE_SAMPLES;
}

export function colourOf({ rgba, map }: RobotSurface, otherwise: Colour): Colour {
  if (!rgba) return otherwise;
  const level = (channel: number): number =>
    Math.round(clamp(rgba[channel], 0, 1) * (map ? meanOf(map.texture, channel) : 255));
  return (level(0) << 16) | (level(1) << 8) | level(2);
}

/** The surface, in a rim that drops to the bottom of the base. */
function terrain({ rows, columns, heights, size: [x, y, top, base] }: RobotHeightField): Mesh {
  return sheet(rows + 2, columns + 2, (i, j) => {
    const [row, column] = [clamp(i - 1, 0, rows - 1), clamp(j - 1, 0, columns - 1)];
    const isRim = row !== i - 1 || column !== j - 1;
    const z = isRim ? -base : top * heights[row * columns + column];
    return [x * ((2 * column) / (columns - 1) - 1), y * ((2 * row) / (rows - 1) - 1), z];
  });
}

function meshOf({ type, size, mesh, heightField }: RobotShape, extent: number): Mesh {
  const [a, b] = size;
  switch (type) {
    case "plane": {
      const [x, y] = [a || ENDLESS * extent, b || ENDLESS * extent];
      return sheet(2, 2, (row, column) => [column ? x : -x, row ? y : -y, 0]);
    }
    case "hfield":
      return heightField ? terrain(heightField) : triangles([], []);
    case "sphere":
      return capsule(a, 0);
    case "capsule":
      return capsule(a, b);
    case "ellipsoid": {
      const { positions, indices } = capsule(1, 0);
      const stretched = Array.from(positions, (value, at) => value * size[at % 3]);
      return triangles(stretched, indices, true);
    }
    case "cylinder":
      return cylinder(a, b);
    case "box":
      return box(vectorAt(size, 0));
    case "mesh":
      return triangles(mesh?.positions ?? [], mesh?.positionIndices ?? []);
  }
}

/** What MuJoCo's viewer shows at first. A body with nothing to show wears its collision geoms. */
export function partsOf({ geoms, sites, bodies, extent }: RobotLooks): Part[] {
  const dressed = new Set(geoms.filter(isShown).map(({ body }) => body));
  const worn = geoms.filter((geom) => isShown(geom) || (geom.collides && !dressed.has(geom.body)));
  return [...worn, ...sites.filter(isShown)].map((shape) => {
    const { type, body, surface, position, quaternion } = shape;
    const mesh = meshOf(shape, extent);
    const isFixed = bodies[body]?.isFixed ?? true;
    const isFloor = type === "plane" || type === "hfield";
    const isGround = isFloor || (body < 0 && mesh.bounds.radius > extent / 2);
    const plain = isFloor ? COLOURS.floor : isFixed ? COLOURS.body : COLOURS.limb;
    return {
      body,
      mesh,
      transform: fromPose(position, [...quaternion.slice(1), quaternion[0]]),
      // Our own squares stand in for a floor's texture, on a colour that shows shadows.
      colour: isFloor && surface.map ? plain : colourOf(surface, plain),
      opacity: surface.rgba?.[3] || 1,
      isGround,
    };
  });
}
