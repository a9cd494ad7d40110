/** A batch as `explore` reads it: where each world is, and what its last move was worth. */
import type { Batch } from "../../core/batch.js";
import { mix32 } from "../../core/hash.js";
import type { Scene } from "../../core/scene.js";
import { copyRecord } from "../search.js";
import type { TreeStep } from "../wave/tree.js";
import type { Survey } from "./survey.js";

/** Only the first `walkers` worlds move. Any others are there to be forked. */
export class Worlds implements TreeStep {
  /** [world][channel]: what the next step holds. */
  readonly actions: Float32Array;
  /** The world that each continues in the next step. */
  readonly sources: Int32Array;
  readonly frames: Int32Array;
  readonly terminal: Uint8Array;
  failed?: Uint8Array;
  readonly reward: Float64Array;
  /** The reward without the steady terms: prizes, less penalties. */
  readonly merit: Float64Array;
  /** What the terms that are not steady have paid out. */
  readonly prize: Float64Array;
  readonly trace: Float32Array;
  /** Coordinates in a place. */
  readonly width: number;
  /** [world][coordinate], in cells. */
  readonly places: Float32Array;
  /** Like `places`, before the last step. */
  private readonly origins: Float32Array;
  private readonly held: Int32Array;
  private readonly observations?: Float32Array;

  constructor(
    readonly batch: Batch,
    readonly walkers: number,
    private readonly scene: Scene,
    private readonly survey: Survey,
  ) {
    const { worlds } = batch;
    this.actions = new Float32Array(worlds * scene.channels.length);
    this.sources = Int32Array.from({ length: worlds }, (_, world) => world);
    this.held = new Int32Array(worlds);
    this.frames = new Int32Array(walkers);
    this.terminal = new Uint8Array(walkers);
    this.reward = new Float64Array(walkers);
    this.merit = new Float64Array(walkers);
    this.prize = new Float64Array(walkers);
    this.width = survey.columns.length;
    this.places = new Float32Array(worlds * this.width);
    this.origins = new Float32Array(walkers * this.width);
    this.trace = new Float32Array(worlds * survey.traceWidth);
    if (survey.isObserved) {
      this.observations = new Float32Array(worlds * batch.observationNames.length);
    }
  }

  /** Puts a snapshot into every world. */
  restore(snapshot: Uint8Array): void {
    this.batch.restore(snapshot);
    this.locate(this.batch.worlds);
  }

  /** Each walker forks its source and holds its action. Returns the frames simulated. */
  step(frames: number): number {
    const { walkers, width, merit, prize } = this;
    const { terms, endingPrize } = this.survey;
    const result = this.batch.step(this.actions, this.held.fill(frames, 0, walkers), this.sources);
    this.failed = result.failed;
    let simulated = 0;
    for (let i = 0; i < walkers; i++) {
      copyRecord(this.places, this.sources[i], this.origins, i, width);
      simulated += this.frames[i] = result.frames[i];
      this.terminal[i] = result.terminal[i];
      this.reward[i] = result.reward[i];
      merit[i] = prize[i] = 0;
      for (let term = 0; term < terms.length; term++) {
        const amount = result.terms[i * terms.length + term];
        if (terms[term] === "lure" || (terms[term] === "cost" && amount < 0)) continue;
        merit[i] += amount;
        prize[i] += Math.max(0, amount);
      }
      if (endingPrize > 0 && result.terminal[i] && !result.failed?.[i] && merit[i] === 0)
        merit[i] = prize[i] = endingPrize;
    }
    this.locate(walkers);
    return simulated;
  }

  placeOf(world: number): Float32Array {
    return this.places.slice(world * this.width, (world + 1) * this.width);
  }

  /** A hash of a walker's cell, in a grid whose cells are `scale` times the usual size. */
  cellOf(walker: number, scale: number): number {
    const { places, width } = this;
    let key = 0;
    for (let at = walker * width; at < (walker + 1) * width; at++) {
      key = combine(key, Math.floor(places[at] / scale));
    }
    return key;
  }

  /**
   * A hash of a cell and the rough velocity of the walker that is in it: the root of its speed in
   * cells a second, rounded. That tells slow from still, and has few classes for high speeds.
   */
  motionOf(walker: number, cell: number): number {
    const { places, origins, width } = this;
    const rate = 1 / (this.frames[walker] * this.scene.dt);
    let key = cell;
    for (let at = walker * width; at < (walker + 1) * width; at++) {
      const speed = (places[at] - origins[at]) * rate;
      key = combine(key, Math.round(Math.sign(speed) * Math.sqrt(Math.abs(speed))));
    }
    return key;
  }

  private locate(count: number): void {
    const { batch, places, width } = this;
    const { columns, cellSize } = this.survey;
    batch.trace(this.trace);
    const values = this.observations ? batch.observe(this.observations) : this.trace;
    const stride = values.length / batch.worlds;
    for (let i = 0; i < count; i++) {
      for (let c = 0; c < width; c++) {
        places[i * width + c] = values[i * stride + columns[c]] / cellSize[c];
      }
    }
  }
}

/** 31 bits, which engines keep as small integers. Two cells that share a hash count as one. */
const combine = (key: number, index: number): number =>
  mix32(Math.imul(key, 0x9e3779b1) + (index | 0) + 1) >> 1;
