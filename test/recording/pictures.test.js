import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "fast-png";
import { beforeAll, describe, expect, test } from "vitest";
import {
  createBatch,
  createRun,
  exportRecording,
  loadScene,
  MemoryStore,
  openRecording,
  renderWorld,
} from "worldfork";
import { renderToFile } from "worldfork/node";
import { failure } from "../support/errors.js";
import { eventually, outcomeOf, useFolder } from "../support/processes.js";
import { systemProgram } from "../support/programs.js";
import { ROOT } from "../support/project.js";
import { drive, record } from "./support.js";

const { path, start, worldfork, save, read, bytesOf } = useFolder();
const ffmpeg = systemProgram({ title: "FFmpeg", names: ["ffmpeg"], debian: "ffmpeg" });
const SIZE = { width: 120, height: 90 };

const isRed = (red, green, blue) => red > 60 && green + blue < red / 2;
const isGreen = (red, green, blue) => isRed(green, red, blue);
const isBlue = (red, green, blue) => isRed(blue, red, green);

/** How many pixels are of a colour, and their middle, in pixels from the top left corner. */
function patchOf({ width, pixels }, matches = isRed) {
  let [area, x, y] = [0, 0, 0];
  for (let at = 0; at < pixels.length / 3; at++) {
    if (!matches(...pixels.subarray(3 * at, 3 * at + 3))) continue;
    [area, x, y] = [area + 1, x + (at % width) + 0.5, y + Math.floor(at / width) + 0.5];
  }
  return { area, x: x / area, y: y / area };
}

async function firstWorld(source) {
  const scene = await loadScene(source);
  const batch = await createBatch(scene, { jitter: false });
  const world = batch.inspect(0);
  batch.dispose();
  return { scene, world, draw: () => renderWorld(scene, world, SIZE) };
}

const body = (name, color, position, shape, type = "dynamic") => ({
  ...{ name, color, position, type },
  colliders: [{ shape }],
});
const BALL = { kind: "sphere", radius: 1 };
const FLOOR = body("floor", "#ffffff", [0, -0.5, 0], { kind: "box", size: [99, 1, 99] }, "fixed");
const HEAD_ON = { position: [0, 0, 10], target: [0, 0, 0] };
/** At 10 m, with 40° of view over 90 pixels. */
const PIXELS_PER_METRE = 45 / (10 * Math.tan((20 * Math.PI) / 180));

