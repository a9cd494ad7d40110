import { WorldforkError } from "../core/errors.js";
import type { LocomotionInspection } from "../kinds/locomotion/engine/inspection.js";
import { EventStream } from "../kinds/locomotion/events.js";
import type { LocomotionScene } from "../kinds/locomotion/scene.js";
import { fileSink } from "../runs/files.node.js";
import type { Run } from "../runs/run.js";

export interface EventFile {
  finish(): void;
  discard(): void;
}

/** Writes the run's events as JSON lines. The file appears whole, or not at all. */
export function writeEvents(run: Run, path: string): EventFile {
  if (run.scene.kind !== "locomotion") {
    throw new WorldforkError("INVALID_ARGUMENT", "--events needs a locomotion scene.");
  }
  const sink = fileSink(path, { whole: true });
  const inspect = (): LocomotionInspection => run.world.inspect(0) as LocomotionInspection;
  const stream = new EventStream((run.scene as LocomotionScene).spec, inspect(), (event) =>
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
