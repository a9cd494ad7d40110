/** What the snapshots of all kinds share: their type, and a HEAD chunk that names their scene. */
import * as z from "zod";
import { Container, type Format } from "./container.js";
import { WorldforkError } from "./errors.js";
import { show } from "./problems.js";
import { hasFingerprint, type Scene } from "./scene.js";

export const SNAPSHOT: Format = { type: "SNAP", version: 1, name: "snapshot" };

type Opened<Head> = { file: Container; head: Head };

interface CommonHead {
  kind: string;
  fingerprint: string;
}

function readHead<Head>(file: Container, schema: z.ZodType<Head>): Head {
  const head = schema.safeParse(file.json("HEAD")).data;
  if (!head) throw file.damaged("its HEAD chunk is not a description of worlds");
  return head;
}

/** Throws unless the bytes are a snapshot of this scene. */
export function openSnapshot<Head extends CommonHead>(
  bytes: Uint8Array,
  scene: Scene,
  headSchema: z.ZodType<Head>,
): Opened<Head> {
  const file = new Container(SNAPSHOT, bytes);
  const head = readHead(file, headSchema);
  if (head.kind === scene.kind && hasFingerprint(scene, head.fingerprint)) return { file, head };
  const message = `This snapshot is of another scene: its fingerprint is ${head.fingerprint}, and this scene's is ${scene.fingerprint}.`;
  throw new WorldforkError("MISMATCH", message, {
    hint: "Load the scene that it was taken in. Only reward weights, looks and the names of things may differ; in a 3D file of the first release, not the names. A batch's adopt takes a world whose numbers differ too.",
  });
}

const kindSchema = z.object({ kind: z.string() });

/** For `adopt`: throws unless the bytes are a snapshot of this kind of scene. */
export function openForeignSnapshot<Head extends CommonHead>(
  bytes: Uint8Array,
  scene: Scene,
  headSchema: z.ZodType<Head>,
): Opened<Head> {
  const file = new Container(SNAPSHOT, bytes);
  checkSameStructure("the kind", readHead(file, kindSchema).kind, scene.kind);
  return { file, head: readHead(file, headSchema) };
}

/** For `adopt`. `what` is such as "the number of bodies". */
export function checkSameStructure(what: string, theirs: unknown, ours: unknown): void {
  if (theirs !== ours)
    throw cannotAdopt(`${what} is ${show(theirs)} there, and ${show(ours)} here`);
}

export function cannotAdopt(reason: string): WorldforkError {
  const message = `This scene cannot adopt a world of the snapshot's scene: ${reason}.`;
  return new WorldforkError("MISMATCH", message, {
    hint: "The two may differ in their numbers, rewards and engines, but must have the same parts.",
  });
}
