/** What is going on in one body. The list is also the keyboard's way to select. */
import { computed } from "@preact/signals";
import { active, readout } from "../../state/run.js";
import { drawnRun, replay, select, selected, view } from "../../state/view.js";
import { figure } from "../../ui/format.js";
import { Figures, Section } from "../../ui/section.js";
import { Select } from "../../ui/select.js";

const names = computed(() => active.value?.task.kind.bodyNames(active.value.scene) ?? []);
/** The body that the readings are of while none is selected. */
const lead = computed(() =>
  drawnRun.value === active.value ? names.value[view.value?.lead ?? -1] : undefined,
);

function BodyList() {
  return (
    <Select<number | "">
      aria-label="Selected body"
      options={[["", lead.value ? `(${lead.value})` : "Choose a body"], ...names.value.entries()]}
      value={selected.value ?? ""}
      onChange={(body) => select(typeof body === "number" ? body : undefined)}
    />
  );
}

function Readings() {
  // The view is asked again whenever the text of the page is renewed, or another body is meant.
  const isDrawn = (replay.value ?? readout.value) && drawnRun.value === active.value;
  const rows = ((isDrawn && view.value?.readings()) || []).map(([label, value, unit]) => ({
    label,
    value: `${figure(value, !unit && Number.isInteger(value) ? 0 : 2)} ${unit}`,
  }));
  return <Figures key={selected.value} rows={rows} />;
}

export function Inspector() {
  if (names.value.length === 0) return null;
  return (
    <Section title="Inspector" aside={<BodyList />}>
      <Readings />
    </Section>
  );
}
