/** Common changes to an arena scene, as pure functions from JSON to JSON. */
import * as z from "zod";
import { numberField, wholeField } from "../../../core/fields.js";
import { problemsError } from "../../../core/problems.js";
import { isRecord, validate } from "../../../core/validate.js";
import type { Layout } from "../compile/layout.js";
import { multiplier } from "../schema/actuator.js";
import { copyOf, type Draft, readLayout, rocksOf, vehiclesOf } from "./draft.js";
import { type Multipliers, readMultipliers, setMultipliers } from "./multipliers.js";
import { setRockCount, setRockSize, setRockWeight } from "./rocks.js";
import { setVehicleCount, setVehicleType } from "./vehicles.js";

export interface Adjustments {
  /** A name from the scene's `agent_types` or the catalogue. Undefined for a mixed or untyped fleet. */
  vehicleType?: string;
  vehicleCount: number;
  /** Factors on the rocks as they were first written. */
  rockSize: number;
  rockWeight: number;
  rockCount: number;
  /** "auto" is on when a vehicle can fly. */
  flight: "auto" | "on" | "off";
  /** By agent type ("" for none), then by channel. */
  actionMultipliers: Multipliers;
}

export const adjustmentsSchema = z
  .object({
    vehicleType: z.string().min(1).meta({
      title: "Vehicle type",
      description: "Replaces the physics and looks of every vehicle.",
    }),
    vehicleCount: wholeField(1, 128, {
      title: "Vehicle count",
      description: "Removes the last vehicles, or places copies in the nearest clear space.",
    }),
    rockSize: numberField(0.1, 2, {
      title: "Rock size",
      description: "Scales the shape of every rock.",
    }),
    rockWeight: numberField(0.01, 10, {
      title: "Rock weight",
      description: "Scales the mass of every rock.",
    }),
    rockCount: wholeField(1, 20, {
      title: "Rock count",
      description: "Removes the last rocks, or spreads copies over the arena.",
    }),
    flight: z.enum(["auto", "on", "off"]).meta({
      title: "Flight mode",
      description: "A side view with gravity; `auto` is on when a vehicle can fly.",
    }),
    actionMultipliers: z.record(z.string(), z.record(z.string(), multiplier)).meta({
      title: "Action multipliers",
      description: "Factors from 0 to 10 on the bounds of channels, by agent type and channel.",
    }),
  })
  .partial();

function setFlight(draft: Draft, _layout: Layout, flight: Adjustments["flight"]): void {
  if (flight === "auto") delete draft.environment?.flight;
  else draft.environment = { ...draft.environment, flight: flight === "on" };
}

function adjustmentsOf(layout: Layout): Adjustments {
  const vehicles = vehiclesOf(layout);
  const types = new Set(vehicles.map((index) => layout.resolved[index].agent_type));
  const { rock_options, environment } = layout.scene;
  return {
    vehicleType: types.size === 1 ? [...types][0] : undefined,
    vehicleCount: vehicles.length,
    rockSize: rock_options.scale,
    rockWeight: rock_options.weight,
    rockCount: rocksOf(layout).length,
    flight: environment.flight === undefined ? "auto" : environment.flight ? "on" : "off",
    actionMultipliers: readMultipliers(layout),
  };
}

/** The present values, as for a form. Passing them to `adjustScene` changes nothing. */
export function readAdjustments(source: unknown): Adjustments {
  return adjustmentsOf(readLayout(source));
}

/** A changed copy of a valid scene. Keys that no change concerns stay as written, unknown ones too. */
export function adjustScene(
  source: unknown,
  changes: Partial<Adjustments>,
): Record<string, unknown> {
  let layout = readLayout(source);
  const present: Record<string, unknown> = { ...adjustmentsOf(layout) };
  // Unchanged values are not validated, since they may be out of range, as 0 rocks is.
  const asked = isRecord(changes)
    ? Object.fromEntries(Object.entries(changes).filter(([key, value]) => value !== present[key]))
    : changes;
  const { value: wanted, errors, warnings } = validate(adjustmentsSchema, asked);
  const problems = [...errors, ...warnings];
  if (problems.length > 0) throw problemsError("INVALID_ARGUMENT", "The adjustment", problems);

  const draft = copyOf(source) as Draft;
  function apply<Value>(
    set: (draft: Draft, layout: Layout, value: Value) => void,
    value?: Value,
  ): void {
    if (value === undefined) return;
    set(draft, layout, value);
    layout = readLayout(draft);
  }
  // A form still holds the multipliers of the types that it is replacing; no vehicle will have them.
  for (const type of wanted.vehicleType ? Object.keys(readMultipliers(layout)) : []) {
    if (type !== wanted.vehicleType) delete wanted.actionMultipliers?.[type];
  }
  if (present.vehicleCount === 0 && wanted.vehicleCount) apply(setVehicleCount, 1);
  // Shapes and flight mode come first, since they decide how much room a new body needs.
  apply(setVehicleType, wanted.vehicleType);
  apply(setFlight, wanted.flight);
  apply(setRockWeight, wanted.rockWeight);
  apply(setRockSize, wanted.rockSize);
  apply(setMultipliers, wanted.actionMultipliers);
  apply(setRockCount, wanted.rockCount);
  apply(setVehicleCount, wanted.vehicleCount);
  return draft;
}
