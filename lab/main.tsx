import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/surfaces.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { Chooser } from "./chooser/chooser.js";
import { isolate, storeForOffline } from "./offline/register.js";
import { App } from "./shell/app.js";
import { onShortcut } from "./shell/shortcuts.js";
import { openAddress } from "./state/address.js";
import { notices, notify } from "./state/notices.js";
import { active } from "./state/run.js";
import { compact, openDialog, roomy, sheet } from "./state/shell.js";
import { openPreset } from "./state/tasks.js";

/** Stands behind the chooser, so that closing it leaves something to run. */
const FIRST_PRESET = "racing";

async function start(): Promise<void> {
  await isolate();
  render(<App />, document.body);
  addEventListener("keydown", onShortcut);
  for (const layout of [compact, roomy]) layout.subscribe(() => (sheet.value = undefined));
  effect(() => {
    if (active.value) document.title = `${active.value.scene.name} · Worldfork Lab`;
  });
  if (!(await openAddress())) {
    // A run that starts clears the notices, but the word on a faulty link must stay.
    const unread = notices.peek();
    openDialog(Chooser);
    await openPreset(FIRST_PRESET);
    for (const notice of unread) notify(notice);
  }
  storeForOffline();
}

void start();
