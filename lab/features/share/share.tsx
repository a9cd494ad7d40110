import { useSignal, useSignalEffect } from "@preact/signals";
import { Check, Copy, Download } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { hold } from "../../state/playback.js";
import { active, isAtRest } from "../../state/run.js";
import { shownReadout } from "../../state/view.js";
import { Button } from "../../ui/button.js";
import { Dialog } from "../../ui/dialog.js";
import { download } from "../../ui/files.js";
import { report } from "../../ui/notices.js";
import { type Recipe, recipeOf } from "./recipe.js";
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
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <code tabIndex={0}>{text}</code>
      <Button label={done ? "Copied" : "Copy"} glyph={done ? Check : Copy} onClick={copy} />
    </section>
  );
}

function Ways({ link, command, hash, text, file }: Recipe) {
  return (
    <div class="share">
      {link ? (
        <Copyable title="Link" text={link} />
      ) : (
        <p class="note">It is too large for a link. Pass its file on with the command.</p>
      )}
      <Copyable title="Command" text={command} />
      <p class="note">
        {text}.{" "}
        {hash && (
          <>
            They end on the world that you see, with the hash <code>{hash}</code>.
          </>
        )}
      </p>
      <footer class="row">
        <p class="note">{file.note}</p>
        <Button
          label={file.label}
          glyph={Download}
          onClick={() => download(file.name, file.contents())}
        />
      </footer>
    </div>
  );
}

export function ShareDialog({ onClose }: { onClose(): void }) {
  const recipe = useSignal<Recipe | undefined>(undefined);
  // They name the frame on show, so that must stand still.
  useEffect(hold, []);
  useSignalEffect(() => {
    const [run, status] = [active.value, shownReadout.value?.status];
    if (!run || !status || !isAtRest.value) return undefined;
    let isWanted = true;
    recipeOf(run, status).then(
      (made) => {
        if (isWanted) recipe.value = made;
      },
      (error) => isWanted && report("Cannot share this frame", error),
    );
    return () => {
      isWanted = false;
    };
  });
  return (
    <Dialog
      title="Reproduce this run"
      lead="In another browser, or in a terminal."
      onClose={onClose}
    >
      {recipe.value && <Ways {...recipe.value} />}
    </Dialog>
  );
}
