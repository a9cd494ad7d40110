/** A recording as an image file. Each encoder loads when it is first used. */
import type { ByteSink } from "../recording/bytes.js";
import type { Recording } from "../recording/recording.js";
import type { AnimationOptions } from "./animation.js";

export const IMAGE_FORMATS = ["gif", "png"] as const;
export type ImageFormat = (typeof IMAGE_FORMATS)[number];

export interface PictureOptions extends AnimationOptions {
  /** For `png`. Default: the last. */
  frame?: number;
}

/** Returns the number of pictures. */
export async function writeImage(
  recording: Recording,
  sink: ByteSink,
  format: ImageFormat,
  options: PictureOptions,
): Promise<number> {
  if (format === "gif") return (await import("./gif.js")).writeGif(recording, sink, options);
  const { width, height, pixels } = await recording.render(options.frame, options);
  const { encode } = await import("fast-png");
  await sink.write(encode({ width, height, data: pixels, channels: 3 }));
  return 1;
}
