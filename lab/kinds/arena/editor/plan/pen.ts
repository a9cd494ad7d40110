/** Draws in the world's coordinates, with line widths and marks in pixels. */
import type { Ring, Vec } from "worldfork/arena";
import { type Camera, toScreen } from "./camera.js";

export const COLORS = {
  rock: "#0b0e13",
  floor: "#1b2434",
  wall: "#7087b3",
  text: "#e7ebf2",
  ruler: "#12161d",
  scale: "#98a3b6",

  selected: "#8fb4ff",
  faulty: "#ff6b6b",
  vehicle: "#e7ebf2",
  bodies: "#b9a58c",
  gravity: "#b18cff",
  bases: "#5fd39a",
  refineries: "#4fd1c5",
  gates: "#f0b95a",
  pickups: "#6cc8f5",
  tethers: "#d9c7a8",
  formation_pairs: "#b18cff",
};

/** The breadth of the rulers, in pixels. */
export const RULER = 18;

/** `ring`, `line` and `circle` add to a path. `stroke` and `fill` paint it, and the next shape starts anew. */
export class Pen {
  private isPainted = true;

  constructor(
    private readonly context: CanvasRenderingContext2D,
    readonly camera: Camera,
  ) {
    context.lineJoin = "round";
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.font = "500 11px Inter, system-ui, sans-serif";
  }

  private extendPath(): void {
    if (this.isPainted) this.context.beginPath();
    this.isPainted = false;
  }

  line(points: Ring): this {
    this.extendPath();
    points.forEach((point, index) => {
      this.context[index === 0 ? "moveTo" : "lineTo"](...toScreen(this.camera, point));
    });
    return this;
  }

  ring(points: Ring): this {
    this.line(points).context.closePath();
    return this;
  }

  circle(centre: Vec, pixels: number): this {
    const [x, y] = toScreen(this.camera, centre);
    this.extendPath();
    this.context.moveTo(x + pixels, y);
    this.context.arc(x, y, pixels, 0, 2 * Math.PI);
    return this;
  }

  segment(x0: number, y0: number, x1: number, y1: number): this {
    return this.line([
      [x0, y0],
      [x1, y1],
    ]);
  }

  stroke(color: string, width = 1.5, { alpha = 1, dash = 0 } = {}): this {
    const { context } = this;
    context.strokeStyle = color;
    context.lineWidth = width;
    context.globalAlpha = alpha;
    context.setLineDash(dash ? [dash] : []);
    context.stroke();
    this.isPainted = true;
    return this;
  }

  fill(color: string, alpha = 1): this {
    this.context.fillStyle = color;
    this.context.globalAlpha = alpha;
    this.context.fill("evenodd");
    this.isPainted = true;
    return this;
  }

  text(words: string, at: Vec, color: string): void {
    this.context.fillStyle = color;
    this.context.globalAlpha = 1;
    this.context.fillText(words, ...toScreen(this.camera, at));
  }

  /** A few words on a plate, `lift` pixels above a point, and moved sideways to stay on screen. */
  tag(words: string, at: Vec, lift: number, color: string): void {
    const { context, camera } = this;
    const half = context.measureText(words).width / 2 + 7;
    const [wanted, y] = toScreen(camera, at);
    if (wanted < 0 || wanted > camera.screen[0]) return;
    const x = Math.max(RULER + half, Math.min(wanted, camera.screen[0] - half));
    context.beginPath();
    context.roundRect(x - half, y - lift - 26, 2 * half, 20, 5);
    this.fill(color);
    context.fillStyle = COLORS.rock;
    context.fillText(words, x, y - lift - 15.5);
  }
}
