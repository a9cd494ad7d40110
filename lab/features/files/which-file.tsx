import { openDialog } from "../../state/shell.js";
import { Dialog } from "../../ui/dialog.js";
import "./files.css";

/** The dialog stays until a file has opened, so that another can be tried after a failure. */
export function askWhichFile(paths: readonly string[], open: (path: string) => void): void {
  openDialog(({ onClose }) => (
    <Dialog title="Which one?" lead="There are several scenes or models here." onClose={onClose}>
      <ul class="file-list choices">
        {paths.map((path) => (
          <li key={path}>
            <button type="button" class="saved-run" onClick={() => open(path)}>
              {path}
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  ));
}
