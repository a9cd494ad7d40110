import { describe, expect, test } from "vitest";
import { createBatch, loadScene } from "worldfork";
import { failure } from "../support/errors.js";
import { runScript } from "../support/processes.js";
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
  shape,
  TOOL,
  urdf,
} from "./model-files.js";

const CUBE = box([0.1, 0.1, 0.1]);
const CELL = {
  "cell/scene.xml": EVERY_ASSET,
  "cell/parts/arm.xml": ARM_PART,
  "cell/tool.xml": TOOL,
  "cell/assets/a.stl": binaryStl(CUBE),
  "cell/assets/a.png": png(2, 2),
};

/** The first file is the model. */
const load = (files, keys) =>
  loadScene(
    { kind: "robot", model: Object.keys(files)[0], ...keys },
    { readFile: readerOf(files) },
  );
const loadXml = (xml, keys) => loadScene({ kind: "robot", xml, ...keys });
const mjcf = (bodies, sections = "") =>
  `<mujoco>${sections}\n<worldbody>${bodies}</worldbody></mujoco>`;
const warningsOf = ({ warnings }) => warnings.map(String);
const faultOf = (loading) =>
  loading.then(
    () => "It loaded.",
    ({ problems, stack }) => String(problems?.[0] ?? stack),
  );

async function worldAfter(scene, frames, action = 0) {
  const batch = await createBatch(scene, { threads: 1 });
  batch.step(new Float32Array(scene.channels.length).fill(action), frames);
  const world = batch.inspect(0);
  batch.dispose();
  return world;
}

/** Of the link of `urdf`, from the torque that holds it 0.2 m from its hinge. */
async function massOf(files) {
  const keys = { urdf: { kp: 1000 } };
  const [sag] = (await worldAfter(await load(files, keys), 500)).qpos;
  return (1000 * sag) / (9.81 * 0.2);
}

