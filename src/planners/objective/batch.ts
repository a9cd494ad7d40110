/**
 * The batch that a planner with an objective searches in. Each of its worlds is one world in each
 * model, all under the same actions, and its reward is the objective's. What can be seen of a world
 * is the first model's.
 */
import { usageError } from "../../core/arguments.js";
import type { Batch, RolloutOptions, RolloutResult, StepResult } from "../../core/batch.js";
import { bytesOf, joinBytes } from "../../core/bundle.js";
import { Container, writeChunks } from "../../core/container.js";
import { sum } from "../../core/numbers.js";
import type { CostFunction } from "../../core/planner.js";
import type { Scene } from "../../core/scene.js";
import { SNAPSHOT } from "../../core/snapshot-file.js";
import { applyCost } from "./cost.js";
import { RiskScores } from "./risk.js";
import type { ObjectiveSettings } from "./settings.js";

/** What all batches of one planner share. */
export interface Aim {
  readonly settings: ObjectiveSettings;
  /** The models, or else the scene alone. */
  readonly scenes: readonly Scene[];
  /** Whether a result's terms are the mean of the models' own. If not, there is one: the reward. */
  readonly keepsTerms: boolean;
  /** Of what the cost sees. */
  readonly columns: readonly string[];
  /** What each model made of a snapshot. A search goes back to its root many times. */
  readonly adopted: WeakMap<Uint8Array, Uint8Array[]>;
  /** Frames simulated beyond those that results report, which are of one model. */
  surplusFrames: number;
}

const NOTHING = new Float32Array(0);

export class ObjectiveBatch implements Batch {
  readonly worlds: number;
  readonly threads: number;
  readonly observationNames: readonly string[];
  readonly observe: Batch["observe"];
  readonly trace: Batch["trace"];
  readonly hash: Batch["hash"];
  readonly inspect: Batch["inspect"];
  private readonly scores?: RiskScores;
  private readonly failed: Uint8Array;

  constructor(
    private readonly aim: Aim,
    private readonly batches: readonly Batch[],
    private readonly cost: CostFunction | undefined,
    discount: number,
  ) {
    const [first] = batches;
    this.worlds = first.worlds;
    this.threads = first.threads;
    this.observationNames = first.observationNames;
    this.observe = (out) => first.observe(out);
    this.trace = (out) => first.trace(out);
    this.hash = (world) => first.hash(world);
    this.inspect = (world) => first.inspect(world);
    this.failed = new Uint8Array(this.worlds);
    if (batches.length > 1) {
      this.scores = new RiskScores(this.worlds, batches.length, aim.settings, discount);
    }
  }

  step(
    actions: ArrayLike<number>,
    frames: RolloutOptions["frames"] = 1,
    sources?: ArrayLike<number>,
  ): StepResult {
    return this.rollout(actions, { steps: 1, frames, sources });
  }

  rollout(actions: ArrayLike<number>, options: RolloutOptions): RolloutResult {
    const { aim, cost } = this;
    const { steps, frames, sources } = options;
    const asked = options.observe === true ? "state" : options.observe;
    const observe = cost ? aim.settings.observation : asked;
    if (asked && asked !== observe) throw usageError(`Under this cost, rollouts see ${observe}.`);
    const results = this.batches.map((batch, model) =>
      batch.rollout(actions, { ...options, observe, trace: model === 0 && options.trace }),
    );
    if (sources) this.scores?.gather(sources);
    const framesOf = (world: number) => (typeof frames === "number" ? frames : frames[world]);
    let worlds = this.worlds;
    while (worlds > 0 && framesOf(worlds - 1) === 0) worlds--;
    const futures = { results, actions, worlds, steps, columns: aim.columns, framesOf };
    const isOwn = cost !== undefined && worlds > 0 && applyCost(cost, futures);
    this.markFailures(results, isOwn && aim.settings.avoid_endings);
    const merged = this.merge(results, steps, framesOf);
    return { ...merged, failed: this.failed, observations: asked ? merged.observations : NOTHING };
  }

  gather(sources: ArrayLike<number>): void {
    for (const batch of this.batches) batch.gather(sources);
    this.scores?.gather(sources);
  }

