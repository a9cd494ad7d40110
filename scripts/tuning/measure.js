/** How well a body's tables do, measured on the batch engine. */
import { createBatch, loadScene, math, orderAction } from "worldfork";
import { trotter } from "../../dist/kinds/locomotion/policies/baselines.js";
import { ONE } from "../../dist/kinds/locomotion/q16.js";
import { TURN_TICKS } from "../../dist/kinds/locomotion/spec.js";
import { mean, times } from "../../test/support/numbers.js";

/** The orders that a policy really sends. A table tuned for only one of them falls at the others. */
export const GRID = [45, 60, 75].flatMap((cadence) =>
  [60, 80].map((power) => ({ gait: "run", cadence, power })),
);
/** Far from the seeds that tests and examples use. */
const FIRST_SEED = 1_000_000;
const STAGE_TICKS = 468;

async function withWorlds(bodies, stages, worlds, work) {
  const scene = await loadScene({ kind: "locomotion", drive: "gaits", stages, bodies });
  const batch = await createBatch(scene, { worlds, seed: FIRST_SEED });
  try {
    return work(batch, scene.spec, () => times(worlds, (i) => batch.inspect(i)));
  } finally {
    batch.dispose();
  }
}

/** The widest that a joint parts in a trace, which holds x, y and angle for each link. */
function widestGap({ links, joints }, trace) {
  let widest = 0;
  for (let pose = 0; pose < trace.length; pose += 4 * links.length) {
    joints.forEach(({ parent, end }, joint) => {
      const [a, b] = [pose + 4 * parent, pose + 4 * (joint + 1)];
      const [ra, rb] = [(end * links[parent].halfLength) / ONE, links[joint + 1].halfLength / ONE];
      const x = trace[a] - trace[b] - ra * math.sin(trace[a + 2]) + rb * math.sin(trace[b + 2]);
      const y =
        trace[a + 1] - trace[b + 1] + ra * math.cos(trace[a + 2]) - rb * math.cos(trace[b + 2]);
      widest = Math.max(widest, math.hypot(x, y));
    });
  }
  return widest;
}

/** Holds each order for a whole stage, from so many starts. */
export function holdOrders(body, orders, starts, { gaps = false } = {}) {
  const actions = orders.flatMap((order) =>
    Array(starts).fill(
      orderAction({ cadence: 0, lean: 0, stride_bias: 0, phase_shift: 0, ...order }),
    ),
  );
  // A joint is looked at on every third tick.
  const [steps, frames] = gaps ? [STAGE_TICKS / 3, 3] : [1, STAGE_TICKS];
  const held = actions.flatMap((action) =>
    Array(steps)
      .fill([...action])
      .flat(),
  );
  return withWorlds({ body }, ["body"], actions.length, (batch, spec, worlds) => {
    const { trace } = batch.rollout(held, { steps, frames, trace: gaps });
    const stages = worlds().map(({ stages }) => stages[0]);
    return {
      distance: mean(stages.map(({ distance }) => distance)),
      travel: Math.max(...stages.flatMap(({ distance, bestX }) => [-distance, bestX])),
      falls: stages.filter(({ outcome }) => outcome === "fell").length,
      gap: widestGap(spec.stages[0], trace),
    };
  });
}

/**
 * The trotter's mean distance. Most stages of a game begin in the middle of a turn, so every second
 * start here goes without an order for a part of one.
 */
export function trot(body, starts) {
  return withWorlds({ body }, ["body"], starts, (batch, spec, worlds) => {
    const rows = batch.getStates();
    const words = new Int32Array(rows.buffer);
    const frame = batch.rowLayout[0].fields.findIndex(({ name }) => name === "frame");
    for (let i = 1; i < starts; i += 2)
      words[(i * batch.rowBytes) / 4 + frame] = (5 * i) % TURN_TICKS;
    batch.setStates(rows);
    for (let now = worlds(); now.some(({ terminal }) => !terminal); now = worlds()) {
      const actions = now.flatMap((world) => [...orderAction(trotter(spec, world))]);
      batch.step(
        actions,
        now.map((world) => TURN_TICKS - (world.frame % TURN_TICKS)),
      );
    }
    return mean(worlds().map(({ stages }) => stages[0].distance));
  });
}
