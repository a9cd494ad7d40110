/** What a planner aims at when that is not simply its scene: a user's cost, other models, or both. */
import type { Batch, BatchOptions } from "../../core/batch.js";
import { WorldforkError } from "../../core/errors.js";
import type { CostFunction } from "../../core/planner.js";
import type { Scene } from "../../core/scene.js";
import { cannotAdopt, checkSameStructure } from "../../core/snapshot-file.js";
import { requireSettings } from "../settings.js";
import { type Aim, ObjectiveBatch } from "./batch.js";
import { checkCost, completeModels, objectiveSchema } from "./settings.js";

/** Frames of two scenes count as equally long within this share. */
const DT_TOLERANCE = 1e-6;
/** What a cost function is taken to add to a frame, in microseconds, for default budgets. */
const COST_PER_FRAME = 4;

export class Objective {
  /** The scene as an algorithm should see it. */
  readonly scene: Scene;
  /** What the cost function threw last. A plugin's planner may have wrapped it since. */
  thrown?: { error: unknown };
  private readonly cost?: CostFunction;

  private constructor(
    scene: Scene,
    readonly aim: Aim,
  ) {
    const { scenes, settings, keepsTerms } = aim;
    const [{ frameCost, planner, rewardTerms }] = scenes;
    const { cost } = settings;
    // Inherited, as a copy would work out every member that a scene computes lazily.
    this.scene = Object.create(scene, {
      planner: { value: planner },
      frameCost: { value: frameCost && (frameCost + (cost ? COST_PER_FRAME : 0)) * scenes.length },
      rewardTerms: { value: keepsTerms ? rewardTerms : ["reward"] },
    });
    this.cost =
      cost &&
      ((input) => {
        try {
          return cost(input);
        } catch (error) {
          this.thrown = { error };
          throw error;
        }
      });
  }

  /** From the settings in `OBJECTIVE_KEYS`. Undefined if they name neither a cost nor a model. */
  static async create(id: string, scene: Scene, given: Record<string, unknown>) {
    const { cost, models, ...rest } = given;
    const settings = {
      ...objectiveSchema.parse(requireSettings(id, objectiveSchema, rest).settings),
      cost: checkCost(cost),
      models: await completeModels(scene, models),
    };
    if (!settings.cost && settings.models.length === 0) return undefined;
    const scenes = settings.models.length > 0 ? settings.models : [scene];
    const columns = await checkFit(scene, scenes, settings.cost && settings.observation);
    const terms = new Set(scenes.map(({ rewardTerms }) => JSON.stringify(rewardTerms)));
    const keepsTerms = !settings.cost && terms.size === 1;
    const aim = { settings, scenes, columns, keepsTerms, adopted: new WeakMap(), surplusFrames: 0 };
    return new Objective(scene, aim);
  }

  /** Tells the checkpoints of one objective from those of another, as far as data can. */
  get identity(): string {
    const { cost, observation, avoid_endings, models, risk, cvar_share } = this.aim.settings;
    const measure = risk === "cvar" ? `cvar ${cvar_share}` : risk;
    const prints = models.map(({ fingerprint }) => fingerprint).join(", ");
    const where =
      models.length > 1 ? `the ${measure} of the models ${prints}` : `the model ${prints}`;
    const aim = cost
      ? `a cost on ${observation}${avoid_endings ? "" : " that allows endings"}`
      : "the reward";
    return `${aim}${models.length > 0 ? ` on ${where}` : ""}`;
  }

  /** `discount` is that of the planner's scores. Without one, the batch is not for scoring and calls no cost. */
  async createBatch(options: BatchOptions, discount?: number): Promise<Batch> {
    const batches: Batch[] = [];
    try {
      for (const scene of this.aim.scenes) batches.push(await scene.createBatch(options));
      return new ObjectiveBatch(this.aim, batches, discount ? this.cost : undefined, discount ?? 1);
    } catch (error) {
      for (const batch of batches) batch.dispose();
      throw error;
    }
  }
}

/** Throws unless every model can stand in for the scene. Returns the columns that a cost will see. */
async function checkFit(
  scene: Scene,
  models: readonly Scene[],
  observation: BatchOptions["observation"],
): Promise<readonly string[]> {
  const world = await scene.createBatch();
  const start = world.snapshot(0);
  world.dispose();
  let columns: readonly string[] | undefined;
  for (const [index, model] of models.entries()) {
    const batch = await model.createBatch({ observation });
    try {
      batch.adopt(start);
      checkSameStructure("the number of channels", scene.channels.length, model.channels.length);
      if (Math.abs(model.dt / scene.dt - 1) > DT_TOLERANCE) {
        throw cannotAdopt(`a frame lasts ${scene.dt} s there, and ${model.dt} s here`);
      }
      columns ??= Object.freeze([...batch.observationNames]);
      if (observation && batch.observationNames.length !== columns.length) {
        const counts = `${batch.observationNames.length} columns, and the first model ${columns.length}`;
        throw new WorldforkError("MISMATCH", `It gives the cost ${counts}.`);
      }
    } catch (cause) {
      if (!(cause instanceof WorldforkError)) throw cause;
      const path = `models[${index}]`;
      throw new WorldforkError(cause.code, `${path}: ${cause.message}`, { ...cause, path, cause });
    } finally {
      batch.dispose();
    }
  }
  return columns as readonly string[];
}
