import { describe, expect, test } from "vitest";
import { continueRun, openRecording, saveState, verifyRecording } from "worldfork";
import { cartScene } from "../spatial/scenes.js";
import { rewrite } from "../support/chunks.js";
import { owned, runOf } from "../support/worlds.js";
import { drive, record, startRun } from "./support.js";

describe("a 3D run", () => {
  const RAY = { type: "raycast", origin: [0, 9, 3], direction: [0, -1, 0] };
  const act = (frame) => [Math.sin(frame / 9) / 10, 1];

  async function recordCart() {
    const run = await startRun({ planner: "none" }, cartScene());
    const script = () => {
      const frames = drive(run, 20, act);
      run.command(RAY);
      run.command({ type: "rope.cut", rope: "line", node: 3 });
      frames.push(...drive(run, 20, act));
      run.command({ type: "body.push", body: "crate", impulse: [5, 0, 0] });
      return frames;
    };
    return { run, ...(await record(run, script)) };
  }

  test("plays, verifies with its commands, and continues from between keyframes", async () => {
    const { run, recording, result } = await recordCart();
    expect(await recording.frame(33)).toMatchObject(result[32]);
    expect((await recording.frame(21)).commands).toMatchObject([
      { command: RAY, answer: { body: "crate" } },
      { answer: { cut: true } },
    ]);
    expect(await verifyRecording(recording)).toMatchObject({
      verified: true,
      frames: 40,
      hash: run.world.hash(0),
    });
    const child = owned(await continueRun(recording, { frame: 30 }));
    expect(drive(child, 10, (frame) => act(frame + 10))).toEqual(result.slice(30));
    expect(owned(await continueRun(saveState(run))).world.hash(0)).toBe(run.world.hash(0));
  });

  test("does not verify if a command's answer was another", async () => {
    const { bytes } = await recordCart();
    const forge = ({ columns }) => {
      const [, [, shape]] = columns.find(({ name }) => name === "commands").shapes;
      shape.text = shape.text.replace('"body":"crate"', '"body":"cart"');
    };
    const { mismatch } = await verifyRecording(
      await openRecording(rewrite(bytes, "FRAM", forge, 1)),
    );
    expect(mismatch).toEqual({
      frame: 21,
      message: expect.stringContaining("commands[0].answer.body"),
    });
  });
});

describe("a locomotion run", () => {
  test("under a policy verifies from its actions, and continues from any frame", async () => {
    const run = await runOf("ladder", { planner: "trotter" });
    const { recording, result } = await record(run, () => drive(run, 300));
    expect(await verifyRecording(recording)).toMatchObject({ verified: true, frames: 300 });
    expect((await recording.events()).length).toBeGreaterThan(0);
    for (const frame of [100, 270]) {
      expect(drive(owned(await continueRun(recording, { frame })), 300 - frame)).toEqual(
        result.slice(frame),
      );
    }
  });

  test("takes no settings for its policy from a file", async () => {
    const run = await runOf("ladder", { planner: "trotter" });
    const { bytes } = await record(run, () => drive(run, 1));
    const edited = rewrite(bytes, "HEAD", (head) => Object.assign(head.settings, { refused: 1 }));
    await expect(continueRun(bytes, { settings: { refused: 1 } })).rejects.toThrow("refused");
    expect(owned(await continueRun(edited)).driver).toBe("trotter");
  });
});

test("a planned action of −0 is stored as such", async () => {
  const run = await startRun({ planner: "none" });
  const move = { action: Float32Array.of(-0, 0, 0), frames: 3 };
  run.follow({ ...move, path: [move], simulatedFrames: 0 });
  expect(owned(await continueRun(saveState(run))).nextAction).toEqual(move.action);
});
