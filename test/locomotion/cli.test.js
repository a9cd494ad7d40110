import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, test } from "vitest";
import { loadScene, openRecording } from "worldfork";
import steady from "../../examples/locomotion/steady.js";
import { standIn } from "./stand-in.js";
import { inchworm, play } from "./support.js";

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "worldfork-locomotion-"));
const read = (name) => readFileSync(join(folder, name));
afterAll(() => rmSync(folder, { recursive: true }));

/** Not synchronous, as a stand-in server may have to answer. */
function node(script, args, variables = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !name.startsWith("WORLDFORK_LLM"),
  );
  const options = { cwd: folder, env: { ...Object.fromEntries(inherited), ...variables } };
  return new Promise((resolve) => {
    execFile(process.execPath, [inProject(script), ...args], options, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}

const worldfork = (line, variables) => node("dist/cli/main.js", line.split(" "), variables);
const json = async (line, variables) =>
  JSON.parse((await worldfork(`${line} --json`, variables)).stdout);

test("a ladder's run gives its stages, and an event stream that agrees with them", async () => {
  const result = await json("run ladder --seed 3 --events events.jsonl");
  const expected = await play(await loadScene("ladder"), { seed: 3 });
  expect(result).toMatchObject({
    planner: "trotter",
    hash: expected.hash,
    stages: expected.stages,
  });

  const events = String(read("events.jsonl"))
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const all = (type) => events.filter((event) => event.type === type);
  expect(events.at(-1)).toEqual({
    type: "summary",
    ticks: result.frames,
    events: events.length - 1,
    gameVersion: 1,
  });
  expect(events.slice(0, 4).map(({ type }) => type)).toEqual([
    "StageStart",
    "TurnStart",
    "Order",
    "Servo",
  ]);
  expect(all("StageStart").map(({ body }) => body)).toEqual(["hopper", "cheetah", "walker"]);
  expect(all("StageEnd")).toMatchObject(
    result.stages.map(({ outcome, distance }) => ({
      outcome,
      distance: expect.closeTo(distance, 1),
    })),
  );
  expect([all("TurnStart").length, all("Order").length]).toEqual([
    result.decisions,
    result.decisions,
  ]);
  expect(all("Fall")).toHaveLength(result.metrics.falls);
  expect(all("Servo").map(({ tick }) => tick)).toEqual(
    Array.from({ length: result.frames }, (_, i) => i + 1),
  );
  expect(all("Servo").every(({ stage, torques }) => torques.length === [3, 6, 6][stage])).toBe(
    true,
  );
  const milestones = all("Milestone").filter(({ stage }) => stage === 1);
  expect(milestones.map(({ metres }) => metres)).toEqual(
    Array.from({ length: Math.floor(result.stages[1].bestX / 5) }, (_, i) => 5 * i + 5),
  );
  expect(new Set(all("Footstrike").map(({ foot }) => foot)).size).toBe(5);
});

test("--planner takes a policy's file", async () => {
  writeFileSync(
    join(folder, "steady.mjs"),
    readFileSync(inProject("examples/locomotion/steady.js")),
  );
  const { stdout } = await worldfork("run bipeds --planner steady.mjs");
  const { hash, score } = await play(await loadScene("bipeds"), { policy: steady });
  expect(stdout).toMatch(/Stage 3 +walker: /);
  expect(stdout).toContain(`${score.toFixed(3)} (par 30)`);
  expect(stdout).toContain(hash);
});

test("a model's game verifies without it, and its files hold neither key nor prompt", async () => {
  const { url, requests } = await standIn(
    '{"gait": "crouch", "say": "Low and slow"}',
    500,
    500,
    '{"say": "key-123"}',
  );
  const variables = { WORLDFORK_LLM_URL: url, WORLDFORK_LLM_KEY: "key-123" };
  const files = "--record llm.wfr --events llm.jsonl --snapshot llm.wfs";
  const settings = "--set model=small --set prompt=my-strategy --set spacing=0";
  const result = await json(
    `run ladder --planner llm ${settings} --seconds 4.5 ${files}`,
    variables,
  );
  expect(result).toMatchObject({ modelTurns: 2, fallbackTurns: 1 });
  expect(await json("verify llm.wfr")).toMatchObject({ verified: true, hash: result.hash });
  expect(requests).toHaveLength(4);

  const recording = await openRecording(read("llm.wfr"));
  const stored = JSON.stringify([
    recording.setup,
    await recording.events(),
    await recording.markers(),
  ]);
  for (const kept of ["Low and slow", "joints_detail", "transport_error"])
    expect(stored).toContain(kept);
  for (const text of [
    stored,
    JSON.stringify(result),
    String(read("llm.jsonl")),
    String(read("llm.wfs")),
  ]) {
    expect(text).not.toMatch(/key-123|my-strategy|127\.0\.0\.1/);
  }
});

test("a recording of the trotter goes on from the middle of a turn to the same end", async () => {
  const { hash } = await json("run ladder --seconds 6 --record trot.wfr");
  expect(await json("run --from trot.wfr --frame 48 --seconds 4")).toMatchObject({
    planner: "trotter",
    hash,
  });
});

test.each([
  ["run ladder --planner llm", 2, "WORLDFORK_LLM_URL"],
  ["run ladder --planner gone.js", 2, "no policy file"],
  ["run ladder --planner empty.mjs", 2, "default export"],
  ["run ladder --planner throws.mjs --events lost.jsonl", 1, "The policy threw: oops"],
  ["run racing --events lost.jsonl", 2, "needs a locomotion scene"],
])("%s exits %i", async (line, status, words) => {
  writeFileSync(join(folder, "empty.mjs"), "export const policy = 1;");
  writeFileSync(join(folder, "throws.mjs"), 'export default () => { throw new Error("oops"); };');
  const result = await worldfork(line);
  expect(result).toMatchObject({ status, stderr: expect.stringContaining(words) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
  expect(readdirSync(folder).filter((name) => name.includes("lost"))).toEqual([]);
});

test("the tuning tool finds a gait for a body of the user's own", async () => {
  writeFileSync(join(folder, "inchworm.json"), JSON.stringify(inchworm()));
  const { stdout } = await node("scripts/tune-gaits.js", ["inchworm.json", "--tries", "20"]);
  const scene = await loadScene({ ...JSON.parse(stdout), drive: "gaits" });
  expect((await play(scene)).stages[0].distance).toBeGreaterThan(1);
});
