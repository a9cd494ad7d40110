/**
 * Stored worlds: a snapshot of one, or a whole batch. The HEAD chunk names every field of the ROWS
 * chunk, so a file still opens after the layout of a row has changed.
 */

import * as z from "zod";
import type { RowBlock } from "../../core/batch.js";
import { type Container, jsonChunk, writeContainer } from "../../core/container.js";
import { WorldforkError } from "../../core/errors.js";
import { MAX_FLOAT32 } from "../../core/numbers.js";
import { hasFingerprint } from "../../core/scene.js";
import {
  checkSameStructure,
  openForeignSnapshot,
  openSnapshot,
  SNAPSHOT,
} from "../../core/snapshot-file.js";
import type { PackedModel } from "./model.js";
import { checkSameParts, outlineSchema } from "./outline.js";
import { Words, wordCount } from "./row-format.js";

const count = z.int().nonnegative();
const headSchema = z.object({
  kind: z.string(),
  fingerprint: z.string(),
  worlds: count,
  layout: z.array(
    z.object({
      name: z.string(),
      count,
      fields: z.array(z.object({ name: z.string(), type: z.enum(["f32", "i32"]) })),
    }),
  ),
});

const foreignHeadSchema = headSchema.extend({ outline: outlineSchema.prefault({ parts: {} }) });

type Head = { worlds: number; layout: readonly RowBlock[] };

/** Stores `worlds` rows from the word `first` on, without their padding. */
export function writeStates(
  model: PackedModel,
  rows: Words,
  first: number,
  worlds: number,
): Uint8Array {
  const { scene, format } = model;
  const stride = format.rowBytes / 4;
  const packed = new Int32Array(worlds * format.words);
  for (let world = 0; world < worlds; world++) {
    const row = first + world * stride;
    for (let i = 0; i < format.words; i++) packed[world * format.words + i] = rows.i32[row + i];
  }
  const { kind, fingerprint, physicsVersion } = scene;
  const outline = worlds === 1 ? model.adoption?.outline : undefined;
  return writeContainer(SNAPSHOT, [
    jsonChunk("HEAD", {
      kind,
      fingerprint,
      physicsVersion,
      worlds,
      layout: format.layout,
      outline,
    }),
    { tag: "ROWS", bytes: new Uint8Array(packed.buffer) },
  ]);
}

/** Checks a file from end to end, and returns its worlds as rows of this release. */
export function readStates(model: PackedModel, bytes: Uint8Array, worlds: number): Words {
  const { file, head } = openSnapshot(bytes, model.scene, headSchema);
  return checked(model, file, unpack(model, file, head, worlds));
}

/** One world of any scene of this structure, as a row of this scene. */
export function adoptState(model: PackedModel, bytes: Uint8Array): Words {
  const { scene, format, adoption } = model;
  if (!adoption) return readStates(model, bytes, 1);
  const { file, head } = openForeignSnapshot(bytes, scene, foreignHeadSchema);
  if (hasFingerprint(scene, head.fingerprint)) {
    return checked(model, file, unpack(model, file, head, 1));
  }
  const counts = adoption.counts(head.layout);
  for (const [what, count] of Object.entries(adoption.counts(format.layout))) {
    checkSameStructure(what, counts[what], count);
  }
  checkSameParts(head.outline.parts, adoption.outline.parts);
  const layout = matchBlocks(head.layout, format.layout);
  const row = unpack(model, file, { ...head, layout }, 1);
  // No scene has bounds that would hold a word that is not finite.
  const fault = format.fault(row, 0, { low: -MAX_FLOAT32, high: MAX_FLOAT32 });
  if (fault) throw file.damaged(fault);
  adoption.fit(row, head.outline.numbers);
  return checked(model, file, row);
}

/**
 * Their blocks under our names, if the fields agree. Only those of plugins can still differ here,
 * and a plugin's part with no fields, such as a reward, may be in one scene alone.
 */
function matchBlocks(theirs: readonly RowBlock[], ours: readonly RowBlock[]): RowBlock[] {
  const [from, to] = [theirs, ours].map((layout) => layout.filter((each) => wordCount([each])));
  const names = (block?: RowBlock): string =>
    (block?.fields ?? [])
      .map(({ name }) => name)
      .sort()
      .join(", ");
  return (from.length > to.length ? from : to).map(({ name }, index) => {
    checkSameStructure(`the list of fields in ${name}`, names(from[index]), names(to[index]));
    return { ...from[index], name: to[index].name };
  });
}

function checked(model: PackedModel, file: Container, rows: Words): Words {
  const fault = firstFault(model, rows);
  if (fault) throw file.damaged(fault);
  return rows;
}

/** The file's worlds as rows of this release, with their values unchecked. */
function unpack(model: PackedModel, file: Container, head: Head, worlds: number): Words {
  const { format } = model;
  if (head.worlds !== worlds) {
    const message = `This snapshot holds ${head.worlds} worlds; expected ${worlds}.`;
    throw new WorldforkError("MISMATCH", message, {
      hint: "restore reads what snapshot wrote, and deserialize what serialize wrote.",
    });
  }
  const payload = file.bytes("ROWS");
  const storedWords = wordCount(head.layout);
  if (payload.length !== 4 * worlds * storedWords) {
    throw file.damaged("its ROWS chunk is not as long as its HEAD chunk says");
  }

  const places = placesOf(head.layout, model, file);
  const isPartial = new Set(places).size < format.words;
  const stored = new Words(new Uint8Array(payload)).i32;
  const rows = new Words(new Uint8Array(worlds * format.rowBytes));
  for (let world = 0; world < worlds; world++) {
    const row = (world * format.rowBytes) / 4;
    // Fields that are newer than the file keep their start values.
    if (isPartial) model.start(rows, row, 0, false);
    for (let i = 0; i < storedWords; i++)
      rows.i32[row + places[i]] = stored[world * storedWords + i];
  }
  return rows;
}

/** For each stored word, its place in a row of this release. */
function placesOf(layout: readonly RowBlock[], model: PackedModel, file: Container): number[] {
  const places: number[] = [];
  for (const { name, count, fields } of layout) {
    for (let index = 0; index < count && fields.length > 0; index++) {
      for (const field of fields) {
        const place = model.format.find(name, index, field);
        if (place === undefined) {
          throw file.damaged(`it has ${name}[${index}].${field.name}, which this scene has not`);
        }
        places.push(place);
      }
    }
  }
  return places;
}

/** What is wrong with the first row that the engine could not have written, if any. */
export function firstFault(model: PackedModel, rows: Words): string | undefined {
  const stride = model.format.rowBytes / 4;
  for (let row = 0; row < rows.i32.length; row += stride) {
    const fault = model.format.fault(rows, row) ?? model.fault(rows, row);
    if (fault) return `in world ${row / stride}, ${fault}`;
  }
  return undefined;
}
