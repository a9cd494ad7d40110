/**
 * The compiled models of this thread. MuJoCo's memory is not collected and a scene is never
 * disposed of, so no scene owns its model: those in use stay here, with the last few that were.
 */

import type { MjData, MjModel } from "@mujoco/mujoco";
import { messageOf, type Problem } from "../../../core/errors.js";
import { hasFactors } from "../../../core/factors.js";
import { hashJson } from "../../../core/hash.js";
import { parsePath } from "../../../core/problems.js";
import { throwIfFaulty } from "../../../core/scene-fields.js";
import { Findings } from "../../../core/validate.js";
import { compileModel } from "../model/compile.js";
import { modelFields, type WrittenModel } from "../model/schema.js";
import { simplifyModel } from "../simplify/simplify.js";
import type { Structure } from "../structure.js";
import { describeModel } from "./describe.js";
import { applyFactors } from "./factors.js";
import { hashPhysics } from "./fingerprint.js";
import { guarded, type MuJoCo } from "./runtime.js";

/** Compiling takes seconds with large meshes, and a change of rewards should not. */
const MAX_IDLE = 2;

export interface CompiledModel {
  readonly mujoco: MuJoCo;
  readonly model: MjModel;
  /** Worlds are loaded into it in turn, by all batches of this model. */
  readonly data: MjData;
  readonly structure: Structure;
  readonly physicsHash: string;
  readonly warnings: readonly Problem[];
}

/** From the least recently used. */
const cache = new Map<string, { compiled: CompiledModel; users: number }>();

function compile(mujoco: MuJoCo, written: WrittenModel): CompiledModel {
  const findings = new Findings();
  const model = compileModel(mujoco, written, findings) as MjModel;
  throwIfFaulty(findings);
  // A world that blows up must end, not start again. Sleep keeps state that a fork cannot copy.
  model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_AUTORESET.value;
  model.opt.enableflags &= ~mujoco.mjtEnableBit.mjENBL_SLEEP.value;
  let data: MjData;
  try {
    data = guarded(mujoco, () => new mujoco.MjData(model));
  } catch (error) {
    model.delete();
    findings.error(parsePath("model"), `there is no room to simulate it: ${messageOf(error)}`);
    throw throwIfFaulty(findings, "Dispose of batches and planners that are no longer in use.");
  }
  try {
    if (hasFactors(written.factors))
      applyFactors({ mujoco, model, data }, written.factors, findings);
    if (written.simplify) simplifyModel({ mujoco, model, data }, written.simplify, findings);
    throwIfFaulty(findings);
  } catch (error) {
    data.delete();
    model.delete();
    throw error;
  }
  const structure = describeModel(mujoco, model, data);
  const hash = hashPhysics(model, structure);
  const physicsHash = hasFactors(written.factors) ? hashJson([hash, written.factors]) : hash;
  return { mujoco, model, data, structure, physicsHash, warnings: findings.warnings };
}

function evict(): void {
  const idle = [...cache].filter(([, { users }]) => users === 0);
  for (const [key, { compiled }] of idle.slice(0, -MAX_IDLE)) {
    compiled.data.delete();
    compiled.model.delete();
    cache.delete(key);
  }
}

/** A way to get one model, which is compiled again if it has left the cache. */
export class ModelSource {
  private readonly key: string;

  constructor(
    private readonly mujoco: MuJoCo,
    private readonly written: WrittenModel,
  ) {
    this.key = hashJson(Object.keys(modelFields).map((key) => Reflect.get(written, key)));
  }

  /** Each call needs one of `release`. Throws INVALID_SCENE for a faulty model. */
  acquire(): CompiledModel {
    const entry = cache.get(this.key) ?? { compiled: compile(this.mujoco, this.written), users: 0 };
    cache.delete(this.key);
    cache.set(this.key, entry);
    entry.users++;
    return entry.compiled;
  }

  release(): void {
    const entry = cache.get(this.key);
    if (entry) entry.users--;
    evict();
  }

  use<T>(work: (compiled: CompiledModel) => T): T {
    const compiled = this.acquire();
    try {
      return work(compiled);
    } finally {
      this.release();
    }
  }
}
