/**
 * A world as chunks of a file. WRLD is JSON, and the ARRY chunks hold its typed arrays. Beside the
 * solver's own bytes, which only the same solver can read, it has every description, pose and
 * velocity in plain form, from which any later release can build the world again.
 */
import * as z from "zod";
import type { Chunk, Container } from "../../../core/container.js";
import { WorldforkError } from "../../../core/errors.js";
import { MOTION_WIDTH } from "../rapier/bodies.js";
import { Engine, type EngineState, engineVersion } from "../rapier/engine.js";
import { flattenPairs, readPairs } from "../rapier/ids.js";
import { isLevel, type LevelSpec } from "../rapier/levels.js";
import { abandonShared } from "../rapier/raw.js";
import { type Pose, type Quat, vectorAt } from "../vector.js";
import type { BodySpec, ColliderSpec } from "./body-schema.js";
import type { Core, WorldState } from "./core.js";
import type { Body, Collider, Handle, Joint } from "./handles.js";
import { needsPairFilter } from "./pair-filter.js";
import { pack, unpack } from "./plain.js";
import type { Entries, Entry } from "./table.js";

/** What only the solver knows of the bodies, in their order. */
export interface PlainMotion {
  /** Position, rotation, velocity, angular velocity. */
  readonly motions: Float32Array;
  /** The force and torque that keep acting. */
  readonly forces: Float32Array;
  /** For each body that `moveTo` leads, where to; and else null. The first release left it out. */
  readonly targets?: readonly (Pose | null)[];
}

export interface Stored extends Omit<WorldState, "tables" | "engine"> {
  /** Handle, state, and the spec unless the base has the same. */
  readonly tables: Record<string, readonly (readonly [Handle, unknown, unknown?])[]>;
  readonly solver: Pick<EngineState, "bytes" | "pending" | "touches"> & {
    readonly version: string;
    readonly ids: readonly Float64Array[];
    readonly tiles: EngineState["levels"]["tiles"];
  };
  readonly plain?: PlainMotion;
}

const FIRST_SOLVER = "rapier 0.21.0/1";

const outline = z.object({
  settings: z.object({ dt: z.number().positive() }),
  counters: z.object({ frame: z.int(), serial: z.int() }),
  random: z.array(z.int()).length(4),
  events: z.array(z.unknown()),
  tables: z.record(z.string(), z.array(z.unknown())),
  solver: z.object({ version: z.string() }),
});

export function plainMotionOf(core: Core): PlainMotion {
  const handles = core.bodies.handles();
  const { bodies } = core.engine;
  const forces = handles.flatMap((body) => [
    ...bodies.read("force", body),
    ...bodies.read("torque", body),
  ]);
  const targets = handles.map((body) => bodies.targetPose(body) ?? null);
  return { motions: bodies.readMotions(handles), forces: Float32Array.from(forces), targets };
}

/** This solver cannot go on from the first release's bytes, but it can read them. */
function firstReleaseTargets(
  { settings, tables }: Omit<WorldState, "engine">,
  state: EngineState,
): PlainMotion["targets"] {
  try {
    const engine = Engine.restore(settings, state);
    const targets = Array.from(
      tables.body?.keys() ?? [],
      (body) => engine.bodies.targetPose(body as Body) ?? null,
    );
    engine.free();
    return targets;
  } catch (error) {
    abandonShared();
    throw error;
  }
}

/** Specs that `base` shares are left out, and the reader must have the same base. */
export function worldChunks(state: WorldState, plain?: PlainMotion, base?: WorldState): Chunk[] {
  const { engine, tables, ...rest } = state;
  const rowsOf = (name: string, entries: Entries) =>
    Array.from(entries.values(), ({ handle, spec, state = null }) =>
      spec === base?.tables[name]?.get(handle)?.spec
        ? ([handle, state] as const)
        : ([handle, state, spec] as const),
    );
  const stored: Stored = {
    ...rest,
    tables: Object.fromEntries(
      Object.entries(tables).map(([name, entries]) => [name, rowsOf(name, entries)]),
    ),
    solver: {
      version: engineVersion(),
      bytes: engine.bytes,
      pending: engine.pending,
      tiles: engine.levels.tiles,
      touches: engine.touches,
      ids: [engine.bodies, engine.colliders, engine.joints, engine.spokes].map(flattenPairs),
    },
    plain,
  };
  const { json, arrays } = pack(stored);
  return [{ tag: "WRLD", bytes: json }, ...arrays.map((bytes) => ({ tag: "ARRY", bytes }))];
}

