import { Hammer } from "lucide-preact";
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
    </>
  );
}
