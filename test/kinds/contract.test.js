/** What every kind of scene does alike. */
import { describe, expect, test } from "vitest";
import * as worldfork from "worldfork";
import { errorOf } from "../support/errors.js";
import { hashes, open, runOf } from "../support/worlds.js";

const { choosePlanner, loadScene, MemoryStore, openRecording, recordRun } = worldfork;

/** A preset, a body in it, and how many bodies a push on that one moves. */
describe.each([
  ["mining", 1, 1],
  ["walker", 2, 7],
  ["ragdoll-pile", 3, 16],
  ["quadruped", 2, 9],
])("a push on %s", (name, body, moved) => {
  const push = { type: "push", body, velocity: [1.5, 0.25] };

  test("adds its velocity to the body and to what is joined to it, in one world", async () => {
    const batch = await open(name, { worlds: 2 });
    const [other, before] = [batch.hash(0), batch.inspect(1).bodies];
    batch.command(push, 1);
    const gains = batch
      .inspect(1)
      .bodies.map(({ vx, vy }, i) => [vx - before[i].vx, vy - before[i].vy]);
    const pushed = [expect.closeTo(1.5, 4), expect.closeTo(0.25, 4)];
    expect(gains[body]).toEqual(pushed);
    expect(gains.filter(([x, y]) => x || y)).toEqual(Array(moved).fill(pushed));
    expect(batch.hash(0)).toBe(other);
  });

  test("leaves a world that can be stored, however hard it is", async () => {
    const batch = await open(name);
    batch.command({ ...push, velocity: [1e6, -1e6, 0] });
    const hash = batch.hash();
    batch.restore(batch.snapshot().slice());
    expect(batch.hash()).toBe(hash);
  });

  test("is refused by the field that is wrong, and changes nothing", async () => {
    const batch = await open(name);
    const before = hashes(batch);
    const faults = [
      { body: 999 },
      { velocity: [1] },
      { velocity: [1, NaN] },
      { force: 1 },
      { type: "shove" },
    ];
    const paths = faults.map((fault) => errorOf(() => batch.command({ ...push, ...fault })).path);
    expect(paths).toEqual(["body", "velocity", "velocity", "force", "type"]);
    expect(hashes(batch)).toEqual(before);
  });

  test("is recorded, and verifies with no jump taken on trust", async () => {
    const run = await runOf(name, { planner: "none" });
    const store = new MemoryStore();
    const recorder = recordRun(run, store);
    run.command(push);
    run.step();
    await recorder.close();
    const verdict = await worldfork.verifyRecording(await openRecording(store.bytes()));
    expect(verdict).toMatchObject({ verified: true, cuts: 0, hash: run.world.hash(0) });
  });
});

test("in a game of turns, every planner's action lasts a turn unless the user says otherwise", async () => {
  const ladder = await loadScene("ladder");
  for (const { id } of worldfork.listPlanners()) {
    expect(choosePlanner(ladder, id).settings.frames, id).toBe(36);
    expect(choosePlanner(ladder, id, { frames: 3 }).settings.frames).toBe(3);
  }
  expect(choosePlanner(ladder, "trotter").settings).toEqual({});
  const scenes = await Promise.all(["racing", "cheetah", "crane"].map((name) => loadScene(name)));
  expect([ladder, ...scenes].map(({ actionFrames }) => actionFrames)).toEqual([36, 6, 2, 6]);
});
