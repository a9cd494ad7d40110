/** A recording as rows to learn from: what was seen, what was done, and what came of it. */
import { invalidArgument } from "../../core/arguments.js";
import type { Inspection } from "../../core/batch.js";
import { WorldforkError } from "../../core/errors.js";
import { clamp } from "../../core/math.js";
import type { Channel } from "../../core/scene.js";
import { changesActions } from "../conditions.js";
import { damaged, type RecordedFrame } from "../recording/format.js";
import type { Recording } from "../recording/recording.js";
import { MismatchError, Simulation } from "../recording/simulation.js";
import { hasSamePhysics, type SceneLoader } from "../state.js";

const OBSERVATIONS = ["state", "sensors", "bodies"] as const;
/** `bodies` is the stored motion, and needs no physics. The others are as in `createBatch`. */
export type Observation = (typeof OBSERVATIONS)[number];

export interface Transition {
  /** The frame that the action led to. */
  frame: number;
  /** Just before the action. */
  observation: Float32Array;
  /** Clamped into its channels, as the world took it. */
  action: Float32Array;
  /** Before any delay or noise. */
  intended?: Float32Array;
  reward: number;
  terms: Float32Array;
  contacts: number;
  nextObservation: Float32Array;
  terminal: boolean;
  /** The world has not ended, but a cut or the end of the recording follows. */
  truncated: boolean;
  commands: RecordedFrame["commands"];
}

export interface Transitions {
  readonly recording: Recording;
  readonly count: number;
  readonly names: Record<"observations" | "actions" | "terms", readonly string[]>;
  /** Whether the rows have `intended` actions. */
  readonly hasIntended: boolean;
  readonly rows: AsyncIterable<Transition>;
}

interface Observer {
  readonly names: readonly string[];
  /** Goes through a frame, and returns the observations before and after its action. */
  pass(index: number, frame: RecordedFrame): Promise<[Float32Array, Float32Array]>;
  dispose?(): void;
}

function numbersIn(
  value: unknown,
  path: string,
  found = new Map<string, number>(),
): Map<string, number> {
  if (typeof value === "number" || typeof value === "boolean")
    return found.set(path, Number(value));
  if (typeof value !== "object" || value === null) return found;
  for (const [key, part] of Object.entries(value)) {
    numbersIn(part, /^\d/.test(key) ? `${path}[${key}]` : `${path}.${key}`, found);
  }
  return found;
}

/** Reads each frame's stored world. */
function stored(
  names: readonly string[],
  read: (world: Inspection) => readonly number[],
): Observer {
  let latest = new Float32Array(0);
  return {
    names,
    async pass(_, { world }) {
      const before = latest;
      latest = Float32Array.from(read(world));
      return [before, latest];
    },
  };
}

async function storedBodies(recording: Recording): Promise<Observer> {
  const read = ({ bodies }: Inspection): Map<string, number> => numbersIn(bodies, "bodies");
  const names = [...read((await recording.frame(0)).world).keys()];
  return stored(names, (world) => {
    const numbers = read(world);
    return names.map((name) => numbers.get(name) ?? Number.NaN);
  });
}

function simulated(simulation: Simulation): Observer {
  const names = simulation.world.observationNames;
  return {
    names,
    async pass(index, frame) {
      simulation.sendCommands(index, frame);
      const before = simulation.world.observe();
      await simulation.arrive(index, frame);
      return [before, simulation.world.observe()];
    },
    dispose: () => simulation.dispose(),
  };
}

async function observerOf(
  recording: Recording,
  load: SceneLoader,
  observation: Observation,
): Promise<Observer> {
  if (observation === "bodies") return storedBodies(recording);
  const simulation = await Simulation.start(recording, load, { observation });
  const { scene, world } = simulation;
  const read = !hasSamePhysics(recording.setup, scene) && scene.observerOf?.(observation);
  if (!read) return simulated(simulation);
  return { ...stored(world.observationNames, read), dispose: () => simulation.dispose() };
}

/** Columns need distinct names, so channels are numbered if several agents share a name. */
export function actionNames(channels: readonly Channel[]): string[] {
  const names = channels.map(({ name }) => name);
  return new Set(names).size === names.length
    ? names
    : names.map((name, index) => `${index}.${name}`);
}

async function* rowsOf(
  recording: Recording,
  observer: Observer,
  cuts: Set<number>,
): AsyncGenerator<Transition> {
  const { channels, rewardTerms } = recording.setup;
  for (let index = 0; index < recording.frames; index++) {
    const frame = await recording.frame(index);
    const [observation, nextObservation] = await observer.pass(index, frame);
    if (cuts.has(index) !== Boolean(frame.cut)) {
      throw damaged(`its markers contradict frame ${index}`);
    }
    if (frame.cut) continue;
    const { reward, terms, contacts, commands, world, intended } = frame;
    if (nextObservation.length !== observer.names.length || terms.length !== rewardTerms.length) {
      const message = `The observations or reward terms change before frame ${index}, which one table cannot hold.`;
      throw new WorldforkError("MISMATCH", message);
    }
    yield {
      ...{
        frame: index,
        observation,
        nextObservation,
        reward,
        terms,
        contacts,
        commands,
        intended,
      },
      action: Float32Array.from(channels, ({ low, high }, at) =>
        clamp(frame.action[at], low, high),
      ),
      terminal: world.terminal,
      truncated: !world.terminal && (cuts.has(index + 1) || index + 1 === recording.frames),
    };
  }
}

export async function withTransitions(
  recording: Recording,
  load: SceneLoader,
  observation: Observation,
  use: (transitions: Transitions) => Promise<void>,
): Promise<number> {
  if (!OBSERVATIONS.includes(observation)) {
    throw invalidArgument("observation", observation, OBSERVATIONS.join(", "));
  }
  const markers = await recording.markers();
  const cuts = new Set([0, ...markers.filter(({ cut }) => cut).map(({ frame }) => frame)]);
  const observer = await observerOf(recording, load, observation);
  const names = {
    observations: observer.names,
    actions: actionNames(recording.setup.channels),
    terms: recording.setup.rewardTerms,
  };
  const count = recording.frames - cuts.size;
  try {
    const hasIntended = changesActions(recording.setup.conditions);
    await use({ recording, count, names, hasIntended, rows: rowsOf(recording, observer, cuts) });
    return count;
  } catch (error) {
    if (!(error instanceof MismatchError)) throw error;
    const hint = 'The observation "bodies" exports the stored motion, and needs no physics.';
    throw new WorldforkError("MISMATCH", error.message, { hint });
  } finally {
    observer.dispose?.();
  }
}
