/** Scenes that exercise the whole engine at once. Pinned hashes depend on them, so they stay as they are. */

const hexagon = [
  [1, 0],
  [0.5, 0.9],
  [-0.5, 0.9],
  [-1, 0],
  [-0.5, -0.9],
  [0.5, -0.9],
];
const crate = [
  [-0.6, -0.6],
  [0.6, -0.6],
  [0.6, 0.6],
  [-0.6, 0.6],
];

/** In flight, and cramped: hooks, rocks that respawn, polygons on polygons, a well and a hole. */
export const quarry = {
  name: "Quarry",
  task: "harvest",
  size: [24, 18],
  boundary: [
    [1, 3],
    [8, 1],
    [12, 3],
    [22, 1],
    [23, 17],
    [1, 17],
  ],
  holes: [
    [
      [15, 9],
      [18, 10],
      [16, 13],
    ],
  ],
  environment: { flight: true },
  gravity: [{ position: [6, 12], strength: 30 }],
  bases: [{ position: [11, 5], radius: 2 }],
  bodies: [
    { position: [6, 8], angle: 1.5, controlled: true, thrust: 30 },
    {
      position: [10, 10],
      controlled: true,
      vertices: crate,
      actuator: { kind: "holonomic" },
      thrust: 25,
    },
    { position: [7, 4], cargo: true, respawn: true, vertices: hexagon, mass: 0.3 },
    { position: [10.5, 8], cargo: true, respawn: true, vertices: crate, mass: 0.2 },
    { position: [20, 6], velocity: [-30, 4], restitution: 0.8 },
  ],
  tethers: [
    { a: 0, automatic: true, hook_range: 3, break_force: 60 },
    { a: 1, automatic: true, hook_range: 3 },
  ],
};

/** On the plane: enough bodies for the grid, with karts, pickups, tanks and gates. */
export const yard = {
  name: "Yard",
  size: [20, 20],
  cargo: { capacity: 2, unload_seconds: 0.3 },
  respawn_seconds: 0.2,
  refineries: [{ position: [10, 10], radius: 7 }],
  gates: [
    { position: [5, 5], radius: 3 },
    { position: [8, 8], radius: 4 },
  ],
  pickups: Array.from({ length: 12 }, (_, i) => ({ position: [2 + 1.4 * i, 3], radius: 0.8 })),
  bodies: Array.from({ length: 64 }, (_, i) => ({
    position: [2 + 2.2 * (i % 8), 2 + 2.2 * Math.floor(i / 8)],
    velocity: [(i % 5) - 2, (i % 7) - 3],
    ...(i % 8 === 0 && { controlled: true, thrust: 40, actuator: { kind: "kart" } }),
    ...(i % 3 === 0 && { vertices: crate }),
  })),
};

/** The smallest 3D task: a ball that has to lift itself to a height. */
export const drone = {
  kind: "spatial",
  bodies: [{ name: "drone", colliders: [{ shape: { kind: "sphere", radius: 0.2 }, mass: 1 }] }],
  agents: [
    {
      body: "drone",
      actions: [{ kind: "force", body: "drone", direction: [0, 1, 0], range: [0, 20] }],
    },
  ],
  measures: [{ name: "miss", kind: "distance", body: "drone", to: [0, 5, 0] }],
  rewards: { near: { measure: "miss", weight: -1 } },
  endings: [{ measure: "miss", above: 10 }],
};
