import { computed, signal } from "@preact/signals";
import { cssColor } from "../../render/theme.js";
import { drawnRun, layers, shownFutures, view } from "../../state/view.js";

const hasFutures = computed(() => shownFutures.value !== undefined);

const revision = signal(0);

export const renewLegend = (): void => void revision.value++;

const gradient = (colors: string[]) => `linear-gradient(90deg, ${colors}, ${colors.at(-1)})`;

export function Legend() {
  // The view is no signal: reading all that its legend depends on renews this.
  void [drawnRun.value, layers.value, revision.value];
  const entries = view.value?.legend() ?? [];
  const shown = entries.filter(([layer]) => layer !== "futures" || hasFutures.value);
  if (shown.length === 0) return null;
  return (
    <ul class="legend caption glass" aria-label="Legend">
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
