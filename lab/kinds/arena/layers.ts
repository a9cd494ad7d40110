import type { ArenaScene } from "worldfork/arena";
import { FUTURES, type Layer, PHYSICS, SELECTION } from "../../render/view.js";

const LINKS: Layer = {
  id: "links",
  label: "Tethers and formation",
  help: "Tow lines, and how well each pair of a formation keeps its distance.",
  isOnAtFirst: true,
};
const signs = (id: string, label: string, help: string): Layer => ({
  id,
  label,
  help,
  isOnAtFirst: true,
  isHiddenWhenClean: true,
});
const CARGO = signs("cargoSigns", "Cargo signs", "What each vehicle's tank holds.");
const CHECKPOINTS = signs(
  "checkpointSigns",
  "Checkpoint signs",
  "How many vehicles have crossed the shared gate.",
);
export const GUIDES: Layer = {
  id: "guides",
  label: "Action guides",
  help: "The selected vehicle's commands, as arrows and as shares of their limits.",
};

export function layers({ spec: { task, tethers, tanks } }: ArenaScene): Layer[] {
  const isTandem = task === "tandem";
  const links = (isTandem || tethers.length > 0) && LINKS;
  const all = [FUTURES, links, PHYSICS, tanks && CARGO, isTandem && CHECKPOINTS, SELECTION, GUIDES];
  return all.filter((layer) => !!layer);
}
