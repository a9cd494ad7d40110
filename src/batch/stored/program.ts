/** What a pool worker runs for a batch of stored worlds. It has a simulator of its own. */
import type { Program } from "../../core/kind.js";
import { Job } from "./job.js";
import { LazyState } from "./lazy-state.js";
import type { StoredModel } from "./model.js";

export function storedProgram<State>(
  memory: WebAssembly.Memory,
  model: StoredModel<State>,
): Program {
  const simulator = model.createSimulator();
  let job: Job | undefined;
  /** A shooting planner starts all its worlds from one state, which is then decoded once. */
  let last: { address: number; state: State } | undefined;

  const program: Program = (address, world, _thread, pulse) => {
    if (!job?.isAt(address))
      [job, last] = [new Job(model.scene, memory.buffer, address), undefined];
    const from = job.source(world);
    if (last?.address !== from.byteOffset) {
      const { state } = new LazyState(simulator, { bytes: from.slice() });
      last = { address: from.byteOffset, state };
    }
    const heart = new Int32Array(memory.buffer, pulse, 1);
    const state = job.rollout.run(world, simulator, last.state, () => Atomics.add(heart, 0, 1));
    job.putResult(world, new LazyState(simulator, { state }).bytes);
  };
  program.dispose = () => simulator.dispose?.();
  return program;
}
