/** Makes the program that a batch has asked a pool worker to run. */
import { type KernelSpec, loadKernel } from "../batch/rows/kernel.js";
import type { SceneSpec } from "../batch/stored/job.js";
import type { Program } from "../core/kind.js";
import { importPlugins } from "../core/plugin-loader.js";

export async function loadProgram(memory: WebAssembly.Memory, given: unknown): Promise<Program> {
  const spec = given as KernelSpec | SceneSpec;
  // A kernel comes compiled, so such a worker never spends the time to load a kind.
  if ("module" in spec) return loadKernel(memory, spec);
  const { importKind } = await import("../kinds/index.js");
  const { createProgram } = await importKind(spec.kind);
  if (!createProgram) throw new Error(`the kind "${spec.kind}" declares no worker program`);
  return createProgram(memory, spec.source, await importPlugins(spec.plugins));
}
