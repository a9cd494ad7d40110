import { STYLES } from "../../render/view.js";
import { animations, appearance, style } from "../../state/appearance.js";
import { words } from "../../ui/format.js";
import { Segmented } from "../../ui/segmented.js";
import { SwitchRow } from "../../ui/setting.js";

export function AppearanceControls() {
  return (
    <>
      <Segmented
        label="Visual style"
        options={STYLES.map((id) => ({ id, label: words(id) }))}
        value={appearance.value.style}
        onChange={(id) => (style.value = id)}
      />
      <SwitchRow
        label="Animations"
        help="Wheels, rotors, banking, smoke and flashes. Jets, steering and lamps follow the commands either way."
        on={animations}
      />
    </>
  );
}
