import type { WrittenScene } from "../schema/index.js";
import { fullRewards } from "../schema/rewards.js";
import type { ArenaSpec, RewardTerm } from "../spec.js";

type Task = ArenaSpec["task"];

/** The terms that a task ignores, whatever the scene says. */
export const TERMS_OFF: Readonly<Record<Task, readonly RewardTerm[]>> = {
  plain: ["catch", "formation"],
  tandem: ["catch"],
  harvest: [
    "hooked_rock_distance",
    "collision",
    "pickup",
    "delivery",
    "gate",
    "formation",
    "full_reward",
  ],
};

const TANDEM_DEFAULTS = { hooked_rock_distance: 0, pickup: 0, delivery: 0 };

export function compileRewards(scene: WrittenScene, task: Task): ArenaSpec["rewards"] {
  const tandem = task === "tandem";
  const written = { ...fullRewards.parse(tandem ? TANDEM_DEFAULTS : {}), ...scene.rewards };
  const weights = {
    ...written,
    full_reward: scene.cargo?.full_reward ?? (tandem ? 0 : written.pickup),
  };
  for (const term of TERMS_OFF[task]) weights[term] = 0;
  return weights;
}
