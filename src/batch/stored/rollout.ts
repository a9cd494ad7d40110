/** The arrays of one rollout. They may lie in shared memory, where every thread lays them out alike. */
import { TRACE_WIDTH } from "../../core/batch.js";
import { clamp } from "../../core/math.js";
import { sum } from "../../core/numbers.js";
import { type Scene, tracePointsOf } from "../../core/scene.js";
import type { RolloutArrays } from "../backend.js";
import type { Simulator } from "./model.js";

export interface RolloutShape {
  readonly worlds: number;
  readonly steps: number;
  readonly hasTrace: boolean;
}

function wordsPerWorld(scene: Scene, { steps, hasTrace }: RolloutShape) {
  return {
    actions: steps * scene.channels.length,
    framesPerStep: 1,
    reward: 1,
    frames: 1,
    terminal: 1,
    contacts: 1,
    terms: scene.rewardTerms.length,
    stepRewards: steps,
    trace: hasTrace ? steps * tracePointsOf(scene) * TRACE_WIDTH : 0,
  };
}

type Name = keyof ReturnType<typeof wordsPerWorld>;

const COUNTS: readonly string[] = ["framesPerStep", "frames", "terminal", "contacts"];

export function rolloutBytes(scene: Scene, shape: RolloutShape): number {
  return 4 * shape.worlds * sum(Object.values(wordsPerWorld(scene, shape)));
}

export class Rollout {
  readonly bytes: Uint8Array;
  /** Each is [world][…]. `actions` and `framesPerStep` go in, and the rest come out. */
  readonly arrays = {} as Record<Name, Float32Array | Int32Array> satisfies RolloutArrays;

  constructor(
    private readonly scene: Scene,
    readonly shape: RolloutShape,
    buffer: ArrayBufferLike = new ArrayBuffer(rolloutBytes(scene, shape)),
    address = 0,
  ) {
    let at = address;
    for (const [name, words] of Object.entries(wordsPerWorld(scene, shape))) {
      const type = COUNTS.includes(name) ? Int32Array : Float32Array;
      this.arrays[name as Name] = new type(buffer as ArrayBuffer, at, shape.worlds * words);
      at += 4 * shape.worlds * words;
    }
    this.bytes = new Uint8Array(buffer, address, at - address);
  }

  /** Fills in one world's results, and returns its last state. `heartbeat` is called once per frame. */
  run<State>(
    world: number,
    simulator: Simulator<State>,
    from: State,
    heartbeat?: () => void,
  ): State {
    const { arrays } = this;
    const { channels, rewardTerms } = this.scene;
    const { steps, hasTrace } = this.shape;
    const terms = new Float64Array(rewardTerms.length);
    let [reward, frames, contacts] = [0, 0, 0];
    let terminal = simulator.isTerminal(from);
    // Loading a world is dear, so one that will not move stays as it is.
    const live = arrays.framesPerStep[world] > 0 && !terminal ? simulator.resume(from) : undefined;
    for (let step = world * steps; step < (world + 1) * steps; step++) {
      const action = channels.map(({ low, high }, i) =>
        clamp(arrays.actions[step * channels.length + i], low, high),
      );
      let stepReward = 0;
      for (let held = 0; live && !terminal && held < arrays.framesPerStep[world]; held++) {
        const frame = live.step(action);
        for (const [index, value] of frame.terms.entries()) terms[index] += value;
        stepReward += sum(frame.terms);
        contacts += frame.contacts;
        terminal = frame.terminal;
        frames++;
        heartbeat?.();
      }
      arrays.stepRewards[step] = stepReward;
      reward += arrays.stepRewards[step];
      const trace = hasTrace ? (live?.trace() ?? simulator.trace(from)) : [];
      arrays.trace.set(trace, step * trace.length);
    }
    arrays.terms.set(terms, world * terms.length);
    arrays.reward[world] = reward;
    arrays.frames[world] = frames;
    arrays.terminal[world] = Number(terminal);
    arrays.contacts[world] = contacts;
    return live ? live.save() : from;
  }
}
