import { mkdirSync, renameSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { loadScene } from "worldfork";
import { loadSceneFile } from "worldfork/node";
import { failure } from "../support/errors.js";
import { useFolder } from "../support/processes.js";
import { binaryStl, box, mesh, urdf } from "./model-files.js";

const folder = useFolder();
const { path, worldfork, json } = folder;
const CUBE = binaryStl(box([0.1, 0.1, 0.1]));

function save(name, content) {
  mkdirSync(dirname(path(name)), { recursive: true });
  return folder.save(name, content);
}

const saveArm = (name, filename) => save(name, urdf({ collision: mesh(filename) }));
const OUTSIDE = failure(
  "INVALID_SCENE",
  "outside the model's folder; name the folder that holds it with --assets",
);

describe("a model on disk", () => {
  save("private/a.stl", CUBE);

  test("reads its own folder, whatever the letter case and the form of accents", async () => {
    save("own/meshes/Pièce.STL".normalize("NFD"), CUBE);
    const file = path(saveArm("own/arm.urdf", "Meshes\\pièce.stl"));
    const scene = await loadSceneFile(pathToFileURL(file));
    expect([scene.name, scene.source.model]).toEqual(["arm", "arm.urdf"]);
  });

  test("reads its whole ROS package, or the meshes beside a folder named urdf", async () => {
    save("pack/package.xml", "<package/>");
    save("pack/parts/a.stl", CUBE);
    await loadSceneFile(path(saveArm("pack/models/v2/arm.urdf", "package://arm/parts/a.stl")));
    save("loose/meshes/a.stl", CUBE);
    await loadSceneFile(path(saveArm("loose/urdf/arm.urdf", "package://arm/meshes/a.stl")));
  });

  test.each(["../private/a.stl", path("private/a.stl"), "package://private/a.stl", "link.stl"])(
    "reads %s only if the user names its folder",
    async (filename) => {
      const file = path(saveArm("nosy/arm.urdf", filename));
      if (filename === "link.stl") symlinkSync(path("private/a.stl"), path("nosy/link.stl"));
      await expect(loadSceneFile(file)).rejects.toEqual(OUTSIDE);
      const { source } = await loadSceneFile(file, { assets: [path("private")] });
      expect(JSON.stringify(source)).not.toContain(path());
    },
  );

  test("finds a package that is a named folder, or is in one", async () => {
    save("opt/share/hand/meshes/a.stl", CUBE);
    const file = path(saveArm("lone/arm.urdf", "package://hand/meshes/a.stl"));
    await expect(loadSceneFile(file)).rejects.toEqual(failure("INVALID_SCENE", "--assets"));
    for (const named of ["opt/share", "opt/share/hand"])
      await loadSceneFile(file, { assets: [path(named)] });
    await expect(loadSceneFile(file, { assets: ["nowhere"] })).rejects.toEqual(
      failure("NOT_FOUND", "nowhere"),
    );
  });

  test("may lie outside its scene's folder, which lets nothing else in", async () => {
    save("robots/a.stl", CUBE);
    const task = (keys) => loadSceneFile(path(save("tasks/task.json", { kind: "robot", ...keys })));
    await task({ model: `../${saveArm("robots/arm.urdf", "a.stl")}` });
    await expect(
      task({ model: `../${saveArm("robots/nosy.urdf", "../private/a.stl")}` }),
    ).rejects.toEqual(OUTSIDE);
    for (const keys of [
      { model: "../private/a.stl" },
      { xml: urdf({ collision: mesh("../robots/a.stl") }) },
      {
        model: "../private/arm.urdf",
        files: { "../private/arm.urdf": urdf({ collision: mesh("a.stl") }) },
      },
    ]) {
      await expect(task(keys)).rejects.toEqual(
        failure("INVALID_SCENE", "outside the scene's folder"),
      );
    }
  });

  test("is refused by loadScene, which says what to call", async () => {
    await expect(loadScene("arm.urdf")).rejects.toEqual(failure("INVALID_SCENE", "loadSceneFile"));
  });
});

describe("the command line", { tags: "slow" }, () => {
  test("runs a bare model, whose recording verifies without it", async () => {
    save("run/meshes/a.stl", CUBE);
    const file = saveArm("run/arm.urdf", "package://parts/a.stl");
    const line = `run ${file} --assets run/meshes --planner random --seconds 0.2`;
    const summary = await json(`${line} --record arm.wfr --snapshot arm.wfs`);
    expect(summary).toMatchObject({ scene: "arm", frames: 100 });
    renameSync(path("run"), path("gone"));
    expect(await worldfork("verify arm.wfr")).toMatchObject({ status: 0 });
    expect(await json("run --from arm.wfs --seconds 0.1")).toMatchObject({ frames: 150 });
  });

  test("tells a fault at its line in the model's own files", async () => {
    save(
      "bad/parts/leg.xml",
      '<mujoco>\n  <worldbody>\n    <geom name="foot"/>\n  </worldbody>\n</mujoco>',
    );
    const model = save("bad/scene.xml", '<mujoco><include file="parts/leg.xml"/></mujoco>');
    const leg = join("bad", "parts", "leg.xml");
    expect(await worldfork("run", model)).toMatchObject({
      status: 2,
      stderr: `${leg}:3:5: error: <geom name="foot">: size 0 must be positive in geom\n`,
    });
    const { errors } = await json("check", save("task.json", { kind: "robot", model }));
    expect(errors).toMatchObject([{ path: "model", file: leg, line: 3, column: 5 }]);
    const inline = save("inline.json", { kind: "robot", xml: "<mujoco>\n<a/></mujoco>" });
    expect((await worldfork("check", inline)).stderr).toMatch(
      /^inline.json:3:\d+: error: xml: at line 2, column 1 of the text/,
    );
  });

  test("passes a model with a missing visual, unless it is strict", async () => {
    const file = save("plain.urdf", urdf({ visual: mesh("a.dae") }));
    expect(await worldfork("check", file)).toMatchObject({
      status: 0,
      stdout:
        'plain.urdf: valid robot scene "arm", 1 agent, 1 channel, engine compiled, 1 warning\n',
      stderr: expect.stringMatching(/^plain.urdf:6:\d+: warning: <mesh>: cannot read "a.dae"/),
    });
    expect(await worldfork("check --strict", file)).toMatchObject({ status: 1 });
  });
});
