import type { CameraRig } from "./camera.js";

export const DEGREES_PER_PIXEL = 0.35;
/** How far an arrow key drags, and how far a click may slip, in pixels. */
export const KEY_PIXELS = 24;
export const SLOP = 4;
const KEY_ZOOM = 1.2;

const ARROWS: Record<string, readonly [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The way that an arrow key points on the screen. It claims the key. */
export function arrowKey(event: KeyboardEvent): readonly [number, number] | undefined {
  const step = event.ctrlKey || event.metaKey || event.altKey ? undefined : ARROWS[event.key];
  if (step) {
    event.preventDefault();
    event.stopPropagation();
  }
  return step;
}

/** A drag that something other than the camera has taken. Positions are on the screen. */
export interface Drag {
  move(x: number, y: number): void;
  /** `done` is false if the drag was called off. */
  release(done: boolean): void;
}

export interface PointerTarget {
  /** The main button went down here. If this returns nothing, the drag pans. */
  grab(x: number, y: number, event: PointerEvent): Drag | undefined;
  click(x: number, y: number, event: PointerEvent): void;
}

/**
 * Mouse: left pans, right orbits, middle and Alt always pan, the wheel zooms. Touch: one finger
 * pans, two pinch to zoom and drag to orbit. Keys: Shift with the arrows orbits, + and − zoom.
 */
export class PointerControls {
  private readonly pointers = new Map<number, { x: number; y: number }>();
  private mode: "pan" | "orbit" = "pan";
  private drag: Drag | undefined;
  private moved = false;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly rig: CameraRig,
    private readonly target: PointerTarget,
    signal: AbortSignal,
  ) {
    canvas.tabIndex = 0;
    canvas.role = "img";
    canvas.ariaDescription = "Shift with the arrow keys orbits; plus and minus zoom.";
    const options = { signal, passive: false };
    canvas.addEventListener("pointerdown", (event) => this.down(event), options);
    canvas.addEventListener("pointermove", (event) => this.move(event), options);
    canvas.addEventListener("pointerup", (event) => this.up(event, true), options);
    canvas.addEventListener("lostpointercapture", (event) => this.up(event, false), options);
    canvas.addEventListener("wheel", (event) => this.wheel(event), options);
    canvas.addEventListener("keydown", (event) => this.key(event), options);
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), options);
  }

  /** Calls off a drag that holds something. */
  letGo(done = false): void {
    const { drag } = this;
    this.drag = undefined;
    drag?.release(done);
  }

  private down(event: PointerEvent): void {
    const { offsetX: x, offsetY: y } = event;
    this.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, { x, y });
    this.letGo();
    this.moved = this.pointers.size > 1;
    this.mode = event.button === 2 ? "orbit" : "pan";
    if (event.button === 0 && !event.altKey && !this.moved)
      this.drag = this.target.grab(x, y, event);
  }

  private move(event: PointerEvent): void {
    const last = this.pointers.get(event.pointerId);
    if (!last) return;
    const { offsetX: x, offsetY: y } = event;
    const [dx, dy] = [x - last.x, y - last.y];
    this.moved ||= Math.hypot(dx, dy) > (event.pointerType === "touch" ? 2 * SLOP : SLOP);
    if (!this.moved) return;
    const other = [...this.pointers.values()].find((pointer) => pointer !== last);
    if (other) {
      const spread = Math.hypot(x - other.x, y - other.y);
      this.rig.zoom(spread / Math.max(1, Math.hypot(last.x - other.x, last.y - other.y)));
      this.orbit(dx / 2, dy / 2);
    } else if (this.drag) this.drag.move(x, y);
    else if (this.mode === "orbit") this.orbit(dx, dy);
    else this.rig.pan(dx, dy);
    Object.assign(last, { x, y });
  }

  private up(event: PointerEvent, done: boolean): void {
    if (!this.pointers.delete(event.pointerId)) return;
    this.letGo(done && this.moved);
    if (done && !this.moved && event.button === 0) {
      this.target.click(event.offsetX, event.offsetY, event);
    }
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a touchpad arrives as small steps of the wheel with Ctrl held.
    const rate = event.ctrlKey ? 0.01 : 0.0015;
    this.rig.zoom(Math.exp(-pixels * rate), event.offsetX, event.offsetY);
  }

  private key(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey) return;
    const step = event.shiftKey && arrowKey(event);
    if (step) this.orbit(KEY_PIXELS * step[0], KEY_PIXELS * step[1]);
    else if (event.key === "+" || event.key === "=") this.rig.zoom(KEY_ZOOM);
    else if (event.key === "-") this.rig.zoom(1 / KEY_ZOOM);
    else if (event.key === "Escape" && this.drag) {
      this.letGo();
      this.pointers.clear();
    }
  }

  private orbit(dx: number, dy: number): void {
    this.rig.orbit(-dx * DEGREES_PER_PIXEL, dy * DEGREES_PER_PIXEL);
  }
}
