/** The wall time of a whole short run, against that of an empty Node process. */
import { execFileSync } from "node:child_process";
import { CLI } from "../../test/support/project.js";
import { ofTimes, row, timeOf } from "../measure.js";

const COMMAND = "run racing --seconds 0.1";

// Node parses a file of extra certificates as it starts, which would pad the yardstick.
const { NODE_EXTRA_CA_CERTS, NODE_OPTIONS, ...env } = process.env;

const milliseconds = (args) => timeOf(() => execFileSync(process.execPath, args, { env }));

export default function* ({ timing }) {
  const [ours, empty] = [[], []];
  for (let sample = 0; sample < timing.samples; sample++) {
    ours.push(milliseconds([CLI, ...COMMAND.split(" ")]));
    empty.push(milliseconds(["-e", ""]));
  }
  const beside = { name: "empty Node process", ...ofTimes(empty) };
  yield row(`worldfork ${COMMAND}`, "ms", ofTimes(ours), beside, { atMost: 6 });
}
