import { checkInteger, invalidArgument } from "../../core/arguments.js";
import { WorldforkError } from "../../core/errors.js";
import type { ByteSink } from "../recording/bytes.js";
import type { RecordedTree } from "../recording/format.js";
import type { Recording } from "../recording/recording.js";
import type { SceneLoader } from "../state.js";
import { graphmlLines } from "./graphml.js";
import { npzPieces } from "./npz.js";
import { IMAGE_FORMATS, type PictureOptions, writeImage } from "./pictures.js";
import { csvLines, jsonLines } from "./text.js";
import { type Observation, withTransitions } from "./transitions.js";

export const EXPORT_FORMATS = ["npz", "csv", "jsonl", "graphml", ...IMAGE_FORMATS] as const;
/** Text goes to the sink in pieces of about this many characters. */
const PIECE_LENGTH = 1 << 18;

export interface ExportOptions extends PictureOptions {
  format: (typeof EXPORT_FORMATS)[number];
  /** Default `state`. */
  observation?: Observation;
  /** For `graphml`. Default: the last one whose tree was kept. */
  decision?: number;
}

async function writeLines(
  lines: Iterable<string> | AsyncIterable<string>,
  sink: ByteSink,
): Promise<void> {
  let text = "";
  for await (const line of lines) {
    text += `${line}\n`;
    if (text.length < PIECE_LENGTH) continue;
    await sink.write(new TextEncoder().encode(text));
    text = "";
  }
  await sink.write(new TextEncoder().encode(text));
}

async function findTree(
  recording: Recording,
  decision = recording.trees.at(-1),
): Promise<RecordedTree> {
  if (decision === undefined || recording.trees.length === 0) {
    throw new WorldforkError("NOT_FOUND", "This recording has no search trees.", {
      hint: "Record with --trees. For a Wave planner, the setting recording must not be 0.",
    });
  }
  const tree = await recording.tree(checkInteger("decision", decision, 0, recording.decisions - 1));
  if (!tree)
    throw new WorldforkError("NOT_FOUND", `The tree of decision ${decision} was not kept.`);
  return tree;
}

/** Returns the number of rows, of a tree's nodes, or of pictures. */
export async function exportTo(
  recording: Recording,
  sink: ByteSink,
  load: SceneLoader,
  { format, observation = "state", decision, ...look }: ExportOptions,
): Promise<number> {
  if (!EXPORT_FORMATS.includes(format))
    throw invalidArgument("format", format, EXPORT_FORMATS.join(", "));
  if (format === "gif" || format === "png") return writeImage(recording, sink, format, look);
  if (format === "graphml") {
    const tree = await findTree(recording, decision);
    await writeLines(graphmlLines(tree), sink);
    return tree.parent.length;
  }
  return withTransitions(recording, load, observation, async (transitions) => {
    if (format === "npz") for await (const piece of npzPieces(transitions)) await sink.write(piece);
    else await writeLines(format === "csv" ? csvLines(transitions) : jsonLines(transitions), sink);
  });
}
