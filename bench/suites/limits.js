/** The time and memory that the command line takes to refuse input past a limit, and to check input at one. */
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { sealChunk, words } from "../../test/support/chunks.js";
import { times } from "../../test/support/numbers.js";
import { CLI } from "../../test/support/project.js";
import { scratchFolder } from "../../test/support/scratch.js";
import { alone } from "../measure.js";
import { circles } from "../workload.js";

const REPORT_PEAK = `data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))`;
const MIB = 2 ** 20;

const ring = (count, radius, jitter = 0) =>
  times(count, (i) => {
    const [angle, reach] = [(2 * Math.PI * i) / count, radius - jitter * (i % 2)];
    return [2000 + reach * Math.cos(angle), 2000 + reach * Math.sin(angle)];
  });
const arena = (more) => ({
  size: [4000, 4000],
  bodies: [{ position: [2000, 2000], controlled: true }],
  ...more,
});
const spatial = (more) => ({ kind: "spatial", ...more });
const box = { kind: "box", size: [1, 1, 1] };
const crates = (count) =>
  times(count, (i) => ({ position: [2 * (i % 128), 0, i >> 6], colliders: [{ shape: box }] }));
const strip = (count) =>
  times(count, (i) => `v ${i} ${i % 2} 0\n${i > 1 ? "f -1 -2 -3\n" : ""}`).join("");
const wall = (count) => ({ shape: box, fracture: { pattern: { kind: "uniform", count } } });
const rope = (i) => ({ start: [0, 0, i], end: [99, 0, i], segments: 1024 });
const sheet = () => ({ shape: { kind: "grid", size: [9, 9], segments: [256, 256] } });

const check = (make) => ["scene.json", make, (file) => ["check", file]];
const run = (...flags) => ["scene.json", () => circles(512), (file) => ["run", file, ...flags]];
const fracture = (name, make) => [
  name,
  make,
  (file) => ["fracture", file, "--out", `${file}.json`],
];

/** Each is a file's name, a function that makes its contents, and one that makes the command. */
const PAST = {
  "a file of 100 MiB": check(() => " ".repeat(100 * MIB)),
  "4 million levels of nesting": check(() => "[".repeat(4e6) + "]".repeat(4e6)),
  "a ring of a million points": check(() => arena({ boundary: times(1e6, () => [1, 1]) })),
  "2.5 million bodies": check(() => arena({ bodies: times(2.5e6, () => ({})) })),
  "2.5 million 3D bodies": check(() => spatial({ bodies: times(2.5e6, () => ({})) })),
  "600,000 unknown keys": check(() => Object.fromEntries(times(6e5, (i) => [`k${i}`, 0]))),
  "256 ropes of 1024 links": check(() => spatial({ ropes: times(256, rope) })),
  "64 cloths of 66,049 vertices": check(() => spatial({ cloth: times(64, sheet) })),
  "64 walls of 4096 chunks": check(() => spatial({ destructibles: times(64, () => wall(4096)) })),
  "a billion trials": check(() => ({
    scenes: ["all"],
    seeds: { count: 1e5 },
    variants: times(1000, () => ({})),
  })),
  "8192 worlds of 512 vehicles": run("--set", "walkers=8192", "--set", "horizon=4096"),
  "a search tree of 33 million nodes": run(
    "--planner",
    "fmc",
    "--set",
    "walkers=8192",
    "--set",
    "horizon=4096",
  ),
  "an OBJ of 4 million triangles": fracture("mesh.obj", () => strip(4e6)),
  "an OBJ of 15 million vertices": fracture("mesh.obj", () => "v 0 0 0\n".repeat(15e6)),
  "an OBJ of 100 million empty lines": fracture("mesh.obj", () => "\n".repeat(1e8)),
  "an STL of 2.5 million triangles": fracture("mesh.stl", () =>
    Buffer.concat([Buffer.alloc(80), words(2.5e6), Buffer.alloc(125e6)]),
  ),
  "a chunk that unpacks to 300 MiB": [
    "bomb.wfr",
    () =>
      Buffer.concat([
        Buffer.from("WFRKRECD"),
        words(1),
        sealChunk("HEAD", 0, 0, Buffer.alloc(300 * MIB)),
        ...["KEYF", "FRAM"].map((tag) => sealChunk(tag, 0, 1, Buffer.alloc(8))),
      ]),
    (file) => ["verify", file],
  ],
};

const AT = {
  "a jagged ring of 10,000 points": check(() => arena({ boundary: ring(10_000, 1900, 1500) })),
  "4096 bodies": check(() => circles(4096)),
  "16,384 3D bodies": check(() => spatial({ bodies: crates(16_384) })),
  "a cloth of 66,049 vertices": check(() => spatial({ cloth: [sheet()] })),
  "a wall of 4096 chunks": check(() => spatial({ destructibles: [wall(4096)] })),
};

function attempt(folder, [name, make, command]) {
  const [file, contents] = [join(folder, name), make()];
  const isData = typeof contents === "object" && !Buffer.isBuffer(contents);
  writeFileSync(file, isData ? JSON.stringify(contents) : contents);
  const start = performance.now();
  const args = ["--import", REPORT_PEAK, CLI, ...command(file)];
  const { status, stderr } = spawnSync(process.execPath, args, {
    encoding: "utf8",
    timeout: 20_000,
  });
  const kibibytes = Number(stderr.trim().split("\n").at(-1));
  return { status, seconds: (performance.now() - start) / 1000, megabytes: kibibytes / 976.5625 };
}

export default async function* () {
  const folder = scratchFolder();
  for (const [verb, cases] of Object.entries({ refusing: PAST, checking: AT })) {
    for (const [name, entry] of Object.entries(cases)) {
      const { status, seconds, megabytes } = attempt(folder, entry);
      const isAsExpected = cases === PAST ? status === 1 || status === 2 : status === 0;
      const work = `${verb} ${name}${isAsExpected ? "" : `: exit code ${status}`}`;
      yield alone(work, "s", isAsExpected ? seconds : Infinity, { atMost: 5 });
      yield alone(work, "peak MB", megabytes, { atMost: 1000 });
    }
  }
}
