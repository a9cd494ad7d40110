import { useSignal } from "@preact/signals";
import { Check, Copy, Download } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { addressOf } from "../../state/address.js";
import { savedSource } from "../../state/model-files.js";
import { active, pause, readout } from "../../state/run.js";
import { Button } from "../../ui/button.js";
import { Dialog } from "../../ui/dialog.js";
import { download } from "../../ui/files.js";
import { report } from "../../ui/notices.js";
import { commandOf, sceneFileOf } from "./command.js";
import "./share.css";

export function Copyable({ title, text }: { title: string; text: string }) {
  const copied = useSignal<string | undefined>(undefined);
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      copied.value = text;
    } catch {
      report(
        "Cannot copy",
        "This browser keeps the clipboard from the page. Select the text instead.",
      );
    }
  }
  const done = copied.value === text;
  return (
    <section class="copyable" aria-label={title}>
      <h3>{title}</h3>
      <code>{text}</code>
      <Button label={done ? "Copied" : "Copy"} glyph={done ? Check : Copy} onClick={copy} />
    </section>
  );
}

export function ShareDialog({ onClose }: { onClose(): void }) {
  // The command names the present frame, so that must stand still.
  useEffect(pause, []);
  const run = active.value;
  const status = readout.value?.status;
  if (!run || !status) return null;
  const file = sceneFileOf(run);
  const { source, isWhole } = savedSource(run);
  const name = (file ?? run.task.file ?? `${run.task.preset}.json`).replace(
    /\.(?!json)\w+$/i,
    ".json",
  );
  const save = () => download(name, `${JSON.stringify(source, null, 2)}\n`);
  const link = addressOf(run);
  const isExact = !status.touched && status.clock === "reproducible";
  return (
    <Dialog
      title="Reproduce this run"
      lead="In another browser, or in a terminal."
      onClose={onClose}
    >
      <div class="share">
        {run.task.preset || link.includes("#") ? (
          <Copyable title="Link" text={link} />
        ) : (
          <p class="note">
            {run.opened ? "No link holds a recording." : "This scene is too large for a link."} Pass
            its file on with the command.
          </p>
        )}
        <Copyable title="Command" text={commandOf(run, status.frames)} />
        {isExact && status.frames > 0 && (
          <p class="note">
            It ends on the world that you see, with the hash <code>{status.hash}</code>.
          </p>
        )}
        {!isExact && (
          <p class="note">
            It starts as this run did, and may end elsewhere: no link or command holds pushes,
            driving, moved targets, a change of rewards under way, or the timing of the real-time
            clock.
          </p>
        )}
        <footer class="row">
          <p class="note">
            {file && "You changed the scene, so the command needs this file."}
            {!file && run.task.file && "The command needs the scene as a file."}
            {!isWhole && " The model is too large to go into it, so save it where the original is."}
          </p>
          <Button label="Download scene" glyph={Download} onClick={save} />
        </footer>
      </div>
    </Dialog>
  );
}
