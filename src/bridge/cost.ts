/**
 * A cost function of the client's. In the middle of a request the engine sends a call in place of the
 * reply, and waits for the answer. A Wave asks hundreds of times in a decision, so neither is a bundle:
 *
 *   call   = 0, the function's id, worlds, steps, columns, channels (uint32); observations, actions,
 *            rewards (float32). No bundle starts with 0.
 *   answer = the costs (float64), or nothing if the function has raised
 */
import { bytesOf } from "../core/bundle.js";
import type { CostFunction, ObjectiveOptions } from "../core/planner.js";
import type { Scene } from "../core/scene.js";
import { receive, send } from "./wire.js";

function clientCost(id: number): CostFunction {
  return ({ observations, actions, rewards, worlds, steps, columns }) => {
    const channels = actions.length / rewards.length;
    const head = Uint32Array.of(0, id, worlds, steps, columns.length, channels);
    const answer = send(...[head, observations, actions, rewards].map(bytesOf)) && receive();
    // The client keeps its own error, and raises that in place of this one.
    if (!answer || answer.length === 0) throw new Error("The client's cost function has failed.");
    return new Float64Array(new Uint8Array(answer).buffer);
  };
}

/** The last arguments of each call that takes an objective. */
export type ObjectiveArguments = [costId: number | undefined, ...models: Scene[]];

export function objectiveOf([costId, ...models]: ObjectiveArguments): ObjectiveOptions {
  return {
    ...(costId !== undefined && { cost: clientCost(costId) }),
    ...(models.length > 0 && { models }),
  };
}
