/** Velocities and joint loads: drawn over the bodies, and read out for the inspector. */
import type { SpatialInspection, SpatialLooks } from "worldfork";
import type { Drawing } from "../../../render/content.js";
import { alarmColor, SIGNALS } from "../../../render/theme.js";
import type { LegendEntry, Reading } from "../../../render/view.js";
import { words } from "../../../ui/format.js";

/** An arrow reaches where its body will be in this time, s. */
const ARROW_SECONDS = 0.25;
const MARK_PIXELS = 5;

export function drawPhysics(looks: SpatialLooks, world: SpatialInspection, drawing: Drawing): void {
  const { lines, marks, layers } = drawing;
  if (!layers.physics) return;
  lines.pen(SIGNALS.velocity, 1.5);
  for (const { x, y, z, vx, vy, vz } of world.bodies) {
    lines.arrow(x, y, z, ARROW_SECONDS * vx, ARROW_SECONDS * vy, ARROW_SECONDS * vz, 0.15);
  }
  let most = 1;
  for (const { force } of world.joints) most = Math.max(most, force);
  for (let index = 0; index < world.joints.length; index++) {
    const { intact, anchor, force } = world.joints[index];
    if (!intact) continue;
    const color = alarmColor(Math.min(1, force / (looks.jointStrengths[index] ?? most)));
    marks
      .disc(anchor[0], anchor[1], anchor[2], MARK_PIXELS / drawing.pixelsPerMetre, color, 1)
      .facing();
  }
}

export function legendOf({ things }: SpatialLooks): LegendEntry[] {
  const velocity: LegendEntry = ["physics", "Velocity", SIGNALS.velocity];
  const load: LegendEntry = ["physics", "Joint load", ...[0, 0.5, 1].map(alarmColor)];
  return things.joints.length > 0 ? [velocity, load] : [velocity];
}

export function readingsOf(looks: SpatialLooks, world: SpatialInspection, body: number): Reading[] {
  const state = world.bodies[body];
  if (!state?.present) return [];
  const { mass, owner, type } = looks.bodies[body];
  const readings: Reading[] = [
    ...(type === "dynamic" ? [["Mass", mass, "kg"] as const] : []),
    ["Height", state.y, "m"],
    ["Speed", Math.hypot(state.vx, state.vy, state.vz), "m/s"],
    ["Spin", Math.hypot(state.wx, state.wy, state.wz), "rad/s"],
  ];
  for (const [index, { intact, force, torque }] of world.joints.entries()) {
    if (!intact || !looks.jointBodies[index].includes(body)) continue;
    const { name } = looks.things.joints[index];
    readings.push([`${words(name)} force`, force, "N"], [`${words(name)} torque`, torque, "N·m"]);
  }
  const entryIn = (key: "ropes" | "ragdolls" | "vehicles") =>
    looks.things[key].findIndex(({ name }) => name === owner);
  const [rope, ragdoll] = [world.ropes[entryIn("ropes")], world.ragdolls[entryIn("ragdolls")]];
  if (rope) readings.push(["Greatest tension", rope.tension, "N"]);
  if (ragdoll) readings.push(["Widest joint gap", 1000 * ragdoll.jointError, "mm"]);
  const vehicle = world.vehicles[entryIn("vehicles")];
  if (vehicle) {
    readings.push(
      ["Engine", vehicle.rpm, "rpm"],
      ["Gear", vehicle.gear, ""],
      ["Most skid", 100 * Math.max(...vehicle.wheels.map(({ skid }) => skid)), "%"],
      ["Engine damage", 100 * vehicle.damage.engine, "%"],
    );
  }
  return readings;
}
