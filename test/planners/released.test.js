/** Files that the first release made with its defaults, some of which have changed since. */
import { describe, expect, test } from "vitest";
import { choosePlanner, continueRun, createPlanner, loadScene, openRecording } from "worldfork";
import { chunksOf } from "../support/chunks.js";
import { failure } from "../support/errors.js";
import { fixture } from "../support/project.js";
import { owned, runOf } from "../support/worlds.js";
import { finish } from "./support.js";

/** What that release went on to do: the decision under way, one more from the same world, and frame 96. */
const SEQUELS = JSON.parse(fixture("checkpoints/cheetah.v1.json"));

/** As the manual names them. */
const SHOOTING = { origin: "middle", discount: 1 };
const ORIGINAL = {
  cem: { ...SHOOTING, cem_sigma: 1, cem_beta: 0, cem_warm: false },
  icem: SHOOTING,
  mppi: { ...SHOOTING, mppi_sigma: 0.5, mppi_temperature: 1, mppi_beta: 0, mppi_control_cost: 1 },
};

const scene = await loadScene("cheetah");

function hashAtEnd(run) {
  while (run.totals.frames < 96) run.step();
  return run.world.hash(0);
}

describe.each(Object.entries(SEQUELS))("%s", (id, { action, nextAction, hash }) => {
  const checkpoint = fixture(`checkpoints/cheetah-${id}.v1.wfc`);

  test("continues a released run as it would have gone", async () => {
    expect(hashAtEnd(owned(await continueRun(checkpoint)))).toBe(hash);
  });

  test("takes the old defaults from a released checkpoint, and today's from a new one", async () => {
    const run = await runOf("cheetah", { planner: id, settings: { walkers: 4 } });
    const root = owned(await continueRun(checkpoint)).world.snapshot(0);
    for (const planner of [run.planner, owned(await createPlanner(id, scene, { walkers: 4 }))]) {
      const [today, fresh] = [planner.settings, planner.checkpoint()];
      planner.restore(checkpoint);
      expect(planner.settings).toMatchObject({ frames: 6, ...ORIGINAL[id] });
      expect(finish(planner).action[0]).toBe(action);
      expect(planner.plan(root, { seed: 1 }).action[0]).toBe(nextAction);
      planner.restore(fresh);
      expect(planner.settings).toEqual(today);
    }
  });

  test("keeps its own settings if the checkpoint is refused", async () => {
    const chosen = owned(await createPlanner(id, scene, { walkers: 4, frames: 3 }));
    expect(() => chosen.restore(checkpoint)).toThrow(failure("MISMATCH", "frames 6, not 3"));
    const planner = owned(await createPlanner(id, scene, { walkers: 4 }));
    const cut = checkpoint.subarray(0, chunksOf(checkpoint).at(-1).start);
    expect(() => planner.restore(cut)).toThrow(failure("INVALID_FILE"));
    expect(planner.settings.frames).toBe(2);
  });

  test("is the original variant under the settings that the manual names", async () => {
    const settings = { walkers: 4, horizon: 16, frames: 6, ...ORIGINAL[id] };
    expect(hashAtEnd(await runOf("cheetah", { planner: id, settings }))).toBe(hash);
  });
});

test("a released recording continues from between two keyframes as it would have gone", async () => {
  const recording = await openRecording(fixture("checkpoints/cheetah-mppi.v1.wfr"));
  expect(hashAtEnd(owned(await continueRun(recording, { frame: 9 })))).toBe(SEQUELS.mppi.hash);
});

test("a circuit that now recommends fmc-warm gives spline its old budget, and its settings", async () => {
  const racing = await loadScene("racing");
  const budget = { walkers: 64, horizon: 24, frames: 6, search_iterations: 4 };
  expect(choosePlanner(racing)).toEqual({ id: "fmc-warm", settings: budget });
  expect(choosePlanner(racing, "spline").settings).toEqual(budget);
  expect(choosePlanner(racing, undefined, { spline_sigma: 0.5 }).id).toBe("spline");
});
