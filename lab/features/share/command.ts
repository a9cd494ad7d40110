import { changesScene } from "../../state/fields.js";
import type { ActiveRun } from "../../state/run.js";

/** For a POSIX shell. */
function quoted(word: string): string {
  return /^[\w.,:=+/@%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The name to save the scene under, if the command cannot name it as it is. */
export function sceneFileOf({ task, changes }: ActiveRun): string | undefined {
  if (!Object.keys(changes).some(changesScene)) return undefined;
  return `${task.preset ?? task.file?.replace(/\.\w+$/, "")}-changed.json`;
}

/** The shortest time that the command line rounds to this many frames. */
function secondsFor(frames: number, dt: number): number {
  for (let digits = 0; ; digits++) {
    const seconds = Number((frames * dt).toFixed(digits));
    if (Math.round(seconds / dt) === frames) return seconds;
  }
}

/** The command that runs the same `frames`; with none yet, for the time that the scene allows. */
export function commandOf(run: ActiveRun, frames: number): string {
  const { task, spec, scene } = run;
  // A path keeps a file's name from being read as a flag or a preset.
  const file = sceneFileOf(run) ?? task.file;
  const seconds = frames > 0 ? secondsFor(frames, scene.dt) : spec.seconds;
  const words = [
    ["worldfork", "run", file ? `./${file}` : String(task.preset)],
    spec.plugins.flatMap((url) => ["--plugin", decodeURIComponent(url.replace(/.*\//, ""))]),
    ["--planner", spec.planner],
    Object.entries(spec.settings).flatMap(([key, value]) => ["--set", `${key}=${value}`]),
    ["--seed", String(spec.seed)],
    seconds > 0 ? ["--seconds", String(seconds)] : [],
  ];
  return words.flat().map(quoted).join(" ");
}
