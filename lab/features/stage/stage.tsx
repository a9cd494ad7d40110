import type { ComponentType } from "preact";
import { compact } from "../../state/shell.js";
import { clean } from "../../state/view.js";
import { openDialogs } from "../../ui/dialog.js";
import { Notices } from "../../ui/notices.js";
import { CameraControls } from "./camera-controls.js";
import { Canvas } from "./canvas.js";
import { Legend } from "./legend.js";
import { Scoreboard, StateBanner } from "./scoreboard.js";
import "./stage.css";

/** The picture, and what floats over it. */
export function Stage({ Overlay }: { Overlay?: ComponentType }) {
  return (
    <main class="viewport" aria-label="World">
      <Canvas />
      {!clean.value && <Scoreboard />}
      <div class="viewport-foot">
        <StateBanner />
        {Overlay && <Overlay />}
        <div class="viewport-corners">
          {!clean.value && <Legend />}
          {!compact.value && <CameraControls />}
        </div>
      </div>
      {openDialogs.value === 0 && <Notices />}
    </main>
  );
}
