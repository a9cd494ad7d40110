/** How each kind of scene gives a body a shove. */
import type { Batch, PackedBatch, Scene } from "worldfork";
import { wordCount } from "#lib/threads/packed/row-format.js";
import type { Vector } from "./protocol.js";

/** Adds `velocity` to that of a body in world 0. */
type Push = (batch: Batch, body: number, velocity: Vector) => void;

const pushArenaBody: Push = (batch, body, velocity) => {
  const packed = batch as PackedBatch;
  const { rowLayout } = packed;
  const block = rowLayout.findIndex(({ name }) => name === "bodies");
  const names = rowLayout[block].fields.map(({ name }) => name);
  const start = wordCount(rowLayout.slice(0, block)) + body * names.length;
  const rows = packed.getStates();
  const words = new Float32Array(rows.buffer);
  words[start + names.indexOf("vx")] += velocity.x;
  words[start + names.indexOf("vy")] += velocity.y;
  packed.setStates(rows);
};

const PUSHES: Record<string, Push> = { arena: pushArenaBody };

export function pushBody(scene: Scene, ...push: Parameters<Push>): void {
  PUSHES[scene.kind]?.(...push);
}
