/** The arrays of one rollout. They may lie in shared memory, where every thread lays them out alike. */
import { type ObservationSet, TRACE_WIDTH } from "../../core/batch.js";
import { clamp } from "../../core/math.js";
import { sum } from "../../core/numbers.js";
import { type Scene, tracePointsOf } from "../../core/scene.js";
import type { RolloutArrays } from "../backend.js";
import type { Simulator } from "./model.js";

export interface RolloutShape {
  readonly worlds: number;
  readonly steps: number;
  readonly hasTrace: boolean;
  /** The set to observe after each step, if any, and its number of columns. */
  readonly observe?: ObservationSet;
  readonly columns: number;
}

function wordsPerWorld(scene: Scene, { steps, hasTrace, columns }: RolloutShape) {
  return {
    actions: steps * scene.channels.length,
    framesPerStep: 1,
    reward: 1,
    frames: 1,
    terminal: 1,
    failed: 1,
    contacts: 1,
    terms: scene.rewardTerms.length,
    stepRewards: steps,
    trace: hasTrace ? steps * tracePointsOf(scene) * TRACE_WIDTH : 0,
    observations: steps * columns,
  };
}

type Name = keyof ReturnType<typeof wordsPerWorld>;

const COUNTS: readonly string[] = ["framesPerStep", "frames", "terminal", "failed", "contacts"];

export function rolloutBytes(scene: Scene, shape: RolloutShape): number {
  return 4 * shape.worlds * sum(Object.values(wordsPerWorld(scene, shape)));
}

export class Rollout {
  readonly bytes: Uint8Array;
  /** Each is [world][…]. `actions` and `framesPerStep` go in, and the rest come out. */
  readonly arrays = {} as Record<Name, Float32Array | Int32Array> satisfies RolloutArrays;
  /** Scratch, for one world at a time. */
  private readonly action: number[];
  private readonly terms: number[];

  constructor(
    private readonly scene: Scene,
    readonly shape: RolloutShape,
    buffer: ArrayBufferLike = new ArrayBuffer(rolloutBytes(scene, shape)),
    address = 0,
  ) {
    this.action = scene.channels.map(({ low }) => low);
    this.terms = scene.rewardTerms.map(() => 0);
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
    const { arrays, action, terms } = this;
    const { channels } = this.scene;
    const { steps, hasTrace, observe, columns } = this.shape;
    const framesPerStep = arrays.framesPerStep[world];
    let reward = 0;
    let frames = 0;
    let contacts = 0;
    let terminal = simulator.isTerminal(from);
    let failed = false;
    terms.fill(0);
    // Loading a world is dear, so one that will not move stays as it is.
    const live = framesPerStep > 0 && !terminal ? simulator.resume(from) : undefined;
    // A frame of a small robot takes a few microseconds, so these loops allocate nothing.
    for (let step = world * steps; step < (world + 1) * steps; step++) {
      for (let i = 0; i < action.length; i++) {
        const { low, high } = channels[i];
        action[i] = clamp(arrays.actions[step * action.length + i], low, high);
      }
      let stepReward = 0;
      for (let held = 0; live && !terminal && held < framesPerStep; held++) {
        const frame = live.step(action);
        let frameReward = 0;
        for (let i = 0; i < terms.length; i++) {
          terms[i] += frame.terms[i];
          frameReward += frame.terms[i];
        }
        stepReward += frameReward;
        contacts += frame.contacts;
        terminal = frame.terminal;
        failed = frame.failed === true;
        frames++;
        heartbeat?.();
      }
      arrays.stepRewards[step] = stepReward;
      reward += arrays.stepRewards[step];
      if (observe) {
        const seen = live?.observe(observe) ?? simulator.observe(from, observe);
        arrays.observations.set(seen, step * columns);
      }
      if (!hasTrace) continue;
      const trace = live?.trace() ?? simulator.trace(from);
      arrays.trace.set(trace, step * trace.length);
    }
    for (let i = 0; i < terms.length; i++) arrays.terms[world * terms.length + i] = terms[i];
    arrays.reward[world] = reward;
    arrays.frames[world] = frames;
    arrays.terminal[world] = Number(terminal);
    arrays.failed[world] = Number(failed);
    arrays.contacts[world] = contacts;
    return live ? live.save() : from;
  }
}
