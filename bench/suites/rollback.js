/**
 * A frame of a game that rolls back 8 frames in each: one restore, 8 snapshots and 9 steps. It has
 * 200 props, most of them asleep, two characters that shoot, and a car.
 */
import { Random } from "worldfork";
import { createWorld } from "worldfork/spatial";
import { ofTimes, row, timeOf } from "../measure.js";
import { fromRelease } from "../peers/release.js";

const DEPTH = 8;
const FRAMES = 120;
const SHOT_FRAMES = 20;
const WARM_UP = 4;
const [CELLS, SIDE] = [256, 128];

const hills = (x, z) => 0.8 * Math.sin(x / 9) * Math.cos(z / 7);

function terrain() {
  const at = (index) => (index / CELLS - 0.5) * SIDE;
  const [vertices, triangles] = [[], []];
  for (let j = 0; j <= CELLS; j++) {
    for (let i = 0; i <= CELLS; i++) {
      const corner = vertices.push([at(i), hills(at(i), at(j)), at(j)]) - 1;
      const next = corner + CELLS + 1;
      if (i < CELLS && j < CELLS)
        triangles.push([corner, next, corner + 1], [corner + 1, next, next + 1]);
    }
  }
  return { kind: "mesh", vertices, triangles };
}

const random = new Random(7);
/** [frame][player]. Each holds a direction for 16 frames. */
const INPUTS = [];
for (let frame = 0; frame < FRAMES; frame++) {
  INPUTS.push(
    [0, 1].map((player) => ({
      side: frame % 16 ? INPUTS[frame - 1][player].side : 2 * random.uniform() - 1,
      jump: random.uniform() < 0.03,
      fire: random.uniform() < 0.15,
    })),
  );
}

/** Returns a function that plays all frames, and gives the milliseconds of one. */
async function game(create, ground) {
  const world = await create();
  world.bodies.create({ type: "fixed", colliders: [ground] });
  for (let i = 0; i < 200; i++) {
    const [x, z] = [((i % 20) - 10) * 1.5, Math.floor(i / 20) * 1.5 + 0.5];
    const shape =
      i % 4
        ? { kind: "box", size: [0.6, 0.6, 0.6] }
        : { kind: "cylinder", radius: 0.3, height: 0.8 };
    const colliders = [{ shape, density: 200, collision_events: i % 10 === 0 }];
    world.bodies.create({ position: [x, hills(x, z) + 0.6, z], colliders });
  }
  const players = [-3, 3].map((x) =>
    world.characters.create({ position: [x, hills(x, -2) + 1, -2] }),
  );
  const car = world.vehicles.create({ position: [0, hills(0, -8) + 0.8, -8], damage: {} });
  for (let i = 0; i < 90; i++) world.step();

  const shoot = (player, side) => {
    const [x, y, z] = world.characters.state(player).position;
    const colliders = [{ shape: { kind: "sphere", radius: 0.1 }, collision_events: true }];
    const start = { position: [x, y + 0.3, z + 0.7], velocity: [5 * side, 1, 20] };
    return { body: world.bodies.create({ ...start, ccd: true, colliders }), born: world.frame };
  };
  const tick = (shots, inputs) => {
    const kept = shots.filter(({ born }) => world.frame - born < SHOT_FRAMES);
    for (const shot of shots) if (!kept.includes(shot)) world.bodies.remove(shot.body);
    for (const [index, { side, jump, fire }] of inputs.entries()) {
      world.characters.move(players[index], { velocity: [3 * side, 0, 3], jump });
      if (fire) kept.push(shoot(players[index], side));
    }
    world.vehicles.setInput(car, { throttle: 0.7, steer: 0.3 * inputs[1].side });
    world.step();
    world.drainEvents();
    return kept;
  };
  const ring = [{ snapshot: world.snapshot(), shots: [] }];
  const play = () => {
    for (let now = DEPTH; now < FRAMES; now++) {
      const from = now - DEPTH;
      world.restore(ring[from].snapshot);
      let { shots } = ring[from];
      for (let frame = from; frame <= now; frame++) {
        if (frame > from) ring[frame] = { snapshot: world.snapshot(), shots };
        shots = tick(shots, INPUTS[frame]);
      }
      if (from > 0) ring[from] = undefined;
    }
  };
  return () => timeOf(play) / (FRAMES - DEPTH);
}

export default async function* ({ timing }) {
  const release = await fromRelease("spatial/index.js");
  const flat = { shape: { kind: "box", size: [SIDE, 0.2, SIDE] }, position: [0, -1, 0] };
  const level = { shape: terrain() };
  const games = [
    await game(createWorld, flat),
    await game(createWorld, level),
    await game(release.createWorld, flat),
  ];
  const times = games.map(() => []);
  for (let turn = 0; turn < WARM_UP + timing.samples; turn++) {
    for (const [index, play] of games.entries()) times[index].push(play());
  }
  const [box, large, released] = times.map((all) => ofTimes(all.slice(WARM_UP)));
  const unit = "ms/frame";
  yield row(
    "rollback on a box",
    unit,
    box,
    { name: "first release", ...released },
    { atMost: 0.6 },
  );
  const work = "rollback on 131,072 triangles";
  yield row(work, unit, large, { name: "on a box", ...box }, { atMost: 2.5 });
  const slow = await game(release.createWorld, level);
  yield row(work, unit, large, { name: "first release", best: slow() });
}
