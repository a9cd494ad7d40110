/** How an arena takes over a world of another with the same parts. */
import type { Adoption } from "../../../batch/rows/model.js";
import type { Outline } from "../../../batch/rows/outline.js";
import type { RowFormat } from "../../../batch/rows/row-format.js";
import type { RowBlock } from "../../../core/batch.js";
import { canHoldCentre, WALL_CLEARANCE } from "../compile/bodies.js";
import { distanceBetween, distanceToSegment, nearestOnSegment } from "../geometry.js";
import type { ArenaSpec, BodySpec, Vec } from "../spec.js";
import type { Walls } from "../walls.js";

function outlineOf({ bodies, vehicles, tethers, pickups }: ArenaSpec): Outline {
  return {
    parts: {
      vehicle: vehicles.map(({ body, actuator }) => `${actuator.kind} on body ${body}`),
      rock: bodies.flatMap(({ cargo }, index) => (cargo ? `body ${index}` : [])),
      // What an automatic one holds is a matter of state.
      tether: tethers.map(({ a, b, automatic }) => `body ${a} to ${automatic ? "any rock" : b}`),
    },
    numbers: {
      restLength: tethers.map(({ restLength }) => restLength),
      pickupX: pickups.map(({ position }) => position[0]),
      pickupY: pickups.map(({ position }) => position[1]),
    },
  };
}

function counts(layout: readonly RowBlock[]): Record<string, number> {
  const blockOf = (name: string) => layout.find((block) => block.name === name);
  const entries = ["bodies", "vehicles", "tethers", "pickups"].map((name) => [
    `the number of ${name}`,
    blockOf(name)?.count ?? 0,
  ]);
  const vehicles = blockOf("vehicles");
  const tanks = vehicles?.fields.some(({ name }) => name === "load") ? vehicles.count : 0;
  return { ...Object.fromEntries(entries), "the number of tanks": tanks };
}

/** For a centre that lies in a wall: clear of the nearest edge, or else where the body starts. */
function wayOut(walls: Walls, point: Vec, { radius, start }: BodySpec): Vec {
  const distances = walls.edges.map(({ a, b }) => distanceToSegment(point, a, b));
  const { a, b, previous, next } = walls.edges[distances.indexOf(Math.min(...distances))];
  const [x, y] = nearestOnSegment(point, a, b);
  // In a corner, the way out lies between the normals of two edges.
  const normals = [{ a, b }, walls.edges[previous], walls.edges[next]].map(({ a, b }) => {
    const length = distanceBetween(a, b);
    return [(a[1] - b[1]) / length, (b[0] - a[0]) / length];
  });
  const [nx, ny] = normals[0];
  for (const gap of [radius + WALL_CLEARANCE, 4 * WALL_CLEARANCE]) {
    for (const [mx, my] of [[0, 0], normals[1], normals[2]]) {
      const place: Vec = [x + gap * (nx + mx), y + gap * (ny + my)];
      if (canHoldCentre(walls, place)) return place;
    }
  }
  return [start.x, start.y];
}

export function arenaAdoption(spec: ArenaSpec, walls: Walls, format: RowFormat): Adoption {
  const fit: Adoption["fit"] = (words, { restLength = [], pickupX = [], pickupY = [] }) => {
    const read = (block: string) => format.read(words, 0, block).entries();
    const write = (block: string, index: number, fields: object) =>
      format.write(words, 0, block, index, fields);

    for (const [index, { x, y }] of read("bodies")) {
      if (walls.contains([x, y])) continue;
      const place = wayOut(walls, [x, y], spec.bodies[index]);
      write("bodies", index, { x: place[0], y: place[1] });
    }
    // Only a catch sets a rest length. Until then it is the scene's.
    for (const [index, tether] of read("tethers")) {
      const ours = spec.tethers[index];
      const isUnchanged = !ours.automatic || tether.restLength === Math.fround(restLength[index]);
      if (isUnchanged) write("tethers", index, { restLength: ours.restLength });
    }
    // Likewise a pickup lies where the scene says until it has been taken.
    for (const [index, { x, y, timer }] of read("pickups")) {
      const isAtHome = x === Math.fround(pickupX[index]) && y === Math.fround(pickupY[index]);
      const place = isAtHome || !walls.contains([x, y]) ? spec.pickups[index].position : [x, y];
      const wait = Math.min(timer, Math.max(spec.dt, spec.respawnSeconds));
      write("pickups", index, { x: place[0], y: place[1], timer: wait });
    }
    const capacity = spec.tanks?.capacity ?? Infinity;
    for (const [index, { load }] of read("vehicles")) {
      if (load > capacity) write("vehicles", index, { load: capacity });
      if (load >= capacity) write("vehicles", index, { returning: 1 });
    }
  };
  return { outline: outlineOf(spec), counts, fit };
}
