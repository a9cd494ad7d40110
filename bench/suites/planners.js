/** How much of a whole decision on `mining` each planner spends outside physics, on one thread. */
import { choosePlanner, createPlanner } from "worldfork";
import { alone, timeOf } from "../measure.js";

const PLANNERS = ["spline", "fmc", "fmc-warm", "wave-jump", "cem", "icem", "mppi"];
/** Decisions that are not counted, while the JavaScript is being compiled; and those that are. */
const WARM_UP = 10;
const DECISIONS = 40;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The scene, with batches that note the time of every step and rollout in `calls`. */
function watched(scene, calls) {
  async function createBatch(batchOptions) {
    const batch = await scene.createBatch(batchOptions);
    const watch = (method, withoutFrames) => {
      const call = batch[method].bind(batch);
      batch[method] = (...args) => {
        const start = performance.now();
        const result = call(...args);
        calls.push({
          time: performance.now() - start,
          idle: () => call(...withoutFrames(...args)),
        });
        return result;
      };
    };
    watch("step", (actions, _, sources) => [actions, 0, sources]);
    watch("rollout", (actions, rollout) => [actions, { ...rollout, frames: 0 }]);
    return batch;
  }
  return { ...scene, createBatch };
}

/** Physics is the time in those calls, less what they take with no frames: checks, copies, forks. */
async function measure(scene, id) {
  const calls = [];
  const planner = await createPlanner(id, watched(scene, calls), choosePlanner(scene, id).settings);
  const world = await scene.createBatch();
  const decisions = [];
  for (let seed = 0; seed < WARM_UP + DECISIONS; seed++) {
    let plan;
    const whole = timeOf(() => {
      plan = planner.plan(world.snapshot(0), { seed });
    });
    const overhead = median(calls.slice(-3).map(({ idle }) => timeOf(idle)));
    const physics = calls.splice(0).reduce((sum, { time }) => sum + time - overhead, 0);
    if (seed >= WARM_UP) decisions.push(100 * (1 - physics / whole));
    for (const { action, frames } of plan.path) world.step(action, frames);
    if (world.inspect(0).terminal) world.reset();
  }
  planner.dispose();
  world.dispose();
  return median(decisions);
}

export default async function* ({ task }) {
  const scene = await task("mining");
  for (const id of PLANNERS) {
    const outside = await measure(scene, id);
    yield alone(`${id}, median decision`, "% outside physics", outside, { atMost: 30 });
  }
}
