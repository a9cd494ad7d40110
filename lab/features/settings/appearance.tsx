import { STYLES } from "../../render/view.js";
import { animations, appearance, style } from "../../state/appearance.js";
import { words } from "../../ui/format.js";
import { Segmented } from "../../ui/segmented.js";
import { SettingRow, Switch } from "../../ui/setting.js";
import "./appearance.css";

export function AppearanceControls() {
  const animated = animations.value;
  return (
    <div class="appearance">
      <Segmented
        label="Visual style"
        options={STYLES.map((id) => ({ id, label: words(id) }))}
        value={appearance.value.style}
        onChange={(id) => (style.value = id)}
      />
      <SettingRow
        label="Animations"
        help="Wheels, rotors, banking, smoke and flashes. Jets, steering and lamps follow the commands either way."
        control={(props) => (
          <Switch {...props} on={animated} onChange={(on) => (animations.value = on)} />
        )}
      />
    </div>
  );
}
