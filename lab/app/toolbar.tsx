import { computed } from "@preact/signals";
import {
  Activity,
  ChevronDown,
  History,
  Menu,
  Pause,
  Play,
  RotateCcw,
  SlidersHorizontal,
  StepForward,
} from "lucide-preact";
import { active, readout, restart, running, setSpeed, speed, step, toggle } from "../state/run.js";
import { compact, mode, openDialog, roomy, sheet, stacked } from "../state/shell.js";
import { Button, IconButton } from "../ui/button.js";
import { SPEEDS } from "../ui/format.js";
import { mediaQuery } from "../ui/preferences.js";
import { Segmented } from "../ui/segmented.js";
import { Select } from "../ui/select.js";
import { ACTIONS, Tasks } from "./features.js";
import { currentMode, MODES } from "./modes.js";

const hasRoomForLabels = mediaQuery("(min-width: 1400px)");
const isRealTime = computed(() => readout.value?.status.clock === "real-time");
const canMove = computed(() => readout.value?.status.terminal === false && !active.value?.opened);

export function Speed() {
  const options = [...SPEEDS, [Infinity, "Max", isRealTime.value] as const];
  return (
    <Select
      aria-label="Speed"
      title="Speed"
      options={options}
      value={speed.value}
      onChange={setSpeed}
    />
  );
}

export function Transport() {
  const { workspace } = currentMode.value;
  if (workspace) return <workspace.Transport />;
  return (
    <fieldset class="transport" aria-label="Playback">
      <Button
        label={running.value ? "Pause" : (currentMode.value.runLabel ?? "Run")}
        glyph={running.value ? Pause : Play}
        look="primary"
        disabled={!canMove.value}
        onClick={toggle}
      />
      <Button label="Step" glyph={StepForward} repeats disabled={!canMove.value} onClick={step} />
      <Button
        label="Restart"
        glyph={RotateCcw}
        disabled={!active.value || !!active.value.opened}
        onClick={restart}
      />
      {compact.value ? (
        <Button label="Replay" glyph={History} {...sheetToggle("replay")} />
      ) : (
        <Speed />
      )}
    </fieldset>
  );
}

export function Modes() {
  return (
    <Segmented
      label="Mode"
      options={MODES}
      value={mode.value}
      onChange={(id) => (mode.value = id)}
    />
  );
}

function TaskButton() {
  const run = active.value;
  const Title = currentMode.value.workspace?.Title;
  const label = run?.task.kind.presentation(run.scene).taskLabel;
  const addsToName = !Title && label && !run.scene.name.toLowerCase().includes(label.toLowerCase());
  return (
    <button type="button" class="row task" title="Choose a task" onClick={() => openDialog(Tasks)}>
      <div>
        <strong>{Title ? <Title /> : (run?.scene.name ?? "Choose a task")}</strong>
        {addsToName && <span>{label}</span>}
      </div>
      <ChevronDown size={14} aria-hidden="true" />
    </button>
  );
}

function sheetToggle(name: typeof sheet.value) {
  const isOpen = sheet.value === name;
  return { "aria-expanded": isOpen, onClick: () => (sheet.value = isOpen ? undefined : name) };
}

export function PhoneBar() {
  return (
    <header class="toolbar">
      <Button label="Menu" glyph={Menu} look="quiet" {...sheetToggle("menu")} />
      <TaskButton />
      <Button label="Tools" glyph={SlidersHorizontal} look="quiet" {...sheetToggle("tools")} />
    </header>
  );
}

export function Toolbar() {
  return (
    <header class="toolbar">
      <div>
        <h1 class="row">
          <img src="icon.svg" alt="" width="22" height="22" />
          <span>Worldfork</span>
        </h1>
        <TaskButton />
      </div>
      <Transport />
      <div>
        <Modes />
        {!roomy.value && !stacked.value && !currentMode.value.workspace && (
          <IconButton label="Inspector" glyph={Activity} {...sheetToggle("inspector")} />
        )}
        {ACTIONS.map(({ label, glyph, run }) => (
          <Button
            key={label}
            label={label}
            glyph={glyph}
            iconOnly={!hasRoomForLabels.value}
            look="quiet"
            onClick={run}
          />
        ))}
      </div>
    </header>
  );
}
