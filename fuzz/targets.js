/** For each reader, a function that prepares its samples and returns one that tries a damaged copy. */
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as worldfork from "worldfork";
import {
  ARM_PART,
  asciiStl,
  binaryStl,
  box,
  collada,
  EVERY_ASSET,
  mesh,
  obj,
  png,
  readerOf,
  TOOL,
  urdf,
} from "../test/robot/model-files.js";
import { addMesh } from "../test/spatial/solids.js";
import { fixture, textOf } from "../test/support/project.js";
import { mutateContainer } from "./containers.js";
import { below, mutateBytes, mutateData, mutateText, pick, vocabularyOf } from "./mutations.js";

const { createRun, listPresets, loadScene, MemoryStore, presetSource, readJson } = worldfork;
const TINY = { walkers: 4, horizon: 2, frames: 2 };

/** Runs `use` on something that has to be disposed of. */
async function using(promise, use) {
  const thing = await promise;
  try {
    return await use(thing);
  } finally {
    thing.dispose();
  }
}

function assertFinite(value) {
  JSON.stringify(value, (key, item) => {
    if (typeof item === "number") assert(Number.isFinite(item), `${key} is ${item}`);
    return item;
  });
}

/** Whatever loads must run, stay finite and take its own snapshot back. */
const scenes = (kind) => async () => {
  const presets = listPresets().filter((preset) => preset.kind === kind);
  const samples = presets.map(({ name }) => presetSource(name));
  const vocabulary = vocabularyOf(await worldfork.sceneSchema(kind));
  return async (random) => {
    const scene = await loadScene(mutateData(random, pick(random, samples), vocabulary));
    await using(worldfork.createBatch(scene, { threads: 1 }), (batch) => {
      const extreme = () => Float32Array.from(scene.channels, (c) => pick(random, [c.low, c.high]));
      assert.doesNotThrow(() => {
        for (let step = 0; step < 4; step++) assertFinite(batch.step(extreme(), 5).reward);
        assertFinite([batch.inspect(0), batch.observe()]);
        batch.restore(batch.snapshot(0).slice());
      });
    });
  };
};

/** For each kind and two planners, the bytes that `write` makes of a run. */
async function filesOfRuns(write) {
  const files = [];
  for (const name of ["mining", "ants", "cheetah", "crane", "push-t"]) {
    for (const planner of ["fmc", "icem"]) {
      const options = { planner, settings: { ...TINY, ...(planner === "fmc" && { elites: 1 }) } };
      const run = createRun(await loadScene(name), { ...options, threads: 1 });
      files.push(...(await using(run, write)));
    }
  }
  return files;
}

const goOn = (file) =>
  using(worldfork.continueRun(file, { threads: 1 }), (run) => {
    // A sound file may ask for any amount of planning.
    const { walkers = 1, horizon = 1, frames = 1 } = run.planner?.settings ?? {};
    if (walkers * horizon * frames < 200) for (let i = 0; i < 3; i++) run.step();
    assertFinite(run.world.inspect(0));
  });

async function saved() {
  const files = await filesOfRuns((run) => {
    for (let frame = 0; frame < 5; frame++) run.step();
    return [worldfork.saveState(run), worldfork.saveCheckpoint(run)];
  });
  return (random) => goOn(mutateContainer(random, pick(random, files)));
}

async function recordings() {
  const files = await filesOfRuns(async (run) => {
    const store = new MemoryStore();
    const recorder = worldfork.recordRun(run, store, { trees: true });
    const start = run.world.snapshot(0);
    for (let frame = 0; frame < 6; frame++) {
      run.step();
      if (frame === 2) run.restore(start, { type: "restore", label: "Again" });
    }
    run.log({ type: "say", label: "Hello" });
    await recorder.close();
    return [store.bytes()];
  });
  const exportAs = (format, observation) => (recording) =>
    worldfork.exportRecording(recording, new MemoryStore(), { format, observation });
  const uses = [
    goOn,
    worldfork.verifyRecording,
    exportAs("npz", "state"),
    exportAs("csv", "bodies"),
    exportAs("jsonl", "sensors"),
    exportAs("graphml"),
    (it) => Promise.all([it.frame(it.frames - 1), it.markers(), it.events(), it.decision(0)]),
  ];
  return async (random) => {
    const recording = await worldfork.openRecording(mutateContainer(random, pick(random, files)));
    await pick(random, uses)(recording);
  };
}

