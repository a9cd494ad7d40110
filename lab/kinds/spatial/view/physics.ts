/** Velocities and joint loads: drawn over the bodies, and read out for the inspector. */
import type { SpatialInspection, SpatialLooks } from "worldfork";
import type { Drawing } from "../../../render/content.js";
import { cssColor, mixColors, SIGNALS } from "../../../render/theme.js";
import type { LegendEntry, Reading } from "../../../render/view.js";

/** An arrow reaches where its body will be in this time, s. */
const ARROW_SECONDS = 0.25;
const MARK_PIXELS = 5;

function loadColor(share: number): number {
  const { good, middling, bad } = SIGNALS;
  return share < 0.5
    ? mixColors(good, middling, 2 * share)
    : mixColors(middling, bad, 2 * share - 1);
}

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
    const color = loadColor(Math.min(1, force / (looks.jointStrengths[index] ?? most)));
    marks
      .disc(anchor[0], anchor[1], anchor[2], MARK_PIXELS / drawing.pixelsPerMetre, color, 1)
      .facing();
  }
}

export function legendOf({ things }: SpatialLooks): LegendEntry[] {
  const { good, middling, bad, velocity } = SIGNALS;
  const entries: LegendEntry[] = [
    { layer: "physics", label: "Velocity", colors: [cssColor(velocity)] },
  ];
  if (things.joints.length > 0)
    entries.push({
      layer: "physics",
      label: "Joint load",
      colors: [good, middling, bad].map(cssColor),
    });
  return entries;
}

export function readingsOf(looks: SpatialLooks, world: SpatialInspection, body: number): Reading[] {
  const state = world.bodies[body];
  if (!state?.present) return [];
  const { mass, owner, type } = looks.bodies[body];
  const readings: Reading[] = [
    ...(type === "dynamic" ? [{ label: "Mass", value: mass, unit: "kg" }] : []),
    { label: "Height", value: state.y, unit: "m" },
    { label: "Speed", value: Math.hypot(state.vx, state.vy, state.vz), unit: "m/s" },
    { label: "Spin", value: Math.hypot(state.wx, state.wy, state.wz), unit: "rad/s" },
  ];
  for (const [index, { intact, force, torque }] of world.joints.entries()) {
    if (!intact || !looks.jointBodies[index].includes(body)) continue;
    const { name } = looks.things.joints[index];
    readings.push(
      { label: `${name} force`, value: force, unit: "N" },
      { label: `${name} torque`, value: torque, unit: "N·m" },
    );
  }
  const entryIn = (key: "ropes" | "ragdolls" | "vehicles") =>
    looks.things[key].findIndex(({ name }) => name === owner);
  const [rope, ragdoll] = [world.ropes[entryIn("ropes")], world.ragdolls[entryIn("ragdolls")]];
  if (rope) readings.push({ label: "Greatest tension", value: rope.tension, unit: "N" });
  if (ragdoll)
    readings.push({ label: "Widest joint gap", value: 1000 * ragdoll.jointError, unit: "mm" });
  const vehicle = world.vehicles[entryIn("vehicles")];
  if (vehicle) {
    readings.push(
      { label: "Engine", value: vehicle.rpm, unit: "rpm" },
      { label: "Gear", value: vehicle.gear, unit: "" },
      {
        label: "Most skid",
        value: 100 * Math.max(...vehicle.wheels.map(({ skid }) => skid)),
        unit: "%",
      },
      { label: "Engine damage", value: 100 * vehicle.damage.engine, unit: "%" },
    );
  }
  return readings;
}
