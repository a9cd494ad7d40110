import type { LocomotionInspection, StageState } from "./engine/inspection.js";
import type { Counts } from "./policies/turns.js";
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

export function describeResults(summary: Record<string, unknown>): string[][] {
  const { stages, score, par } = summary as LocomotionResults;
  const { repairs, modelTurns, fallbackTurns } = summary as Partial<Counts>;
  const rows = stages.map(({ body, outcome, fall, distance, return: points }, index) => {
    const figures = `${fall && ` (${fall})`}, ${distance.toFixed(2)} m, ${points.toFixed(3)} points`;
    return [`Stage ${index + 1}`, `${body}: ${outcome}${outcome === "unreached" ? "" : figures}`];
  });
  rows.push(["Return", `${score.toFixed(3)} (par ${par})`]);
  if (repairs || modelTurns || fallbackTurns) {
    rows.push([
      "Orders",
      `by a model ${modelTurns}, fallbacks ${fallbackTurns}, repairs ${repairs}`,
    ]);
  }
  return rows;
}
