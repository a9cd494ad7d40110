import { KINDS } from "../kinds/index.js";
import { provideKinds } from "../state/kind.js";
import { Tasks } from "./features.js";
import "../ui/styles/theme.css";
import "../ui/styles/controls.css";
import "../ui/styles/surfaces.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { openPlace } from "../state/reload.js";
import { active } from "../state/run.js";
import { compact, openDialog, roomy, sheet } from "../state/shell.js";
import { openPreset } from "../state/tasks.js";
import { watchFocus } from "../ui/keys.js";
import { notices, notify } from "../ui/notices.js";
import { ignoreRepeats } from "../ui/repeats.js";
import { App } from "./app.js";
import { isolate, storeForOffline } from "./offline/register.js";
import { onShortcut } from "./shortcuts.js";

/** Opened behind the chooser, so that closing it leaves something to run. */
const FIRST_PRESET = "racing";

async function start(): Promise<void> {
  provideKinds(KINDS);
  await isolate();
  render(<App />, document.body);
  addEventListener("keydown", onShortcut);
  ignoreRepeats();
  watchFocus();
  for (const layout of [compact, roomy]) layout.subscribe(() => (sheet.value = undefined));
  effect(() => {
    if (active.value) document.title = `${active.value.scene.name} · Worldfork Lab`;
  });
  if (!(await openPlace())) {
    // A run that starts clears the notices, but a message about a faulty link must stay.
    const unread = notices.peek();
    openDialog(Tasks);
    await openPreset(FIRST_PRESET);
    for (const notice of unread) notify(notice);
  }
  storeForOffline();
}

void start();
