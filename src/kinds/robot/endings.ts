/** Why a world has ended. */
import { show } from "../../core/problems.js";
import { ENDINGS, type Ending, type RobotInspection } from "./inspection.js";
import { ENDING, FAULTY_TERM, FRAME, type RobotState } from "./state.js";
import type { Task } from "./task/task.js";

export const codeOf = (ending: Ending): number => 1 + ENDINGS.indexOf(ending);

/** Whether a state from outside has a frame and an ending that a world could have. */
export const hasSoundCounts = (state: RobotState): boolean =>
  [FRAME, ENDING, FAULTY_TERM].every((at) => Number.isSafeInteger(state[at]) && state[at] >= 0) &&
  state[ENDING] <= ENDINGS.length;

/** Returns false, for a caller that has nothing more to do. */
export function end(world: number[], ending: Ending, faultyTerm = 0): false {
  world[ENDING] = codeOf(ending);
  world[FAULTY_TERM] = faultyTerm;
  return false;
}

export function describeEnding(
  state: RobotState,
  task: Task,
): Pick<RobotInspection, "ending" | "reason"> {
  if (state[ENDING] === 0) return { ending: "", reason: "" };
  const ending = ENDINGS[state[ENDING] - 1];
  const term = task.rewards[state[FAULTY_TERM]];
  const faulty = term ? `The reward ${show(term.name)}` : "`terminal`, or a `total`,";
  const reasons: Record<Ending, string> = {
    terminal: "The scene's terminal condition became true.",
    plugin: "A plugin ended the world.",
    unstable:
      "The simulation became unstable: a position, a velocity or an acceleration grew without bound. Try a smaller timestep, the integrator implicitfast, or lower gains.",
    memory:
      'MuJoCo ran out of memory for contacts. Give the model more, as with <size memory="64M"/>.',
    reward: `${faulty} was not a finite number. Look for a division by 0, or the root or logarithm of a negative number.`,
  };
  return { ending, reason: reasons[ending] };
}
