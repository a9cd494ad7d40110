/** A recording as a GIF that loops. */
import * as imported from "gifenc";
import type { ByteSink } from "../recording/bytes.js";
import type { Recording } from "../recording/recording.js";
import { Animation, type AnimationOptions, type Medium } from "./animation.js";

// Bundlers take its ES module. Node takes its CommonJS one, and finds only a default export there.
const { GIFEncoder, quantize, nearestColorIndex } =
  "quantize" in imported ? imported : (imported as { default: typeof imported }).default;

/** Browsers slow down a GIF that has more than 50 pictures a second. */
const GIF: Medium = { name: "a GIF", width: 480, fps: 20, maxFps: 50, maxPictures: 6000 };
/** The palette comes from this many pictures of this size, spread over the animation. */
const [PALETTE_PICTURES, PALETTE_SIZE] = [12, { width: 240, height: 180 }];
/** The last of the 256 indices stands for "as in the picture before". */
const UNCHANGED = 255;
/** GIF's code for leaving a picture in place under the next. */
const KEEP = 1;

/** One palette for the whole file, so that what stands still does not flicker. */
async function paletteOf(recording: Recording, frames: readonly number[]) {
  const pick = (at: number) => Math.round((at * (frames.length - 1)) / (PALETTE_PICTURES - 1));
  const samples = new Set(Array.from({ length: PALETTE_PICTURES }, (_, at) => frames[pick(at)]));
  const rgba = new Uint8Array(4 * samples.size * PALETTE_SIZE.width * PALETTE_SIZE.height);
  let out = 0;
  for (const frame of samples) {
    const { pixels } = await recording.render(frame, PALETTE_SIZE);
    for (let at = 0; at < pixels.length; at++) {
      rgba[out++] = pixels[at];
      if (at % 3 === 2) rgba[out++] = 255;
    }
  }
  return quantize(rgba, UNCHANGED);
}

/**
 * Finds the nearest colours, to six bits a channel. gifenc's `applyPalette` will not do: its answer
 * for a colour depends on what came earlier in the same picture, which flickers.
 */
function indexerOf(palette: imported.Palette): (pixels: Uint8Array) => Uint8Array {
  const known = new Int16Array(1 << 18).fill(-1);
  return (pixels) => {
    const indices = new Uint8Array(pixels.length / 3);
    for (let at = 0; at < indices.length; at++) {
      const red = pixels[3 * at] >> 2;
      const green = pixels[3 * at + 1] >> 2;
      const blue = pixels[3 * at + 2] >> 2;
      const key = (red << 12) | (green << 6) | blue;
      if (known[key] < 0) {
        known[key] = nearestColorIndex(palette, [4 * red + 2, 4 * green + 2, 4 * blue + 2]);
      }
      indices[at] = known[key];
    }
    return indices;
  };
}

/** Leaves out what has not changed, except where that would break a run of one colour. */
function changesOf(indices: Uint8Array, before: Uint8Array): Uint8Array {
  const changes = new Uint8Array(indices.length);
  for (let at = 0, last = UNCHANGED; at < indices.length; at++) {
    last = indices[at] === before[at] && indices[at] !== last ? UNCHANGED : indices[at];
    changes[at] = last;
  }
  return changes;
}

/** Returns the number of pictures. */
export async function writeGif(
  recording: Recording,
  sink: ByteSink,
  options: AnimationOptions,
): Promise<number> {
  const animation = new Animation(recording, options, GIF);
  const { size, fps, frames } = animation;
  const palette = await paletteOf(recording, frames);
  const indicesOf = indexerOf(palette);
  const encoder = GIFEncoder();
  // GIF counts in hundredths of a second, so delays differ by one to keep the pace.
  const timeOf = (picture: number): number => 10 * Math.round((100 * picture) / fps);
  let before: Uint8Array | undefined;
  let count = 0;
  for await (const pixels of animation.pictures()) {
    const indices = indicesOf(pixels);
    encoder.writeFrame(before ? changesOf(indices, before) : indices, size.width, size.height, {
      palette: before
        ? undefined
        : Array.from({ length: 256 }, (_, at) => palette[at] ?? [0, 0, 0]),
      delay: timeOf(count + 1) - timeOf(count),
      transparent: true,
      transparentIndex: UNCHANGED,
      dispose: KEEP,
    });
    before = indices;
    if (++count === frames.length) encoder.finish();
    await sink.write(encoder.bytes());
    encoder.stream.reset();
  }
  return count;
}