describe("a 3D picture", () => {
  test.each([
    [BALL, Math.PI],
    [{ kind: "box", size: [3, 1, 0.01] }, 3],
    [{ kind: "capsule", radius: 0.5, height: 2 }, 2 + Math.PI / 4],
    [{ kind: "cylinder", radius: 0.5, height: 3 }, 3],
    // biome-ignore format: an octahedron, and a point inside it
    [{ kind: "hull", points: [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 0.1], [0, 0, -0.1], [0, 0, 0]] }, 2],
  ])("has a $kind where the scene's camera sees it, and as large", async (shape, area) => {
    const bodies = [body("it", "#ff0000", [2, 1, 0], shape)];
    const { draw } = await firstWorld({ kind: "spatial", bodies, camera: HEAD_ON });
    const patch = patchOf(await draw());
    expect(Math.abs(patch.x - (60 + 2 * PIXELS_PER_METRE))).toBeLessThan(1);
    expect(Math.abs(patch.y - (45 - PIXELS_PER_METRE))).toBeLessThan(1);
    expect(Math.abs(patch.area / PIXELS_PER_METRE ** 2 / area - 1)).toBeLessThan(0.2);
  });

  test("hides what is behind, whichever comes first", async () => {
    const pair = [body("a", "#ff0000", [0, 0, 2], BALL), body("b", "#00ff00", [0, 0, -2], BALL)];
    for (const bodies of [pair, pair.toReversed()]) {
      const { draw } = await firstWorld({ kind: "spatial", bodies, camera: HEAD_ON });
      expect(patchOf(await draw(), isGreen).area).toBe(0);
    }
  });

  test("has a floor that reaches behind the camera, with a shadow on it", async () => {
    const bodies = [FLOOR, body("ball", "#ff0000", [0, 2, 0], BALL)];
    const camera = { position: [0, 6, 10] };
    const { draw, world } = await firstWorld({ kind: "spatial", bodies, camera });
    const isShadow = (red, green, blue) => red === green && green === blue && red < 190;
    const picture = await draw();
    expect(picture.pixels.at(-1)).toBeGreaterThan(215);
    expect(picture.pixels.at(-3)).toBe(picture.pixels.at(-1));
    expect(patchOf(picture, isShadow).area).toBeGreaterThan(100);
    expect(patchOf(picture, isShadow).y).toBeGreaterThan(patchOf(picture).y + 10);
    world.bodies[1].present = 0;
    expect(patchOf(await draw(), isShadow).area).toBe(0);
  });

  test("follows a character, and shows it through a wall", async () => {
    const wall = body("wall", "#000000", [40, 3, 4], { kind: "box", size: [20, 6, 0.2] }, "fixed");
    const { draw, world } = await firstWorld({
      kind: "spatial",
      bodies: [FLOOR, wall],
      characters: [{ name: "runner", color: "#ff0000", position: [0, 1, 0] }],
      agents: [{ body: "runner.body", actions: [{ kind: "walk", character: "runner" }] }],
    });
    for (const x of [0, 40]) {
      world.bodies[2].x = x;
      expect(patchOf(await draw()).x).toBeCloseTo(60, -0.5);
    }
  });

  test("follows a robot, with its mesh and its terrain", async () => {
    const xml = `<mujoco>
      <asset>
        <mesh name="m" vertex="-.2 -.2 -.2  .2 .2 -.2  .2 -.2 .2  -.2 .2 .2"/>
        <hfield name="h" nrow="2" ncol="2" size="99 99 .1 .1" elevation="0 1 1 0"/>
      </asset>
      <worldbody>
        <geom type="hfield" hfield="h" rgba="0 1 0 1"/>
        <body pos="0 0 .5">
          <joint name="x" type="slide" axis="1 0 0"/>
          <geom type="mesh" mesh="m" rgba="1 0 0 1"/>
          <geom size=".3" group="3" rgba="0 0 1 1"/>
        </body>
      </worldbody>
      <actuator><motor joint="x" ctrlrange="-1 1"/></actuator>
    </mujoco>`;
    const { draw, world } = await firstWorld({ kind: "robot", xml, engine: "mujoco" });
    const before = await draw();
    expect(patchOf(before).area).toBeGreaterThan(300);
    expect(patchOf(before, isGreen).area).toBeGreaterThan(5000);
    expect(patchOf(before, isBlue).area).toBe(0);
    world.bodies[0].x = 30.1;
    const after = await draw();
    expect(patchOf(after).x).toBeCloseTo(patchOf(before).x, 0);
    expect(after.pixels).not.toEqual(before.pixels);
  });
});

/** A red puck that crosses a 40 m × 30 m arena at 10 m/s: 3 pixels to a metre, and 0.02 s to a frame. */
const CROSSING = {
  size: [40, 30],
  physics: { dt: 0.02 },
  bodies: [
    {
      ...{ controlled: true, position: [10, 15], velocity: [10, 0], radius: 2, drag: 0 },
      visual: { color: "#f00" },
    },
  ],
};

let crossing;
beforeAll(async () => {
  const run = await createRun(await loadScene(CROSSING), { planner: "none" });
  const { recording, bytes } = await record(run, () => drive(run, 50));
  crossing = recording;
  save("run.wfr", bytes);
  run.dispose();
});

