/** Levels that need search, made from a seed: serpentines and branching mazes. */
import { agentCatalogue, Random } from "worldfork";

const { kart, rocket } = agentCatalogue();

const VEHICLES = {
  puck: { controlled: true, radius: 0.5, drag: 1, actuator: { kind: "holonomic" } },
  kart: kart.physics,
  rocket: { ...rocket.physics, angle: Math.PI / 2 },
};

const ONLY_GATES = { progress: 0, distance_squared: 0, wall_collision: 0, gate: 100 };

/** An S-shaped way of about 45 m. Only its far gate pays, and then the one at the start. */
export const THREE_ROOMS = {
  name: "Three rooms",
  size: [30, 16],
  // biome-ignore format: a ring reads best on few lines
  boundary: [
    [0, 0], [9, 0], [9, 11], [10, 11], [10, 0], [30, 0],
    [30, 16], [20, 16], [20, 5], [19, 5], [19, 16], [0, 16],
  ],
  bodies: [{ ...VEHICLES.puck, position: [4, 3] }],
  gates: [
    { position: [26, 13], radius: 1.5 },
    { position: [4, 3], radius: 1.5 },
  ],
  rewards: ONLY_GATES,
};

/** The rooms of a maze that has one way between any two, each with the room that it is entered from. */
function carve(columns, rows, random) {
  const rooms = [{ x: 0, y: 0, depth: 0 }];
  const isFree = ([x, y]) =>
    x >= 0 && x < columns && y >= 0 && y < rows && !rooms.some((r) => r.x === x && r.y === y);
  for (let room = rooms[0]; room; ) {
    const { x, y, depth } = room;
    const ways = [
      [x, y + 1],
      [x, y - 1],
      [x + 1, y],
      [x - 1, y],
    ].filter(isFree);
    const way = ways[random ? random.integer(ways.length) : 0];
    if (way) rooms.push({ x: way[0], y: way[1], depth: depth + 1, from: room });
    room = way ? rooms.at(-1) : room.from;
  }
  return rooms;
}

/** The ring round a connected set of tiles that has no islands, as tile corners. */
function outline(tiles) {
  const open = new Set(tiles.map(String));
  const next = new Map();
  for (const [x, y] of tiles) {
    if (!open.has(`${x},${y - 1}`)) next.set(`${x},${y}`, [x + 1, y]);
    if (!open.has(`${x + 1},${y}`)) next.set(`${x + 1},${y}`, [x + 1, y + 1]);
    if (!open.has(`${x},${y + 1}`)) next.set(`${x + 1},${y + 1}`, [x, y + 1]);
    if (!open.has(`${x - 1},${y}`)) next.set(`${x},${y + 1}`, [x, y]);
  }
  const ring = [[0, 0]];
  while (ring.length < next.size) ring.push(next.get(String(ring.at(-1))));
  return ring.filter((_, i) =>
    ring.at(i - 1).every((v, c) => v !== ring[(i + 1) % ring.length][c]),
  );
}

/**
 * A maze of `columns` × `rows` rooms, with corridors `width` wide; without a `seed`, a serpentine.
 * The exit is in the farthest room, and a second gate at the start.
 */
export function makeMaze({ columns, rows, width = 4, wall = 1, seed, vehicle = "puck", ...more }) {
  const rooms = carve(columns, rows, seed && new Random(seed));
  const tiles = rooms.flatMap(({ x, y, from = { x, y } }) => [
    [2 * x, 2 * y],
    [x + from.x, y + from.y],
  ]);
  const pitch = width + wall;
  const edge = (tile) => Math.floor(tile / 2) * pitch + (tile % 2) * width;
  const centre = ({ x, y }) => [x * pitch + width / 2, y * pitch + width / 2];
  const exit = rooms.reduce((far, room) => (room.depth > far.depth ? room : far));
  return {
    name: "Generated maze",
    size: [columns * pitch, rows * pitch],
    boundary: outline(tiles).map((corner) => corner.map(edge)),
    bodies: [{ ...VEHICLES[vehicle], position: centre(rooms[0]) }],
    gates: [exit, rooms[0]].map((room) => ({
      position: centre(room),
      radius: Math.min(1.5, width / 2),
    })),
    rewards: ONLY_GATES,
    ...more,
  };
}
