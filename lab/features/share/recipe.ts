/** How to reach the world on show elsewhere: from the seed if that leads there, or else by its state. */
import { hasSameHashes, hasSamePhysics } from "#lab-support";
import { addressOf, isBare } from "../../state/address.js";
import { changesScene } from "../../state/fields.js";
import { savedSource } from "../../state/model-files.js";
import { lastFrame, position, shownState } from "../../state/playback.js";
import { pluginFiles } from "../../state/plugins.js";
import type { ActiveRun } from "../../state/run.js";
import { fragmentOfState, linkTo } from "../../state/scene-link.js";
import type { Status } from "../../state/worker/protocol.js";
import { slugOf } from "../../ui/files.js";
import { commandFromSeed, commandFromState, secondsFor } from "./command.js";

export interface Recipe {
  /** Undefined if what it needs is too large for one. */
  link?: string;
  command: string;
  /** The one that both end on. */
  hash?: string;
  /** What they do. */
  text: string;
  /** What there is to download, and what the command needs of it. */
  file: { label: string; name: string; contents(): BlobPart; note?: string };
}

const NEEDED = "The command needs this file, in the folder where you run it.";

async function fromSeed(run: ActiveRun, { frames, hash }: Status): Promise<Recipe> {
  const { task, changes, spec, scene } = run;
  const { source, isWhole } = savedSource(run);
  const isChanged = Object.keys(changes).some(changesScene);
  const stem = task.preset ?? task.file?.replace(/\.\w+$/, "");
  const name = `${stem}${isChanged ? "-changed" : ""}.json`;
  const isNeeded = isChanged || !task.preset;
  const seconds = frames > 0 ? secondsFor(frames, scene.dt) : spec.seconds;
  const pause = seconds > 0 && { seconds: String(seconds) };
  const link = addressOf({ ...run, changes: { ...changes, ...pause } });
  const beside = " The model is too large to go into it, so save it where the original is.";
  return {
    link: isBare(link) ? undefined : link,
    command: commandFromSeed(run, isNeeded ? name : undefined, seconds, await pluginFiles()),
    hash: frames > 0 ? hash : undefined,
    text:
      frames > 0 ? "Both run it from its seed" : "Nothing has moved yet, so both start this run",
    file: {
      label: "Download scene",
      name,
      contents: () => `${JSON.stringify(source, null, 2)}\n`,
      note: isNeeded ? NEEDED + (isWhole ? "" : beside) : undefined,
    },
  };
}

async function fromState(run: ActiveRun, { frames, hash }: Status): Promise<Recipe> {
  const { scene, opened } = run;
  const state = await shownState(true);
  const name = `${slugOf(scene.name, "world")}-${frames}.wfs`;
  const setup = opened?.recording.setup;
  const isExact = !setup || (hasSamePhysics(setup, scene) && hasSameHashes(setup, scene));
  return {
    link: opened?.link
      ? `${addressOf(run)}&frame=${position.peek() ?? 0}`
      : linkTo(fragmentOfState(state)),
    command: commandFromState(run, name, await pluginFiles()),
    hash: isExact ? hash : undefined,
    text: isExact
      ? "Both hold the world as it stands, since a seed alone may not lead there"
      : "Other physics made this recording, so the command gives a world close to this one",
    file: { label: "Download state", name, contents: () => new Uint8Array(state), note: NEEDED },
  };
}

/** `status` is that of the frame on show. */
export function recipeOf(run: ActiveRun, status: Status): Promise<Recipe> {
  const frame = position.peek();
  // A seed's command cannot stop before its first step, so it suits only a run that has not begun.
  if (status.frames === 0 && lastFrame.peek() > 0) return fromState(run, status);
  const isPlain =
    frame === undefined ? status.plainFrames === Infinity : frame < status.plainFrames;
  // After a change of rewards, the run's settings are no longer those that it started with.
  return (isPlain && !run.opened && !run.continued ? fromSeed : fromState)(run, status);
}
