// Sweeps gait tables, servo gains and the trotter's settings; never the physics. Needs a build.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { program } from "commander";
import { bodyCatalogue, loadScene, readJson } from "worldfork";
import { hashJson } from "../dist/core/hash.js";
import { STARTS } from "./tuning/starts.js";
import { figuresOf, sweep } from "./tuning/sweep.js";

const TABLE = new URL("../src/kinds/locomotion/tuning.ts", import.meta.url);
const RECORD = new URL("tuning/record.json", import.meta.url);

const tablesOf = ({ servo, gait, trotter }) => ({ servo, gait, trotter });
const recordOf = async (body) => ({ tables: hashJson(tablesOf(body)), ...(await figuresOf(body)) });

function writeFormatted(file, text) {
  const biome = new URL("../node_modules/@biomejs/biome/bin/biome", import.meta.url);
  const flags = [fileURLToPath(biome), "format", "--stdin-file-path", fileURLToPath(file)];
  writeFileSync(file, execFileSync(process.execPath, flags, { input: text }));
}

async function tuneBuiltIn(tries) {
  const [tuning, record] = [{}, {}];
  for (const [name, body] of Object.entries(bodyCatalogue())) {
    const { ceiling, isMirrored, effort = 1, ...start } = STARTS[name];
    const tuned = await sweep({ ...body, ...start }, { ceiling, isMirrored }, effort * tries);
    [tuning[name], record[name]] = [tablesOf(tuned), await recordOf(tuned)];
    console.error(name, record[name]);
  }
  const header = "/** Written by scripts/tune-gaits.js. */";
  writeFormatted(TABLE, `${header}\nexport const TUNING = ${JSON.stringify(tuning)};`);
  writeFormatted(RECORD, JSON.stringify(record));
}

async function tuneScene(file, tries) {
  const source = readJson(readFileSync(file)).value;
  await loadScene(source, { kind: "locomotion" });
  if (!source.bodies) throw new Error(`${file} has no bodies of its own.`);
  for (const [name, body] of Object.entries(source.bodies)) {
    source.bodies[name] = await sweep(body, {}, tries);
    console.error(name, await figuresOf(source.bodies[name]));
  }
  console.log(JSON.stringify(source, null, 2));
}

/** Fails if a table was edited by hand, or if the engine no longer gives the figures that chose it. */
async function check() {
  const record = JSON.parse(readFileSync(RECORD, "utf8"));
  for (const [name, body] of Object.entries(bodyCatalogue())) {
    const found = await recordOf(body);
    if (isDeepStrictEqual(found, record[name])) continue;
    console.error(
      `${name}: found ${JSON.stringify(found)}; the sweep recorded ${JSON.stringify(record[name])}.`,
    );
    process.exitCode = 1;
  }
}

program
  .argument(
    "[scene]",
    "tune this file's own bodies and print the new scene (default: the built-in ones)",
  )
  .option("--tries <n>", "tables to try in each sweep", Number, 100)
  .option("--check", "only measure the committed tables again, and compare")
  .parse();

const { tries, check: onlyCheck } = program.opts();
const [scene] = program.args;
try {
  if (!Number.isInteger(tries) || tries < 0) throw new Error("--tries needs a whole number.");
  if (onlyCheck) await check();
  else if (scene) await tuneScene(scene, tries);
  else await tuneBuiltIn(tries);
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
