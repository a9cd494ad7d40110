import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { openFile } from "./open-file.js";

/** Opens a file that is dropped anywhere on the page. */
export function DropTarget() {
  const hovering = useSignal(false);
  useEffect(() => {
    const listening = new AbortController();
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      hovering.value = event.type === "dragover" || event.relatedTarget !== null;
      const [file] = event.dataTransfer.files;
      if (event.type === "drop" && file) void openFile(file);
    }
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return hovering.value ? <div class="drop-target">Drop the file to open it</div> : null;
}
