/** How each kind of scene gives a body a shove. */
import {
  type Batch,
  type LocomotionInspection,
  math,
  type PackedBatch,
  type Scene,
  type SpatialScene,
} from "worldfork";
import { wordCount } from "#lib/batch/rows/row-format.js";
import { toQ16 } from "#lib/kinds/locomotion/q16.js";
import { MAX_SPEED } from "#lib/kinds/locomotion/spec.js";
import type { Vector } from "./protocol.js";

/** Adds `velocity` to that of a body in world 0. */
type Push = (batch: Batch, body: number, velocity: Vector, scene: Scene) => void;

function editRecords(
  batch: Batch,
  name: string,
  edit: (rows: ArrayBufferLike, wordOf: (record: number, field: string) => number) => void,
): void {
  const packed = batch as PackedBatch;
  const { rowLayout } = packed;
  const block = rowLayout.findIndex((candidate) => candidate.name === name);
  const names = rowLayout[block].fields.map((field) => field.name);
  const start = wordCount(rowLayout.slice(0, block));
  const rows = packed.getStates();
  edit(rows.buffer, (record, field) => start + record * names.length + names.indexOf(field));
  packed.setStates(rows);
}

const pushArenaBody: Push = (batch, body, velocity) =>
  editRecords(batch, "bodies", (buffer, wordOf) => {
    const words = new Float32Array(buffer);
    words[wordOf(body, "vx")] += velocity.x;
    words[wordOf(body, "vy")] += velocity.y;
  });

/** The links are joined, so all of them get the shove. */
const pushLocomotionBody: Push = (batch, _, velocity) => {
  const { stage, bodies } = batch.inspect(0) as LocomotionInspection;
  editRecords(batch, `links${stage}`, (buffer, wordOf) => {
    const words = new Int32Array(buffer);
    const speed = (value: number): number => toQ16(math.clamp(value, -MAX_SPEED, MAX_SPEED));
    for (const [link, { vx, vy }] of bodies.entries()) {
      words[wordOf(link, "vx")] = speed(vx + velocity.x);
      words[wordOf(link, "vy")] = speed(vy + velocity.y);
    }
  });
};

/** A bone takes its whole ragdoll along, as it alone would hardly move the rest. */
const pushSpatialBody: Push = (batch, body, { x, y, z }, scene) => {
  const { bodies, things } = (scene as SpatialScene).looks;
  const { owner } = bodies[body];
  const isBone = things.ragdolls.some(({ name }) => name === owner);
  for (const { name } of isBone ? bodies.filter((part) => part.owner === owner) : [bodies[body]]) {
    batch.command?.({ type: "body.push", body: name, velocity: [x, y, z] });
  }
};

const PUSHES: Record<string, Push> = {
  arena: pushArenaBody,
  locomotion: pushLocomotionBody,
  spatial: pushSpatialBody,
};

export function pushBody(scene: Scene, batch: Batch, body: number, velocity: Vector): void {
  PUSHES[scene.kind]?.(batch, body, velocity, scene);
}
