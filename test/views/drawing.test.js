import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeInChromium } from "../support/chromium.js";
import { useViewPage } from "./support.js";

const REGATTA = JSON.parse(
  readFileSync(new URL("../../examples/plugins/regatta.json", import.meta.url), "utf8"),
);
const YARD = { size: [20, 12], bodies: [{ controlled: true, position: [10, 6] }] };

describeInChromium("what a view draws", () => {
  const suite = useViewPage();
  const run = (code, argument) => suite.page.evaluate(code, argument);
  const open = (source, options) => run((given) => openView(...given), [source, options]);
  const signs = () => suite.page.locator(".stage-sign:not([hidden])").allTextContents();

  test.each(["rocket", "drone", "kart", "harvester"])(
    "128 of the %s take under 150 draw calls",
    async (vehicleType) => {
      const { calls, triangles, alone } = await run(async (vehicleType) => {
        const source = worldfork.presetSource("ants");
        const draw = async (vehicleCount) => {
          await showScene(worldfork.adjustScene(source, { vehicleType, vehicleCount }));
          view.show({ ...frame, action: frame.action.fill(1) });
          view.capture();
          return view.stats();
        };
        return { alone: await draw(1), ...(await draw(128)) };
      }, vehicleType);
      expect(calls).toBeLessThan(150);
      expect(triangles - alone.triangles).toBeGreaterThan(127 * 200);
    },
  );

  test("50 switches of scene and style leave no object on the GPU", async () => {
    await open(YARD);
    const counts = await run(async (yard) => {
      const other = { ...yard, environment: { flight: true }, gates: [{ position: [5, 5] }] };
      const counts = [];
      for (let i = 0; i < 52; i++) {
        view.setAppearance({ style: i % 4 < 2 ? "futuristic" : "steampunk" });
        await showScene(i % 2 ? other : yard);
        view.capture();
        counts.push(view.stats().gpuObjects);
      }
      return counts;
    }, YARD);
    expect(counts[4]).toBeGreaterThan(5);
    expect(counts.slice(-4)).toEqual(counts.slice(4, 8));
  }, 300_000);

  test("nothing while paused without animations, or while hidden", async () => {
    await open(YARD);
    const frames = () => run(() => view.stats().frames);
    const drawsMore = async () => {
      const before = await frames();
      await suite.page.waitForFunction((before) => view.stats().frames > before, before);
    };
    const standsStill = async () => {
      const before = await run(() => view.capture() && view.stats().frames);
      // With no request for an animation frame, nothing more can be drawn.
      await suite.page.waitForFunction(() => view.stage.request === 0);
      // One picture may have been asked for already.
      expect(await frames()).toBeLessThanOrEqual(before + 1);
    };
    await suite.page.waitForFunction(() => view.stats().frames > 0 && view.stage.request === 0);
    await run(() => view.setAppearance({ animations: true }));
    await drawsMore();
    await drawsMore();
    await run(
      () => Object.defineProperty(document, "hidden", { value: true, configurable: true }) && 0,
    );
    await standsStill();
    await run(
      () => delete document.hidden && document.dispatchEvent(new Event("visibilitychange")),
    );
    await drawsMore();
    await run(() => view.setAppearance({ animations: false }));
    await suite.page.waitForFunction(() => view.stage.request === 0);
  });

  test("a seek looks the same from anywhere, and so does a style after a round trip", async () => {
    const seen = await run(async () => {
      await showScene("tandem");
      view.setAppearance({ animations: true });
      const at = (number, gates, cut) => {
        const vehicles = frame.world.vehicles.map((vehicle) => ({ ...vehicle, gates }));
        view.show({
          world: { ...frame.world, frame: number, vehicles },
          action: [1, 1, 1, 1],
          cut,
        });
        return picture();
      };
      const seen = { first: at(100, 1, true), earlier: at(95, 0, true) };
      seen.flashing = at(100, 1, false);
      seen.again = at(100, 1, true);
      view.setAppearance({ animations: false });
      view.select(1);
      view.camera({ type: "follow", on: true });
      const styled = (style) => view.setAppearance({ style }) ?? picture();
      return { ...seen, styles: ["futuristic", "steampunk", "futuristic"].map(styled) };
    });
    expect(seen.again).toBe(seen.first);
    expect(new Set([seen.first, seen.earlier, seen.flashing]).size).toBe(3);
    expect(seen.styles[2]).toBe(seen.styles[0]);
    expect(seen.styles[1]).not.toBe(seen.styles[0]);
  });

  test.each([
    ["rally", [1, 0.2, 0]],
    ["obstacle-course", [1, 0, 0]],
    ["cheetah", [0.5, 0, 0, 0.5, 0, 0]],
  ])(
    "%s looks the same after a seek or another style, and leaves nothing on the GPU",
    async (name, action) => {
      await open(name);
      const seen = await run(async (action) => {
        view.setAppearance({ animations: true });
        const batch = await worldfork.createBatch(scene);
        const [early, late] = [20, 90].map(
          (frames) => batch.step(action, frames) && batch.inspect(0),
        );
        batch.dispose();
        const at = (world, style) => {
          view.setAppearance({ style });
          view.show({ world, action, cut: true });
          return { picture: picture(), objects: view.stats().gpuObjects };
        };
        return [
          at(late, "futuristic"),
          at(early, "futuristic"),
          at(late, "steampunk"),
          at(late, "futuristic"),
        ];
      }, action);
      expect(seen[3]).toEqual(seen[0]);
      expect(new Set(seen.map(({ picture }) => picture)).size).toBe(3);
    },
  );

  test("a floor and a road go where their bodies do, beside a speck and a body with no shape", async () => {
    const of = (shape) => [{ shape }];
    await open({
      kind: "spatial",
      bodies: [
        { type: "fixed", position: [0, -1, 0], colliders: of({ kind: "box", size: [50, 1, 50] }) },
        { look: "crate", colliders: of({ kind: "box", size: [1e-4, 1e-4, 1e-4] }) },
        { colliders: of({ kind: "sphere", radius: 1e-4 }) },
        { type: "fixed" },
      ],
      roads: [
        {
          points: [
            [-9, 0, 0],
            [9, 0, 0],
          ],
        },
      ],
    });
    const pictures = await run(() => [
      picture(),
      ...[0, 4].map((body) => {
        frame.world.bodies[body].x += 3;
        return picture();
      }),
    ]);
    expect(new Set(pictures).size).toBe(3);
  });

  test("futures up to the cap, and a click picks a branch", async () => {
    await open(YARD);
    const show = (paths, steps) =>
      run(
        ([paths, steps]) => {
          const nodes = 1 + paths * steps;
          const parent = Int32Array.from({ length: nodes }, (_, i) =>
            i % steps === 1 ? 0 : i - 1,
          );
          const trace = new Float32Array(4 * nodes);
          for (let i = 0; i < nodes; i++)
            trace.set([2 + ((3 * i) % 17) / Math.sqrt(paths), 3], 4 * i);
          const [reward, terminal] = [new Float64Array(nodes), new Uint8Array(nodes)];
          view.showFutures({ parent, trace, reward, terminal });
          view.capture();
          return view.stats();
        },
        [paths, steps],
      );
    expect(await show(2000, 30)).toMatchObject({ segments: 50_000, totalSegments: 60_000 });
    expect(await show(1, 4)).toMatchObject({ segments: 4, totalSegments: 4 });
    await suite.page.mouse.click(...(await run(() => screenOf(8, 3, 0.15))));
    expect(await run(() => heard.at(-1))).toEqual(["onBranch", 2]);
    const clean = await run(() => {
      setLayers({ clean: true });
      view.capture();
      return [view.stats().segments, view.legend()];
    });
    expect(clean).toEqual([0, []]);
  });

  test("signs for cargo, checkpoints and commands", async () => {
    await open({ ...YARD, cargo: { capacity: 5 }, refineries: [{ position: [4, 4], radius: 2 }] });
    const show = (number, tank, pose, layers = {}) =>
      run(
        ([number, tank, pose, layers]) => {
          frame.world.frame = number;
          Object.assign(frame.world.vehicles[0], tank);
          Object.assign(frame.world.bodies[0], pose);
          setLayers(layers);
          view.show({ world: frame.world, action: [0.5, -0.25] });
          view.capture();
        },
        [number, tank, pose, layers],
      ).then(signs);
    expect(await show(0, {})).toEqual(["0/5\n0 picked · 0 delivered"]);
    expect(await show(6, { load: 2 })).toEqual(["2/5 · Loading +2\n2 picked · 0 delivered"]);
    expect(await show(600, { load: 4 })).toEqual(["4/5\n4 picked · 0 delivered"]);
    expect(await show(900, { load: 5, returning: true })).toEqual([
      expect.stringContaining("Full"),
    ]);
    expect(await show(906, { load: 3, delivered: 2 }, { x: 4, y: 4 })).toEqual([
      "3/5 · Unloading\n5 picked · 2 delivered",
    ]);
    expect(await show(906, {}, {}, { cargoSigns: false, guides: true })).toEqual([
      "Vehicle\nthrust 50%\ntorque -25%",
    ]);

    await open("tandem");
    expect(await show(0, { gates: 1 })).toEqual(["1/2 crossed"]);
    expect(await run(() => view.legend().at(-1)[1])).toBe("Pair quality");
    expect(await show(0, {}, {}, { clean: true })).toEqual([]);
  });

  test("the inspector's forces, against known answers", async () => {
    await open({
      size: [20, 12],
      environment: { flight: true, downward_gravity: 10 },
      bodies: [{ position: [10, 6], mass: 2, velocity: [0, 3] }, { position: [14, 6] }],
      tethers: [{ a: 0, b: 1, rest_length: 3, stiffness: 25 }],
    });
    const readings = await run(() => {
      const plain = picture();
      setLayers({ physics: true });
      return picture() !== plain && view.readings();
    });
    expect(Object.fromEntries(readings)).toMatchObject({
      Speed: 3,
      "Gravity and wells": 20,
      "Centre to wall": 6,
      "Tether force": 25,
    });
  });

  test("a kit, and a plugin's model, environment and readout", async () => {
    const plugins = [new URL("regatta.js", suite.page.url()).href];
    await expect(open(REGATTA)).rejects.toThrow(/"lagoon".*environment of a plugin/);
    await open(REGATTA, { plugins });
    const pictures = await run(
      async ([source, plugins]) => {
        const pictures = [picture()];
        const { fingerprint } = scene;
        for (const change of [
          () => (source.agent_types.launch.visual.parts[0].color = "#f00"),
          () => (source.agent_types.boat.visual.model = "kart"),
          () => (source.environment.kind = "arena"),
        ]) {
          change();
          await showScene(source, plugins);
          if (scene.fingerprint === fingerprint) pictures.push(picture());
        }
        return pictures;
      },
      [REGATTA, plugins],
    );
    expect(new Set(pictures).size).toBe(4);
    expect(await run(() => frame.world.metrics.knots)).toBe(0);
  });

  test("a plugin's broken model is named, and the last scene stays", async () => {
    await open(YARD);
    const before = await run(() => picture());
    const code = `export default { name: "bad", models: { wreck: (m) => m.nothing() } }`;
    const source = { bodies: [{ controlled: true, position: [5, 5], visual: { model: "wreck" } }] };
    await expect(
      run((given) => showScene(...given), [source, [`data:text/javascript,${code}`]]),
    ).rejects.toThrow('"wreck" among the models of plugin "bad" failed');
    expect(await run(() => picture())).toBe(before);
  });

  test("the same picture after the GPU has lost everything", async () => {
    await open(YARD);
    const [before, after] = await run(async () => {
      const before = picture();
      const canvas = view.capture();
      const loser = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
      const event = (name) =>
        new Promise((heard) => canvas.addEventListener(name, () => setTimeout(heard)));
      loser.loseContext();
      await event("webglcontextlost");
      loser.restoreContext();
      await event("webglcontextrestored");
      return [before, picture()];
    });
    expect(after).toBe(before);
  });
});
