// npm run bench -- [preset or scene file]… [--threads N] [--samples N] [--json]
import { existsSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { loadScene, readJson, WorldforkError } from "worldfork";
import { planckCovers, planckRollout } from "./planck.js";
import { race, WORKLOAD, worldforkRollout } from "./workload.js";

const PRESETS = ["racing", "mining", "tandem", "ants", "rocket", "harvest"];
const PLUGIN = new URL("../examples/plugins/speed-limit.js", import.meta.url);

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    threads: { type: "string", default: "1" },
    samples: { type: "string", default: "10" },
    json: { type: "boolean" },
  },
});
const timing = { samples: Number(options.samples), milliseconds: 200 };

async function againstPlanck(name) {
  const scene = await loadScene(existsSync(name) ? readJson(readFileSync(name)).value : name);
  const ours = await worldforkRollout(scene, Number(options.threads));
  const peers = planckCovers(scene) ? [planckRollout(scene, WORKLOAD)] : [];
  const [worldfork, peer] = race([ours.run, ...peers], timing);
  ours.dispose();
  return { work: name, worldfork, beside: peer && { name: "planck", ...peer } };
}

async function withPlugin() {
  const plain = await loadScene("racing");
  const source = { ...plain.source, extensions: [{ kind: "speed-limit" }] };
  const scenes = [await loadScene(source, { plugins: [PLUGIN] }), plain];
  const rollouts = await Promise.all(
    scenes.map((scene) => worldforkRollout(scene, Number(options.threads))),
  );
  const [worldfork, without] = race(
    rollouts.map(({ run }) => run),
    timing,
  );
  for (const { dispose } of rollouts) dispose();
  return { work: "racing, plugin reward", worldfork, beside: { name: "no plugin", ...without } };
}

function print(machine, results) {
  const rate = ({ best, worst }) =>
    `${Math.round(best).toLocaleString("en-US")} (−${Math.round(100 - (100 * worst) / best)}%)`;
  console.log(
    `${machine}\nWorld-frames a second: the best of ${timing.samples}, and how far below it the worst was.`,
  );
  const rows = results.map(({ work, worldfork, beside }) => [
    work,
    {
      Worldfork: rate(worldfork),
      beside: beside ? `${beside.name} ${rate(beside)}` : "",
      ratio: beside ? Number((worldfork.best / beside.best).toFixed(2)) : "",
    },
  ]);
  console.table(Object.fromEntries(rows));
}

try {
  const results = [];
  for (const name of positionals.length > 0 ? positionals : PRESETS)
    results.push(await againstPlanck(name));
  if (positionals.length === 0) results.push(await withPlugin());
  const machine = `${cpus()[0]?.model}, Node ${process.versions.node}, threads: ${options.threads}`;
  if (options.json) console.log(JSON.stringify({ machine, workload: WORKLOAD, results }, null, 2));
  else print(machine, results);
} catch (error) {
  if (!(error instanceof WorldforkError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
