/** The compiled robot engine against MuJoCo, step by step. */
import { basename } from "node:path";
import { listPresets, presetSource } from "worldfork";
import { loadSceneFile } from "worldfork/node";
import { percentile, stepErrors, TOLERANCE } from "../test/robot/parity.js";
import { randomTrees } from "../test/robot/random-trees.js";
import { report } from "./trials.js";

const TREES = 100;

function reportErrors(name, records) {
  const [median, most] = [0.5, 0.99].map((share) => percentile(records, share));
  const figure = `median ${median.toExponential(0)}, 99% within ${most.toExponential(1)}, of ${records.length} states`;
  report(name, figure, `< ${TOLERANCE}`, most < TOLERANCE);
}

export async function engines({ models, seeds, wanted }) {
  const options = { episodes: seeds.length, seed: seeds[0] };
  for (const { name, kind } of listPresets()) {
    if (kind === "robot" && wanted(name))
      reportErrors(name, await stepErrors(presetSource(name), options));
  }
  for (const file of models) {
    const { source, engine, engineReasons } = await loadSceneFile(file);
    if (engine === "compiled") reportErrors(basename(file), await stepErrors(source, options));
    else console.log(`${basename(file)} stays on MuJoCo: ${engineReasons.join("; ")}`);
  }
  if (!wanted("trees")) return;
  const records = [];
  for (let tree = 0; tree < TREES; tree++) {
    const source = { kind: "robot", xml: randomTrees(TREES * seeds[0] + tree) };
    records.push(...(await stepErrors(source, { episodes: 1, isCold: tree % 2 === 1 })));
  }
  reportErrors(`${TREES} random trees`, records);
}
