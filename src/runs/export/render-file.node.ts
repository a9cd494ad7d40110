import { extname } from "node:path";
import { invalidArgument, usageError } from "../../core/arguments.js";
import type { Recording } from "../recording/recording.js";
import { streamWhole } from "../whole-file.node.js";
import { IMAGE_FORMATS, type PictureOptions, writeImage } from "./pictures.js";
import { VIDEO_FORMATS, writeVideo } from "./video.node.js";

export const PICTURE_FORMATS = [...IMAGE_FORMATS, ...VIDEO_FORMATS];

/**
 * Draws a recording into a .gif, .png, .mp4 or .webm file, which is written whole or not at all.
 * Returns the number of pictures.
 */
export async function renderToFile(
  recording: Recording,
  path: string,
  options: PictureOptions = {},
): Promise<number> {
  const format = PICTURE_FORMATS.find((name) => extname(path).toLowerCase() === `.${name}`);
  if (!format) {
    const endings = PICTURE_FORMATS.map((name) => `.${name}`).join(", ");
    throw invalidArgument("path", path, `a name that ends in one of ${endings}`);
  }
  const foreign =
    format === "png" ? (["fps", "speed", "start", "end"] as const) : (["frame"] as const);
  const given = foreign.find((name) => options[name] !== undefined);
  if (given) {
    const hint = "A .png is of one frame; an animation has a start, an end, a speed and an fps.";
    throw usageError(`A .${format} file takes no ${given}.`, hint);
  }
  return streamWhole(path, (sink) =>
    format === "gif" || format === "png"
      ? writeImage(recording, sink, format, options)
      : writeVideo(recording, sink, format, options),
  );
}
