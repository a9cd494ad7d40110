import { computed } from "@preact/signals";
import { Inspector } from "../features/readouts/inspector.js";
import { DraftBar } from "../features/settings/form.js";
import { ReplayFigures } from "../features/timeline/figures.js";
import { active } from "../state/run.js";
import { panel } from "../state/shell.js";
import { replay, shownReadout } from "../state/view.js";
import { panels, READOUTS } from "./features.js";
import { currentMode } from "./modes.js";

/** The tabs and their panels. Arrow keys move between the tabs. */
export function Settings() {
  const tabs = panels.value;
  const index = Math.max(
    0,
    tabs.findIndex(({ id }) => id === panel.value),
  );
  const { id: current, Body } = tabs[index];
  function onKeyDown(event: KeyboardEvent): void {
    const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    const next = to === undefined ? undefined : tabs.at(to % tabs.length);
    if (!next) return;
    event.preventDefault();
    panel.value = next.id;
    document.getElementById(`tab-${next.id}`)?.focus();
  }
  return (
    <aside class="settings" aria-label="Settings">
      <div class="tabs" role="tablist" onKeyDown={onKeyDown}>
        {tabs.map(({ id, label }) => (
          <button
            key={id}
            id={`tab-${id}`}
            type="button"
            role="tab"
            aria-selected={id === current}
            tabIndex={id === current ? 0 : -1}
            onClick={() => (panel.value = id)}
          >
            {label}
          </button>
        ))}
      </div>
      <div class="scroll" role="tabpanel" aria-labelledby={`tab-${current}`} key={current}>
        {active.value && <Body />}
      </div>
      <DraftBar />
    </aside>
  );
}

const isReplaying = computed(() => replay.value !== undefined);

function KindReadout() {
  const [run, world] = [active.value, shownReadout.value?.world];
  const Readout = run?.task.kind.Readout;
  return Readout && world ? <Readout scene={run.scene} world={world} /> : null;
}

export function Readouts() {
  const { Side } = currentMode.value;

  return (
    <aside class="readouts scroll" aria-label="Readouts">
      {Side && <Side />}
      <KindReadout />
      {active.value &&
        (isReplaying.value ? [ReplayFigures, Inspector] : READOUTS).map((Readout) => (
          <Readout key={Readout} />
        ))}
    </aside>
  );
}
