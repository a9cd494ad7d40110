// node bench/startup.js [--samples N] [--json]
// The wall time of a whole short run, against that of an empty Node process.
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const MAIN = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const MOST_RATIO = 6;
const COMMANDS = {
  "empty Node process": ["-e", ""],
  "worldfork --help": [MAIN, "--help"],
  "worldfork run racing --seconds 0.1": [MAIN, "run", "racing", "--seconds", "0.1"],
};

const { values: options } = parseArgs({
  options: { samples: { type: "string", default: "15" }, json: { type: "boolean" } },
});

// Node parses a file of extra certificates as it starts, which would pad the yardstick.
const { NODE_EXTRA_CA_CERTS, NODE_OPTIONS, ...env } = process.env;

function milliseconds(args) {
  const start = performance.now();
  execFileSync(process.execPath, args, { env });
  return performance.now() - start;
}

// The commands take turns, so that a change in the machine's load meets them all.
const rounds = Array.from({ length: Number(options.samples) }, () =>
  Object.values(COMMANDS).map(milliseconds),
);
const timesOf = (index) => rounds.map((round) => round[index]);
const results = Object.keys(COMMANDS).map((command, index) => {
  const [bestMs, worstMs] = [Math.min(...timesOf(index)), Math.max(...timesOf(index))];
  return { command, bestMs, worstMs, ratio: bestMs / Math.min(...timesOf(0)) };
});

const machine = `${cpus()[0]?.model}, Node ${process.versions.node}`;
if (options.json) {
  console.log(JSON.stringify({ machine, target: MOST_RATIO, results }, null, 2));
} else {
  console.log(`${machine}\nWhole processes, ${options.samples} times each.`);
  const row = ({ command, bestMs, worstMs, ratio }) => [
    command,
    {
      "best (ms)": Math.round(bestMs),
      "worst (ms)": Math.round(worstMs),
      ratio: Number(ratio.toFixed(1)),
      [`at most ${MOST_RATIO}×`]: ratio <= MOST_RATIO,
    },
  ];
  console.table(Object.fromEntries(results.map(row)));
}
