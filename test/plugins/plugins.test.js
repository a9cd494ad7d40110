import { describe, expect, test } from "vitest";
import { errorOf } from "../support/errors.js";
import { useFolder } from "../support/processes.js";
import { example, jsonOf } from "../support/project.js";
import { actionSource, coast, hashes, open } from "../support/worlds.js";

const faulty = [new URL("faulty.js", import.meta.url)];
const { path } = useFolder();
const pilot = { position: [10, 20], controlled: true, drag: 0 };

test("an actuator drives its body, with a state of its own", async () => {
  const source = { bodies: [{ ...pilot, actuator: { kind: "turbine", force: 10, lag: 0.5 } }] };
  const batch = await open(source, { plugins: [example("turbine.js")] });
  expect(batch.scene.channels.map(({ name }) => name)).toEqual(["throttle", "nozzle"]);
  batch.step([1, 0], 60);
  const { bodies, parts } = batch.inspect(0);
  const spool = 1 - Math.exp(-2);
  expect(parts).toEqual([{ kind: "turbine", state: { spool: expect.closeTo(spool, 4) } }]);
  expect(bodies[0].vx).toBeCloseTo(10 * (1 - 0.5 * spool), 1);
});

test("an extension adds a reward term, a sensor and a rule", async () => {
  const source = {
    bodies: [{ ...pilot, velocity: [10, 0] }],
    extensions: [{ kind: "speed-limit", limit: 7, licence: 20 }],
  };
  const batch = await open(source, { plugins: [example("speed-limit.js")] });
  expect([batch.scene.rewardTerms.at(-1), batch.step([0, 0], 5).terms.at(-1)]).toEqual([
    "speed-limit",
    -15,
  ]);
  expect([batch.observationNames.at(-1), batch.observe().at(-1)]).toEqual([
    "speed-limit.points",
    0.75,
  ]);
  expect(coast(batch, 100)).toMatchObject({ frame: 20, terminal: true });
});

test("a metric joins the inspection", async () => {
  const source = { bodies: [pilot, { position: [5, 5], velocity: [3, 4] }] };
  const batch = await open(source, { plugins: [example("top-speed.js")] });
  expect(batch.inspect(0).metrics.topSpeed).toBe(5);
});

test.each(["turbine", "speed-limit"])(
  "the fields of %s fork and restore, on every thread",
  async (name) => {
    const source = jsonOf(`examples/plugins/${name}.json`);
    if (source.extensions) source.extensions[0].limit = 0.5;
    const plugins = [example(`${name}.js`)];
    const one = await open(source, { plugins, worlds: 64 });
    const many = await open(source, { plugins, worlds: 64, threads: 3 });
    const draw = actionSource(one.scene, 1);
    const sources = Array.from({ length: 64 }, (_, world) => (world * 5 + 1) % 64);
    for (let step = 0; step < 20; step++) {
      const actions = draw(64);
      expect(many.step(actions, 6, sources).reward).toEqual(one.step(actions, 6, sources).reward);
    }
    expect(hashes(many)).toEqual(hashes(one));
    const states = sources.map((world) => JSON.stringify(one.inspect(world).parts));
    expect(new Set(states).size).toBeGreaterThan(10);
    many.restore(one.snapshot(9), 0);
    expect(many.inspect(0).parts).toEqual(one.inspect(9).parts);
  },
);

describe.each([1, 3])("on %d threads, a faulty plugin is named and changes nothing", (threads) => {
  const extension = (fault) => ({ bodies: [pilot], extensions: [{ kind: "fault", fault }] });

  test.each([
    [/Plugin "gremlin".*out of fuel/, extension("throws")],
    [/Plugin "gremlin".*reward is NaN/, extension("nan")],
    [/Plugin "gremlin".*extra/, extension("undeclared")],
    [/Plugin "gremlin".*"x" can only be read/, extension("teleports")],
    [
      /Plugin "gremlin".*force or torque is NaN/,
      { bodies: [{ ...pilot, actuator: { kind: "broken" } }] },
    ],
  ])("%s", async (message, source) => {
    const batch = await open(source, { plugins: faulty, worlds: 64, threads });
    const gentle = new Float32Array(64 * batch.scene.channels.length).fill(0.25);
    const before = hashes(batch);
    expect(() => batch.step(gentle.with(0, 1), 30)).toThrow(message);
    expect(hashes(batch)).toEqual(before);
    expect(batch.step(gentle, 3).frames[0]).toBe(3);
  });
});

test("of many failing worlds, the error is that of the first, whichever thread ran it", async () => {
  const source = { bodies: [pilot], extensions: [{ kind: "fault", fault: "tells" }] };
  const batch = await open(source, { plugins: faulty, worlds: 256, threads: 3 });
  const actions = Float32Array.from({ length: 512 }, (_, i) => (i < 2 ? 0.75 : 1));
  const { message, cause } = errorOf(() => batch.step(actions));
  expect([message, cause.name]).toEqual([expect.stringContaining("action 0.75"), "RangeError"]);
});

test("a worker that dies gives an error, and the batch goes on without it", {
  tags: "slow",
}, async () => {
  const source = {
    bodies: [pilot],
    extensions: [{ kind: "fault", fault: "dies", file: path("died") }],
  };
  const batch = await open(source, { plugins: faulty, worlds: 256, threads: 2 });
  const before = hashes(batch);
  expect(errorOf(() => batch.step(new Float32Array(512).fill(1))).code).toBe("WORKER_DIED");
  expect(hashes(batch)).toEqual(before);
  expect([coast(batch, 2).frame, batch.threads]).toEqual([2, 1]);
  expect((await open("racing", { worlds: 64, threads: 2 })).threads).toBe(2);
});

test("a module that is missing, or is no plugin, is refused by its address", async () => {
  for (const name of ["nowhere.js", "../support/scenes.js"]) {
    const plugins = [new URL(name, import.meta.url)];
    await expect(open("racing", { plugins })).rejects.toThrow(String(plugins[0]));
  }
});
