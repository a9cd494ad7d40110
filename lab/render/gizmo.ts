import { Quaternion, Vector3 } from "three";
import type { CameraRig } from "./camera.js";
import { arrowKey, DEGREES_PER_PIXEL, KEY_PIXELS, SLOP } from "./pointer.js";

/** From the gizmo's centre to a ball, in pixels. */
const ARM = 21;
const ZOOM_PER_PIXEL = 0.008;

const ICONS = {
  zoom: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.5 15.5 20 20M8 10.5h5M10.5 8v5",
  pan: "M12 3v18M3 12h18M9.5 5.5 12 3l2.5 2.5M9.5 18.5 12 21l2.5-2.5M5.5 9.5 3 12l2.5 2.5M18.5 9.5 21 12l-2.5 2.5",
};

function add<Tag extends keyof HTMLElementTagNameMap>(
  parent: Element,
  tag: Tag,
  className: string,
  label?: string,
): HTMLElementTagNameMap[Tag] {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  if (label) element.ariaLabel = element.title = label;
  return element;
}

/** The world's axes as the camera sees them, and handles that orbit, zoom and pan. */
export class Gizmo {
  private readonly balls: { axis: Vector3; ball: HTMLElement; arm?: HTMLElement }[] = [];
  private readonly seenFrom = new Quaternion(0, 0, 0, 0);
  private seenFraming: object | undefined;
  private dragged = false;

  constructor(
    host: HTMLElement,
    private readonly rig: CameraRig,
    private readonly signal: AbortSignal,
  ) {
    const gizmo = add(host, "div", "gizmo");
    gizmo.role = "group";
    gizmo.ariaLabel = "Camera";
    const globe = add(gizmo, "div", "gizmo-globe");
    add(globe, "button", "gizmo-orbit", "Orbit: drag, or use the arrow keys");
    this.drive(globe, (dx, dy) => rig.orbit(-dx * DEGREES_PER_PIXEL, dy * DEGREES_PER_PIXEL));
    for (const [index, name] of ["X", "Y", "Z"].entries()) {
      for (const sign of [1, -1]) {
        const axis = new Vector3().setComponent(index, sign);
        const arm = sign > 0 ? add(globe, "span", "gizmo-arm") : undefined;
        const label = `Look from ${sign > 0 ? "+" : "−"}${name}`;
        const ball = add(globe, "button", sign > 0 ? "gizmo-ball" : "gizmo-ball negative", label);
        ball.textContent = sign > 0 ? name : "";
        for (const element of [ball, arm]) element?.setAttribute("data-axis", name);
        ball.addEventListener("click", (event) => this.lookFrom(axis, event), { signal });
        this.balls.push({ axis, ball, arm });
      }
    }
    this.addHandle(gizmo, "Zoom", ICONS.zoom, (dx, dy) =>
      rig.zoom(Math.exp((dx - dy) * ZOOM_PER_PIXEL)),
    );
    this.addHandle(gizmo, "Pan", ICONS.pan, (dx, dy) => rig.pan(dx, dy));
  }

  update(): void {
    const { camera, right, up, back, framing } = this.rig;
    if (this.seenFrom.equals(camera.quaternion) && this.seenFraming === framing) return;
    this.seenFrom.copy(camera.quaternion);
    this.seenFraming = framing;
    this.place(right, up, back);
  }

  private place(right: Vector3, up: Vector3, back: Vector3): void {
    for (const { axis, ball, arm } of this.balls) {
      const [x, y] = [ARM * axis.dot(right), -ARM * axis.dot(up)];
      ball.style.translate = `${x}px ${y}px`;
      ball.style.zIndex = String(Math.round(11 + 10 * axis.dot(back)));
      ball.ariaDisabled = String(!this.rig.anglesFrom(axis));
      arm?.style.setProperty("width", `${Math.hypot(x, y)}px`);
      arm?.style.setProperty("rotate", `${Math.atan2(y, x)}rad`);
    }
  }

  private lookFrom(axis: Vector3, click: MouseEvent): void {
    // A click from the keyboard has no count, and cannot be the end of a drag.
    if (this.dragged && click.detail > 0) return;
    const inView = axis.dot(this.rig.back) > 0.96;
    const angles = this.rig.anglesFrom(inView ? axis.clone().negate() : axis);
    if (angles) this.rig.turnTo(angles);
  }

  private addHandle(parent: Element, name: string, icon: string, move: Move): void {
    const handle = add(parent, "button", "gizmo-handle", `${name}: drag, or use the arrow keys`);
    handle.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${icon}"/></svg>`;
    this.drive(handle, move);
  }

  private drive(element: HTMLElement, move: Move): void {
    const options = { signal: this.signal };
    let last: PointerEvent | undefined;
    const onDown = (event: PointerEvent) => {
      last = event;
      this.dragged = false;
      (event.target as Element).setPointerCapture(event.pointerId);
    };
    const onMove = (event: PointerEvent) => {
      if (last?.pointerId !== event.pointerId) return;
      const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
      this.dragged ||= Math.hypot(dx, dy) > SLOP;
      if (!this.dragged) return;
      last = event;
      move(dx, dy);
    };
    const onKey = (event: KeyboardEvent) => {
      const step = arrowKey(event);
      if (step) move(KEY_PIXELS * step[0], KEY_PIXELS * step[1]);
    };
    const onEnd = () => {
      last = undefined;
    };
    element.addEventListener("pointerdown", onDown, options);
    element.addEventListener("pointermove", onMove, options);
    element.addEventListener("lostpointercapture", onEnd, options);
    element.addEventListener("keydown", onKey, options);
  }
}

type Move = (dx: number, dy: number) => void;
