import { Box3 } from "three";
import { expect, test } from "vitest";
import { renderWorld } from "worldfork";
import { openWorld } from "worldfork/spatial";
import { DebugLines, Followers } from "worldfork/three";
import { fixture } from "../support/project.js";
import { open, owned } from "../support/worlds.js";
import {
  box,
  emptyWorld,
  expectForksAgree,
  expectNear,
  flooredWorld,
  put,
  run,
} from "./support.js";
import { AS, FIXED, STANDING, walker } from "./walkers.js";

/** The height at which a ray from above meets something. */
const topAt = (world, x) => world.queries.raycast([x, 5, 0], [0, -1, 0]).point[1];

test.each([
  [undefined, 1.08],
  [0.6, 0.6],
])("a crouch to %s lowers its head, and leaves its feet", async (crouch_height, height) => {
  const { world } = await flooredWorld();
  const { state, move } = walker(world, [0, STANDING, 0], undefined, { crouch_height });
  const upright = world.snapshot();
  move({ crouch: true });
  world.step();
  expect(state()).toMatchObject({ crouching: true, grounded: true, height });
  expectNear(state().position, [0, STANDING, 0], 1e-6);
  expectNear(topAt(world, 0), height + 0.02, 0.001);
  const ball = put(world, box(0.2), [-1, 1.5, 0], { velocity: [10, 0, 0], gravity_scale: 0 });
  await expectForksAgree(world, 10);
  expect(world.bodies.velocity(ball)).toEqual([10, 0, 0]);
  world.restore(upright);
  expectNear(topAt(world, 0), 1.82, 0.001);
});

test.each(Object.keys(AS))(
  "it passes under a low %s, and stands up only beyond it",
  async (kind) => {
    const { world } = await flooredWorld();
    put(world, AS[kind](2, 0.05, 4), [2, 1.2, 0], FIXED);
    put(world, AS[kind](20, 4, 1), [0, 2, 0.82], FIXED);
    const { state, move } = walker(world, [0, STANDING, 0], [4, 0, 0]);
    run(world, 20);
    expectNear(state().position[0], 0.68, 0.002);
    move({ crouch: true });
    run(world, 15);
    move({ crouch: false });
    run(world, 15);
    expect(state().crouching).toBe(true);
    run(world, 15);
    expect(state()).toMatchObject({ crouching: false, height: 1.8 });
    expectNear(state().position, [3.68, STANDING, 0], 0.01);
  },
);

test("its mesh and its outline crouch with it", async () => {
  const world = await emptyWorld({ gravity: [0, 0, 0] });
  const { handle, move } = walker(world, [0, 0.9, 0]);
  const [followers, lines] = [new Followers(world), new DebugLines(world)];
  const mesh = followers.body(world.characters.body(handle));
  for (const [crouch, top] of [
    [false, 1.8],
    [true, 1.08],
    [false, 1.8],
  ]) {
    move({ crouch });
    world.step();
    for (const each of [followers, lines]) each.update();
    for (const drawn of [mesh, lines]) {
      const { min, max } = new Box3().setFromObject(drawn, true);
      expectNear([min.y, max.y], [0, top], 0.03);
    }
  }
});

test("in a scene it crouches by a channel or a command, in pictures and in another scene too", async () => {
  const course = (action, character) =>
    open({
      kind: "spatial",
      bodies: [{ type: "fixed", position: [0, -0.5, 0], colliders: [{ shape: box(9, 1, 9) }] }],
      characters: [{ name: "man", position: [0, STANDING, 0], ...character }],
      agents: [{ body: "man.body", actions: [{ kind: "walk", character: "man", ...action }] }],
    });
  const top = (batch) =>
    batch.command({ type: "raycast", origin: [0, 5, 0], direction: [0, -1, 0] }).point[1];
  const batch = await course({ crouch: true });
  const picture = async () =>
    (await renderWorld(batch.scene, batch.inspect(0), { width: 64 })).pixels;
  const upright = await picture();
  batch.step([0, 0, 0, 1], 1);
  expectNear(top(batch), 1.1, 0.001);
  expect(await picture()).not.toEqual(upright);

  const other = await course({ crouch: true }, { crouch_height: 0.8 });
  other.adopt(batch.snapshot(0), 0);
  other.step([0, 0, 0, 1], 1);
  expectNear(top(other), 0.82, 0.001);

  const commanded = await course();
  expect(commanded.scene.channels).toHaveLength(3);
  commanded.command({ type: "character.move", character: "man", crouch: true });
  commanded.command({ type: "character.impulse", character: "man", impulse: [400, 0, 0] });
  commanded.step([0, 0, 0], 1);
  const state = commanded.command({ type: "character.state", character: "man" });
  expect(state.crouching).toBe(true);
  expectNear(state.knockback[0], 5, 0.2);
});

test("a character and a car that the first release saved go on, and it can crouch and be knocked", async () => {
  const file = fixture("spatial/movers.v1");
  const world = owned(await openWorld(file));
  const { characters, vehicles } = world;
  const [hero] = characters.all();
  expect(characters.state(hero)).toMatchObject({ crouching: false, squeezed: false, height: 1.8 });
  run(world, 2);
  expectNear(characters.state(hero).velocity, [1, 0, 0], 0.001);
  expectNear(vehicles.telemetry(vehicles.all()[0]).speed, 0, 0.01);
  world.restore(file);
  characters.move(hero, { crouch: true });
  characters.applyImpulse(hero, [0, 0, 400]);
  world.step();
  expect(characters.state(hero).crouching).toBe(true);
  expectNear(characters.state(hero).velocity, [1, 0, 5], 0.2);
});
