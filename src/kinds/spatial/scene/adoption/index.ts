/** `batch.adopt`: a world from another 3D scene of the same structure. */
import { Container } from "../../../../core/container.js";
import type { Fields } from "../../../../core/plugin.js";
import { hasFingerprint } from "../../../../core/scene.js";
import { openForeignSnapshot, SNAPSHOT } from "../../../../core/snapshot-file.js";
import type { Pose } from "../../vector.js";
import type { BodySpec } from "../../world/body-schema.js";
import { dryRun, withCopy } from "../../world/dry-run.js";
import { type Body, serialOf } from "../../world/handles.js";
import { type World, worldAt } from "../../world/world.js";
import { readWorld } from "../../world/world-file.js";
import { inspectComponents } from "../inspection.js";
import { remeasure } from "../measuring.js";
import type { Model, SceneState, Task } from "../model.js";
import { MAX_SLOTS } from "../schema.js";
import { headSchema, readTask } from "../state-file.js";
import { checkOutline, type Outline, outlineOf, readOutline } from "./outline.js";
import { adoptPhysics, isSameSolver, type Relocation } from "./physics.js";
import { adoptTables } from "./tables.js";

/** For each of our measures, the index of theirs that it continues: by its name, or else by its place. */
function matchMeasures(ours: Outline["measures"], theirs?: Outline["measures"]): number[] {
  return ours.map(({ name, kind }, index) => {
    if (!theirs) return index;
    const named = theirs.findIndex((other) => other.name === name && other.kind === kind);
    const isRenamed =
      theirs[index]?.kind === kind && !ours.some((other) => other.name === theirs[index].name);
    return named < 0 && isRenamed ? index : named;
  });
}

/** The second extension of a kind continues the second of that kind. A new one starts afresh. */
function adoptFields(fresh: readonly Fields[], task: Task, ours: Outline, theirs = ours): Fields[] {
  const left: (string | undefined)[] = [...theirs.extensions];
  return fresh.map((fields, index) => {
    const at = left.indexOf(ours.extensions[index]);
    if (at >= 0) left[at] = undefined;
    const kept = Object.entries(fields).map(([name, value]) => [
      name,
      task.extensions[at]?.[name] ?? value,
    ]);
    return Object.fromEntries(kept);
  });
}

/** Without an outline, a body whose handle differs started elsewhere, and where it is stands for that. */
function relocationsOf(
  world: World,
  model: Model,
  stored: ReadonlySet<number>,
  theirs?: Outline,
): Relocation[] {
  const { starts } = outlineOf(model).outline;
  return [...model.first.tables.body.values()].flatMap(({ handle, spec }) => {
    const body = handle as Body;
    if ((spec as BodySpec).type !== "fixed" || !world.bodies.has(body)) return [];
    const ours = starts[serialOf(body)] as Pose;
    const guess = stored.has(body) ? ours : world.bodies.pose(body);
    return [{ body, ours, theirs: (theirs?.starts[serialOf(body)] as Pose | undefined) ?? guess }];
  });
}

/** `theirs` is the outline of the snapshot's scene. `fields` are our extensions' at their start. */
function adoptWorld(
  file: Container,
  model: Model,
  fields: readonly Fields[],
  theirs?: Outline,
): Omit<SceneState, "slots"> {
  const { first, rig } = model;
  const ours = outlineOf(model).outline;
  const { task } = readTask(file);
  const kept = matchMeasures(ours.measures, theirs?.measures).map((at) => task.values[at]);
  const values = kept.map((value) => value ?? 0);
  // If only the task differs, the world goes on to the same bits.
  const isSameWorld = theirs?.world === ours.world;
  let solver = true;
  let bodies = new Set<number>();
  const read = readWorld(file, Object.keys(first.tables), first, (stored) => {
    if (isSameWorld) return stored;
    solver = !theirs || !isSameSolver(stored.settings, first.settings);
    bodies = new Set(stored.tables.body?.map(([handle]) => handle));
    return adoptTables(stored, model, theirs);
  });
  const world = withCopy(
    () => worldAt(read),
    (copy) => {
      if (!isSameWorld) {
        const relocations = relocationsOf(copy, model, bodies, theirs);
        const [shapes, anchors] = [
          theirs?.shapes !== ours.shapes,
          theirs?.anchors !== ours.anchors,
        ];
        adoptPhysics(copy, { relocations, shapes, anchors, solver });
      }
      remeasure(copy, rig, values, (index) => kept[index] === undefined);
      return isSameWorld ? read : copy.core.save();
    },
  );
  return { world, task: { ...task, values, extensions: adoptFields(fields, task, ours, theirs) } };
}

/** Undefined for a snapshot of this very scene. One that `isTrusted` was written here, and needs no dry run. */
export function adoptState(
  model: Model,
  snapshot: Uint8Array,
  fields: readonly Fields[],
  isTrusted: boolean,
): SceneState | undefined {
  const { scene, rig } = model;
  const { file, head } = openForeignSnapshot(snapshot, scene, headSchema);
  if (hasFingerprint(scene, head.fingerprint)) return undefined;
  const theirs = readOutline(file);
  if (theirs) checkOutline(theirs, outlineOf(model).outline, rig);
  const adopt = (from: Container): SceneState => {
    const state = adoptWorld(from, model, fields, theirs);
    if (!isTrusted)
      dryRun(
        () => worldAt(state.world),
        (copy) => inspectComponents(copy, rig),
      );
    return { ...state, slots: [] };
  };
  const { slots } = readTask(file);
  if (slots.length > MAX_SLOTS) throw file.damaged(`it has more than ${MAX_SLOTS} slots`);
  return {
    ...adopt(file),
    slots: slots.map(({ name, bytes }) => ({ name, state: adopt(new Container(SNAPSHOT, bytes)) })),
  };
}
