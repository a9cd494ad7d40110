/** Chooses a scene's engine, and traces its kernel if that is the compiled one. */
import type { Image } from "../../../batch/rows/image.js";
import type { PluginBindings } from "../../../batch/rows/plugin-host.js";
import type { Findings } from "../../../core/validate.js";
import type { CompiledModel } from "../mujoco/models.js";
import type { WrittenScene } from "../schema.js";
import { TIME } from "../state.js";
import { ModelArrays } from "./model/arrays.js";
import { uncovered } from "./model/coverage.js";
import type { Mechanism } from "./model/mechanism.js";
import { readPairs } from "./model/pairs.js";
import { readMechanism } from "./model/read.js";
import { outputsOf, traceKernel } from "./task/frame.js";
import { type Assembly, assemble } from "./tracer/assemble.js";
import { TraceTooLarge } from "./tracer/graph.js";
import { layOutWorkspace, type Parts, type Workspace } from "./workspace.js";

/** Beyond these a kernel takes too long to trace and optimise. They are counts, so the choice is the same everywhere. */
const MAX_DOFS = 64;
const MAX_PAIRS = 2000;
/** Whoever asks for the compiled engine will wait a few seconds for it. */
const MAX_OPERATIONS = { auto: 150_000, compiled: 600_000 };

export interface Kernel {
  readonly traced: Uint8Array<ArrayBuffer>;
  readonly image: Image;
  readonly plugins?: PluginBindings;
  /** As `Structure.stepCost`. */
  readonly stepCost: number;
}

/** Fitted to nine models, from a cart-pole to a humanoid. Dry friction and round cones take more passes. */
function stepCostOf({ integrator, cone, dofs, pairs }: Mechanism): number {
  const isHard = cone === "elliptic" || dofs.some(({ friction }) => friction);
  const evaluation = 0.005 * dofs.length * dofs.length * (isHard ? 2.5 : 1) + 0.0015 * pairs.length;
  return 0.02 + (integrator === "RK4" ? 4 : 1) * evaluation;
}

type Traced = Assembly & { readonly stepCost: number };

/** Else what keeps the scene from being traced. */
function trace(
  compiled: CompiledModel,
  parts: Parts,
  workspace: Workspace,
  limit: number,
): Traced | string[] {
  const { structure } = compiled;
  const arrays = new ModelArrays(compiled);
  const { qvel: dofs } = structure.sizes;
  if (dofs > MAX_DOFS) return [`${dofs} degrees of freedom, where the limit is ${MAX_DOFS}`];
  const pairs = readPairs(arrays, MAX_PAIRS);
  if (!pairs) return [`more than ${MAX_PAIRS} pairs of geoms that may touch`];
  const inputs = parts.task.graph.inputsOf(Object.values(outputsOf(parts)).flat());
  const reasons = uncovered(arrays, structure, pairs, inputs);
  if (reasons.length > 0) return reasons;

  const mechanism = readMechanism(arrays, structure, pairs);
  try {
    const define = () => traceKernel(mechanism, parts, workspace);
    const assembly = assemble(define, workspace.image.bytes, limit);
    return { ...assembly, stepCost: stepCostOf(mechanism) };
  } catch (error) {
    if (!(error instanceof TraceTooLarge)) throw error;
    const sizes = `${dofs} degrees of freedom and ${pairs.length} pairs of geoms that may touch`;
    return [`a kernel of more than ${limit} operations, for ${sizes}`];
  }
}

/** Weights, targets and parameters are not in the code, so a scene that only changes those keeps it. */
const lastTraced = new WeakMap<CompiledModel, { key: string; outcome: Traced | string[] }>();

function kernelOf(compiled: CompiledModel, parts: Parts, limit: number): Kernel | string[] {
  const workspace = layOutWorkspace(parts);
  const { image, plugins, ...offsets } = workspace;
  const { task, substeps, first } = parts;
  const payments = task.rewards.map(({ per }) => per);
  const outputs = outputsOf(parts);
  const key = JSON.stringify(
    [task.graph.nodes, outputs, payments, substeps, first[TIME], offsets, image.bytes, limit],
    (_, value) => (typeof value === "number" ? String(value) : value),
  );
  const last = lastTraced.get(compiled);
  const outcome = last?.key === key ? last.outcome : trace(compiled, parts, workspace, limit);
  lastTraced.set(compiled, { key, outcome });
  if (Array.isArray(outcome)) return outcome;
  image.append(outcome.words, outcome.pointers, outcome.scratch);
  return { traced: outcome.wasm, image, plugins, stepCost: outcome.stepCost };
}

/** @internal */
export function chooseEngine(
  wanted: WrittenScene["engine"],
  compiled: CompiledModel,
  parts: Parts,
  findings: Findings,
): { kernel?: Kernel; reasons: string[] } {
  const outcome = wanted === "mujoco" ? [] : kernelOf(compiled, parts, MAX_OPERATIONS[wanted]);
  if (!Array.isArray(outcome)) return { kernel: outcome, reasons: [] };
  for (const reason of wanted === "compiled" ? outcome : [])
    findings.error(["engine"], `the compiled engine does not cover ${reason}`);
  return { reasons: outcome };
}
