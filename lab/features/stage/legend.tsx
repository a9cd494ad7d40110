import { computed } from "@preact/signals";
import { cssColor } from "../../render/theme.js";
import { drawnRun, layers, shownFutures, view } from "../../state/view.js";

const hasFutures = computed(() => shownFutures.value !== undefined);

const gradient = (colors: string[]) => `linear-gradient(90deg, ${colors}, ${colors.at(-1)})`;

export function Legend() {
  // The legend depends on the view's scene and layers, so reading those renews it.
  const entries = drawnRun.value && layers.value ? (view.value?.legend() ?? []) : [];
  const shown = entries.filter(([layer]) => layer !== "futures" || hasFutures.value);
  if (shown.length === 0) return null;
  return (
    <ul class="legend glass" aria-label="Legend">
      {shown.map(([, label, ...colors]) => (
        <li key={label}>
          <i
            class={colors.length > 1 ? "scale" : undefined}
            style={{ background: gradient(colors.map(cssColor)) }}
          />
          {label}
        </li>
      ))}
    </ul>
  );
}
