import { expect, test } from "vitest";
import { loadScene } from "worldfork";
import { createWorld, fracture } from "worldfork/spatial";
import { COMMANDS } from "../../dist/kinds/spatial/scene/schema.js";
import { errorOf } from "../support/errors.js";
import { textOf } from "../support/project.js";
import { open } from "../support/worlds.js";
import { box, flooredWorld } from "./support.js";

const STRAY = { stray: 1 };
const anchorOf = (section) => section.split("\n")[0].toLowerCase().replaceAll(" ", "-");

/** The text of each page, or section of one, that an error's hint names. */
function docsOf({ hint }) {
  const texts = [...hint.matchAll(/(docs\/[\w-]+\.md)(?:#([\w-]+))?/g)].map(([, page, anchor]) => {
    const text = textOf(page);
    const sections = text.split(/^#+ /m);
    return anchor ? sections.find((section) => anchorOf(section) === anchor) : text;
  });
  return texts.join("\n");
}

test("the error of each command names the section that describes it", async () => {
  const batch = await open("crane");
  const commands = COMMANDS.map(({ tag }) => ({ type: tag, ...STRAY }));
  for (const command of [...commands, { type: "vehicle.repair", vehicle: "nobody" }])
    expect(docsOf(errorOf(() => batch.command(command, 0)))).toContain(`| \`${command.type}\` |`);
});

test("the error of each description names the section that has its keys", async () => {
  const { world, floor } = await flooredWorld();
  const { bodies, colliders, joints, ragdolls, characters, vehicles, cloth } = world;
  const hinge = joints.create(null, floor, { kind: "revolute" });
  const wall = world.destructibles.create({ asset: await fracture(box(1)) });
  const sheet = cloth.create({ shape: { kind: "grid", size: [1, 1] } });
  const calls = {
    max_events: () => createWorld(STRAY),
    ballast: () => bodies.create(STRAY),
    capsule: () => bodies.create({ colliders: [{ shape: box(0) }] }),
    sensor: () => colliders.create(floor, { shape: box(1), ...STRAY }),
    rolling_resistance: () => colliders.setSurface(bodies.colliders(floor)[0], STRAY),
    break_torque: () => joints.create(null, floor, STRAY),
    stiffness: () => joints.setMotor(hinge, STRAY),
    exclude: () => world.queries.pointOverlap([0, 0, 0], { layers: ["stray"] }),
    skeleton: () => ragdolls.create(STRAY),
    recover_time: () => ragdolls.hit(ragdolls.create(), STRAY),
    sag: () => world.ropes.create(STRAY),
    period: () => world.platforms.create(STRAY),
    coyote_time: () => characters.create(STRAY),
    jump_speed: () => characters.move(characters.create(), STRAY),
    center_of_mass: () => vehicles.create(STRAY),
    handbrake: () => vehicles.setInput(vehicles.create(), STRAY),
    damage: () => vehicles.damage(vehicles.create(), STRAY),
    relax_iterations: () => fracture(box(1), STRAY),
    restitution: () => world.destructibles.create(STRAY),
    radial_impulse: () => world.destructibles.damage(wall, STRAY),
    gusts: () => cloth.create(STRAY),
    pins: () => cloth.pin(sheet, 0, STRAY),
    torque_curve: () => loadScene({ kind: "spatial", vehicles: [{ mass: 0 }] }),
    attach_start: () => loadScene({ kind: "spatial", ropes: [{}] }),
  };
  for (const [key, call] of Object.entries(calls)) {
    const error = await Promise.resolve()
      .then(call)
      .catch((thrown) => thrown);
    expect(docsOf(error), error.hint).toContain(`\`${key}\``);
  }
});
