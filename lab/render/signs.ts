import { MathUtils, Vector3 } from "three";
import type { CameraRig } from "./camera.js";

const MAX_SIGNS = 16;
/** For judging overlap without asking the page for its layout, in pixels. */
const LETTER_WIDTH = 6.2;
const LINE_HEIGHT = 14;
const PADDING = 10;

class Sign {
  readonly element = document.createElement("div");
  text = "";
  x = Number.NaN;
  y = Number.NaN;
  width = 0;
  height = 0;

  constructor(host: HTMLElement) {
    this.element.className = "stage-sign";
    this.element.hidden = true;
    host.append(this.element);
  }

  write(text: string): void {
    if (text === this.text) return;
    const lines = text.split("\n");
    this.text = text;
    this.element.textContent = text;
    this.width = LETTER_WIDTH * Math.max(...lines.map((line) => line.length)) + PADDING;
    this.height = LINE_HEIGHT * lines.length + PADDING;
  }
}

/** Text over the picture. It costs no draw call, and of two that would overlap the first wins. */
export class Signs {
  private readonly signs: Sign[];
  private readonly place = new Vector3();
  private count = 0;

  constructor(
    host: HTMLElement,
    private readonly rig: CameraRig,
  ) {
    this.signs = Array.from({ length: MAX_SIGNS }, () => new Sign(host));
  }

  get full(): boolean {
    return this.count === MAX_SIGNS;
  }

  clear(): void {
    this.count = 0;
  }

  /** Shows `text` on the screen just above a sphere. */
  add(x: number, y: number, z: number, radius: number, text: string): void {
    if (this.full) return;
    const { place, rig } = this;
    const scale = rig.toScreen(place.set(x, y, z));
    const left = Math.round(place.x);
    const bottom = Math.round(place.y - radius * scale);
    if (scale <= 0 || !rig.isClear(left, bottom - LINE_HEIGHT)) return;
    for (let i = 0; i < this.count; i++) {
      const other = this.signs[i];
      if (Math.abs(other.x - left) < other.width && Math.abs(other.y - bottom) < other.height)
        return;
    }
    const sign = this.signs[this.count++];
    sign.write(text);
    // Near a side of the picture it moves inwards, and stays whole.
    const half = Math.ceil(sign.width / 2) + PADDING;
    const middle = MathUtils.clamp(left, half, rig.size.x - half);
    if (sign.x === middle && sign.y === bottom) return;
    sign.x = middle;
    sign.y = bottom;
    sign.element.style.translate = `${middle}px ${bottom}px`;
  }

  commit(): void {
    for (let i = 0; i < MAX_SIGNS; i++) {
      const { element } = this.signs[i];
      if (element.hidden !== i >= this.count) element.hidden = i >= this.count;
    }
  }
}
