import * as z from "zod";
import { flagField } from "../../../core/fields.js";
import { optionalPose } from "../fields.js";
import { action, component, entryFields, nameField } from "../scene/component.js";
import { targeting } from "../targets.js";
import type { Pose } from "../vector.js";
import type { World } from "../world/world.js";
import type { Vehicle } from "./model.js";
import { type Design, vehicleInputSchema, vehicleSchema } from "./schema.js";
import type { Telemetry } from "./telemetry.js";
import { blowSchema } from "./vehicles.js";

const { measure, command } = targeting("vehicle", "Vehicle");

/** Lost parts have their pose in the world in place of a handle. */
export interface VehicleInspection extends Omit<Telemetry, "damage"> {
  readonly damage: Omit<Telemetry["damage"], "loose"> & {
    readonly loose: readonly (Pose & { readonly name: string })[];
  };
}

function inspect({ vehicles: all, bodies }: World, handle: Vehicle): VehicleInspection {
  const { damage, ...telemetry } = all.telemetry(handle);
  const loose = damage.loose.map(({ name, body }) => ({ name, ...bodies.pose(body) }));
  return { ...telemetry, damage: { ...damage, loose } };
}

const drive = action(
  "drive",
  "Three channels: pedal (1 is full throttle, −1 full brake), steer (1 is right) and handbrake, which acts above 0.5.",
  {
    vehicle: nameField("Vehicle"),
    analog: flagField({ title: "Analog", description: "As in a vehicle's input." }).default(false),
  },
  (entry, names) => {
    const handle = names.find("vehicle", entry.vehicle, "vehicle");
    return {
      target: handle,
      channels: [
        { name: "pedal", low: -1, high: 1 },
        { name: "steer", low: -1, high: 1 },
        { name: "handbrake", low: 0, high: 1 },
      ],
      apply: (world, values) =>
        world.vehicles.hold(handle, {
          throttle: Math.max(0, values[0]),
          brake: Math.max(0, -values[0]),
          steer: values[1],
          handbrake: Number(values[2] > 0.5),
          clutch: 0,
          analog: entry.analog,
        }),
    };
  },
);

export const vehicles = component({
  noun: "vehicle",
  about: { title: "Vehicles", description: "Cars. The body of each is named `NAME.chassis`." },
  limit: 256,
  schema: vehicleSchema.extend(entryFields),
  build: (world, entry): Vehicle => world.vehicles.create(entry),
  parts: (world, handle) => ({ chassis: world.vehicles.body(handle) }),
  looks: (world, handle): Design => world.vehicles.describe(handle),
  inspect,
  counters: {
    vehicleHits: { event: "vehicleHit", marker: "Crash" },
    lostParts: { event: "partDetached", marker: "Part torn off" },
  },
  actions: [drive],
  measures: [
    measure("skid", "How much a vehicle's tyres slide on average, from 0 to 1.", (world, vehicle) =>
      world.vehicles.peek(vehicle).wheels.reduce((sum, { skid }) => sum + skid / 4, 0),
    ),
    measure(
      "wear",
      "The worst damage to a vehicle's engine, steering or wheels, from 0 to 1.",
      (world, vehicle) => {
        const { engine, steering, wheels } = world.vehicles.peek(vehicle).wear;
        return Math.max(engine, Math.abs(steering), ...wheels);
      },
    ),
  ],
  commands: [
    command(
      "vehicle.input",
      "Sets a vehicle's controls. A `drive` action overrides all but the gear.",
      vehicleInputSchema.shape,
      (world, vehicle, input) => world.vehicles.setInput(vehicle, input),
    ),
    command("vehicle.telemetry", "Answers with a vehicle's telemetry.", {}, inspect),
    command(
      "vehicle.damage",
      "Damages a vehicle as a crash would.",
      blowSchema.shape,
      (world, vehicle, blow) => world.vehicles.damage(vehicle, blow),
    ),
    command("vehicle.repair", "Undoes all damage to a vehicle.", {}, (world, vehicle) =>
      world.vehicles.repair(vehicle),
    ),
    command(
      "vehicle.tune",
      "Changes some of a vehicle's settings, and keeps the rest.",
      {
        changes: z
          .looseObject({})
          .meta({ title: "Changes", description: 'Such as `{ "tyres": { "grip": 1.2 } }`.' }),
      },
      (world, vehicle, { changes }) => world.vehicles.tune(vehicle, changes),
    ),
    command(
      "vehicle.reset",
      "Puts a vehicle at rest. It keeps its damage.",
      optionalPose("If omitted: as it started."),
      (world, vehicle, pose) =>
        world.vehicles.reset(vehicle, pose.position || pose.rotation ? pose : undefined),
    ),
  ],
});
