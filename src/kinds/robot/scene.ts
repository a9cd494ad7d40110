import type { Batch, Command } from "../../core/batch.js";
import type { Quantity } from "../../core/factors.js";
import type { KindScene } from "../../core/kind.js";
import type { Presentation } from "../../core/scene-fields.js";
import type { RobotInspection } from "./inspection.js";
import type { RobotLooks } from "./looks.js";
import type { Parameter, RewardTerm } from "./task/task.js";

export interface RobotBatch extends Batch<RobotInspection> {
  command(command: Command, world?: number): unknown;
}

export interface RobotScene extends KindScene<RobotBatch> {
  readonly kind: "robot";
  readonly engine: "mujoco" | "compiled";
  readonly engineReasons: readonly string[];
  readonly frameCost: number;
  readonly neutralAction: readonly number[];
  readonly looks: RobotLooks;
  readonly presentation: Presentation;
  /** For `inspect().bodies`. */
  readonly bodyNames: readonly string[];
  /** The index of the body that a camera should follow. */
  readonly leadBody: number;
  /** The model's keyframes. One that has no name is empty here. */
  readonly keyframes: readonly string[];
  /** The model's mocap bodies, each with its index in `inspect().bodies`, then the scene's own. */
  readonly targets: readonly { readonly name: string; readonly body?: number }[];
  readonly parameters: readonly Parameter[];
  readonly rewards: readonly RewardTerm[];
  readonly quantities: readonly Quantity[];
  derive(changes: Readonly<Record<string, unknown>>): Promise<RobotScene>;
}
