/** The words of a world's row, in the kernel's order. Stored files keep these names for ever. */
import { COUNT, type Range, WORD, within } from "../../../batch/rows/ranges.js";
import { type BoundedBlock, pluginBlock } from "../../../batch/rows/row-format.js";
import { ONE, PI } from "../q16.js";
import {
  GAITS,
  LINE,
  type LocomotionSpec,
  MAX_SPEED,
  MAX_SPIN,
  OUTCOMES,
  TURN_TICKS,
} from "../spec.js";
import { structs } from "./kernel.generated.js";

type RowStruct = "World" | "Stage" | "LinkState" | "JointState";

export const POSITION = within(128 * ONE);

function block<S extends RowStruct>(
  name: string,
  struct: S,
  count: number,
  ranges: Record<keyof (typeof structs)[S]["fields"], Range>,
): BoundedBlock {
  const fields = Object.keys(structs[struct].fields).map((name) => {
    const [low, high] = (ranges as Record<string, Range>)[name];
    return { name, type: "i32", low, high } as const;
  });
  return { name, count, fields };
}

function stageBlocks(spec: LocomotionSpec, index: number): BoundedBlock[] {
  const { links, joints } = spec.stages[index];
  const ticks: Range = [0, spec.stageTicks];
  return [
    block(`stage${index}`, "Stage", 1, {
      tick: ticks,
      held: [0, spec.holdTicks],
      turns: ticks,
      outcome: [0, OUTCOMES.length - 1],
      gait: [0, GAITS.length - 1],
      cadence: [0, 100],
      power: [0, 100],
      lean: within(50),
      strideBias: within(50),
      phaseShift: within(50),
      cycle: [0, 999999],
      strides: ticks,
      distance: [POSITION[0], LINE * ONE],
      bestX: [0, LINE * ONE],
      peakSpeed: [0, MAX_SPEED * ONE],
      uprightTicks: ticks,
      effort: COUNT,
      saturatedTicks: ticks,
      score: WORD,
    }),
    block(`links${index}`, "LinkState", links.length, {
      x: POSITION,
      y: POSITION,
      vx: within(MAX_SPEED * ONE),
      vy: within(MAX_SPEED * ONE),
      angle: [1 - PI, PI],
      omega: within(MAX_SPIN * ONE),
      grounded: [0, 3],
    }),
    block(`joints${index}`, "JointState", joints.length, {
      target: WORD,
      cap: COUNT,
      torque: WORD,
      effort: [0, 100],
    }),
  ];
}

export function rowBlocks(spec: LocomotionSpec): BoundedBlock[] {
  const ticks: Range = [0, TURN_TICKS];
  return [
    block("world", "World", 1, {
      frame: COUNT,
      terminal: [0, 1],
      stage: [0, spec.stages.length - 1],
      fault: [0, 1],
      turnTicks: ticks,
      turnDistance: WORD,
      turnPhase: COUNT,
      turnPeakEffort: [0, 100],
      turnSaturatedTicks: ticks,
      turnAirborneTicks: ticks,
      turnFalls: ticks,
      turnScore: WORD,
    }),
    ...spec.stages.flatMap((_, index) => stageBlocks(spec, index)),
    ...spec.extensions.map((part, index) => pluginBlock(`extension${index}`, part)),
  ];
}
