/** A car that fits any chassis, with its dents, its wheels and the parts that it has lost. */

import { COLOURS, type Colour } from "../../../core/canvas.js";
import { clamp } from "../../../core/math.js";
import { box, cylinder, type Solid, sheet, triangles } from "../../../core/raster/solids.js";
import { compose, fromAxes, fromPose, type Transform } from "../../../core/raster/transform.js";
import type { SpatialInspection } from "../scene/inspection.js";
import { type Pose, scale, UNTURNED, X, Y, Z, ZERO } from "../vector.js";
import { crumple } from "../vehicles/crumple.js";
import { axleOf } from "../vehicles/model.js";
import { type Design, WHEEL_NAMES } from "../vehicles/schema.js";

/** From tail to nose, at even steps, as shares of the chassis's height. */
const ROOF = [0.66, 0.74, 0.76, 1.15, 1.25, 1.25, 1.2, 0.74, 0.72, 0.66, 0.5];
/** Around the body, as shares of its width and of the roof's height. */
// biome-ignore format: one outline
const SECTION = [[-0.47, 0], [0.47, 0], [0.47, 0.55], [0.36, 1], [0, 1], [-0.36, 1], [-0.47, 0.55]];
/** Round meshes lie along z, and an axle along X. */
const ON_AXLE = fromAxes(Y, Z, X, ZERO);

/** The first and the last row shrink to a point, which closes the ends. */
function shellOf({ size: [width, height, length] }: Design) {
  const last = ROOF.length - 1;
  return sheet(ROOF.length + 2, SECTION.length + 1, (row, column) => {
    const station = clamp(row - 1, 0, last);
    const [x, y] = station === row - 1 ? SECTION[column % SECTION.length] : [0, 0.5];
    return [width * x, height * (y * ROOF[station] - 0.5), length * (station / last - 0.5)];
  });
}

export function vehicleModel(design: Design, colour: Colour) {
  const shell = shellOf(design);
  const wheels = WHEEL_NAMES.map((name, index) => {
    const { radius, width } = axleOf(design, index);
    // The hub has three corners, so that it can be seen to turn.
    const [tyre, hub] = [cylinder(radius, width / 2), cylinder(0.7 * radius, 0.55 * width, 3)];
    return { name, tyre, hub };
  });
  return ({ wheels: poses, damage }: SpatialInspection["vehicles"][number], chassis: Transform) => {
    const place = (name: string, mount: Pose): Transform => {
      const loose = damage.loose.find((part) => part.name === name);
      const { position, rotation } = loose ?? mount;
      return loose ? fromPose(position, rotation) : compose(chassis, fromPose(position, rotation));
    };
    const body = triangles(crumple(shell.positions, damage.dents), shell.indices);
    const solids: Solid[] = [{ mesh: body, transform: chassis, colour }];
    for (const [index, { name, tyre, hub }] of wheels.entries()) {
      const transform = compose(place(name, poses[index]), ON_AXLE);
      solids.push({ mesh: tyre, transform, colour: COLOURS.wall });
      solids.push({ mesh: hub, transform, colour: COLOURS.zone });
    }
    for (const { name, size, position } of design.damage?.parts ?? []) {
      const transform = place(name, { position, rotation: UNTURNED });
      solids.push({ mesh: box(scale(size, 0.5)), transform, colour: COLOURS.zone });
    }
    return solids;
  };
}