describe("a model's files", () => {
  test("go into the scene, which then loads anywhere", async () => {
    const scene = await load(CELL);
    expect(Object.keys(scene.source.files).sort()).toEqual(Object.keys(CELL).sort());
    const copy = await loadScene(JSON.parse(JSON.stringify(scene.source)));
    expect([copy.source, copy.warnings]).toEqual([scene.source, []]);
    expect(await worldAfter(copy, 20, 1)).toEqual(await worldAfter(scene, 20, 1));
  });

  test("may be named by `xml`, or written in `files`", async () => {
    const xml = urdf({ collision: mesh("m/a.obj") });
    const read = await loadScene(
      { kind: "robot", xml },
      { readFile: readerOf({ "m/a.obj": obj(CUBE) }) },
    );
    const written = await loadXml(xml, { files: { "m/a.obj": obj(CUBE) } });
    expect(read.source).toEqual(written.source);
  });

  test("are looked for from the main file first, and then from the included one", async () => {
    const named = (name) => `<mujoco><body><joint name="${name}"/><geom size="1"/></body></mujoco>`;
    const main = mjcf(
      '<include file="sub/part.xml"/>',
      '<actuator><motor name="m" joint="wanted"/></actuator>',
    );
    const files = {
      "main.xml": main,
      "sub/part.xml": '<mujoco><include file="leaf.xml"/></mujoco>',
    };
    await load({ ...files, "sub/leaf.xml": named("wanted") });
    await load({ ...files, "sub/leaf.xml": named("other"), "leaf.xml": named("wanted") });
  });

  test.each([
    ["meshes\\a.stl", "arm.urdf", "meshes/a.stl"],
    ["file://meshes/a%20b.stl", "arm.urdf", "meshes/a b.stl"],
    ["package://arm/meshes/a.stl", "arm.urdf", "meshes/a.stl"],
    ["package://arm/meshes/a.stl", "renamed/urdf/arm.urdf", "renamed/meshes/a.stl"],
    ["package://hand/meshes/a.stl", "arm/urdf/arm.urdf", "hand/meshes/a.stl"],
    ["package://arm/meshes/a.stl", "flat/arm.urdf", "flat/a.stl"],
    ["$(find arm)/meshes/a.stl", "urdf/arm.urdf", "meshes/a.stl"],
    ["file:///home/someone/arm/meshes/a.stl", "arm/urdf/arm.urdf", "arm/meshes/a.stl"],
    ["C:\\Users\\someone\\meshes\\A.STL", "arm.urdf", "meshes/A.STL"],
  ])("%s, from %s, is %s", async (written, model, path) => {
    const files = { [model]: urdf({ collision: mesh(written) }), [path]: binaryStl(CUBE) };
    expect(await massOf(files)).toBeCloseTo(1, 3);
  });

  test("leave no absolute path in the scene", async () => {
    const assets =
      '<asset><mesh file="a.stl"/><mesh name="b" file="/home/someone/b/a.stl"/><mesh file="/home/someone/gone.stl"/></asset>';
    const scene = await load({
      "/home/someone/arm/arm.xml": mjcf("", `<compiler meshdir="/home/someone/a"/>${assets}`),
      "/home/someone/a/a.stl": binaryStl(CUBE),
      "/home/someone/b/a.stl": asciiStl(CUBE),
    });
    expect(JSON.stringify(scene.source)).not.toContain("someone");
    expect(Object.keys(scene.source.files)).toEqual(["arm.xml", "a.stl", "2/a.stl", "gone.stl"]);
    expect((await loadScene(scene.source)).warnings).toEqual(scene.warnings);
  });

  test.each([
    ["ASCII STL", "a.stl", asciiStl(CUBE).replaceAll("\n", "\r\n")],
    ['binary STL that begins with "solid"', "a.stl", binaryStl(CUBE, "solid part")],
    ["binary STL with bytes to spare", "a.stl", Buffer.concat([binaryStl(CUBE), Buffer.alloc(7)])],
    ["OBJ of many objects", "a.obj", `\uFEFF${obj(CUBE, true)}`],
    ["COLLADA in centimetres", "a.DAE", collada(box([10, 10, 10]), { metres: 0.01 })],
    ["mirrored millimetres", "a.stl", asciiStl(box([100, 100, 100])), 'scale="-0.001 0.001 0.001"'],
  ])("a litre as %s weighs 1 kg", async (_, name, content, more) => {
    const files = { "arm.urdf": urdf({ collision: mesh(name, more) }), [name]: content };
    expect(await massOf(files)).toBeCloseTo(1, 3);
  });

  test("COLLADA's nodes place a mesh, the last transform first", async () => {
    const node = `<matrix>1 0 0 0.1  0 1 0 0  0 0 1 0  0 0 0 1</matrix>
      <rotate>0 0 2 -90</rotate><translate>0 0.1 0</translate><scale>3 1 1</scale>`;
    // Three litres, at twice the distance from the hinge.
    const files = {
      "arm.urdf": urdf({ collision: mesh("a.dae") }),
      "a.dae": collada(CUBE, { node }),
    };
    expect(await massOf(files)).toBeCloseTo(6, 2);
    files["a.dae"] = collada(CUBE, { node: '<instance_node url="#top"/>' });
    expect(await faultOf(load(files))).toContain('cannot read "a.dae"');
  });

  test("an STL may have more than MuJoCo's 200,000 triangles", { tags: "slow" }, async () => {
    const files = {
      "arm.urdf": urdf({ visual: mesh("a.stl") }),
      "a.stl": binaryStl(box([1, 1, 1], 25_001)),
    };
    expect((await load(files)).warnings).toEqual([]);
  });

  test("two meshes of one name stay apart, within a model and between models", async () => {
    const model = urdf({ visual: mesh("visual/a.stl"), collision: mesh("collision/a.stl") });
    for (const height of [0.2, 0.3]) {
      const collision = binaryStl(box([0.1, 0.1, height]));
      const files = {
        "arm.urdf": model,
        "visual/a.stl": binaryStl(CUBE),
        "collision/a.stl": collision,
      };
      expect(await massOf(files)).toBeCloseTo(10 * height, 3);
    }
  });

  test.each([
    ["UTF-16", Buffer.from(`\uFEFF${urdf()}`, "utf16le")],
    ["a byte order mark and CRLF", `\uFEFF${urdf().replaceAll("\n", "\r\n")}`],
    ["a comment of dashes before the declaration", `<!-- a ---- b -->\n${urdf()}`],
    ["an undeclared prefix", urdf({ more: '<gazebo><sensor:camera a="R&D"/></gazebo>' })],
  ])("XML may have %s", async (_, text) => {
    expect(await massOf({ "arm.urdf": text })).toBeCloseTo(1, 3);
  });
});

