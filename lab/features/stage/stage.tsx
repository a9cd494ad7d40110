import type { ComponentType } from "preact";
import { compact, gizmoSwitch } from "../../state/shell.js";
import { clean } from "../../state/view.js";
import { openDialogs } from "../../ui/dialog.js";
import { Notices } from "../../ui/notices.js";
import { CameraControls } from "./camera-controls.js";
import { Canvas } from "./canvas.js";
import { useInset } from "./insets.js";
import { Legend } from "./legend.js";
import { Scoreboard, StateBanner } from "./scoreboard.js";
import "./stage.css";

/** The picture, and the two bands that float over it. The camera keeps its subject between them. */
export function Stage({ Overlay }: { Overlay?: ComponentType }) {
  const [head, foot] = [useInset("top"), useInset("bottom")];
  return (
    <main class="viewport" aria-label="World" data-gizmo={gizmoSwitch.value.value}>
      <Canvas />
      <div class="viewport-head" ref={head}>
        {!clean.value && <Scoreboard />}
      </div>
      <div class="viewport-foot" ref={foot}>
        <StateBanner />
        <div class="viewport-corners">
          {Overlay ? <Overlay /> : !clean.value && <Legend />}
          {!compact.value && <CameraControls />}
        </div>
      </div>
      {openDialogs.value === 0 && <Notices />}
    </main>
  );
}
