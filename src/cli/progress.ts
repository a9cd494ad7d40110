export interface Progress {
  /** `done` runs from 0 to 1. `describe` is called only when the bar is due to be drawn. */
  update(done: number, describe: () => string): void;
  stop(): void;
}

const REDRAW_MS = 100;

/** A bar on standard error if that is a terminal, and nothing otherwise. */
export async function startProgress(): Promise<Progress> {
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return { update() {}, stop() {} };
  const { SingleBar, Presets } = await import("cli-progress");
  // The cursor and line wrapping are left alone, so that Ctrl-C has nothing to put back.
  const options = { barsize: 24, clearOnComplete: true, linewrap: true, fps: 2000 / REDRAW_MS };
  const bar = new SingleBar({ ...options, format: "{bar} {status}" }, Presets.shades_classic);
  bar.start(1, 0, { status: "" });
  let drawn = 0;
  return {
    update(done, describe) {
      if (performance.now() - drawn < REDRAW_MS) return;
      drawn = performance.now();
      bar.update(done, { status: describe() });
    },
    stop: () => bar.stop(),
  };
}
