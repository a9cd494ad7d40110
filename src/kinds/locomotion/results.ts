import type { LocomotionInspection, StageState } from "./engine/inspection.js";
import { bestScore, type LocomotionSpec } from "./spec.js";

export interface StageResult extends Omit<StageState, "outcome"> {
  outcome: "lined" | "fell" | "ran" | "unreached";
}

/** What a locomotion scene adds to a run's summary. */
export type LocomotionResults = {
  stages: StageResult[];
  /** The game's own return, to three decimals. */
  score: number;
  par: number;
  maxScore: number;
  saturatedTicks: number;
  reason: "complete" | "deadline" | "fault";
  endRule: "ladderComplete" | "turnCap" | "fault";
};

/** If the game stops here, the stage in play counts as run. */
export function resultsOf(spec: LocomotionSpec, world: LocomotionInspection): LocomotionResults {
  const stages = world.stages.map((stage): StageResult => {
    const unfinished = stage.ticks > 0 ? "ran" : "unreached";
    const { outcome } = stage;
    return {
      ...stage,
      outcome: outcome === "running" || outcome === "pending" ? unfinished : outcome,
    };
  });
  const isComplete = stages.every(({ outcome }, i) => outcome === world.stages[i].outcome);
  return {
    stages,
    score: Math.round(1000 * world.metrics.return) / 1000,
    par: spec.par,
    maxScore: bestScore(spec),
    saturatedTicks: stages.reduce((sum, stage) => sum + stage.saturatedTicks, 0),
    reason: world.fault ? "fault" : isComplete ? "complete" : "deadline",
    endRule: world.fault ? "fault" : isComplete ? "ladderComplete" : "turnCap",
  };
}
