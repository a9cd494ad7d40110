/** What there is to do in a scene, judged by what it holds, and whether that can be done. */
import type { Findings } from "../../../core/validate.js";
import type { Layout } from "./layout.js";

export type Activity = "race" | "refine" | "collect" | "haul";

/** The counter that each activity raises. */
export const COUNTER_OF = {
  race: "gates",
  refine: "deliveries",
  collect: "pickups",
  haul: "deliveries",
} as const satisfies Record<Activity, string>;

const hasRock = ({ resolved }: Layout): boolean => resolved.some((body) => body.cargo);
export const hasHaul = (layout: Layout): boolean =>
  layout.scene.bases.length > 0 && hasRock(layout);

/** What the `progress` reward steers the vehicles to, as in kernels/arena/task/rewards.ts. */
export function activityOf(layout: Layout): Activity | undefined {
  const { task, gates, pickups, cargo } = layout.scene;
  if (task === "harvest") return "haul";
  if (gates.length > 0) return "race";
  if (pickups.length > 0) return cargo ? "refine" : "collect";
  return hasHaul(layout) ? "haul" : undefined;
}

/** Whether some vehicle holds a rock, or has a hook that can catch one. */
function canTow({ scene, resolved }: Layout): boolean {
  return scene.tethers.some(
    ({ a, b, automatic }) =>
      (resolved[a]?.controlled && automatic) ||
      (b >= 0 && [a, b].some((end) => resolved[end]?.cargo)),
  );
}

const isRockAdrift = ({ resolved }: Layout): boolean =>
  resolved.some(({ cargo, velocity }) => cargo && velocity.some(Boolean));

/** A rock that neither respawns nor is kept is delivered only once. */
function mostDeliveries({ scene, resolved }: Layout): number {
  const rocks = resolved.filter((body) => body.cargo);
  const isEndless = scene.keep_delivered_rocks || rocks.some((rock) => rock.respawn);
  return isEndless ? Infinity : rocks.length;
}

function checkHaul(layout: Layout, findings: Findings): void {
  const { bases, evaluation } = layout.scene;
  if (!hasRock(layout)) {
    findings.warn(["bodies"], "there is no rock, so nothing can be delivered");
  } else if (bases.length === 0) {
    findings.warn(["bases"], "there is no base, so no rock can be delivered");
  } else if (!canTow(layout) && !isRockAdrift(layout)) {
    findings.warn(["tethers"], "no vehicle can tow a rock; give one an automatic tether");
  } else if (activityOf(layout) !== "haul") {
    const message = 'vehicles head for gates and pickups, not for rocks, unless this is "harvest"';
    findings.warn(["task"], message);
  } else if (evaluation?.metric === "deliveries" && evaluation.target > mostDeliveries(layout)) {
    const message = `only ${mostDeliveries(layout)} can be delivered, since no rock respawns`;
    findings.warn(["evaluation", "target"], message);
  }
}

/**
 * Warns of a task that cannot be done: the goal's, or without a goal, the one that the scene's
 * contents suggest. A scene with no vehicle or with an extension has rules of its own.
 */
export function checkTask(layout: Layout, findings: Findings): void {
  const { evaluation, gates, pickups, refineries, cargo, extensions } = layout.scene;
  if (extensions.length > 0 || !layout.resolved.some((body) => body.controlled)) return;
  const activity = activityOf(layout);
  const metric = evaluation?.metric ?? (activity && COUNTER_OF[activity]) ?? "";
  const isForTanks = metric === "deliveries" && refineries.length > 0 && activity !== "haul";
  if (["gates", "leaderGates", "lap"].includes(metric) && gates.length === 0) {
    findings.warn(["gates"], "there is no gate, so the goal cannot be reached");
  } else if ((metric === "pickups" || isForTanks) && pickups.length === 0) {
    findings.warn(["pickups"], "there is no pickup, so the goal cannot be reached");
  } else if (isForTanks && !cargo) {
    findings.warn(["cargo"], "vehicles have no tanks, so they have nothing to unload");
  } else if (metric === "deliveries" && !isForTanks) {
    checkHaul(layout, findings);
  }
}
