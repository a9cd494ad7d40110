/** Where there is no room beside the picture, panels lie over it and leave its size alone. */
import { Activity, LayoutGrid, Settings2, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { StatusBar } from "../features/readouts/status-bar.js";
import { CameraControls } from "../features/stage/camera-controls.js";
import { Timeline } from "../features/timeline/timeline.js";
import { compact, openDialog, sheet } from "../state/shell.js";
import { Button, IconButton } from "../ui/button.js";
import { Section } from "../ui/section.js";
import { ACTIONS, Tasks } from "./features.js";
import { currentMode } from "./modes.js";
import { Readouts, Settings } from "./sidebars.js";
import { Modes, Speed } from "./toolbar.js";

function Menu() {
  const entries = [
    { label: "Tasks", glyph: LayoutGrid, run: () => openDialog(Tasks) },
    { label: "Settings", glyph: Settings2, run: () => (sheet.value = "settings") },
    ...ACTIONS,
  ];
  return (
    <nav class="menu scroll">
      {entries.map(({ label, glyph, run }) => (
        <Button key={label} label={label} glyph={glyph} look="quiet" onClick={run} />
      ))}
    </nav>
  );
}

function Tools() {
  const { Side } = currentMode.value;
  return (
    <div class="tools scroll">
      <Section title="Mode and speed">
        <div class="tool-row">
          <Modes />
          <Speed />
        </div>
      </Section>
      {Side && <Side />}
      <Section title="Camera">
        <CameraControls labelled />
      </Section>
      <div class="menu">
        <Button
          label="Inspector"
          glyph={Activity}
          look="quiet"
          onClick={() => (sheet.value = "inspector")}
        />
      </div>
    </div>
  );
}

function InspectorSheet() {
  return (
    <div class="scroll">
      <Readouts />
      {compact.value && <StatusBar />}
    </div>
  );
}

const SHEETS = {
  menu: { title: "Menu", Body: Menu },
  tools: { title: "Tools", Body: Tools },
  settings: { title: "Settings", Body: Settings },
  replay: { title: "Replay", Body: Timeline },
  inspector: { title: "Inspector", Body: InspectorSheet },
};

export function Sheet({ name }: { name: keyof typeof SHEETS }) {
  const { title, Body } = SHEETS[name];
  const element = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    return () => opener?.focus();
  }, []);
  useLayoutEffect(() => element.current?.focus(), [name]);
  return (
    <section class="sheet" aria-label={title} tabIndex={-1} ref={element}>
      <header>
        <h2>{title}</h2>
        <IconButton label="Close" glyph={X} onClick={() => (sheet.value = undefined)} />
      </header>
      <Body />
    </section>
  );
}
