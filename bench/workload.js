/** The rollout workload, and the way that it is timed. */
import { createBatch, Random } from "worldfork";

export const WORKLOAD = { worlds: 256, steps: 32, frames: 6 };

/** Karts "drive": forwards and off the brake. With uniform actions they would barely move. */
function actionRanges({ channels }) {
  return channels.map(({ name, low, high }) => {
    if (name === "throttle") return [0, high];
    return name === "brake" ? [0, 0] : [low, high];
  });
}

/** `run` resets the batch, steps it with fresh random actions, and returns the frames that ran. */
export async function worldforkRollout(scene, threads) {
  const { worlds, steps, frames } = WORKLOAD;
  const batch = await createBatch(scene, { worlds, threads });
  const ranges = actionRanges(scene);
  const lows = Float64Array.from(ranges, ([low]) => low);
  const spans = Float64Array.from(ranges, ([low, high]) => high - low);
  const actions = new Float32Array(worlds * ranges.length);
  const random = new Random(1);
  function run() {
    let total = 0;
    batch.reset();
    for (let step = 0; step < steps; step++) {
      for (let at = 0; at < actions.length; ) {
        for (let i = 0; i < lows.length; i++) actions[at++] = lows[i] + spans[i] * random.uniform();
      }
      const ran = batch.step(actions, frames).frames;
      for (let world = 0; world < worlds; world++) total += ran[world];
    }
    return total;
  }
  return { run, dispose: () => batch.dispose() };
}

/** A clock for work on one thread that other processes cannot disturb. */
export function cpuMilliseconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function framesPerSecond(run, milliseconds, now) {
  const start = now();
  let frames = 0;
  do frames += run();
  while (now() - start < milliseconds);
  return (1000 * frames) / (now() - start);
}

/**
 * The best and worst frames a second of each run. They take turns, after one turn to warm up, so
 * that a change in the machine's load meets them all.
 */
export function race(runs, { samples, milliseconds, now = () => performance.now() }) {
  const rates = runs.map(() => []);
  for (let sample = 0; sample <= samples; sample++) {
    for (const [i, run] of runs.entries()) rates[i].push(framesPerSecond(run, milliseconds, now));
  }
  return rates.map(([, ...kept]) => ({ best: Math.max(...kept), worst: Math.min(...kept) }));
}
