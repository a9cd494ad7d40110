// npm run fuzz -- [--only TARGET]… [--minutes N] [--seed N] [--cases N]
// Feeds damaged input to each reader. It must work or throw a WorldforkError, soon and in bounded memory.
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { Random, WorldforkError } from "worldfork";
import { TARGETS } from "./targets.js";

const MOST_SECONDS = 5;
const MOST_BYTES = 2 ** 30;

/** CPU time, so that a busy machine neither shortens the search nor looks like a hang. */
function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** In the worker. `progress` holds the present case's seed, and the number of inputs that were accepted. */
async function runCases({ name, progress, end }) {
  const attempt = await TARGETS[name]();
  parentPort.postMessage("ready");
  for (; progress[0] < end; progress[0]++) {
    try {
      await attempt(new Random(progress[0]));
      progress[1]++;
    } catch (error) {
      if (error instanceof WorldforkError) continue;
      parentPort.postMessage({ seed: progress[0], fault: String(error?.stack ?? error) });
    }
  }
}

/** Resolves when the time or the cases are used up, or once a case has had to be stopped. */
function watch(name, progress, end, deadline, report) {
  const worker = new Worker(new URL(import.meta.url), { workerData: { name, progress, end } });
  let last;
  const stop = (fault) => {
    if (fault) report({ seed: progress[0], fault });
    clearInterval(timer);
    worker.terminate();
  };
  const timer = setInterval(() => {
    if (!last) return;
    if (last.seed !== progress[0]) last = { seed: progress[0], start: cpuSeconds() };
    if (process.memoryUsage.rss() > MOST_BYTES) stop("It takes more than 1 GiB.");
    else if (cpuSeconds() - last.start > MOST_SECONDS) stop(`It takes over ${MOST_SECONDS} s.`);
    else if (cpuSeconds() > deadline) stop();
  }, 100);
  worker.on("message", (message) => {
    if (message === "ready") last = {};
    else report(message);
  });
  return new Promise((resolve, reject) => {
    worker.on("error", (error) => (last ? stop(error.stack) : reject(error)));
    worker.on("exit", () => resolve(clearInterval(timer)));
  });
}

async function fuzz(name, first, cases, seconds) {
  const progress = new Uint32Array(new SharedArrayBuffer(8));
  const [start, end, seen] = [cpuSeconds(), first + cases, new Set()];
  const report = ({ seed, fault }) => {
    const lines = fault.split("\n").slice(0, 4);
    const kind = lines.slice(0, 2).join().replace(/\d+/g, "");
    if (!seen.has(kind))
      console.log(`--only ${name} --seed ${seed} --cases 1\n${lines.join("\n")}`);
    seen.add(kind);
    process.exitCode = 1;
  };
  for (progress[0] = first; progress[0] < end && cpuSeconds() < start + seconds; progress[0]++) {
    await watch(name, progress, end, start + seconds, report);
  }
  const [tried, spent] = [Math.min(progress[0], end) - first, Math.round(cpuSeconds() - start)];
  console.log(`${name}: ${tried} cases, ${progress[1]} accepted, ${seen.size} faults, ${spent} s`);
}

if (isMainThread) {
  const { values } = parseArgs({
    options: {
      only: { type: "string", multiple: true, default: Object.keys(TARGETS) },
      minutes: { type: "string", default: "5" },
      seed: { type: "string", default: "0" },
      cases: { type: "string", default: "1e9" },
    },
  });
  const unknown = values.only.find((name) => !Object.hasOwn(TARGETS, name));
  if (unknown) throw new Error(`There is no "${unknown}" among ${Object.keys(TARGETS)}.`);
  const seconds = (60 * values.minutes) / values.only.length;
  for (const name of values.only) await fuzz(name, +values.seed, +values.cases, seconds);
} else {
  await runCases(workerData);
}
