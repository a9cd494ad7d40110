/** The plan on a canvas, with what floats over it. */
import { computed, effect } from "@preact/signals";
import { Maximize, Minus, Plus } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { rectangle } from "#lab-support";
import { IconButton } from "../../../../ui/button.js";
import { figure } from "../../../../ui/format.js";
import { Select } from "../../../../ui/select.js";
import { onPlanKey } from "../keys.js";
import { midpointsOf } from "../model/picking.js";
import { remarks, selection, verdict } from "../state.js";
import { cursor, grid, hint, holder, reach, road, sketch, snapped, toolName } from "../tools.js";
import { camera, fitPlan, screen, zoomIn, zoomOut } from "./camera.js";
import { box, shownPlan, turnHandle } from "./gestures.js";
import { paintErrors, paintHandle, paintOutlines, paintPlan, paintRoad } from "./paint.js";
import { COLORS, Pen } from "./pen.js";
import { listenToPointer } from "./pointer.js";
import { paintRulers } from "./rulers.js";

const GRIDS = [0, 0.25, 0.5, 1, 2, 5].map(
  (m) => [m, m > 0 ? `Snap to ${m} m` : "No grid"] as const,
);
/** Half the size of the cursor's cross, in pixels. */
const CROSS = 7;

/** The handles, and the box, ring or link that is being drawn. */
function paintTool(pen: Pen): void {
  const { selected } = COLORS;
  const at = cursor.value && snapped(cursor.value);
  const [shapes, handle] = [shownPlan.value, turnHandle.value];
  if (shapes && toolName.value === "select") {
    for (const { point } of midpointsOf(shapes, selection.value, reach())) {
      pen.circle(point, 3).fill(selected, 0.7);
    }
  }
  if (handle) {
    pen.line([handle.pivot, handle.at]).stroke(selected, 1, { alpha: 0.6, dash: 3 });
    paintHandle(pen, handle.at, selected, true);
  }
  if (box.value)
    pen
      .ring(rectangle(...box.value))
      .fill(selected, 0.1)
      .stroke(selected, 1);
  const points = holder.value ? [holder.value.position] : sketch.value;
  if (road.value) paintRoad(pen, road.value);
  pen.line(at ? [...points, at] : points).stroke(selected, 1.5, { alpha: road.value ? 0.35 : 1 });
  for (const point of points) paintHandle(pen, point, selected, point === points[0]);
  if (!at) return;
  const [[x, y], arm] = [at, CROSS / pen.camera.scale];
  pen.segment(x - arm, y, x + arm, y).segment(x, y - arm, x, y + arm);
  pen.stroke(COLORS.text, 1, { alpha: toolName.value === "select" ? 0.5 : 1 });
}

function paint(canvas: HTMLCanvasElement): void {
  const context = canvas.getContext("2d");
  const shapes = shownPlan.value;
  if (!context || !shapes) return;
  const [width, height] = screen.value.map((pixels) => Math.round(pixels * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  const pen = new Pen(context, camera.value);
  paintPlan(pen, shapes, grid.value);
  paintOutlines(pen, shapes, selection.value, COLORS.selected);
  paintTool(pen);
  paintErrors(pen, shapes, verdict.value.errors, remarks.value);
  paintRulers(context, camera.value, cursor.value && snapped(cursor.value));
}

/** Browsers send one pointer move for each picture, so painting on every change is enough. */
function mount(canvas: HTMLCanvasElement): () => void {
  const measure = () => {
    const { width, height } = canvas.getBoundingClientRect();
    screen.value = [width, height];
  };
  measure();
  const observer = new ResizeObserver(measure);
  observer.observe(canvas);
  const stops = [effect(() => paint(canvas)), listenToPointer(canvas), () => observer.disconnect()];
  return () => {
    for (const stop of stops) stop();
  };
}

const coordinates = computed(() =>
  cursor.value
    ? `${snapped(cursor.value)
        .map((metres) => figure(metres, 2))
        .join(", ")} m`
    : "",
);

export function PlanView() {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => mount(canvas.current as HTMLCanvasElement), []);

  return (
    <>
      <canvas
        ref={canvas}
        class="plan"
        data-tool={toolName.value}
        tabIndex={0}
        aria-label="Plan"
        aria-description="The arrow keys move the selection or the cursor, and Space clicks."
        onKeyDown={onPlanKey}
      />
      <p class="hint note glass" role="status">
        {hint.value}
      </p>
      <div class="viewport-foot">
        <div class="viewport-corners">
          <span class="coordinates note glass">{coordinates}</span>
          <div class="camera-controls">
            <Select
              aria-label="Grid"
              options={GRIDS}
              value={grid.value}
              onChange={(step) => (grid.value = step)}
            />
            <IconButton label="Reset view" glyph={Maximize} onClick={fitPlan} />
            <IconButton repeats label="Zoom out" glyph={Minus} onClick={zoomOut} />
            <IconButton repeats label="Zoom in" glyph={Plus} onClick={zoomIn} />
          </div>
        </div>
      </div>
    </>
  );
}
