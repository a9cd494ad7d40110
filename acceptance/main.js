/** The slow checks that planners solve their tasks: `npm run acceptance -- --help`. */
import { InvalidArgumentError, Option, program } from "commander";
import { engines } from "./engines.js";
import { explore } from "./explore.js";
import { go1 } from "./go1.js";
import { locomotion } from "./locomotion.js";
import { presets, robots } from "./presets.js";
import { spatial } from "./spatial.js";
import { defaults, waves } from "./stock.js";
import { unaided } from "./unaided.js";

const PARTS = {
  presets: { check: presets, title: "Presets, with their own planners" },
  locomotion: { check: locomotion, title: "Locomotion, with its own planners" },
  spatial: { check: spatial, title: "3D presets that have a goal, with their own planners" },
  robots: { check: robots, title: "Robot presets, with their own planners" },
  engines: { check: engines, title: "The compiled robot engine's steps, against MuJoCo's" },
  go1: { check: go1, title: "The stock Go1 on MuJoCo, under plans from a compiled model" },
  explore: { check: explore, title: "Levels that need search, with explore on one thread" },
  unaided: { check: unaided, title: "Planners that are named with no settings" },
  defaults: { check: defaults, title: "Stock scenes, with the default planner", stock: true },
  waves: { check: waves, title: "Stock scenes, against the original Wave planners", stock: true },
};

function positive(text) {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a whole number above 0.");
}

program
  .name("npm run acceptance --")
  .argument("[folder]", "the Control Laboratory's scenes (default: $WORLDFORK_STOCK_SCENES)")
  .addOption(new Option("--part <names...>", "run only these parts").choices(Object.keys(PARTS)))
  .option("--scene <names...>", "run only these scenes")
  .option("--model <files...>", "more robots, for the part engines", [])
  .option("--go1 <file>", "the Go1 on a floor, for the part go1")
  .option("--seeds <n>", "runs of each scene", positive, 10)
  .option("--first-seed <n>", "the seed of the first", positive, 1)
  .option("--threads <n>", "for the planner", positive, 2)
  .parse();

const [folder = process.env.WORLDFORK_STOCK_SCENES] = program.args;
const {
  part,
  scene,
  model: models,
  go1: go1File,
  seeds: count,
  firstSeed,
  threads,
} = program.opts();
const seeds = Array.from({ length: count }, (_, index) => firstSeed + index);
const unmatched = new Set(scene);

function wanted(name) {
  unmatched.delete(name);
  return scene?.includes(name) ?? true;
}

if (!folder && part?.some((name) => PARTS[name].stock)) {
  program.error("error: that part needs the folder of the stock scenes as an argument.");
}
for (const { check, title, stock } of (part ?? Object.keys(PARTS)).map((name) => PARTS[name])) {
  console.log(`\n${title}`);
  if (stock && !folder) console.log("Skipped: give the folder of the stock scenes as an argument.");
  else await check({ folder, models, go1File, seeds, threads, wanted });
}
if (unmatched.size > 0) program.error(`error: no part ran ${[...unmatched].join(", ")}.`);