  reset(seed?: number, world?: number): void {
    for (const batch of this.batches) batch.reset(seed, world);
    this.scores?.leadsOf(world).fill(0);
  }

  /** The first model's snapshot, with a MODL chunk for each of the others, and their LEAD. */
  snapshot(world = 0): Uint8Array {
    const [first, ...others] = this.batches.map((batch) => batch.snapshot(world));
    if (!this.scores) return first;
    const chunks = others.map((bytes) => ({ tag: "MODL", bytes }));
    const leads = { tag: "LEAD", bytes: bytesOf(this.scores.leadsOf(world)) };
    return joinBytes([first, writeChunks([...chunks, leads])]);
  }

  restore(snapshot: Uint8Array, world?: number): void {
    if (this.aim.settings.models.length > 0) this.adopt(snapshot, world);
    else this.batches[0].restore(snapshot, world);
  }

  adopt(snapshot: Uint8Array, world?: number): void {
    const { batches, scores } = this;
    scores?.leadsOf(world).fill(0);
    let own = this.aim.adopted.get(snapshot);
    if (!own) {
      const file = new Container(SNAPSHOT, snapshot);
      const [others, [leads]] = [file.all("MODL"), file.all("LEAD")];
      own = batches.map((batch, model) => {
        batch.adopt(others[model - 1] ?? snapshot, world ?? 0);
        return batch.snapshot(world ?? 0);
      });
      if (!leads) this.aim.adopted.set(snapshot, own);
      else if (scores) this.putLeads(file, leads, scores.leadsOf(world));
    }
    for (const [model, batch] of batches.entries()) batch.restore(own[model], world);
  }

  dispose(): void {
    for (const batch of this.batches) batch.dispose();
  }

  private putLeads(file: Container, bytes: Uint8Array, into: Float64Array): void {
    const leads = file.interpret("its LEAD chunk is not numbers", () =>
      Array.from(new Float64Array(new Uint8Array(bytes).buffer)),
    );
    if (leads.length !== this.batches.length || !leads.every(Number.isFinite)) {
      throw file.damaged("it is of other models");
    }
    for (let at = 0; at < into.length; at += leads.length) into.set(leads, at);
  }

  /**
   * A scene's rewards have been weighed against its endings, and a user's cost has not: if that is
   * never negative, the cheapest future is the one that ends first. So then endings are failures.
   */
  private markFailures(results: readonly RolloutResult[], avoidsEndings: boolean): void {
    const failed = this.failed.fill(0);
    for (const [model, result] of results.entries()) {
      if (!result.failed && !avoidsEndings) continue;
      const { hasEndedWell } = this.aim.scenes[model];
      for (let world = 0; world < failed.length; world++) {
        if (failed[world] || !result.terminal[world] || result.frames[world] === 0) continue;
        failed[world] =
          result.failed?.[world] ?? Number(!hasEndedWell?.(this.batches[model].inspect(world)));
      }
    }
  }

  /** Into the first model's arrays. A world has ended once it has in any model. */
  private merge(
    results: readonly RolloutResult[],
    steps: number,
    framesOf: (world: number) => number,
  ): RolloutResult {
    const { aim, scores } = this;
    const [first, ...others] = results;
    const { reward, stepRewards, frames, terminal, terms } = first;
    for (const other of others) {
      aim.surplusFrames += sum(other.frames);
      for (let world = 0; world < this.worlds; world++) {
        aim.surplusFrames += Math.max(0, frames[world] - other.frames[world]);
        frames[world] = Math.min(frames[world], other.frames[world]);
        terminal[world] |= other.terminal[world];
      }
      if (aim.keepsTerms) for (let at = 0; at < terms.length; at++) terms[at] += other.terms[at];
    }
    if (scores) for (let at = 0; at < terms.length; at++) terms[at] /= results.length;
    if (!scores && !this.cost) return first;
    const rewards = results.map((result) => result.stepRewards);
    for (let world = 0; world < this.worlds; world++) {
      let total = 0;
      for (let at = world * steps; at < (world + 1) * steps && framesOf(world) > 0; at++) {
        if (scores) stepRewards[at] = scores.next(world, rewards, at);
        total += stepRewards[at];
      }
      reward[world] = total;
    }
    return aim.keepsTerms ? first : { ...first, terms: reward };
  }
}
