// npm run bench -- [preset or scene file]… [--only SUITE]… [--samples N] [--json]
// A scene file that is named like a preset, such as mining.json, stands in for it in every suite.
import { existsSync, readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { loadScene, WorldforkError } from "worldfork";
import { loadSceneFile } from "worldfork/node";

/** Each module of suites/ is a generator of the rows of measure.js. The headline comes first. */
const SUITES = readdirSync(new URL("suites", import.meta.url))
  .map((file) => basename(file, ".js"))
  .sort((a, b) => Number(b === "rollouts") - Number(a === "rollouts"));

const { values: options, positionals: scenes } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", multiple: true, default: SUITES },
    samples: { type: "string", default: "10" },
    json: { type: "boolean" },
  },
});

const open = (name) => (existsSync(name) ? loadSceneFile(name) : loadScene(name));
const context = {
  scenes,
  open,
  task: (name) => open(scenes.find((file) => basename(file, ".json") === name) ?? name),
  timing: { samples: Number(options.samples), milliseconds: 200 },
};

const rounded = (value) => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

/** The best sample, and how far from it the worst was. */
function figure({ best, worst }) {
  if (worst === undefined) return rounded(best);
  const spread = Math.round(100 * (worst / best - 1));
  return `${rounded(best)} (${spread > 0 ? "+" : "−"}${Math.abs(spread)}%)`;
}

function cellsOf({ work, unit, ours, beside, ratio, target, met }) {
  const bound = target && (target.atLeast ? `≥ ${target.atLeast}` : `≤ ${target.atMost}`);
  return [
    work,
    unit,
    figure(ours),
    beside ? `${beside.name}: ${figure(beside)}` : "",
    beside ? rounded(ratio) : "",
    target ? `${bound}${met ? "" : ", missed"}` : "",
  ];
}

function printTable(suite, rows) {
  const lines = [["Work", "Unit", "Worldfork", "Beside", "Ratio", "Target"], ...rows.map(cellsOf)];
  const widths = lines[0].map((_, i) => Math.max(...lines.map((cells) => cells[i].length)));
  lines.splice(
    1,
    0,
    widths.map((width) => "-".repeat(width)),
  );
  const text = lines.map(
    (cells) => `| ${cells.map((cell, i) => cell.padEnd(widths[i])).join(" | ")} |`,
  );
  console.log(`\n${suite}\n\n${text.join("\n")}`);
}

function refuse(message) {
  console.error(message);
  process.exit(2);
}

for (const suite of options.only) {
  if (!SUITES.includes(suite))
    refuse(`There is no suite "${suite}"; there are ${SUITES.join(", ")}.`);
}
if (!(context.timing.samples >= 1)) refuse("--samples needs a number, at least 1.");

const machine = `${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.versions.node}`;
if (!options.json)
  console.log(
    `${machine}\nThe best of ${options.samples} samples, and how far from it the worst was.`,
  );
const suites = {};
try {
  for (const suite of options.only) {
    const { default: measure } = await import(`./suites/${suite}.js`);
    suites[suite] = [];
    for await (const row of measure(context)) suites[suite].push(row);
    if (!options.json) printTable(suite, suites[suite]);
  }
} catch (error) {
  if (!(error instanceof WorldforkError)) throw error;
  refuse(error.message);
}
if (options.json) console.log(JSON.stringify({ machine, ...context.timing, suites }, null, 2));
