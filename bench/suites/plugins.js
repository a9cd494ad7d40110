/** What a reward in a plugin costs, where the physics is cheapest. */
import { loadScene } from "worldfork";
import { row } from "../measure.js";
import { raceRollouts } from "../workload.js";

const PLUGIN = new URL("../../examples/plugins/speed-limit.js", import.meta.url);

export default async function* ({ task, timing }) {
  const plain = await task("racing");
  const source = { ...plain.source, extensions: [{ kind: "speed-limit" }] };
  const extended = await loadScene(source, { plugins: [PLUGIN] });
  const [ours, without] = await raceRollouts([[extended], [plain]], timing);
  const beside = { name: "no plugin", ...without };
  yield row("racing, plugin reward", "world-frames/s", ours, beside, { atLeast: 0.333 });
}
