/**
 * A batch on the compiled engine. A row holds a robot's state in single precision. Whatever is asked of
 * one world between steps is done to a copy of that state, by the same code as on MuJoCo.
 */
import { createPackedBatch } from "../../../batch/rows/batch.js";
import type { PackedModel } from "../../../batch/rows/model.js";
import { COUNT, within } from "../../../batch/rows/ranges.js";
import { type BoundedBlock, RowFormat, Words } from "../../../batch/rows/row-format.js";
import type { BatchOptions } from "../../../core/batch.js";
import { WorldforkError } from "../../../core/errors.js";
import { MAX_FLOAT32 } from "../../../core/numbers.js";
import type { Robot } from "../compile.js";
import { codeOf, hasSoundCounts } from "../endings.js";
import type { RobotInspection } from "../inspection.js";
import { addNoise } from "../noise.js";
import { observationNames } from "../observations.js";
import { RobotSimulator } from "../simulator.js";
import { startOf } from "../start.js";
import { ENDING, FIELDS, FRAME, type Layout, type RobotState, TIME } from "../state.js";
import { adoptState, readState, writeState } from "../state-file.js";
import type { Kernel } from "./choice.js";
import { wasm } from "./kernel.generated.js";

/** A state's fields in order, without its time. */
function formatOf(layout: Layout): RowFormat {
  const blocks = FIELDS.filter((name) => name !== "time").map((name): BoundedBlock => {
    const [low, high] = name === "frame" ? COUNT : within(MAX_FLOAT32);
    const type = name === "frame" ? "i32" : "f32";
    return { name, count: layout[name].count, fields: [{ name: "value", type, low, high }] };
  });
  return new RowFormat(blocks.filter(({ count }) => count > 0));
}

function packedModel(
  robot: Robot,
  { traced, image, plugins }: Kernel,
): PackedModel<RobotInspection> {
  const { scene, layout, first } = robot;
  const format = formatOf(layout);
  // Planners never need it.
  let made: RobotSimulator | undefined;
  const simulator = () => (made ??= new RobotSimulator(robot));

  const read = ({ i32, f32 }: Words, row: number): RobotState => {
    const state = [i32[row], 0, ...f32.subarray(row + 1, row + format.words)];
    // The frame in which a world went unstable counts, but took it nowhere.
    const frames = state[FRAME] - Number(state[ENDING] === codeOf("unstable"));
    state[TIME] = first[TIME] + frames * scene.dt;
    return state;
  };
  const write = ({ i32, f32 }: Words, row: number, state: RobotState): void => {
    i32[row] = state[FRAME];
    for (let i = 1; i < format.words; i++) f32[row + i] = Math.fround(state[i + 1]) + 0;
    i32.fill(0, row + format.words, row + format.rowBytes / 4);
  };
  const rowOf = (stored: RobotState): Words => {
    const words = new Words(new Uint8Array(format.rowBytes));
    write(words, 0, stored);
    const fault = format.fault(words, 0);
    if (!fault) return words;
    const message = `This snapshot does not fit the compiled engine's single precision: ${fault}.`;
    throw new WorldforkError("MISMATCH", message, {
      hint: 'Load the scene with "engine": "mujoco".',
    });
  };
  return {
    ...{ scene, format, image, wasm, traced, plugins },
    observationNames: (set) => observationNames(robot, set),
    start: (words, row, seed, jitter) => write(words, row, startOf(robot, seed, jitter)),
    fault: (words, row) =>
      hasSoundCounts(read(words, row)) ? undefined : "its ending is impossible",
    inspect: (words, row) => simulator().inspect(read(words, row)),
    push: (words, row, body, velocity) =>
      write(words, row, simulator().push(read(words, row), body, velocity)),
    command: (words, row, command) =>
      write(words, row, simulator().command(read(words, row), command).state),
    addNoise: (words, row, draw) => write(words, row, addNoise(robot, read(words, row), draw)),
    snapshots: {
      write: (words, row) => writeState(robot, read(words, row)),
      read: (snapshot) => rowOf(readState(robot, snapshot)),
      adopt: (snapshot) => rowOf(adoptState(robot, snapshot)),
    },
    dispose: () => made?.dispose(),
  };
}

export const createCompiledBatch = (robot: Robot, kernel: Kernel, options?: BatchOptions) =>
  createPackedBatch(packedModel(robot, kernel), options);