describe("what is only for show", () => {
  test.each([
    ["a.stl", undefined, "there is no such file"],
    ["a.fbx", "Kaydara", "its format is not read; save it as STL or OBJ"],
    ["a.stl", "solid\nvertex 0,5 1 1", "decimal comma"],
    ["a.stl", "version https://git-lfs.github.com/spec/v1", "git lfs pull"],
    ["a.obj", "v 0 0 0", "at least 4 vertices"],
  ])(
    "%s (%s) is a warning as a visual, and an error as a collision",
    async (name, content, reason) => {
      const files = content ? { [name]: content } : {};
      const scene = await load({ "arm.urdf": urdf({ visual: mesh(name) }), ...files });
      const told = expect.stringMatching(`column \\d+: <mesh>: cannot read "${name}": .*${reason}`);
      expect(warningsOf(scene)).toEqual([told]);
      expect(await worldAfter(scene, 50, 1)).toEqual(
        await worldAfter(await loadXml(urdf()), 50, 1),
      );
      expect(
        await faultOf(load({ "arm.urdf": urdf({ collision: mesh(name) }), ...files })),
      ).toEqual(told);
    },
  );

  test.each([
    ['<body><joint/><geom size="1"/><geom class="visual" mass="0"/></body>', true],
    [
      '<body childclass="visual"><joint/><inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/><geom/></body>',
      true,
    ],
    ['<body><geom class="visual"/></body>', true],
    ['<body><joint/><geom size="1"/><geom class="visual"/></body>', false],
    ['<geom class="visual" contype="1"/>', false],
  ])("a missing mesh in %s is forgiven: %s", async (bodies, isForgiven) => {
    const visual = '<geom type="mesh" mesh="a" contype="0" conaffinity="0"/>';
    const sections = `<default><default class="visual">${visual}</default></default><asset><mesh file="a.stl"/></asset>`;
    const told = isForgiven ? "It loaded." : 'cannot read "a.stl"';
    expect(await faultOf(load({ "a.xml": mjcf(bodies, sections) }))).toContain(told);
  });

  test("COLLADA is left out of the scene with one warning, unless it also collides", async () => {
    const shapes = ["b.dae", "c.dae"].map((name) => shape("visual", mesh(name))).join("");
    const xml = urdf({ visual: mesh("a.dae"), collision: mesh("a.dae") });
    const scene = await load({
      "arm.urdf": xml.replace("</link>", `${shapes}</link>`),
      ...Object.fromEntries(["a.dae", "b.dae", "c.dae"].map((name) => [name, collada(CUBE)])),
    });
    expect(warningsOf(scene)).toEqual([
      expect.stringContaining(
        'cannot read "b.dae" and 1 more: COLLADA is read only for collisions',
      ),
    ]);
    expect(JSON.stringify(scene.source).match(/<COLLADA/g)).toHaveLength(1);
    expect((await loadScene(scene.source)).warnings).toEqual(scene.warnings);
  });

  test("a texture that cannot be read is a warning, and a height field an error", async () => {
    const textures =
      '<texture type="2d" file="a.jpg"/><texture type="2d" file="b.png"/><texture name="c" fileup="c.png"/>';
    const files = {
      "a.xml": mjcf("", `<asset>${textures}<material name="m" texture="a"/></asset>`),
      "b.png": "no picture",
    };
    expect(warningsOf(await load(files)).map((text) => /"(.\.\w+)"/.exec(text)[1])).toEqual([
      "a.jpg",
      "c.png",
      "b.png",
    ]);
    const ground = mjcf("", '<asset><hfield file="a.png" size="1 1 1 1"/></asset>');
    expect(await faultOf(load({ "a.xml": ground }))).toContain('<hfield>: cannot read "a.png"');
  });
});