describe("a recording", () => {
  test("draws any frame, and by default the last", async () => {
    expect(patchOf(await crossing.render(25, SIZE)).x).toBeCloseTo(45, -0.3);
    const last = await crossing.render();
    expect([last.width, last.height, last.pixels.length]).toEqual([640, 480, 3 * 640 * 480]);
    expect(patchOf(last).x).toBeCloseTo(320, -0.5);
  });

  test("draws without its plugins, and across a change of rewards", async () => {
    const source = {
      ...CROSSING,
      bodies: [
        {
          ...CROSSING.bodies[0],
          actuator: { kind: "turbine" },
          visual: { ...CROSSING.bodies[0].visual, model: "boat" },
        },
      ],
      environment: { kind: "lagoon" },
      extensions: [{ kind: "speed-limit", limit: 7 }],
    };
    const plugins = ["turbine", "speed-limit", "regatta"].map((name) =>
      join(ROOT, `examples/plugins/${name}.js`),
    );
    const scene = await loadScene(source, { plugins });
    const run = await createRun(scene, { planner: "none" });
    const { recording } = await record(run, async () => {
      drive(run, 2);
      await run.changeRewards(await loadScene({ ...source, rewards: { gate: 7 } }, { plugins }));
      drive(run, 2);
    });
    expect(recording.sceneStart(recording.frames - 1)).toBe(3);
    const drawn = await renderWorld(scene, run.world.inspect(0), SIZE);
    expect(patchOf(await recording.render(0, SIZE)).x).toBeCloseTo(30, -0.3);
    expect(await recording.render(undefined, SIZE)).toEqual(drawn);
    run.dispose();
  });

  test.each([
    "files/recording.v1.wfr",
    "checkpoints/cheetah-mppi.v1.wfr",
    "spatial/cart.v1.wfr",
    "robot/hopper.v1.wfr",
  ])("of the release draws its motion: %s", async (name) => {
    const recording = await openRecording(readFileSync(join(ROOT, "test/fixtures", name)));
    const [first, last] = [
      await recording.render(0, SIZE),
      await recording.render(undefined, SIZE),
    ];
    expect(Buffer.compare(first.pixels, last.pixels)).not.toBe(0);
  });

  test("becomes a PNG of one frame", async () => {
    const store = new MemoryStore();
    await exportRecording(crossing, store, { format: "png", frame: 25, ...SIZE });
    expect(decode(store.bytes()).data).toEqual((await crossing.render(25, SIZE)).pixels);
  });

  test("refuses what cannot be drawn, and spares the file that is there", async () => {
    save("kept.gif", "before");
    const stop = () => Promise.reject(new Error("Enough."));
    for (const [options, error] of [
      [{ width: 4096 }, failure("INVALID_ARGUMENT", "width")],
      [{ fps: 60 }, failure("INVALID_ARGUMENT", "50")],
      [{ speed: 0 }, failure("INVALID_ARGUMENT", "speed")],
      [{ start: 2 }, failure("INVALID_ARGUMENT", "1 s")],
      [{ start: 0.5, end: 0.2 }, failure("INVALID_ARGUMENT", "end")],
      [{ speed: 1e-4 }, failure("LIMIT_EXCEEDED", "6000")],
      [{ frame: 3 }, failure("INVALID_ARGUMENT", "takes no frame")],
      [{ end: 0, onProgress: stop }, new Error("Enough.")],
    ]) {
      await expect(renderToFile(crossing, path("kept.gif"), options)).rejects.toEqual(error);
    }
    expect(read("kept.gif")).toBe("before");
    const { scene } = await firstWorld("hopper");
    const { world } = await crossing.frame(0);
    await expect(renderWorld(scene, world)).rejects.toEqual(failure("MISMATCH"));
  });

  test("says how to get ffmpeg", async () => {
    const child = start(["export", "run.wfr", "--out", "none.mp4"], { FFMPEG: path("absent") });
    const { status, stderr } = await outcomeOf(child);
    expect([status, stderr]).toEqual([2, expect.stringContaining("apt install ffmpeg")]);
    expect(readdirSync(path()).filter((name) => name.includes("none.mp4"))).toEqual([]);
  });
});

ffmpeg.describe("an animation", () => {
  /** As ffmpeg plays it, at `fps`. */
  function picturesOf(name, fps, width, height) {
    const flags = `-vf fps=${fps} -f rawvideo -pix_fmt rgb24 -`.split(" ");
    const bytes = execFileSync(ffmpeg.path, ["-v", "error", "-i", path(name), ...flags]);
    const length = 3 * width * height;
    return Array.from({ length: bytes.length / length }, (_, at) => ({
      width,
      pixels: bytes.subarray(at * length, (at + 1) * length),
    }));
  }

  test.each([
    ["-slow.gif", 119, 89],
    ["-slow.mp4", 120, 90],
    ["-slow.webm", 120, 90],
  ])("has the asked range, speed and size: %s", async (name, width, height) => {
    const flags = "--start 0.2 --end 0.7 --speed 0.5 --fps 10 --width 119";
    const { stdout } = await worldfork(`export run.wfr --out=${name} ${flags}`);
    expect(stdout).toBe(`${name}: 11 pictures\n`);
    const places = picturesOf(name, 10, width, height).map((picture) => patchOf(picture).x);
    expect(places).toHaveLength(11);
    for (const [at, x] of places.entries()) expect(Math.abs(x - (36 + 1.5 * at))).toBeLessThan(1.5);
  });

  test("leaves nothing behind after Ctrl-C", async () => {
    save("long.mp4", "before");
    mkdirSync(path("tmp"));
    const args = "export run.wfr --out long.mp4 --speed 0.001 --width 64".split(" ");
    const child = start(args, { TMPDIR: path("tmp") });
    await eventually(() => readdirSync(path("tmp"), { recursive: true }).length).toBe(2);
    expect(await child.kill("SIGINT")).toMatchObject({ status: 130, output: "" });
    expect(bytesOf("long.mp4").toString()).toBe("before");
    expect(readdirSync(path("tmp"))).toEqual([]);
    expect(readdirSync(path()).filter((name) => name.endsWith(".part"))).toEqual([]);
  });
});
