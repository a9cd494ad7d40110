/** Scales in metres along the top and the left of the plan. */
import type { Vec } from "worldfork/arena";
import { tidy } from "../model/motion.js";
import { type Camera, toScreen, toWorld } from "./camera.js";
import { COLORS, RULER } from "./pen.js";

/** The least distance between numbers, in pixels. */
const MIN_GAP = 48;
const TICKS_PER_STEP = 5;

/** The least of 1, 2, 5, 10, 20… times a power of ten that leaves room for the numbers. */
function stepOf(scale: number): number {
  const decade = 10 ** Math.floor(Math.log10(MIN_GAP / scale));
  return decade * ([1, 2, 5].find((times) => times * decade * scale >= MIN_GAP) ?? 10);
}

/** Draws along the context's x, so the caller turns it for the left one. */
function paintRuler(
  context: CanvasRenderingContext2D,
  camera: Camera,
  axis: 0 | 1,
  cursor: Vec | undefined,
): void {
  const length = camera.screen[axis];
  const pixelOf = (metres: number): number => {
    const pixel = toScreen(camera, [metres, metres])[axis];
    return Math.round(axis === 0 ? pixel : length - pixel);
  };
  const [low, high] = [toWorld(camera, [0, 0])[axis], toWorld(camera, camera.screen)[axis]].sort(
    (a, b) => a - b,
  );
  context.fillStyle = COLORS.ruler;
  context.fillRect(0, 0, length, RULER);
  context.fillStyle = COLORS.scale;
  const tick = stepOf(camera.scale) / TICKS_PER_STEP;
  for (let index = Math.floor(low / tick); index * tick <= high; index++) {
    const isNumbered = index % TICKS_PER_STEP === 0;
    const [pixel, height] = [pixelOf(index * tick), isNumbered ? 12 : 3];
    context.fillRect(pixel, RULER - height, 1, height);
    if (!isNumbered) continue;
    const number = String(tidy(index * tick)).replace("-", "−");
    const end = pixel + 4 + context.measureText(number).width;
    // The corner hides the start of the top ruler, and the end of the left one.
    const isWhole =
      axis === 0 ? pixel >= RULER && end <= length : pixel >= 0 && end <= length - RULER;
    if (isWhole) context.fillText(number, pixel + 4, 8);
  }
  context.fillStyle = COLORS.selected;
  if (cursor) context.fillRect(pixelOf(cursor[axis]), 0, 1, RULER);
}

export function paintRulers(context: CanvasRenderingContext2D, camera: Camera, cursor?: Vec): void {
  context.save();
  context.globalAlpha = 1;
  context.textAlign = "left";
  paintRuler(context, camera, 0, cursor);
  context.save();
  context.translate(0, camera.screen[1]);
  context.rotate(-Math.PI / 2);
  paintRuler(context, camera, 1, cursor);
  context.restore();
  context.fillStyle = COLORS.ruler;
  context.fillRect(0, 0, RULER, RULER);
  context.fillStyle = COLORS.scale;
  context.fillText("m", 4, 8);
  context.restore();
}
