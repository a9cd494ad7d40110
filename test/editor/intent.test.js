import { describe, expect, test } from "vitest";
import { loadScene, presetSource } from "worldfork";
import {
  addPair,
  addTether,
  addWall,
  blankArena,
  place,
  placeAgent,
} from "../../lab/kinds/arena/editor/model/additions.ts";
import { checkDraft } from "../../lab/kinds/arena/editor/model/draft.ts";
import { remove } from "../../lab/kinds/arena/editor/model/edits.ts";
import { withIntent } from "../../lab/kinds/arena/editor/model/intent.ts";
import { remarksOn } from "../../lab/kinds/arena/editor/model/wording.ts";
import { points } from "../support/numbers.js";
import { runOf } from "../support/worlds.js";

/** Makes edits as the editor does. */
const edited = (start, ...edits) =>
  edits.reduce((source, edit) => withIntent(source, edit(source).source), start);
const built = (...edits) => edited(blankArena(), ...edits);

const vehicle = (type, at) => (source) => placeAgent(source, type, at);
const placed = (list, places) => points(places).map((at) => (source) => place(source, list, at));
const removal = (id) => (source) => remove(source, new Set([id]));
const pair = (source) => addPair(source, 0, 1);

const ROCKET = vehicle("rocket", [8, 16]);
const [ROCK] = placed("bodies", "22,24");
const [BASE] = placed("bases", "38,10");
const [REFINERY] = placed("refineries", "40,16");
const GATES = placed("gates", "24,6 40,16 24,27");
const PICKUPS = placed("pickups", "20,6 30,16 20,27");
const KARTS = [vehicle("kart", [8, 16]), vehicle("kart", [8, 21])];

test.for([
  ["a rocket, a rock and a base", [ROCKET, ROCK, BASE], "Deliveries", 1],
  ["a base, a rock and then a kart", [BASE, ROCK, KARTS[0]], "Deliveries", 1],
  ["gates", [ROCKET, ...GATES], "Gates", 3],
  ["pickups", [ROCKET, ...PICKUPS], "Pickups", 3],
  ["a refinery and pickups", [ROCKET, REFINERY, ...PICKUPS], "Deliveries", 1],
  ["gates and a pair", [...KARTS, ...GATES, pair], "Gates", 6],
])(
  "the default planner does what %s suggest",
  { tags: "slow" },
  async ([, edits, label, target]) => {
    const run = await runOf(built(...edits), { threads: 1 });
    const { goal, warnings, looks, dt } = run.scene;
    expect([looks.presentation.score.label, goal.target, warnings]).toEqual([label, target, []]);
    while (!run.success && run.totals.frames * dt < goal.seconds) run.step();
    expect(run.success).toBe(true);
  },
);

describe("what was supplied", () => {
  test("does not give up a haul for a pickup without a word", async () => {
    const { scene } = await runOf(built(ROCKET, ROCK, BASE, PICKUPS[0]), { planner: "none" });
    expect(scene.goal.metric).toBe("deliveries");
    expect(scene.warnings.map(({ path }) => path)).toEqual(["task"]);
  });

  test("goes with what it was for", () => {
    const source = built(...KARTS, REFINERY, PICKUPS[0], pair);
    const ids = ["formation_pairs[0]", "refineries[0]", "pickups[0]"];
    const { task, cargo, evaluation, rewards } = edited(source, ...ids.map(removal));
    expect([task, cargo, evaluation]).toEqual([undefined, undefined, undefined]);
    expect(rewards).toEqual(blankArena().rewards);
  });

  test("never replaces the user's own choice, or returns once it is deleted", () => {
    const evaluation = { metric: "reward", target: 50 };
    const source = edited(
      { ...built(ROCKET, ROCK), evaluation },
      BASE,
      removal("tethers[0]"),
      BASE,
    );
    expect([source.evaluation, source.tethers]).toEqual([evaluation, []]);
  });

  test("is the hook that the Tether tool ties to a rock", () => {
    const { tethers } = built(ROCKET, ROCK, BASE, (source) => addTether(source, 1, 0));
    expect(tethers).toMatchObject([{ a: 0, b: 1, automatic: true }]);
  });
});

test.each([
  ["racing", [removal("gates[2]"), removal("gates[2]")], 14],
  ["racing", [...placed("gates", "42,8")], 17],
  ["tandem", [removal("gates[2]")], 14],
  ["tandem", [removal("bodies[1]")], 8],
])("a lap of %s follows its gates and vehicles", async (name, edits, lap) => {
  const preset = presetSource(name);
  preset.evaluation.target *= 3;
  const source = edited(preset, ...edits);
  expect([source.evaluation.target, source.presentation.score.divisor]).toEqual([3 * lap, lap]);
  expect(source.presentation.progress?.cycle ?? lap).toBe(lap);
  expect((await loadScene(source)).warnings).toEqual([]);
});

const obstacle = (corners) => (source) => addWall(source, "hole", points(corners));

test.each([
  [built(), "Place a vehicle to begin."],
  [
    built(ROCKET, obstacle("6,14 10,14 8,20")),
    "Rocket 1: Lies in an obstacle, or outside the boundary.",
  ],
  [built(ROCKET, obstacle("50,1 60,1 55,9")), "Obstacle 1: Reaches past the edge of the scene."],
  [
    built(ROCKET, obstacle("20,5 30,5 25,15"), obstacle("15,8 35,8 30,18")),
    "Obstacle 2: Touches or crosses Obstacle 1.",
  ],
  [{ ...built(ROCKET), cargo: {} }, "Tanks need a refinery. Place one, or turn Tanks off."],
  [{ ...built(ROCKET, ROCK), task: "harvest" }, "There is no base, so no rock can be delivered."],
  [
    { bodies: [{ position: [5, 5], mass: 0 }] },
    "Body 1, Mass: Found 0; expected a number from 0.001 to 100000.",
  ],
])("a problem is told once, in the plan's terms: %#", async (source, told) => {
  const { errors, warnings } = await checkDraft({ source });
  const remarks = remarksOn(source, [...errors, ...warnings], 50);
  const lines = remarks.map(({ subject, text }) => (subject ? `${subject}: ${text}` : text));
  expect(lines).toEqual([told]);
});
