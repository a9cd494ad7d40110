/**
 * Runs plugins for a kernel. The kernel calls out once for a group of four worlds; the objects that
 * a plugin sees are windows on one lane at a time, so a call copies no body and allocates nothing.
 */

import type { Drive, Fields, PluginPart, WorldView } from "../../core/plugin.js";
import { importPlugin } from "../../core/plugin-loader.js";
import { createPart } from "../../core/plugin-parts.js";
import { ExtensionHost, finite, partFailure, refuseEnd } from "../extensions.js";
import { structs } from "./structs.generated.js";

/** Byte offsets of wide fields, by name. Every offset here counts from the start of a workspace. */
export type Offsets = Readonly<Record<string, number>>;

export interface ActuatorBinding {
  readonly part: PluginPart;
  readonly state: Offsets;
  readonly body: number;
  readonly channels: readonly number[];
  /** Where the forward force, the leftward force and the torque go. */
  readonly output: readonly number[];
}

export interface ExtensionBinding {
  readonly part: PluginPart;
  readonly state: Offsets;
  readonly reward: number;
  readonly sensors: readonly number[];
}

/** Where a kind keeps what plugins see. */
export interface PluginBindings {
  readonly dt: number;
  readonly substep: number;
  readonly channels: readonly number[];
  /** Each body's own offset, and its float fields from there. */
  readonly bodies: readonly number[];
  readonly bodyFields: Offsets;
  /** Integer fields, unless `hasFloatMetrics`. */
  readonly metrics: Offsets;
  readonly hasFloatMetrics?: boolean;
  readonly actuators: readonly ActuatorBinding[];
  readonly extensions: readonly ExtensionBinding[];
}

export type PluginHook = (hook: number, workspace: number) => void;

// As in kernels/wide/group.ts.
const SENSE = 2;
const LANES = 4;
/** Keeps the speed that one push adds to the lightest body finite in float32. */
const MAX_PUSH = 1e12;
const { live, frame, terminal } = structs.Group.fields;

/** One lane of one workspace. */
class Lane {
  readonly floats: Float32Array;
  readonly ints: Int32Array;
  /** The word that offset 0 stands for. */
  at = 0;

  constructor(memory: WebAssembly.Memory) {
    this.floats = new Float32Array(memory.buffer);
    this.ints = new Int32Array(memory.buffer);
  }

  word(offset: number): number {
    return this.at + (offset >> 2);
  }

  /** Objects whose properties read this lane: one for each base offset. */
  windows(
    words: Float32Array | Int32Array,
    fields: Offsets,
    bases: readonly number[],
    writable = false,
  ): Fields[] {
    const lane = this;
    class Window {
      readonly #base: number;

      constructor(base: number) {
        this.#base = base;
      }

      static {
        for (const [name, offset] of Object.entries(fields)) {
          Object.defineProperty(Window.prototype, name, {
            enumerable: true,
            get(this: Window): number {
              return words[lane.word(this.#base + offset)];
            },
            set(this: Window, value: unknown): void {
              if (!writable) throw new Error(`"${name}" can only be read`);
              words[lane.word(this.#base + offset)] = finite(name, value);
            },
          });
        }
      }
    }
    // Frozen, so that a field which was never declared, and so would not fork, is an error.
    return bases.map((base) => Object.freeze(new Window(base)) as unknown as Fields);
  }

  readInto(values: Float32Array, offsets: readonly number[]): void {
    for (let i = 0; i < offsets.length; i++) values[i] = this.floats[this.word(offsets[i])];
  }
}

/** One part's work on the lane that is selected. */
type Task = () => void;

async function bindActuator(
  lane: Lane,
  binding: ActuatorBinding,
  body: Fields,
  dt: number,
): Promise<Task> {
  const { part, channels, output } = binding;
  const actuator = createPart(await importPlugin(part.url), "actuators", part.kind, part.options);
  const action = new Float32Array(channels.length);
  const add = (index: number, value: number): void => {
    const word = lane.word(output[index]);
    const sum = lane.floats[word] + finite("a force or torque", value);
    if (Math.abs(sum) > MAX_PUSH)
      throw new Error(`a force or torque of ${sum} is over ${MAX_PUSH}`);
    lane.floats[word] = sum;
  };
  const drive: Drive = {
    dt,
    body,
    action,
    state: lane.windows(lane.floats, binding.state, [0], true)[0],
    push(forward, left, torque) {
      add(0, forward);
      add(1, left);
      add(2, torque);
    },
  };
  return () => {
    lane.readInto(action, channels);
    for (const offset of output) lane.floats[lane.word(offset)] = 0;
    try {
      actuator.apply(drive);
    } catch (error) {
      throw partFailure(part, error);
    }
  };
}

async function bindExtension(
  lane: Lane,
  binding: ExtensionBinding,
  bodies: Fields[],
  { dt, channels, metrics, hasFloatMetrics }: PluginBindings,
): Promise<{ step: Task; sense: Task }> {
  const host = new ExtensionHost(binding.part, await importPlugin(binding.part.url));
  const action = new Float32Array(channels.length);
  const view = (isSensor: boolean): WorldView => ({
    dt,
    frame: 0,
    bodies,
    metrics: lane.windows(hasFloatMetrics ? lane.floats : lane.ints, metrics, [0])[0],
    action: isSensor ? new Float32Array(channels.length) : action,
    state: lane.windows(lane.floats, binding.state, [0], !isSensor)[0],
    end() {
      if (isSensor) refuseEnd();
      lane.ints[lane.word(terminal.offset)] = 1;
    },
  });
  const stepping: WorldView & { frame: number } = view(false);
  const sensing: WorldView & { frame: number } = view(true);
  return {
    step() {
      stepping.frame = lane.ints[lane.word(frame.offset)];
      lane.readInto(action, channels);
      const word = lane.word(binding.reward);
      lane.floats[word] = host.step(stepping, lane.floats[word]);
    },
    sense() {
      sensing.frame = lane.ints[lane.word(frame.offset)];
      for (const [index, value] of host.sense(sensing).entries()) {
        lane.floats[lane.word(binding.sensors[index])] = value;
      }
    },
  };
}

/** The workspaces must have been allocated, as the windows see only the memory that exists now. */
export async function bindPlugins(
  memory: WebAssembly.Memory,
  bindings: PluginBindings,
): Promise<PluginHook> {
  const lane = new Lane(memory);
  const bodies = lane.windows(lane.floats, bindings.bodyFields, bindings.bodies);
  const actuators = await Promise.all(
    bindings.actuators.map((binding) =>
      bindActuator(lane, binding, bodies[binding.body], bindings.substep),
    ),
  );
  const extensions = await Promise.all(
    bindings.extensions.map((binding) => bindExtension(lane, binding, bodies, bindings)),
  );
  const tasksByHook = [
    actuators,
    extensions.map(({ step }) => step),
    extensions.map(({ sense }) => sense),
  ];

  return (hook, workspace) => {
    for (const task of tasksByHook[hook]) {
      for (let index = 0; index < LANES; index++) {
        lane.at = (workspace >> 2) + index;
        if (hook === SENSE || lane.ints[lane.word(live.offset)] !== 0) task();
      }
    }
  };
}
