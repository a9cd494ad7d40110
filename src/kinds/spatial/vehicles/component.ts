import * as z from "zod";
import { flagField } from "../../../core/fields.js";
import { rotationField, vectorField } from "../fields.js";
import {
  action,
  command,
  component,
  entryFields,
  type Gauge,
  measure,
  nameField,
} from "../scene/component.js";
import type { Names } from "../scene/names.js";
import type { Pose } from "../vector.js";
import type { World } from "../world/world.js";
import type { Vehicle, VehicleState } from "./model.js";
import { type Design, vehicleInputSchema, vehicleSchema } from "./schema.js";
import type { Telemetry } from "./telemetry.js";
import { blowSchema } from "./vehicles.js";

const vehicle = nameField("Vehicle");

/** Lost parts have their pose in the world in place of a handle. */
export interface VehicleInspection extends Omit<Telemetry, "damage"> {
  readonly damage: Omit<Telemetry["damage"], "loose"> & {
    readonly loose: readonly (Pose & { readonly name: string })[];
  };
}

const find = (entry: { vehicle: string }, names: Names): Vehicle =>
  names.find("vehicle", entry.vehicle, "vehicle");

function inspect({ vehicles: all, bodies }: World, handle: Vehicle): VehicleInspection {
  const { damage, ...telemetry } = all.telemetry(handle);
  const loose = damage.loose.map(({ name, body }) => ({ name, ...bodies.pose(body) }));
  return { ...telemetry, damage: { ...damage, loose } };
}

function reading(
  kind: string,
  description: string,
  read: (state: Readonly<VehicleState>) => number,
) {
  return measure(kind, description, { vehicle }, (entry, names): Gauge => {
    const handle = find(entry, names);
    return (world) => read(world.vehicles.peek(handle));
  });
}

const drive = action(
  "drive",
  "Three channels: pedal (1 is full throttle, −1 full brake), steer (1 is right) and handbrake, which acts above 0.5.",
  {
    vehicle,
    analog: flagField({ title: "Analog", description: "As in a vehicle's input." }).default(false),
  },
  (entry, names) => {
    const handle = find(entry, names);
    return {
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
    reading("skid", "The mean over a vehicle's tyres, from 0 to 1.", ({ wheels }) =>
      wheels.reduce((sum, { skid }) => sum + skid / 4, 0),
    ),
    reading(
      "wear",
      "The worst damage to a vehicle's engine, steering or wheels, from 0 to 1.",
      ({ wear }) => Math.max(wear.engine, Math.abs(wear.steering), ...wear.wheels),
    ),
  ],
  commands: [
    command(
      "vehicle.input",
      "Sets a vehicle's controls. A `drive` action overrides all but the gear.",
      { vehicle, ...vehicleInputSchema.shape },
      (entry, names, world) =>
        world.vehicles.setInput(find(entry, names), vehicleInputSchema.parse(entry)),
    ),
    command(
      "vehicle.telemetry",
      "Answers with its telemetry.",
      { vehicle },
      (entry, names, world) => inspect(world, find(entry, names)),
    ),
    command(
      "vehicle.damage",
      "Harms it as a crash would.",
      { vehicle, ...blowSchema.shape },
      (entry, names, world) => world.vehicles.damage(find(entry, names), blowSchema.parse(entry)),
    ),
    command("vehicle.repair", "Makes it whole.", { vehicle }, (entry, names, world) =>
      world.vehicles.repair(find(entry, names)),
    ),
    command(
      "vehicle.tune",
      "Changes single settings.",
      {
        vehicle,
        changes: z
          .looseObject({})
          .meta({ title: "Changes", description: 'Such as `{ "tyres": { "grip": 1.2 } }`.' }),
      },
      (entry, names, world) => world.vehicles.tune(find(entry, names), entry.changes),
    ),
    command(
      "vehicle.reset",
      "Stands it still. It keeps its damage.",
      {
        vehicle,
        position: vectorField({
          title: "Position",
          description: "If omitted: as it started.",
          unit: "m",
        }).optional(),
        rotation: rotationField({
          title: "Rotation",
          description: "If omitted: as it started.",
        }).optional(),
      },
      ({ position, rotation, ...entry }, names, world) =>
        world.vehicles.reset(
          find(entry, names),
          position || rotation ? { position, rotation } : undefined,
        ),
    ),
  ],
});
