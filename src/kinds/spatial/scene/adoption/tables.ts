/**
 * Puts a stored world into the terms of another scene. Scenes of one structure make their things in
 * one order, so a thing has the same serial number in both, though not the same handle.
 */
import { show } from "../../../../core/problems.js";
import { cannotAdopt, checkSameStructure } from "../../../../core/snapshot-file.js";
import type { ColliderSpec } from "../../world/body-schema.js";
import { type Handle, makeHandle, serialOf } from "../../world/handles.js";
import type { JointSpec } from "../../world/joint-schema.js";
import type { Entry } from "../../world/table.js";
import type { Stored } from "../../world/world-file.js";
import { componentList } from "../components/index.js";
import type { Model } from "../model.js";
import type { Outline } from "./outline.js";
import { adoptThing, startOf } from "./things.js";

/** The keys under which specs, states, events and the solver's pending changes hold handles. */
const HANDLE_KEYS = new Set([
  "body",
  "body1",
  "body2",
  "bodies",
  "removedBodies",
  "ignores",
  "collider",
  "colliders",
  "removedColliders",
  "moved",
  "joint",
  "joints",
  "refitted",
  "destructible",
  "vehicle",
]);

/** Replaces the handles in plain data, in place. */
function translate<T>(value: T, toOurs: (handle: number) => number, isHandle = false): T {
  if (typeof value === "number") return (isHandle ? toOurs(value) : value) as T;
  if (typeof value !== "object" || value === null) return value;
  if (ArrayBuffer.isView(value) && !isHandle) return value;
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  for (const key in value)
    value[key] = translate(value[key], toOurs, isList ? isHandle : HANDLE_KEYS.has(key));
  return value;
}

/** The lengths of the typed arrays in a state, such as a cloth's positions. */
const sizesOf = (state: unknown): string =>
  Object.values(state ?? {})
    .filter(ArrayBuffer.isView)
    .map(({ byteLength }) => byteLength)
    .join();

/**
 * Throws `MISMATCH` unless the rows fit our things. It is all that can be checked of a snapshot with
 * no outline, and keeps one with a wrong outline from the solver.
 */
function checkRows({ tables, counters }: Stored, { first, rig }: Model): void {
  const ours = (noun: string) => [...first.tables[noun].values()];
  const count = (noun: string): number => tables[noun]?.length ?? 0;
  const owned = new Set(tables.owner?.map(([part]) => part));
  const plain = tables.body?.filter(([body]) => !owned.has(body)).length ?? 0;
  checkSameStructure(
    "the number of bodies and roads",
    plain,
    rig.things.bodies.length + rig.things.roads.length,
  );
  for (const [key, { noun }] of componentList) {
    if (!["body", "road", "joint"].includes(noun))
      checkSameStructure(`the number of ${key}`, count(noun), rig.things[key].length);
  }

  const ownerOf = (part: Handle) => first.tables.owner.get(part)?.spec as Handle;
  const nameOf = ({ handle, spec }: Entry): string => {
    const { body, body2 } = spec as Partial<ColliderSpec & JointSpec>;
    const candidates = [handle, ownerOf(handle), body, body2];
    return show(candidates.map((each) => rig.names.nameOf(each)).find(Boolean));
  };
  const theirBodies = new Map(tables.body?.map(([body]) => [serialOf(body), body]));
  for (const noun of Object.keys(first.tables).filter((name) => name !== "owner")) {
    const rows = new Map(tables[noun]?.map((row) => [serialOf(row[0]), row]));
    for (const entry of ours(noun)) {
      const serial = serialOf(entry.handle);
      const row = rows.get(serial);
      rows.delete(serial);
      // Only a joint, or a part of a destructible, can have gone.
      const canGo = noun === "joint" || first.tables.destructible.has(ownerOf(entry.handle));
      let fits = row
        ? sizesOf(row[1]) === sizesOf(entry.state)
        : canGo && serial <= counters.serial;
      if (row && noun === "joint") {
        // A joint's handle is a hash of its two bodies and its kind.
        const { body1, body2, kind } = entry.spec as JointSpec;
        const ends = [body1, body2].map((body) => body && theirBodies.get(serialOf(body)));
        fits = row[0] === makeHandle(serial, [noun, [...ends, kind]]);
      }
      if (!fits) throw cannotAdopt(`${nameOf(entry)} is made in another way there`);
    }
    // What is left came into being in the run, so it has a spec of its own.
    for (const [serial, [, , spec]] of rows) {
      if (serial <= first.counters.serial || spec === undefined)
        throw cannotAdopt(`that scene has a ${noun} which this one lacks`);
    }
  }
}

/** Every thing gets our handle and, as far as nothing has changed it, our spec. */
export function adoptTables(stored: Stored, model: Model, outline?: Outline): Stored {
  checkRows(stored, model);
  const { first } = model;
  const handles = new Map<number, number>();
  for (const entries of Object.values(first.tables)) {
    for (const handle of entries.keys()) handles.set(serialOf(handle), handle);
  }
  const toOurs = (handle: number): number => handles.get(serialOf(handle)) ?? handle;
  const time = { frame: stored.counters.frame, stepRatio: stored.settings.dt / first.settings.dt };

  const adoptRow = (noun: string, [theirs, state, own]: Stored["tables"][string][number]) => {
    const handle = toOurs(theirs) as Handle;
    translate(state, toOurs);
    const spec = translate(own, toOurs, noun === "owner");
    const ours = first.tables[noun]?.get(handle);
    if (!ours) return [handle, state, spec] as const;
    // Without an outline, all that can be said is that it may have started as ours does.
    const start = outline
      ? translate(outline.starts[serialOf(handle)], toOurs)
      : startOf(noun, ours);
    return [handle, state, adoptThing(noun, { spec, state, start, ...time }, ours)] as const;
  };
  const tables = Object.entries(stored.tables).map(([noun, rows]) => [
    noun,
    rows.map((row) => adoptRow(noun, row)),
  ]);
  const { solver, events } = stored;
  return {
    ...stored,
    settings: first.settings,
    events: translate(events, toOurs),
    tables: Object.fromEntries(tables),
    solver: {
      ...solver,
      pending: translate(solver.pending, toOurs),
      tiles: translate(solver.tiles, toOurs),
      touches: translate(solver.touches, toOurs),
      ids: solver.ids?.map((pairs) =>
        pairs.map((value, at) => (at % 2 === 0 ? toOurs(value) : value)),
      ),
    },
  };
}