describe("a fault", () => {
  test.each([
    [
      "cell/parts/arm.xml",
      "axis=",
      "axes=",
      "line 3, column 5: <joint name=\"hinge\">: unrecognized attribute: 'axes'",
    ],
    [
      "cell/parts/arm.xml",
      'mesh="a" pos',
      'mesh="b" pos',
      "line 4, column 5: <geom>: mesh 'b' not found",
    ],
    ["cell/tool.xml", "0.02", "-1", "line 2, column 45: <geom>: size 0 must be positive"],
    ["cell/tool.xml", "</body>", "", "the XML is malformed"],
    [
      "cell/scene.xml",
      "parts/arm",
      "parts/leg",
      'line 17, column 5: <include>: cannot read "cell/parts/leg.xml": there is no such file',
    ],
    [
      "cell/parts/arm.xml",
      "<joint",
      '<include file="scene.xml"/><joint',
      'line 3, column 5: <include>: "cell/scene.xml" includes itself',
    ],
    [
      "cell/scene.xml",
      "<option",
      '<extension><plugin plugin="mujoco.pid"/></extension><option',
      "line 3, column 14: <plugin>: the plugin mujoco.pid is not in",
    ],
  ])("in %s, with %s as %s, is told at its place", async (file, from, to, told) => {
    const fault = await faultOf(load({ ...CELL, [file]: CELL[file].replace(from, to) }));
    expect(fault).toMatch(`model: ${file}, line`);
    expect(fault).toContain(told);
  });

  test.each([
    [{}, 'expected a file in "model"'],
    [{ model: "a.xml", xml: "<mujoco/>" }, 'both "model" and "xml"'],
    [{ model: 5 }, "model: found 5"],
    [{ model: "robots/a.xml" }, 'use loadSceneFile from "worldfork/node"'],
    [{ xml: "" }, "it is empty"],
    [{ xml: "a.xml" }, "this is not XML"],
    [
      { xml: "\n <sdf/>" },
      "xml: at line 2, column 2 of the text: <sdf>: expected <mujoco> for MJCF",
    ],
  ])("in the keys %o is told", async (keys, told) => {
    await expect(loadScene({ kind: "robot", ...keys })).rejects.toEqual(
      failure("INVALID_SCENE", told),
    );
  });

  test("an entity is never expanded", async () => {
    const xml = '<!DOCTYPE mujoco [<!ENTITY a "expanded">]><mujoco model="&a;"/>';
    expect((await loadXml(xml)).name).toBe("&a;");
  });

  test("what MuJoCo would ignore is a warning", async () => {
    const tool = TOOL.replace(
      "<worldbody>",
      '<option timestep="0.0040" cone="elliptic"/><worldbody>',
    );
    expect(warningsOf(await load({ ...CELL, "cell/tool.xml": tool }))).toEqual([
      expect.stringMatching(/options are ignored: cone="elliptic"$/),
    ]);
    const flex = mjcf('<flexcomp name="f" type="grid" dim="2" count="2 2 1" spacing="1 1 1"/>');
    expect(warningsOf(await loadXml(flex))).toEqual([
      expect.stringContaining("nothing holds its points"),
    ]);
  });

  test("leaves MuJoCo working, and its memory as it was", { tags: "slow" }, async () => {
    const [before, after, failures] = await runScript(`
      import { loadScene, Random } from "worldfork";
      import { startMuJoCo } from "#lib/kinds/robot/mujoco/runtime.js";
      const mujoco = await startMuJoCo();
      const probe = new mujoco.DoubleBuffer(1);
      const state = () => [probe.GetView().buffer.byteLength, mujoco.FS.readdir("/tmp")];
      const load = (part) => loadScene({ kind: "robot", xml: "<mujoco><worldbody>" + part + "</worldbody></mujoco>" });
      const faults = ["<geom", "<gem/>", "<geom/>", '<include file="a.xml"/>', "<body><joint/></body>"];
      await load('<geom size="1"/>');
      const [random, before] = [new Random(1), state()];
      let failures = 0;
      for (let i = 0; i < 2000; i++) {
        await load(faults[random.integer(5)]).catch(() => failures++);
      }
      const after = state();
      await load('<geom size="2"/>');
      console.log(JSON.stringify([before, after, failures]));`);
    expect([after, failures]).toEqual([before, 2000]);
  });
});

