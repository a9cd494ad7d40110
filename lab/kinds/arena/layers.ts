import type { ArenaScene } from "worldfork/arena";
import { crowdLayers, FUTURES, type Layer, PHYSICS, SELECTION } from "../../render/view.js";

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

export function layers(scene: ArenaScene): Layer[] {
  const { task, tethers, tanks, vehicles } = scene.spec;
  const isDriven = vehicles.length > 0;
  const isTandem = task === "tandem";
  const links = (isTandem || tethers.length > 0) && LINKS;
  const all = [
    isDriven && FUTURES,
    ...crowdLayers(scene),
    links,
    PHYSICS,
    tanks && CARGO,
    isTandem && CHECKPOINTS,
    SELECTION,
    isDriven && GUIDES,
  ];
  return all.filter((layer) => !!layer);
}
