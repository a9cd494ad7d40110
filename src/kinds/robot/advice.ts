/** The planner for a robot scene that names none. */
import { clamp } from "../../core/math.js";
import type { PlannerAdvice } from "../../core/scene.js";
import type { Structure } from "./structure.js";

const ACTION_SECONDS = 0.04;

export const actionFramesFor = (dt: number): number =>
  clamp(Math.round(ACTION_SECONDS / dt), 1, 60);

export function adviceFor(
  written: PlannerAdvice,
  structure: Structure,
  dt: number,
  hasTask: boolean,
): PlannerAdvice {
  const settings = { frames: actionFramesFor(dt), horizon: 24 };
  void structure;
  return {
    id: written.id ?? (hasTask ? "spline" : "none"),
    settings: { ...settings, ...written.settings },
  };
}
