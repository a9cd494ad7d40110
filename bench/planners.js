// node bench/planners.js [preset or scene file] [--decisions N] [--json]
// How much of a whole decision each planner spends outside physics, on one thread.
import { existsSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { choosePlanner, createPlanner, loadScene, readJson } from "worldfork";

const PLANNERS = ["spline", "fmc", "wave-jump", "cem", "icem", "mppi"];
const MOST_OUTSIDE = 0.3;
/** Decisions that are not counted, while the JavaScript is being compiled. */
const WARM_UP = 10;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { decisions: { type: "string", default: "40" }, json: { type: "boolean" } },
});
const [name = "mining"] = positionals;
const scene = await loadScene(existsSync(name) ? readJson(readFileSync(name)).value : name);

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function milliseconds(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** The scene, with batches that note the time of every step and rollout in `calls`. */
function watched(calls) {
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
async function measure(id) {
  const calls = [];
  const planner = await createPlanner(id, watched(calls), choosePlanner(scene, id).settings);
  const world = await scene.createBatch();
  const decisions = [];
  for (let seed = 0; seed < WARM_UP + Number(options.decisions); seed++) {
    let plan;
    const whole = milliseconds(() => {
      plan = planner.plan(world.snapshot(0), { seed });
    });
    const overhead = median(calls.slice(-3).map(({ idle }) => milliseconds(idle)));
    const physics = calls.splice(0).reduce((sum, { time }) => sum + time - overhead, 0);
    if (seed >= WARM_UP) decisions.push({ whole, outside: 1 - physics / whole });
    for (const { action, frames } of plan.path) world.step(action, frames);
    if (world.inspect(0).terminal) world.reset();
  }
  planner.dispose();
  world.dispose();
  return {
    planner: id,
    decisionMs: median(decisions.map(({ whole }) => whole)),
    outside: median(decisions.map(({ outside }) => outside)),
  };
}

const results = [];
for (const id of PLANNERS) results.push(await measure(id));
const machine = `${cpus()[0]?.model}, Node ${process.versions.node}`;
if (options.json) {
  console.log(JSON.stringify({ machine, scene: name, target: MOST_OUTSIDE, results }, null, 2));
} else {
  console.log(`${machine}\n${scene.name}: the median of ${options.decisions} decisions.`);
  const row = ({ planner, decisionMs, outside }) => [
    planner,
    {
      "decision (ms)": Number(decisionMs.toFixed(1)),
      "outside physics (%)": Math.round(100 * outside),
      [`at most ${100 * MOST_OUTSIDE}%`]: outside <= MOST_OUTSIDE,
    },
  ];
  console.table(Object.fromEntries(results.map(row)));
}
