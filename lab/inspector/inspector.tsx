/** What is going on in one body. The list is also the keyboard's way to select. */
import { computed } from "@preact/signals";
import { drawnRun, replay, select, selected, view } from "../stage/state.js";
import { active, readout } from "../state/run.js";
import { figure } from "../ui/format.js";
import { Figures, Section } from "../ui/section.js";

const names = computed(() => active.value?.task.kind.bodyNames(active.value.scene) ?? []);

function BodyList() {
  return (
    <select
      aria-label="Selected body"
      value={selected.value ?? ""}
      onChange={({ currentTarget: { value } }) => select(value ? Number(value) : undefined)}
    >
      <option value="">First agent</option>
      {names.value.map((name, body) => (
        <option key={name} value={body}>
          {name}
        </option>
      ))}
    </select>
  );
}

function Readings() {
  const run = active.value;
  const world = replay.value?.frame.world ?? readout.value?.world;
  if (!run || !world) return null;
  const drawn = drawnRun.value === run ? view.value : undefined;
  const readings = (drawn?.readings() ?? []).map(({ label, value, unit }) => ({
    label,
    value: `${figure(value, 2)} ${unit}`,
  }));
  const own = run.task.kind.bodyFigures?.(run.scene, world, selected.value) ?? [];
  return <Figures rows={[...readings, ...own]} />;
}

export function Inspector() {
  return (
    <Section title="Inspector" aside={<BodyList />}>
      <Readings />
    </Section>
  );
}
