/** One step of a Gymnasium environment, with its restarts and observations, as one call. */
import type { Batch } from "../core/batch.js";
import { sum } from "../core/numbers.js";
import type { Scene } from "../core/scene.js";

/** Values of `ended`, as in python/src/worldfork/_episodes.py. */
const [TERMINATED, TIMED_OUT] = [1, 2];
/** The `rules` say what becomes of a world after the step. 0 leaves it alone. */
const [IF_ENDED, ALWAYS] = [1, 2];

/** Starts each world of the mask from its snapshot or else its seed, and returns all observations. */
export function restart(
  batch: Batch,
  mask: Uint8Array,
  seeds: Uint32Array,
  snapshots: readonly (Uint8Array | null)[],
): Float32Array {
  for (const [world, snapshot] of snapshots.entries()) {
    if (!mask[world]) continue;
    if (snapshot) batch.restore(snapshot, world);
    else batch.reset(seeds[world], world);
  }
  return batch.observe();
}

/** World i restarts from `seeds[i]`. If any does, `before` has the observations from before that. */
export function stepEpisodes(
  batch: Batch,
  scene: Scene,
  actions: Float32Array,
  frames: number,
  rules?: Uint8Array,
  seeds?: Uint32Array,
) {
  const { reward, terms, contacts, terminal, frames: run } = batch.step(actions, frames);
  const ended = terminal.map(
    (isOver, world) =>
      isOver && (scene.isTruncated?.(batch.inspect(world)) ? TIMED_OUT : TERMINATED),
  );
  let before: Float32Array | undefined;
  rules?.forEach((rule, world) => {
    if (rule !== ALWAYS && !(rule === IF_ENDED && ended[world])) return;
    before ??= batch.observe();
    batch.reset(seeds?.[world], world);
  });
  const observations = batch.observe();
  return { frames: sum(run), reward, terms, contacts, ended, before, observations };
}
