/** The metrics of a race. They follow from each vehicle's gates, so a world's row does not hold them. */
import type { ArenaSpec } from "./spec.js";

export const STANDINGS = ["lap", "leaderGates"] as const;
export type Standing = (typeof STANDINGS)[number];

export function standingsOf(
  { task, gates }: ArenaSpec,
  vehicles: readonly { gates: number }[],
): Record<Standing, number> {
  const passed = vehicles.map((vehicle) => vehicle.gates);
  if (passed.length === 0 || gates.length === 0) return { lap: 0, leaderGates: 0 };
  // A formation has passed a gate only once its last vehicle has.
  const leaderGates = task === "tandem" ? Math.min(...passed) : Math.max(...passed);
  return { lap: Math.floor(leaderGates / gates.length), leaderGates };
}
