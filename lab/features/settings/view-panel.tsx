import { Hammer } from "lucide-preact";
import { MAX_SEGMENTS } from "../../render/view.js";
import { active } from "../../state/run.js";
import { layerSwitches } from "../../state/view.js";
import { Button } from "../../ui/button.js";
import { Section } from "../../ui/section.js";
import { SettingRow, Switch } from "../../ui/setting.js";
import { AppearanceControls } from "./appearance.js";

type Layer = keyof typeof layerSwitches;

const ABOUT: Record<Layer, [label: string, help: string]> = {
  futures: [
    "Sampled futures",
    `The paths that the planner tried for its last decision, up to ${MAX_SEGMENTS.toLocaleString("en-US")} segments.`,
  ],
  links: [
    "Tethers and formation",
    "Tow lines, and how well each pair of a formation keeps its distance.",
  ],
  physics: [
    "Physics inspector",
    "Arrows for velocities, forces and the normals of nearby contacts.",
  ],
  cargoSigns: ["Cargo signs", "What each vehicle's tank holds."],
  checkpointSigns: ["Checkpoint signs", "How many vehicles have crossed the shared gate."],
  selection: ["Selection highlight", "The ring around the selected body."],
  guides: [
    "Action guides",
    "The selected vehicle's commands, as arrows and as shares of their limits.",
  ],
  clean: [
    "Clean view",
    "Hides the futures, the arrows, the signs and the figures over the picture.",
  ],
};

function LayerSwitch({ layer }: { layer: Layer }) {
  const [label, help] = ABOUT[layer];
  const on = layerSwitches[layer];
  const checked = on.value;
  return (
    <SettingRow
      label={label}
      help={help}
      control={(props) => <Switch {...props} on={checked} onChange={(next) => (on.value = next)} />}
    />
  );
}

export function ViewPanel() {
  const run = active.value;
  const offered = run?.task.kind.layers(run.scene) ?? [];
  return (
    <>
      <Section title="Picture">
        <AppearanceControls />
        <LayerSwitch layer="clean" />
        <Button
          label="Open the workshop"
          glyph={Hammer}
          onClick={() => open("workshop.html", "_blank", "noopener")}
        />
      </Section>
      <Section title="Layers">
        {offered.map((layer) => (
          <LayerSwitch key={layer} layer={layer as Layer} />
        ))}
      </Section>
    </>
  );
}
