import { Hammer } from "lucide-preact";
import { gizmoSwitch, showsDrawFigures } from "../../state/shell.js";
import { clean, layers, switchOf } from "../../state/view.js";
import { Button } from "../../ui/button.js";
import { Section } from "../../ui/section.js";
import { SwitchRow } from "../../ui/setting.js";
import { AppearanceControls } from "./appearance.js";

export function ViewPanel() {
  return (
    <>
      <Section title="Picture">
        <AppearanceControls />
        <SwitchRow
          label="Clean view"
          help="Hides the futures, the arrows, the signs and the figures over the picture."
          on={clean}
        />
        <Button
          label="Open the workshop"
          glyph={Hammer}
          onClick={() => open("workshop.html", "_blank", "noopener")}
        />
      </Section>
      <Section title="Layers">
        {layers.value.offered.map((layer) => (
          <SwitchRow key={layer.id} {...layer} on={switchOf(layer)} />
        ))}
      </Section>
      <Section title="Instruments">
        <SwitchRow
          label="Camera gizmo"
          help="The axes in the corner of the picture, with handles that orbit, zoom and pan."
          on={gizmoSwitch.value}
        />
        <SwitchRow
          label="Drawing figures"
          help="Pictures per second, draw calls, triangles and segments of futures, in the status bar."
          on={showsDrawFigures}
        />
      </Section>
    </>
  );
}
