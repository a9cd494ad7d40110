/** The slow checks that planners solve their tasks: `npm run acceptance -- --help`. */
import { Option, program } from "commander";
import { presets } from "./presets.js";
import { defaults, waves } from "./stock.js";

const PARTS = {
  presets: { check: presets, title: "Presets, with their own planners" },
  defaults: { check: defaults, title: "Stock scenes, with the default planner", stock: true },
  waves: { check: waves, title: "Stock scenes, against the original Wave planners", stock: true },
};

program
  .argument("[folder]", "the Control Laboratory's scenes (default: $WORLDFORK_STOCK_SCENES)")
  .addOption(new Option("--part <names...>", "run only these parts").choices(Object.keys(PARTS)))
  .option("--scene <names...>", "run only these scenes")
  .option("--first-seed <n>", "the first of the ten seeds", Number, 1)
  .parse();

const [folder = process.env.WORLDFORK_STOCK_SCENES] = program.args;
const { part = Object.keys(PARTS), scene, firstSeed } = program.opts();
const seeds = Array.from({ length: 10 }, (_, index) => firstSeed + index);
const wanted = (name) => scene?.includes(name) ?? true;

for (const { check, title, stock } of part.map((name) => PARTS[name])) {
  console.log(`\n${title}`);
  if (stock && !folder) console.log("Skipped: give the folder of the stock scenes as an argument.");
  else await check({ folder, seeds, wanted });
}
