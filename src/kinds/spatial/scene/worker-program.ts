/** What a worker of the pool runs for a 3D batch. It has a scene, a solver and a player of its own. */
import { importPlugins } from "../../../core/plugin-loader.js";
import type { Program } from "../../../threads/program.js";
import { compileModel } from "./index.js";
import { Job, type JobScene } from "./job.js";
import type { SceneState } from "./model.js";
import { Player } from "./player.js";
import { readState, writeState } from "./state-file.js";

export async function createProgram(memory: WebAssembly.Memory, data: unknown): Promise<Program> {
  const { source, plugins } = data as JobScene;
  const model = await compileModel(source, await importPlugins(plugins));
  const player = new Player(model);
  /** A shooting planner starts all its worlds from one state. */
  let last: { serial: number; address: number; state: SceneState } | undefined;

  const program: Program = (address, world, _thread, pulse) => {
    const job = new Job(model.scene, memory.buffer, address);
    const from = job.source(world);
    if (last?.serial !== job.serial || last.address !== from.byteOffset) {
      last = {
        serial: job.serial,
        address: from.byteOffset,
        state: readState(model, from.slice()),
      };
    }
    const heart = new Int32Array(memory.buffer, pulse, 1);
    const state = player.run(last.state, job.rollout.errand(world), () => Atomics.add(heart, 0, 1));
    job.putResult(world, writeState(model, state));
  };
  program.dispose = () => player.dispose();
  return program;
}
