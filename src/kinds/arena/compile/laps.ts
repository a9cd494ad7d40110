/**
 * `metrics.gates` sums the gates of all vehicles, but a race is won by one. So where a scene's goal
 * and readouts name `gates`, they are turned here into the leader's gates, and into true laps.
 */
import type { Findings } from "../../../core/validate.js";
import type { WrittenScene } from "../schema/index.js";
import { STANDINGS, type Standing } from "../standings.js";
import type { Layout } from "./layout.js";

export type Scoring = Pick<WrittenScene, "evaluation" | "presentation">;

export interface Lap {
  /** The count of `gates` that makes a lap: one for each gate, and in a formation, for each vehicle too. */
  readonly length: number;
  /** What the scene's own numbers take that count to be. They may date from other gates or vehicles. */
  readonly writtenLength: number;
  /** Whether the score shows laps. */
  readonly isScored: boolean;
}

const LABELS = new Map([
  ["gates", "Gates"],
  ["leaderGates", "Gates"],
  ["lap", "Laps"],
]);

const fleetOf = ({ resolved }: Layout): number => resolved.filter((body) => body.controlled).length;

export function lapOf(layout: Layout): Lap {
  const { task, gates, presentation } = layout.scene;
  const fleet = Math.max(1, fleetOf(layout));
  const length = gates.length * (task === "tandem" ? fleet : 1);
  const { metric, label = "", divisor = 1 } = presentation.score ?? {};
  const fitsGates = divisor > 1 && [gates.length, gates.length * fleet].includes(divisor);
  const isScored = metric === "gates" && (fitsGates || /^laps\b/i.test(label));
  return { length, writtenLength: isScored ? divisor : length, isScored };
}

/** `usualScore` is the metric to show if the scene names none. */
export function compileScoring(layout: Layout, usualScore: string, findings: Findings): Scoring {
  const { task, gates, evaluation, presentation } = layout.scene;
  const { progress, score: written = { metric: usualScore, divisor: 1 } } = presentation;
  // A lone gate is its own successor, so it counts in every frame that a vehicle is in it.
  const isLone = gates.length === 1 && written.metric === "gates";
  const usualLabel = isLone ? "Frames in the gate" : LABELS.get(written.metric);
  const score = { ...written, label: written.label ?? usualLabel };
  if (gates.length === 0) return { evaluation, presentation: { ...presentation, score } };
  const { length, writtenLength, isScored } = lapOf(layout);
  const isStale = writtenLength % gates.length !== 0;
  if (isStale) {
    const message = `found ${writtenLength}; expected ${length}, the gates of a lap, which is used instead`;
    findings.warn(["presentation", "score", "divisor"], message);
  }
  const leader = fleetOf(layout) > 1 ? "leaderGates" : "gates";
  // A formation passes each gate together, so its sum is right for the fleet that it was written for.
  const isSumRight = task === "tandem" && writtenLength === length;
  const [metric, lap] = isSumRight ? ["gates", length] : [leader, gates.length];
  const recount = (count: number): number =>
    isStale && count % writtenLength !== 0 ? count : (count * lap) / writtenLength;
  return {
    evaluation:
      evaluation?.metric === "gates"
        ? { ...evaluation, metric, target: recount(evaluation.target) }
        : evaluation,
    presentation: {
      ...presentation,
      score:
        score.metric === "gates"
          ? { ...score, metric, divisor: isScored ? lap : score.divisor }
          : score,
      progress:
        progress?.metric === "gates"
          ? {
              metric: leader,
              label: progress.label ?? "Gates",
              cycle: progress.cycle === writtenLength ? gates.length : progress.cycle,
            }
          : progress,
    },
  };
}

/** A scene's worlds have the standings that it names, and `lap` wherever laps are driven. */
export function standingsInUse(layout: Layout, { evaluation, presentation }: Scoring): Standing[] {
  const named = [evaluation, presentation.score, presentation.progress].map((one) => one?.metric);
  if (lapOf(layout).isScored || layout.scene.environment.kind === "circuit") named.push("lap");
  return STANDINGS.filter((name) => named.includes(name));
}
