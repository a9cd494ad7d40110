import { computed } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { active, futures } from "../state/run.js";
import type { LegendEntry } from "../views/view.js";
import { layers, view } from "./state.js";

const hasFutures = computed(() => futures.value !== undefined);

export function Legend() {
  const [entries, setEntries] = useState<LegendEntry[]>([]);
  const current = view.value;
  // An effect, since the view takes a new scene or new layers after this renders.
  useEffect(() => setEntries(current?.legend() ?? []), [current, active.value, layers.value]);
  const shown = entries.filter(({ layer }) => layer !== "futures" || hasFutures.value);
  if (shown.length === 0) return null;
  return (
    <ul class="legend" aria-label="Legend">
      {shown.map(({ label, colors }) => (
        <li key={label}>
          <i
            class={colors.length > 1 ? "scale" : undefined}
            style={{ background: `linear-gradient(90deg, ${colors}, ${colors.at(-1)})` }}
          />
          {label}
        </li>
      ))}
    </ul>
  );
}
