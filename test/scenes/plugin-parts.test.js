import { expect, test } from "vitest";
import { loadScene } from "worldfork";
import { VEHICLE } from "./helpers.js";

const plugins = [new URL("./sail-plugin.js", import.meta.url)];

test("a scene names a plugin's parts and metrics, and its options do not warn", async () => {
  const actuator = { kind: "sail", area: 0.1, wheelbase: "none", action_multipliers: { trim: 2 } };
  const scene = await loadScene(
    {
      bodies: [{ ...VEHICLE, actuator }],
      extensions: [{ kind: "bonus", amount: 3 }],
      evaluation: { metric: "east", target: 20 },
    },
    { plugins },
  );
  expect(scene.warnings).toEqual([]);
  expect(scene.channels).toMatchObject([{ low: 0, high: Math.fround(0.2) }]);
  expect(scene.spec.extensions).toMatchObject([{ kind: "bonus", options: { amount: 3 } }]);
  expect(scene.goal).toEqual({ metric: "east", target: 20 });
});

test("an unknown kind is refused with the kinds that the plugins offer", async () => {
  const loading = loadScene({ bodies: [VEHICLE], extensions: [{ kind: "bonsu" }] }, { plugins });
  await expect(loading).rejects.toThrow(
    'extensions[0].kind: found "bonsu"; expected one of "bonus"',
  );
});
