/** The snapshot of one robot world: a HEAD chunk that lists its fields, and their numbers in STAT. */
import * as z from "zod";
import { checkSameParts } from "../../batch/rows/outline.js";
import { bytesOf } from "../../core/bundle.js";
import { type Container, jsonChunk, writeContainer } from "../../core/container.js";
import { hashWords } from "../../core/hash.js";
import { clamp } from "../../core/math.js";
import { hasFingerprint } from "../../core/scene.js";
import {
  checkSameStructure,
  openForeignSnapshot,
  openSnapshot,
  SNAPSHOT,
} from "../../core/snapshot-file.js";
import type { Robot } from "./compile.js";
import { hasSoundCounts } from "./endings.js";
import { type RobotOutline, robotOutlineSchema } from "./outline.js";
import { FIELDS, FRAME, type Layout, put, type RobotState } from "./state.js";
import { PHYSICS_FIELDS, sliceOf } from "./structure.js";

const headSchema = z.object({
  kind: z.string(),
  fingerprint: z.string(),
  fields: z.array(z.tuple([z.string(), z.int().min(0)])),
});
const foreignHeadSchema = headSchema.extend({ outline: robotOutlineSchema.optional() });

/** Each with the list of the outline that names its records, and the numbers in a record. */
const TASK_FIELDS = [
  ["target_pos", "targets", 3],
  ["target_quat", "targets", 4],
  ["parameters", "parameters", 1],
  ["memory", "memory", 1],
] as const;

type Stored = Map<string, number[]>;

export const encodeState = (state: RobotState): Uint8Array => bytesOf(new Float64Array(state));

export function decodeState(bytes: Uint8Array): RobotState {
  const numbers = new Float64Array(new Uint8Array(bytes).buffer);
  const state: number[] = [];
  for (let i = 0; i < numbers.length; i++) state.push(numbers[i]);
  return state;
}

export const hashState = (state: RobotState): string =>
  hashWords(new Uint32Array(new Float64Array(state).buffer));

export function writeState({ scene, layout, outline }: Robot, state: RobotState): Uint8Array {
  const { kind, fingerprint, physicsVersion, engine } = scene;
  const fields = FIELDS.map((field) => [field, layout[field].count]).filter(([, count]) => count);
  return writeContainer(SNAPSHOT, [
    jsonChunk("HEAD", { kind, fingerprint, physicsVersion, engine, worlds: 1, fields, outline }),
    { tag: "STAT", bytes: encodeState(state) },
  ]);
}

/** The file's numbers, by the name of their field. */
function readFields(file: Container, { fields }: z.output<typeof headSchema>): Stored {
  const numbers = file.interpret("its STAT chunk is not numbers", () =>
    decodeState(file.bytes("STAT")),
  );
  const stored = new Map<string, number[]>();
  let at = 0;
  for (const [name, count] of fields) {
    const values = numbers.slice(at, at + count);
    if (values.length !== count) throw file.damaged(`its field ${name} is cut short`);
    if (!values.every(Number.isFinite)) throw file.damaged(`its field ${name} is not finite`);
    stored.set(name, values);
    at += count;
  }
  return stored;
}

function stateOf(file: Container, layout: Layout, stored: Stored): RobotState {
  const state: number[] = [];
  for (const field of FIELDS) {
    const values = stored.get(field) ?? [];
    const { first, count } = layout[field];
    if (values.length !== count) throw file.damaged(`its field ${field} does not fit the scene`);
    put(state, first, values);
  }
  if (!hasSoundCounts(state)) throw file.damaged("its frame or its ending is impossible");
  return state;
}

export function readState({ scene, layout }: Robot, bytes: Uint8Array): RobotState {
  const { file, head } = openSnapshot(bytes, scene, headSchema);
  return stateOf(file, layout, readFields(file, head));
}

/** Of what a task keeps in a world, that which both scenes name carries over, and the rest starts. */
function carryTask(robot: Robot, stored: Stored, theirs?: RobotOutline): void {
  const { outline, layout, first, task } = robot;
  for (const [field, list, width] of TASK_FIELDS) {
    const values = stored.get(field) ?? [];
    const start = sliceOf(first, layout[field]);
    // With no outline to go by, equal sizes mean equal names.
    const names = theirs?.[list] ?? (values.length === start.length ? outline[list] : []);
    for (const [index, name] of outline[list].entries()) {
      const at = width * names.indexOf(name);
      if (at >= 0) put(start, width * index, values.slice(at, at + width));
    }
    stored.set(field, start);
  }
  const parameters = stored.get("parameters") as number[];
  for (const [index, { min = -Infinity, max = Infinity }] of task.parameters.entries()) {
    parameters[index] = clamp(parameters[index], min, max);
  }
}

export function adoptState(robot: Robot, bytes: Uint8Array): RobotState {
  const { scene, layout, outline } = robot;
  const { file, head } = openForeignSnapshot(bytes, scene, foreignHeadSchema);
  const stored = readFields(file, head);
  if (hasFingerprint(scene, head.fingerprint)) return stateOf(file, layout, stored);

  checkSameParts(head.outline?.parts ?? {}, outline.parts);
  for (const field of [...PHYSICS_FIELDS, "extensions"] as const) {
    const length = stored.get(field)?.length ?? 0;
    checkSameStructure(`the length of ${field}`, length, layout[field].count);
  }
  carryTask(robot, stored, head.outline);
  const state = stateOf(file, layout, stored).slice();
  // The compiled engine tells the time by the frame, and a task may follow the time.
  state[FRAME] = Math.round(state[FRAME] * ((head.outline?.dt ?? scene.dt) / scene.dt));
  if (!hasSoundCounts(state)) throw file.damaged("its frame is impossible");
  return state;
}
