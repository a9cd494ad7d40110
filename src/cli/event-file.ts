import { usageError } from "../core/arguments.js";
import type { KindDefinition, KindScene } from "../core/kind.js";
import { fileSink } from "../runs/files.node.js";
import type { Run } from "../runs/run.js";

export interface EventFile {
  finish(): void;
  discard(): void;
}

/** Writes the run's events as JSON lines. The file appears whole, or not at all. */
export function writeEvents(run: Run, { streamEvents }: KindDefinition, path: string): EventFile {
  if (!streamEvents) {
    const message = `--events: ${run.scene.kind} scenes have no stream of events.`;
    throw usageError(message, "Use --record, and export that.");
  }
  const sink = fileSink(path, { whole: true });
  const inspect = () => run.world.inspect(0);
  const stream = streamEvents(run.scene as KindScene, inspect(), (event) =>
    sink.write(Buffer.from(`${JSON.stringify(event)}\n`)),
  );
  run.observe({ frame: () => stream.frame(inspect()), event: (event) => stream.log(event) });
  return {
    finish() {
      stream.finish();
      sink.close();
    },
    discard: () => sink.discard(),
  };
}
