/** Which frames of a recording an animation shows. */
import { checkInteger, invalidArgument } from "../../core/arguments.js";
import { WorldforkError } from "../../core/errors.js";
import { checkSize, type Picture, type PictureSize } from "../../core/picture.js";
import type { Recording } from "../recording/recording.js";

export interface AnimationOptions extends PictureSize {
  /** Pictures per second. Default 20 in a GIF, and 30 in a video. */
  fps?: number;
  /** Simulated seconds per second. Default 1. */
  speed?: number;
  /** In simulated seconds since the recording's first frame. Default: all of it. */
  start?: number;
  end?: number;
  /** Called and awaited after each picture, with the share that is done. Throw in it to stop. */
  onProgress?: (done: number) => void | Promise<void>;
}

/** The defaults and limits of a file format. */
export interface Medium {
  name: string;
  width: number;
  fps: number;
  maxFps: number;
  maxPictures: number;
}

export class Animation {
  readonly size: Required<PictureSize>;
  readonly fps: number;
  /** The recording's frame for each picture. The first and the last of the range are among them. */
  readonly frames: number[];

  constructor(
    private readonly recording: Recording,
    private readonly options: AnimationOptions,
    medium: Medium,
  ) {
    const { dt } = recording.setup;
    const seconds = (recording.frames - 1) * dt;
    const { fps = medium.fps, speed = 1, start = 0, end = Infinity } = options;
    this.size = checkSize(options, medium.width);
    this.fps = checkInteger("fps", fps, 1, medium.maxFps);
    if (!(Number.isFinite(speed) && speed > 0)) {
      throw invalidArgument("speed", speed, "a number above 0");
    }
    if (!(Number.isFinite(start) && start >= 0 && start < seconds + dt / 2)) {
      const length = Number(seconds.toPrecision(6));
      throw invalidArgument("start", start, `a time from 0 to the recording's ${length} s`);
    }
    if (!(typeof end === "number" && end >= start)) {
      throw invalidArgument("end", end, `a time from the start's ${start} s on`);
    }
    const [first, last] = [start, Math.min(end, seconds)].map((time) => Math.round(time / dt));
    const stride = speed / (fps * dt);
    // `dt` may have been rounded to float32, which must not add a picture.
    const length = 1 + Math.ceil(((last - first) / stride) * (1 - 1e-6));
    if (!(length <= medium.maxPictures)) {
      const message = `That makes ${length} pictures; ${medium.name} holds up to ${medium.maxPictures}.`;
      const hint = "Raise the speed, lower the fps, or give a start and an end.";
      throw new WorldforkError("LIMIT_EXCEEDED", message, { hint });
    }
    this.frames = Array.from({ length }, (_, at) =>
      Math.min(last, first + Math.round(at * stride)),
    );
  }

  /** In slow motion a frame that comes again is the same array. */
  async *pictures(): AsyncGenerator<Picture["pixels"]> {
    const { frames, recording, size, options } = this;
    let picture: Picture | undefined;
    for (const [at, frame] of frames.entries()) {
      if (!picture || frame !== frames[at - 1]) picture = await recording.render(frame, size);
      yield picture.pixels;
      await options.onProgress?.((at + 1) / frames.length);
    }
  }
}
