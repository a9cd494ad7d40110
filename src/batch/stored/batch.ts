/** The batch of every kind whose worlds are stored states, each loaded into an engine to be stepped. */
import { type CheckedBatchOptions, checkBatchOptions, checkMemory } from "../../core/arguments.js";
import type { Batch, BatchOptions, Inspection } from "../../core/batch.js";
import type { WithCommands } from "../../core/kind.js";
import { availableThreads } from "../../threads/pool.js";
import type { Backend } from "../backend.js";
import { CheckedBatch } from "../batch.js";
import { LazyState } from "./lazy-state.js";
import type { StoredModel } from "./model.js";
import { Rollout, rolloutBytes } from "./rollout.js";
import { RolloutWorkers } from "./workers.js";

export async function createStoredBatch<State, I extends Inspection>(
  model: StoredModel<State, I>,
  given?: BatchOptions,
): Promise<WithCommands<Batch<I>>> {
  const options = checkBatchOptions(given);
  const { worlds } = options;
  checkMemory(`${worlds} worlds of this scene`, worlds * model.stateBytes, "Use fewer worlds.");
  const threads = Math.min(availableThreads(options.threads), worlds);
  const workers = threads > 1 ? await RolloutWorkers.start(model, threads) : undefined;
  return new CheckedBatch(model.scene, options, storedBackend(model, options, workers));
}

function storedBackend<State, I extends Inspection>(
  model: StoredModel<State, I>,
  { observation, jitter }: CheckedBatchOptions,
  workers?: RolloutWorkers,
): Backend<I> {
  const { scene } = model;
  const simulator = model.createSimulator();
  const keep = (state: State) => new LazyState(simulator, { state });
  const pick = (sources: ArrayLike<number>) => Array.from(sources, (source) => worlds[source]);
  const command = simulator.command?.bind(simulator);
  let worlds: LazyState<State>[] = [];
  const put = (state: State, world?: number): void => {
    if (world === undefined) worlds.fill(keep(state));
    else worlds[world] = keep(state);
  };

  return {
    get threads() {
      return workers?.program.threads ?? 1;
    },
    observationNames: model.observationNames(observation),

    rollout(actions, { steps, frames, sources, trace, observe }) {
      const columns = observe ? model.observationNames(observe).length : 0;
      const shape = { worlds: worlds.length, steps, hasTrace: Boolean(trace), observe, columns };
      checkMemory("This rollout", rolloutBytes(scene, shape), "Use fewer steps.");
      const rollout = new Rollout(scene, shape);
      const { arrays } = rollout;
      arrays.actions.set(actions);
      if (typeof frames === "number") arrays.framesPerStep.fill(frames);
      else arrays.framesPerStep.set(frames);
      const from = sources ? pick(sources) : worlds;
      worlds =
        workers?.run(simulator, from, rollout) ??
        from.map(({ state }, world) => keep(rollout.run(world, simulator, state)));
      return arrays;
    },
    gather(sources) {
      worlds = pick(sources);
    },
    observe: () => worlds.flatMap(({ state }) => simulator.observe(state, observation)),
    trace: () => worlds.flatMap(({ state }) => simulator.trace(state)),
    reset(world, seed) {
      worlds[world] = new LazyState(simulator, { make: () => simulator.start(seed, jitter) });
    },
    snapshot: (world) => simulator.snapshot(worlds[world].state),
    restore: (snapshot, world) => put(simulator.restore(snapshot), world),
    adopt: (snapshot, world) =>
      put(simulator.adopt?.(snapshot) ?? simulator.restore(snapshot), world),
    hash: (world) => simulator.hash(worlds[world].state),
    inspect: (world) => simulator.inspect(worlds[world].state),
    push(world, body, velocity) {
      worlds[world] = keep(simulator.push(worlds[world].state, body, velocity));
    },
    addNoise(world, draw) {
      put(simulator.addNoise?.(worlds[world].state, draw) ?? worlds[world].state, world);
    },
    command:
      command &&
      ((world, given) => {
        const { state, answer } = command(worlds[world].state, given);
        worlds[world] = keep(state);
        return answer;
      }),
    dispose() {
      workers?.program.unload();
      simulator.dispose?.();
      worlds = [];
    },
  };
}