function json() {
  const samples = ["racing", "hopper"].map((name) => textOf(`scenes/${name}.json`));
  return (random) => {
    const text = mutateText(random, pick(random, samples));
    const bytes = Buffer.from(text, pick(random, ["utf8", "utf16le", "latin1"]));
    const input = pick(random, [text, bytes, mutateBytes(random, bytes)]);
    const { value, locate } = readJson(input);
    assertFinite(locate("bodies[0].position[1]"));
    if (input === text && !/\/[/*]|,\s*[\]}]/.test(text)) assert.deepEqual(value, JSON.parse(text));
  };
}

function orders() {
  const order = { gait: "run", cadence: 60, power: 80, lean: 5, say: "Go", notes: "Steady" };
  return (random) => {
    const text = `My order:\n\`\`\`json\n${JSON.stringify(mutateData(random, order))}\n\`\`\``;
    assertFinite(worldfork.readOrder(below(random, 2) ? mutateText(random, text) : text));
  };
}

async function experiments() {
  const { prepare } = await import("#lib/experiments/start.js");
  const { readReport } = await import("#lib/experiments/report/report.js");
  const { reportFiles } = await import("#lib/experiments/report/files.js");
  const report = readJson(fixture("experiments/report.v1.json")).value;
  const scene = await loadScene("racing");
  const sources = { scenes: ["racing"], presets: [], load: async () => scene };
  return (random) =>
    below(random, 2)
      ? prepare(mutateData(random, report.spec), sources)
      : reportFiles(readReport(mutateData(random, report)));
}

async function worlds() {
  const { openWorld } = await import("worldfork/spatial");
  const files = ["world.v1", "world.v1.other-solver"].map((f) => fixture(`spatial/${f}`));
  return (random) =>
    using(openWorld(mutateContainer(random, pick(random, files))), (world) => {
      for (let step = 0; step < 3; step++) world.step();
      world.save();
    });
}

async function assets() {
  const { createWorld, humanoidProfile, humanoidSkeleton, readAsset } = await import(
    "worldfork/spatial"
  );
  const asset = readJson(fixture("spatial/asset-v1.json")).value;
  return (random) =>
    using(createWorld(), (world) => {
      const damaged = (data) => mutateData(random, data);
      pick(random, [
        () => world.ragdolls.create({ skeleton: damaged(humanoidSkeleton()) }),
        () => world.ragdolls.create({ profile: damaged(humanoidProfile()) }),
        () => world.destructibles.create({ asset: readAsset(JSON.stringify(damaged(asset))) }),
      ])();
      for (let step = 0; step < 3; step++) world.step();
      assertFinite(world.poses());
    });
}

async function meshes() {
  const { fracture } = await import("worldfork/spatial");
  const { readMesh } = await import("#lib/cli/meshes/index.js");
  const { BoxGeometry, Mesh } = await import("three");
  const { STLExporter } = await import("three/addons/exporters/STLExporter.js");
  const { OBJExporter } = await import("three/addons/exporters/OBJExporter.js");
  const box = new Mesh(new BoxGeometry(1, 2, 3));
  const samples = [
    ["obj", mutateText, new OBJExporter().parse(box)],
    ["stl", mutateText, new STLExporter().parse(box)],
    ["stl", mutateBytes, Buffer.from(new STLExporter().parse(box, { binary: true }).buffer)],
    ["gltf", (...all) => JSON.stringify(mutateData(...all)), await gltfOf(box.geometry)],
  ];
  return async (random) => {
    const [ending, mutate, sample] = pick(random, samples);
    const folder = mkdtempSync(join(tmpdir(), "worldfork-fuzz-"));
    const path = join(folder, `mesh.${ending}`);
    writeFileSync(path, mutate(random, sample));
    const solid = await readMesh(path).finally(() => rmSync(folder, { recursive: true }));
    assertFinite(await fracture(solid, { pattern: { kind: "uniform", count: 2 } }));
  };
}

async function gltfOf(geometry) {
  const { Document, NodeIO } = await import("@gltf-transform/core");
  const document = new Document();
  const node = document.createNode().setMesh(addMesh(document, geometry));
  document.createScene().addChild(node.setTranslation([1, 0, 0]));
  const { json, resources } = await new NodeIO().writeJSON(document);
  const [bytes] = Object.values(resources);
  json.buffers[0].uri = `data:application/octet-stream;base64,${Buffer.from(bytes).toString("base64")}`;
  return json;
}

/** One file of a model is damaged, as text or in one of its attributes. */
function models() {
  const cube = box([0.1, 0.1, 0.1]);
  const samples = [
    {
      "arm.urdf": urdf({ visual: mesh("a.obj"), collision: mesh("package://arm/b.stl") }),
      "a.obj": obj(cube),
      "b.stl": binaryStl(cube),
    },
    {
      "arm.urdf": urdf({ collision: mesh("a.dae") }),
      "a.dae": collada(cube, { node: "<rotate>0 0 1 90</rotate>" }),
    },
    {
      "scene.xml": EVERY_ASSET,
      "parts/arm.xml": ARM_PART,
      "tool.xml": TOOL,
      "assets/a.stl": asciiStl(cube),
      "assets/a.png": png(2, 2),
    },
  ];
  const values = [
    "",
    "0",
    "-1",
    "1e9",
    "1e-300",
    "nan",
    "1 1",
    "9999 9999 9999",
    "world",
    "scene.xml",
    "tool.xml",
    "../a.stl",
  ];
  function damage(random, content) {
    if (typeof content !== "string") return mutateBytes(random, content);
    const attributes = [...content.matchAll(/"[^"]*"/g)];
    if (attributes.length === 0 || below(random, 3) === 0) return mutateText(random, content);
    const { 0: old, index } = pick(random, attributes);
    const value = below(random, 3) ? `"${pick(random, values)}"` : pick(random, attributes)[0];
    return content.slice(0, index) + value + content.slice(index + old.length);
  }
  return async (random) => {
    const files = { ...pick(random, samples) };
    const [model] = Object.keys(files);
    const name = pick(random, [model, ...Object.keys(files)]);
    files[name] = damage(random, files[name]);
    const settings = { free_base: below(random, 2) === 1 };
    const scene = await loadScene(
      { kind: "robot", model, urdf: settings },
      { readFile: readerOf(files) },
    );
    assert.deepEqual((await loadScene(scene.source)).source, scene.source);
    await using(worldfork.createBatch(scene, { threads: 1 }), (batch) => {
      assertFinite(
        batch.step(
          Float32Array.from(scene.channels, (c) => c.high),
          5,
        ).reward,
      );
    });
  };
}

export const TARGETS = {
  json,
  arena: scenes("arena"),
  locomotion: scenes("locomotion"),
  spatial: scenes("spatial"),
  robot: scenes("robot"),
  saved,
  recordings,
  orders,
  experiments,
  worlds,
  assets,
  meshes,
  models,
};
