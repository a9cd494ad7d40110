import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { openDropped } from "./open-file.js";

/** Opens what is dropped anywhere on the page. */
export function DropTarget() {
  const hovering = useSignal(false);
  useEffect(() => {
    const listening = new AbortController();
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      const hasLeft = event.type === "dragleave" && event.relatedTarget === null;
      hovering.value = !hasLeft && event.type !== "drop";
      if (event.type === "drop") void openDropped(event.dataTransfer);
    }
    // Without "dragenter", a file let go just as it crosses into another element would be refused.
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return hovering.value ? (
    <div class="drop-target">Drop a file, a folder or a zip to open it</div>
  ) : null;
}
