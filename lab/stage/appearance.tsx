/** The style and the animation switch. The Lab and the workshop share them, and so do their tabs. */
import { computed, effect } from "@preact/signals";
import { preference } from "../state/preferences.js";
import { words } from "../ui/format.js";
import { Segmented } from "../ui/segmented.js";
import { SettingRow, Switch } from "../ui/setting.js";
import { type Appearance, STYLES } from "../views/view.js";
import "./appearance.css";

const style = preference<string>("style", STYLES[0]);
const animations = preference(
  "animations",
  !matchMedia("(prefers-reduced-motion: reduce)").matches,
);

export const appearance = computed(
  (): Appearance => ({
    style: STYLES.find((known) => known === style.value) ?? STYLES[0],
    animations: animations.value,
  }),
);

effect(() => {
  document.documentElement.dataset.style = appearance.value.style;
});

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
