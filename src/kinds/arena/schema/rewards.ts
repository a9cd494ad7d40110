import * as z from "zod";
import { numberField, withoutDefaults } from "../../../core/fields.js";

function weight(fallback: number, high: number, title: string, description: string) {
  return numberField(0, high, { title, description }).default(fallback);
}

/** With the defaults of a plain task. */
export const fullRewards = z.object({
  progress: weight(
    1,
    1000,
    "Progress",
    "Per metre gained towards the next target. In `tandem`: per frame, for being near the shared gate.",
  ),
  distance_squared: weight(
    1,
    1000,
    "Movement",
    "Per frame, times the mean square of how far the vehicles moved.",
  ),
  catch: weight(10, 1e4, "Catch", "Per rock hooked. `harvest` only."),
  hooked_rock_distance: weight(
    1,
    1000,
    "Towing",
    "Per metre that a tethered rock moves. Off in `harvest`; 0 by default in `tandem`.",
  ),
  wall_collision: weight(
    100,
    1e4,
    "Wall penalty",
    "Subtracted per vehicle and frame that touches a wall.",
  ),
  collision: weight(
    2,
    1e4,
    "Collision penalty",
    "Subtracted in each substep for each contact between a vehicle and a body. Off in `harvest`.",
  ),
  pickup: weight(
    10,
    1e4,
    "Pickup",
    "Per pickup taken. Off in `harvest`; 0 by default in `tandem`.",
  ),
  delivery: weight(
    100,
    1e4,
    "Delivery",
    "Per rock delivered or tank unloaded. Off in `harvest`; 0 by default in `tandem`.",
  ),
  gate: weight(
    30,
    1e4,
    "Gate",
    "Per gate passed; in `tandem`, shared among the vehicles. Off in `harvest`.",
  ),
  formation: weight(50, 100, "Formation", "Per frame in perfect formation. `tandem` only."),
});

export const rewards = z
  .object(withoutDefaults(fullRewards.shape))
  .meta({ title: "Rewards", description: "The weight of each reward term." });
