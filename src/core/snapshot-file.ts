/** What the snapshots of all kinds share: their type, and a HEAD chunk that names their scene. */
import type * as z from "zod";
import { Container, type Format } from "./container.js";
import { WorldforkError } from "./errors.js";
import { hasFingerprint, type Scene } from "./scene.js";

export const SNAPSHOT: Format = { type: "SNAP", version: 1, name: "snapshot" };

/** Throws unless the bytes are a snapshot of this scene. */
export function openSnapshot<Head extends { kind: string; fingerprint: string }>(
  bytes: Uint8Array,
  scene: Scene,
  headSchema: z.ZodType<Head>,
): { file: Container; head: Head } {
  const file = new Container(SNAPSHOT, bytes);
  const head = headSchema.safeParse(file.json("HEAD")).data;
  if (!head) throw file.damaged("its HEAD chunk is not a description of worlds");
  if (head.kind === scene.kind && hasFingerprint(scene, head.fingerprint)) return { file, head };
  const message = `This snapshot is of another scene: its fingerprint is ${head.fingerprint}, and this scene's is ${scene.fingerprint}.`;
  throw new WorldforkError("MISMATCH", message, {
    hint: "Load the scene that it was taken in. Only reward weights, looks and the names of things may differ; in a 3D file of the first release, not the names.",
  });
}
