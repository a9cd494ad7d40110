/** The style and the animation switch. The Lab and the workshop share them, and so do their tabs. */
import { computed, effect } from "@preact/signals";
import { type Appearance, STYLES } from "../render/view.js";
import { preference } from "../ui/preferences.js";

export const style = preference<string>("style", STYLES[0]);
export const animations = preference(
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
