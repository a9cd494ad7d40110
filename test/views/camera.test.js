import { expect, test } from "vitest";
import { describeInChromium } from "../support/chromium.js";
import { useViewPage } from "./support.js";

const YARD = {
  size: [40, 20],
  bodies: [{ controlled: true, position: [10, 10], radius: 1 }, { position: [20, 6] }],
};

describeInChromium("a view's camera and pointer", () => {
  const suite = useViewPage();
  const run = (code, argument) => suite.page.evaluate(code, argument);
  const open = (source) => run((source) => openView(source), source);
  const screen = (...point) => run((point) => screenOf(...point), point);
  const last = (name) => run((name) => heard.findLast(([type]) => type === name)?.slice(1), name);
  const near = (values, digits = 0) => values.map((value) => expect.closeTo(value, digits));
  async function drag(from, to, button = "left") {
    const { mouse } = suite.page;
    await mouse.move(...from);
    await mouse.down({ button });
    await mouse.move(...to, { steps: 2 });
    await mouse.up({ button });
  }

  test.each(["racing", "harvest"])("fits and centres %s with a 5% margin", async (preset) => {
    await open(preset);
    const [{ presets }] = await last("onCamera");
    expect(presets.map(({ label }) => label)).toEqual(
      preset === "racing" ? ["3D", "2D"] : ["Side", "Overhead"],
    );
    for (const [width, height] of [
      [240, 480],
      [480, 320],
    ]) {
      await suite.page.setViewportSize({ width, height });
      await suite.page.waitForFunction((width) => view.stage.rig.size.x === width, width);
      for (const { id } of presets) {
        const points = await run((id) => {
          view.camera({ type: "preset", id });
          return scene.spec.boundary.map(([x, y]) => screenOf(x, y));
        }, id);
        const spans = [width, height].map((size, axis) => {
          const [low, high] = [Math.min, Math.max].map((of) => of(...points.map((p) => p[axis])));
          expect(low).toBeCloseTo(size - high, 1);
          return size / (high - low);
        });
        expect(Math.min(...spans)).toBeCloseTo(1.05, 3);
      }
    }
  });

  test("pans with the pointer, zooms towards it, and resets", async () => {
    await open(YARD);
    await run(() => view.camera({ type: "preset", id: "2d" }));
    const [x, y] = await screen(5, 15);
    await drag([x, y], [x + 40, y + 30]);
    expect(await screen(5, 15)).toEqual(near([x + 40, y + 30]));
    const [before] = await screen(15, 15);
    await suite.page.mouse.wheel(0, -300);
    await expect.poll(async () => (await screen(15, 15))[0]).toBeGreaterThan(before + 30);
    // A wheel event has its place in whole device pixels, each 4 of the page's here.
    expect(await screen(5, 15)).toEqual(near([x + 40, y + 30], -1));
    await run(() => view.camera({ type: "reset" }));
    expect(await last("onCamera")).toMatchObject([{ preset: "3d" }]);
    expect((await screen(20, 10))[0]).toBeCloseTo(240, 1);
  });

  test("follows the selected body through an orbit, until a pan", async () => {
    await open(YARD);
    await suite.page.mouse.click(...(await screen(20, 6, 0.4)));
    expect(await last("onSelect")).toEqual([1]);
    await run(() => view.camera({ type: "follow", on: true }));
    await drag([50, 250], [120, 230], "right");
    await run(() => {
      frame.world.bodies[1].x = 30;
      view.show(frame);
    });
    expect(await screen(30, 6, 0.4)).toEqual(near([240, 160]));
    expect(await last("onCamera")).toMatchObject([{ following: true, preset: undefined }]);
    await drag([50, 250], [120, 230], "middle");
    expect(await last("onCamera")).toMatchObject([{ following: false }]);
    await suite.page.mouse.click(30, 30);
    expect(await last("onSelect")).toEqual([undefined]);
  });

  test("chases a car from behind, whichever way it faces", async () => {
    for (const [rotation, ahead] of [
      [
        [0, 0, 0, 1],
        [0, 1, 5],
      ],
      [
        [0, Math.SQRT1_2, 0, Math.SQRT1_2],
        [5, 1, 0],
      ],
    ]) {
      await open({
        kind: "spatial",
        vehicles: [{ name: "car", position: [0, 1, 0], rotation }],
        agents: [{ body: "car.chassis", actions: [{ kind: "drive", vehicle: "car" }] }],
      });
      await run(() => view.camera({ type: "preset", id: "chase" }));
      const [[x, y], [aheadX, aheadY]] = [await screen(0, 1, 0), await screen(...ahead)];
      expect(aheadX).toBeCloseTo(x, -1);
      expect(aheadY).toBeLessThan(y);
    }
  });

  test("turns a drag from a body into a push, of 2 m/s for each metre", async () => {
    await open(YARD);
    await drag(await screen(10, 10, 0.8), await screen(14, 7, 0.8));
    const [body, [x, y, z]] = await last("onPush");
    expect([body, x, y, z]).toEqual(near([0, 8, -6, 0]));
    expect(await last("onSelect")).toBeUndefined();
  });

  test("zooms with a pinch", async () => {
    await open(YARD);
    const width = async () => (await screen(30, 10))[0] - (await screen(10, 10))[0];
    const before = await width();
    const session = await suite.page.context().newCDPSession(suite.page);
    for (const [type, ...xs] of [["touchStart", 200, 280], ["touchMove", 160, 320], ["touchEnd"]]) {
      const touchPoints = xs.map((x, id) => ({ x, y: 280, id }));
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    expect((await width()) / before).toBeCloseTo(2, 1);
  });

  test("looks along an axis of the gizmo, and takes the arrow keys", async () => {
    await open(YARD);
    const ball = (name) => suite.page.getByRole("button", { name: `Look from ${name}` });
    const northOnRight = async () => (await screen(20, 20))[0] > (await screen(20, 0))[0];
    await ball("+X").press("Enter");
    expect(await northOnRight()).toBe(true);
    await run(() => void view.capture());
    await ball("+X").click();
    expect(await northOnRight()).toBe(false);
    expect(await ball("−Z").getAttribute("aria-disabled")).toBe("true");
    await ball("+Z").press("Enter");
    const [x, y] = await screen(20, 10);
    await suite.page.getByRole("button", { name: "Pan" }).press("ArrowLeft");
    expect(await screen(20, 10)).toEqual(near([x - 24, y]));
  });
});
