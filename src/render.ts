/** Plain pictures of worlds of any kind. */
import { invalidArgument } from "./core/arguments.js";
import type { Inspection } from "./core/batch.js";
import { messageOf, WorldforkError } from "./core/errors.js";
import type { KindScene } from "./core/kind.js";
import { checkSize, type Picture, type PictureSize } from "./core/picture.js";
import type { Actuator, LoadedPlugin } from "./core/plugin.js";
import type { Scene } from "./core/scene.js";
import { importKind, kindOf } from "./kinds/index.js";
import type { Painter } from "./runs/recording/recording.js";

/** Draws what `batch.inspect` gives for a world of this scene. It needs no browser and no GPU. */
export async function renderWorld(
  scene: Scene,
  world: Inspection,
  size: PictureSize = {},
): Promise<Picture> {
  if (typeof scene?.createBatch !== "function") {
    throw invalidArgument("scene", scene, "what `await loadScene(…)` returns");
  }
  if (!Array.isArray(world?.bodies)) {
    throw invalidArgument("world", world, "what `batch.inspect(…)` returns");
  }
  const { width, height } = checkSize(size);
  const { draw } = await importKind(scene.kind);
  try {
    return { width, height, pixels: await draw(scene as KindScene, world, width, height) };
  } catch (cause) {
    // A picture reads the world by the scene's own lists, and finds a hole in any other.
    if (!(cause instanceof TypeError)) throw cause;
    const message = `The world lacks something that its scene has (${messageOf(cause)}).`;
    throw new WorldforkError("MISMATCH", message, { hint: "Is it of another scene?", cause });
  }
}

const idle = (): Actuator => ({ channels: [], apply() {} });

/** Offers an actuator that does nothing, under every name. */
const STAND_IN: LoadedPlugin = {
  name: "stand-in",
  url: "",
  actuators: new Proxy(
    {},
    { get: () => idle, getOwnPropertyDescriptor: () => ({ value: idle, configurable: true }) },
  ),
};

/** Plugins change how a world moves and scores, but not how it looks, so a stored scene needs none. */
export async function createPainter(source: object): Promise<Painter> {
  const { createScene } = await importKind(kindOf(source));
  const { extensions, evaluation, ...rest } = source as Record<string, unknown>;
  const scene = await createScene(rest, [STAND_IN]);
  return (world, size) => renderWorld(scene, world, size);
}