/** `known` are the names of this release's tables. `edit` may change what was read before it is used. */
export function readWorld(
  file: Container,
  known: readonly string[],
  base?: WorldState,
  edit = (stored: Stored): Stored => stored,
): WorldState {
  const json = file.json("WRLD");
  if (!outline.safeParse(json).success)
    throw file.damaged("its WRLD chunk does not describe a world");
  return file.interpret("a part of its world is missing", () => {
    const { solver, plain, tables: rows, ...rest } = edit(unpack(json, file.all("ARRY")) as Stored);
    const state = { ...rest, tables: readTables(rows, known, base) };
    if (solver.version === engineVersion())
      return { ...state, engine: engineStateOf(solver, state) };
    if (solver.version !== FIRST_SOLVER) return rebuild(state, plain as PlainMotion);
    const targets = firstReleaseTargets(state, engineStateOf({ ...solver, tiles: [] }, state));
    return rebuild(state, { ...(plain as PlainMotion), targets });
  });
}

function engineStateOf(
  solver: Stored["solver"],
  { tables }: Omit<WorldState, "engine">,
): EngineState {
  const { bytes, pending, tiles, touches } = solver;
  const [bodies, colliders, joints, spokes = new Float64Array()] = solver.ids;
  return {
    ...{ bytes, pending, touches },
    bodies: readPairs(bodies),
    colliders: readPairs(colliders),
    joints: readPairs(joints),
    spokes: readPairs(spokes),
    levels: { specs: levelsOf(tables), tiles },
  };
}

function levelsOf({ body, collider }: WorldState["tables"]): Map<Collider, LevelSpec> {
  const levels = new Map<Collider, LevelSpec>();
  for (const entry of collider?.values() ?? []) {
    const { handle, spec } = entry as Entry<Collider, ColliderSpec>;
    const owner = body.get(spec.body) as Entry<Body, BodySpec>;
    if (isLevel(spec, owner.spec.type)) levels.set(handle, spec);
  }
  return levels;
}

function readTables(
  rows: Stored["tables"],
  known: readonly string[],
  base?: WorldState,
): WorldState["tables"] {
  const tables: Record<string, Entries> = {};
  for (const [name, list] of Object.entries(rows)) {
    if (list.length === 0) continue;
    if (!known.includes(name)) {
      const message = `This world has a ${JSON.stringify(name)}, which this release does not know.`;
      throw new WorldforkError("INVALID_FILE", message, { hint: "Upgrade Worldfork." });
    }
    const entries = new Map<Handle, Entry>();
    for (const [handle, state, own] of list) {
      const spec = own ?? base?.tables[name]?.get(handle)?.spec;
      if (spec === undefined) throw new Error("no spec");
      entries.set(handle, { handle, spec, state: state ?? undefined });
    }
    tables[name] = entries;
  }
  return tables;
}

/** Builds the solver's state from plain data. Contacts and sleep start afresh, so the bits differ. */
export function rebuild(
  state: Omit<WorldState, "engine">,
  { motions, forces, targets }: PlainMotion,
): WorldState {
  const { body: bodies, collider: colliders, joint: joints } = state.tables;
  const vector = (values: Float32Array, at: number) => vectorAt(values, at, 1);
  const engine = new Engine(state.settings);
  try {
    for (const [index, entry] of [...(bodies?.values() ?? [])].entries()) {
      const { handle, spec } = entry as Entry<Body, BodySpec>;
      const at = index * MOTION_WIDTH;
      engine.bodies.create(handle, spec, {
        position: vector(motions, at),
        rotation: [...motions.subarray(at + 3, at + 7)] as unknown as Quat,
        velocity: vector(motions, at + 7),
        angular_velocity: vector(motions, at + 10),
      });
      for (const collider of spec.colliders) {
        const part = colliders.get(collider) as Entry<Collider, ColliderSpec>;
        engine.addCollider(collider, part.spec, needsPairFilter(spec));
      }
      engine.bodies.updateMass(handle);
      engine.bodies.push("force", handle, vector(forces, 6 * index));
      engine.bodies.push("torque", handle, vector(forces, 6 * index + 3));
      const target = targets?.[index];
      if (target) engine.bodies.moveTo(handle, target);
    }
    for (const joint of joints?.keys() ?? []) engine.joints.mark(joint as Joint);
    return { ...state, counters: { ...state.counters, isExact: false }, engine: engine.save() };
  } finally {
    engine.free();
  }
}
