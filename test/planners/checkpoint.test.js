import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createPlanner, loadScene } from "worldfork";
import { chunksOf } from "../support/chunks.js";
import { failure } from "../support/errors.js";
import { fixture } from "../support/project.js";
import { owned } from "../support/worlds.js";
import { COURSE, cliff, finish, SHOOTERS, SMALL, setUp } from "./support.js";

const CASES = [
  ["fmc", { ...SMALL, elites: 3, recording: 0 }],
  ["fmc", { ...SMALL, elites: 3, recording: 2, cumulative: false }],
  ["wave-jump", { ...SMALL, elites: 2, recording: 1 }],
  ["fmc-warm", { ...SMALL, search_iterations: 2, pessimism: 5, recording: 1 }],
  // Enough work that a round takes several pieces.
  ...SHOOTERS.map((id) => [id, { walkers: 400, horizon: 16, frames: 12, search_iterations: 2 }]),
  ["explore", { ...SMALL, flood_frames: 3000 }],
  ["random", {}],
];

describe.each(CASES)("%s %j", (id, settings) => {
  test("resumes from every point of a warm search, bit for bit and repeatedly", async () => {
    const { scene, planner, root } = await setUp(id, settings, cliff(9));
    const other = owned(await createPlanner(id, scene, { ...settings, threads: 2 }));
    const outcome = (searcher) => [
      finish(searcher),
      searcher.wave?.tree(),
      searcher.plan(root, { seed: 3 }),
    ];
    planner.plan(root, { seed: 1 });
    planner.begin(root, { seed: 2 });
    const checkpoints = [];
    do checkpoints.push(planner.checkpoint());
    while (!planner.advance());
    checkpoints.push(planner.checkpoint());
    const expected = outcome(planner);
    for (const checkpoint of checkpoints) {
      for (const searcher of [other, planner]) {
        searcher.restore(checkpoint);
        expect(Buffer.compare(searcher.checkpoint(), checkpoint)).toBe(0);
        expect(outcome(searcher)).toEqual(expected);
      }
    }
  });

  test("a checkpoint from before the first decision is a reset", async () => {
    const { planner, root } = await setUp(id, settings);
    const fresh = planner.checkpoint();
    const cold = planner.plan(root);
    planner.restore(fresh);
    expect(planner.plan(root)).toEqual(cold);
  });
});

test("a checkpoint is refused by another scene, planner or setting, by name", async () => {
  const { planner, root } = await setUp("fmc");
  planner.plan(root);
  const others = [
    ["fingerprint", "fmc", SMALL, cliff(1)],
    ['planner "fmc", not "wave-jump"', "wave-jump", SMALL],
    ["noise 0.2, not 0.5", "fmc", { ...SMALL, noise: 0.5 }],
  ];
  for (const [text, ...args] of others) {
    const { planner: other } = await setUp(...args);
    expect(() => other.restore(planner.checkpoint())).toThrow(failure("MISMATCH", text));
  }
  expect(() => planner.restore(root)).toThrow(failure("INVALID_FILE", "planner checkpoint"));
});

test.each(["wave-jump", "fmc-warm", "icem"])(
  "%s: a damaged checkpoint changes nothing",
  async (id) => {
    const { planner, root } = await setUp(id, { ...SMALL, walkers: 6 });
    planner.plan(root, { seed: 1 });
    const saved = planner.checkpoint();
    planner.begin(root, { seed: 2 });
    planner.advance();
    const before = planner.checkpoint();
    const expectRefusal = (bytes) => {
      expect(() => planner.restore(bytes)).toThrow(failure("INVALID_FILE"));
      expect(Buffer.compare(planner.checkpoint(), before)).toBe(0);
    };
    const flipped = fc.property(fc.nat(saved.length - 1), fc.nat(7), (at, bit) =>
      expectRefusal(saved.with(at, saved[at] ^ (1 << bit))),
    );
    fc.assert(flipped, { seed: 1 });
    // A cut between two chunks passes every checksum.
    for (const { start: at } of chunksOf(saved)) {
      expectRefusal(saved.subarray(0, at));
      expectRefusal(saved.subarray(0, at + 5));
    }
  },
);

test.each(["wave-jump", "spline"])("%s opens a checkpoint of format version 1", async (id) => {
  const stored = fixture(`checkpoints/${id}.v1`);
  const settings = { walkers: 4, horizon: 4, frames: 4 };
  const planner = owned(await createPlanner(id, await loadScene(COURSE), settings));
  planner.restore(stored);
  expect(planner.result().simulatedFrames).toBe(64);
  expect(finish(planner).best.reward).toBeGreaterThan(0);
});

test.each([...SHOOTERS, "fmc-warm"])(
  "%s: a checkpoint keeps a warm start that was set",
  async (id) => {
    const { scene, planner, root } = await setUp(id, SMALL);
    const other = owned(await createPlanner(id, scene, SMALL));
    planner.plan(root, { seed: 1 });
    const warmStart = planner.warmStart();
    const expected = planner.plan(root, { seed: 2 });
    planner.setWarmStart(warmStart);
    other.restore(planner.checkpoint());
    expect(other.warmStart()).toEqual(warmStart);
    expect(other.plan(root, { seed: 2 })).toEqual(expected);
    planner.reset();
    other.restore(planner.checkpoint());
    expect(other.warmStart()).toBeUndefined();
  },
);