describe("a model beyond the limits is refused before it is built", () => {
  const nested = (open, close, levels, inner = "") =>
    open.repeat(levels) + inner + close.repeat(levels);
  test.each([
    ["2048 bodies", mjcf(nested('<replicate count="50">', "</replicate>", 2, "<body/>"))],
    ["100000 elements", mjcf(nested('<replicate count="1000">', "</replicate>", 3, "<site/>"))],
    ["16384 geoms", mjcf('<replicate count="20000"><geom size="1"/></replicate>')],
    [
      "4096 degrees of freedom",
      mjcf('<replicate count="700"><body><freejoint/></body></replicate>'),
    ],
    ["2048 bodies", mjcf('<flexcomp name="f" dof="full" count="900 900 900"/>')],
    ["pixels", mjcf("", '<asset><texture name="a" builtin="flat" width="9000"/></asset>')],
    ["pixels", mjcf("", '<asset><texture type="2d" file="huge.png"/></asset>')],
    ['"nkey" is above', mjcf("", '<size nkey="100000000"/>')],
    ["deeper than 100 levels", mjcf(nested("<body>", "</body>", 300))],
    ["deeper than 100 levels", mjcf('<body name="a"><attach body="a" prefix="b"/></body>')],
    [
      "2048 files",
      mjcf(
        "",
        `<asset>${Array.from({ length: 2049 }, (_, at) => `<mesh file="${at}.stl"/>`)}</asset>`,
      ),
    ],
  ])("%s", async (told, xml) => {
    expect(await faultOf(load({ "a.xml": xml, "huge.png": png(20_000, 20_000, 1) }))).toContain(
      told,
    );
  });

  test("but the deepest one allowed is built", async () => {
    const scene = await loadXml(
      mjcf(
        nested(
          '<replicate count="1">',
          "</replicate>",
          97,
          '<body><freejoint/><geom size="1"/></body>',
        ),
      ),
    );
    expect((await worldAfter(scene, 1)).qvel[2]).toBeCloseTo(-9.81 * 0.002);
  });

  test("and one that only asks for too much memory gets less", async () => {
    expect((await loadXml(mjcf("", '<size njmax="50000" nconmax="50000"/>'))).warnings).toEqual([]);
    expect(warningsOf(await loadXml(mjcf("", '<size memory="3G"/>')))).toEqual([
      expect.stringContaining("256 MiB"),
    ]);
  });
});

describe("options", () => {
  const ball = mjcf(
    '<geom type="plane" size="1 1 1"/><body pos="0 0 1"><joint name="z" type="slide"/><geom size="1"/></body>',
    '<option timestep="0.1" gravity="0 0 -1" actuatorgroupdisable="0"/><actuator><motor joint="z" gear="1e6" ctrlrange="0 1"/></actuator>',
  );
  const heightAfter = async (options, action) =>
    (await worldAfter(await loadXml(ball, { options }), 2, action)).qpos[0];

  test("override the model's own, and leave the rest", async () => {
    // Two steps of h: Euler's rule gives 3 g h², and Runge and Kutta's the exact 2 g h².
    expect(await heightAfter({ flag: { contact: "disable" } }, 1)).toBeCloseTo(-0.03, 9);
    expect(await heightAfter({ gravity: [0, 0, 2], timestep: 0.5 })).toBeCloseTo(1.5, 9);
    expect(await heightAfter({ gravity: "0 0 2", integrator: "RK4" })).toBeCloseTo(0.04, 9);
    expect(await heightAfter({ actuatorgroupdisable: [] }, 1)).toBeGreaterThan(1);
  });

  test("are checked", async () => {
    expect(
      warningsOf(await loadXml(ball, { options: { time_step: 1, flag: { contacts: "disable" } } })),
    ).toEqual([
      'options.time_step: unknown key; the nearest valid name is "timestep"',
      'options.flag.contacts: unknown key; the nearest valid name is "contact"',
    ]);
    expect(await faultOf(loadXml(ball, { options: { integrator: "rk4" } }))).toMatch(
      /^options.integrator: .*"RK4"/,
    );
    expect(await faultOf(loadXml(ball, { options: { gravity: "0 0" } }))).toMatch(
      /^options.gravity: .*3 numbers/,
    );
  });
});
