/** A small picture of each run, for the list of saved runs. */
import { effect, signal } from "@preact/signals";
import { active, feed, isAtRest } from "../../state/run.js";
import { storesRuns } from "../../state/storage/autosave.js";
import { findKept, forget, keep } from "../../state/storage/kept.js";
import { drawnRun, replay, view } from "../../state/view.js";

/** Twice the size at which the list shows it. */
const [WIDTH, HEIGHT] = [176, 110];
/** While a run goes on, in case its tab closes. */
const FIRST_MS = 1500;
const LATER_MS = 15_000;
/** A pause that ends sooner, as between presses of Step, gets no picture. */
const REST_MS = 300;

/** As data addresses, by the ids of runs. */
export const pictures = signal<Readonly<Record<string, string>>>({});

const nameOf = (id: string): string => `picture ${id}`;

function remember(id: string, picture: string): void {
  pictures.value = { ...pictures.peek(), [id]: picture };
}

export async function loadPicture(id: string): Promise<void> {
  const kept = await findKept(nameOf(id));
  if (typeof kept === "string") remember(id, kept);
}

export const forgetPicture = (id: string): Promise<void> => forget(nameOf(id));

function takePicture(): void {
  const live = feed.peek();
  const isOnShow = drawnRun.peek() === active.peek() && !replay.peek();
  const source = live && live.frames.peek() > 1 && isOnShow && view.peek()?.capture();
  if (!source) return;
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
  const scale = Math.max(WIDTH / source.width, HEIGHT / source.height);
  const [width, height] = [scale * source.width, scale * source.height];
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.imageSmoothingQuality = "high";
  context.drawImage(source, (WIDTH - width) / 2, (HEIGHT - height) / 2, width, height);
  const [{ id }, picture] = [live.file.stored, canvas.toDataURL("image/jpeg", 0.85)];
  remember(id, picture);
  if (storesRuns.peek()) void keep(nameOf(id), picture);
}

effect(() => {
  const isResting = isAtRest.value;
  let timer = setTimeout(again, isResting ? REST_MS : FIRST_MS);
  function again(): void {
    takePicture();
    if (!isResting) timer = setTimeout(again, LATER_MS);
  }
  return () => clearTimeout(timer);
});
