import * as z from "zod";
import { numberField, withoutDefaults } from "../../../core/fields.js";

/** With the defaults of a plain task. */
export const fullRewards = z.object({
  progress: numberField(0, 1000, {
    title: "Progress",
    description:
      "Per metre gained towards the next target. In `tandem`: per frame, for being near the shared gate.",
  }).default(1),
  distance_squared: numberField(0, 1000, {
    title: "Movement",
    description: "Per frame, times the mean square of how far the vehicles moved.",
  }).default(1),
  catch: numberField(0, 1e4, {
    title: "Catch",
    description: "Per rock hooked. `harvest` only.",
  }).default(10),
  hooked_rock_distance: numberField(0, 1000, {
    title: "Towing",
    description:
      "Per metre that a tethered rock moves. Off in `harvest`; 0 by default in `tandem`.",
  }).default(1),
  wall_collision: numberField(0, 1e4, {
    title: "Wall penalty",
    description: "Subtracted per vehicle and frame that touches a wall.",
  }).default(100),
  collision: numberField(0, 1e4, {
    title: "Collision penalty",
    description:
      "Subtracted in each substep for each contact between a vehicle and a body. Off in `harvest`.",
  }).default(2),
  pickup: numberField(0, 1e4, {
    title: "Pickup",
    description: "Per pickup taken. Off in `harvest`; 0 by default in `tandem`.",
  }).default(10),
  delivery: numberField(0, 1e4, {
    title: "Delivery",
    description: "Per rock delivered or tank unloaded. Off in `harvest`; 0 by default in `tandem`.",
  }).default(100),
  gate: numberField(0, 1e4, {
    title: "Gate",
    description: "Per gate passed; in `tandem`, shared among the vehicles. Off in `harvest`.",
  }).default(30),
  formation: numberField(0, 100, {
    title: "Formation",
    description: "Per frame in perfect formation. `tandem` only.",
  }).default(50),
});

export const rewards = z
  .object(withoutDefaults(fullRewards.shape))
  .meta({ title: "Rewards", description: "The weight of each reward term." });
