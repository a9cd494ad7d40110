import { expect, test } from "vitest";
import { loadScene } from "worldfork";
import { batchOf } from "../support/worlds.js";

test("a push knocks a character back", async () => {
  const batch = await batchOf(
    await loadScene({
      kind: "spatial",
      bodies: [
        {
          name: "floor",
          type: "fixed",
          colliders: [{ shape: { kind: "box", size: [40, 1, 40] } }],
          position: [0, -0.5, 0],
        },
      ],
      characters: [{ name: "walker", position: [0, 1, 0] }],
    }),
    { worlds: 2 },
  );
  batch.step(new Float32Array(), 30);
  batch.command({ type: "push", body: 1, velocity: [5, 0, 0] }, 1);
  batch.step(new Float32Array(), 30);
  const [still, pushed] = [0, 1].map((world) => batch.inspect(world).bodies[1].x);
  expect(still).toBeCloseTo(0, 3);
  expect(pushed).toBeGreaterThan(0.3);
});
