import { setImmediate, setTimeout } from "node:timers/promises";
import type { PictureOptions } from "../runs/export/pictures.js";
import { renderToFile } from "../runs/export/render-file.node.js";
import type { Recording } from "../runs/recording/recording.js";
import { SLICE_MS } from "./runs.js";

/** A recording on its way into a picture file, in slices of time. */
export class Rendering {
  private readonly controller = new AbortController();
  private readonly count: Promise<number>;

  constructor(recording: Recording, path: string, options: PictureOptions) {
    const { signal } = this.controller;
    const onProgress = () => setImmediate(undefined, { signal });
    this.count = renderToFile(recording, path, { ...options, onProgress });
    // `advance` reports a failure, perhaps only in the next request.
    this.count.catch(() => {});
  }

  /** The number of pictures once the file is complete, and 0 until then. */
  advance(): Promise<number> {
    return Promise.race([this.count, setTimeout(SLICE_MS, 0)]);
  }

  /** Leaves no trace of a file that is not complete. */
  async dispose(): Promise<void> {
    this.controller.abort();
    await this.count.catch(() => {});
  }
}
