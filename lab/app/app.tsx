import { StorageGuard } from "../features/files/storage-guard.js";
import { StatusBar } from "../features/readouts/status-bar.js";
import { Stage } from "../features/stage/stage.js";
import { Timeline } from "../features/timeline/timeline.js";
import { compact, dialog, roomy, sheet, stacked } from "../state/shell.js";
import { DropTarget } from "./drop-target.js";
import { currentMode } from "./modes.js";
import { Sheet } from "./sheets.js";
import { Readouts, Settings } from "./sidebars.js";
import { PhoneBar, Toolbar, Transport } from "./toolbar.js";
import "./shell.css";

function RunPanels() {
  const isCompact = compact.value;
  return (
    <>
      {!isCompact && <Settings />}
      <Stage Overlay={currentMode.value.Overlay} />
      {!isCompact && <Timeline />}
      {!isCompact && (roomy.value || stacked.value) && <Readouts />}
    </>
  );
}

export function App() {
  const { workspace } = currentMode.value;
  const isCompact = compact.value;
  const Dialog = dialog.value;
  function closeDialog(): void {
    if (dialog.peek() === Dialog) dialog.value = undefined;
  }
  const layout = isCompact ? "compact" : stacked.value && !workspace ? "stacked" : "";
  return (
    <div class={`app ${layout}`}>
      {isCompact ? <PhoneBar /> : <Toolbar />}
      {workspace ? <workspace.Body /> : <RunPanels />}
      {sheet.value && <Sheet name={sheet.value} />}
      {isCompact ? <Transport /> : !workspace && <StatusBar />}
      {Dialog && <Dialog onClose={closeDialog} />}
      <StorageGuard />
      <DropTarget />
    </div>
  );
}
