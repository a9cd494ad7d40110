/**
 * A snapshot leaves out what its scene knows. Its OUTL chunk has the part of that which another
 * scene needs in order to adopt it. Snapshots of the first release have none.
 */
import * as z from "zod";
import { type Chunk, type Container, jsonChunk } from "../../../../core/container.js";
import { hashJson } from "../../../../core/hash.js";
import { show } from "../../../../core/problems.js";
import { checkSameStructure } from "../../../../core/snapshot-file.js";
import { tableOf } from "../../world/features.js";
import { type Body, type Joint, serialOf } from "../../world/handles.js";
import { AXES } from "../../world/joint-schema.js";
import { type World, worldAt } from "../../world/world.js";
import type { Rig } from "../compile.js";
import { type ComponentKey, componentList } from "../components/index.js";
import type { Model } from "../model.js";
import { startOf } from "./things.js";

const facts = z.record(z.string(), z.union([z.string(), z.number()]));
const outlineSchema = z.object({
  /** Hashes of the world as built, of its colliders' geometry, and of its joints' frames. */
  world: z.string(),
  shapes: z.string(),
  anchors: z.string(),
  /** For each entry of each list, what must be the same in both scenes, by the words for it. */
  structure: z.record(z.string(), z.array(facts)),
  channels: z.int(),
  measures: z.array(z.object({ name: z.string(), kind: z.string() })),
  extensions: z.array(z.string()),
  /** By serial number: how fixed bodies and features started, which tells what has changed since. */
  starts: z.record(z.string(), z.unknown()),
});

export type Outline = z.output<typeof outlineSchema>;
type Facts = z.output<typeof facts>;

/** `label` says which body that is by its place in the scene, as names may differ. */
function describers(world: World, label: (body: Body | null) => string) {
  const { core, bodies, ragdolls, ropes, destructibles, cloth } = world;
  const specOf = (joint: Joint | null) => core.joints.find(joint as Joint)?.spec;
  const axesOf = (values: Partial<Record<string, unknown>>) =>
    AXES.filter((axis) => values[axis]).join(", ");
  const all: Record<ComponentKey, (handle: never) => Facts> = {
    bodies: (body) => ({
      type: bodies.type(body),
      "number of colliders": bodies.colliders(body).length,
    }),
    ragdolls: (ragdoll) => ({
      "number of bones": ragdolls.bones(ragdoll).length,
      "list of parents": ragdolls
        .bones(ragdoll)
        .map(({ parent }) => parent)
        .join(),
      "list of joints": ragdolls
        .bones(ragdoll)
        .map(({ joint }) => specOf(joint)?.kind)
        .join(),
      mode: ragdolls.mode(ragdoll),
    }),
    roads: () => ({}),
    platforms: (platform) => ({ body: label(tableOf(core, "platform").get(platform).spec.body) }),
    characters: () => ({}),
    vehicles: (vehicle) => ({ "number of parts": world.vehicles.peek(vehicle).wear.parts.length }),
    destructibles(destructible) {
      const { chunks, bonds } = destructibles.asset(destructible);
      return {
        type: bodies.type(destructibles.body(destructible) as Body),
        "number of chunks": chunks.length,
        "number of bonds": bonds.length,
        "pattern of bonds": hashJson(bonds.map(({ a, b }) => [a, b])),
      };
    },
    ropes(rope) {
      const joints = tableOf(core, "rope").get(rope).spec.joints.map(specOf);
      const [start, end] = [joints[0], joints.at(-1)].map((joint) =>
        joint ? label(joint.body1) : "nothing",
      );
      const kind = joints[1]?.kind === "cone_twist" ? "chain" : "rope";
      return {
        "number of segments": ropes.links(rope).length,
        kind,
        attach_start: start,
        attach_end: end,
      };
    },
    joints(joint) {
      const { kind, body1, body2, free, limits, motors } = core.joints.get(joint).spec;
      return {
        kind,
        "first body": label(body1),
        "second body": label(body2),
        "list of free axes": free.join(", "),
        "list of limited axes": axesOf(limits),
        "list of driven axes": axesOf(motors),
      };
    },
    cloth: (handle) => ({ "number of vertices": cloth.positions(handle).length / 3 }),
  };
  return all;
}

function describeScene(world: World, { rig, extensions, first }: Model): Outline {
  const places = new Map(
    componentList.flatMap(([key]) =>
      rig.things[key].map((thing, at) => [thing, `${key}[${at}]`] as const),
    ),
  );
  const labels = new Map<Body | null, string>(
    rig.parts.map(({ handle, name, owner }) => [
      handle,
      places.get(owner) + name.slice(owner.name.length),
    ]),
  );
  const describe = describers(world, (body) => labels.get(body) ?? "the world");
  const starts: Outline["starts"] = {};
  for (const [noun, entries] of Object.entries(first.tables)) {
    for (const entry of noun === "owner" ? [] : entries.values())
      starts[serialOf(entry.handle)] = startOf(noun, entry);
  }
  for (const body of world.bodies.all()) {
    if (world.bodies.type(body) === "fixed") starts[serialOf(body)] = world.bodies.pose(body);
  }
  return {
    world: world.hash(),
    shapes: hashJson(
      Array.from(world.core.colliders.values(), ({ spec }) => [
        spec.shape,
        spec.position,
        spec.rotation,
      ]),
    ),
    anchors: hashJson(
      Array.from(world.core.joints.values(), ({ spec }) => [spec.frame1, spec.frame2]),
    ),
    structure: Object.fromEntries(
      componentList.map(([key]) => [
        key,
        rig.things[key].map(({ handle }) => describe[key](handle as never)),
      ]),
    ),
    channels: rig.channels.length,
    measures: rig.measures.map(({ name, kind }) => ({ name, kind })),
    extensions: extensions.map(({ kind }) => kind),
    starts,
  };
}

const outlines = new WeakMap<Model, { outline: Outline; chunk: Chunk }>();

export function outlineOf(model: Model): { outline: Outline; chunk: Chunk } {
  const known = outlines.get(model);
  if (known) return known;
  const world = worldAt(model.first);
  const outline = describeScene(world, model);
  world.dispose();
  const made = { outline, chunk: jsonChunk("OUTL", outline) };
  outlines.set(model, made);
  return made;
}

export function readOutline(file: Container): Outline | undefined {
  if (file.all("OUTL").length === 0) return undefined;
  const outline = outlineSchema.safeParse(file.json("OUTL")).data;
  if (!outline) throw file.damaged("its OUTL chunk does not describe a scene");
  return outline;
}

/** Throws `MISMATCH` at the first difference in structure. */
export function checkOutline(theirs: Outline, ours: Outline, { things }: Rig): void {
  for (const [key] of componentList) {
    const entries = theirs.structure[key] ?? [];
    checkSameStructure(
      `the number of ${key === "cloth" ? "cloths" : key}`,
      entries.length,
      things[key].length,
    );
    for (const [at, own] of ours.structure[key].entries()) {
      for (const [what, value] of Object.entries(own)) {
        checkSameStructure(
          `the ${what} of ${show(things[key][at].name)}`,
          entries[at][what],
          value,
        );
      }
    }
  }
  checkSameStructure("the number of channels", theirs.channels, ours.channels);
}
