/** Plain pictures of worlds of any kind. */
import { invalidArgument } from "./core/arguments.js";
import type { Inspection } from "./core/batch.js";
import { messageOf, WorldforkError } from "./core/errors.js";
import type { KindScene } from "./core/kind.js";
import { checkSize, type Picture, type PictureSize } from "./core/picture.js";
import type { Actuator, LoadedPlugin } from "./core/plugin.js";
import { checkScene, type Scene } from "./core/scene.js";
import { importKind, kindOf } from "./kinds/index.js";
import type { Painter } from "./runs/recording/recording.js";

/** Draws what `batch.inspect` gives for a world of this scene. It needs no browser and no GPU. */
export async function renderWorld(
  scene: Scene,
  world: Inspection,
  size: PictureSize = {},
): Promise<Picture> {
  checkScene(scene);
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

/** A plugin's table that has `value` under every name. */
const everyName = <T>(value: T): Record<string, T> =>
  new Proxy(
    {},
    { get: () => value, getOwnPropertyDescriptor: () => ({ value, configurable: true }) },
  );

/** Its actuators do nothing, and its looks are for the Lab alone, so they are never called. */
const STAND_IN: LoadedPlugin = {
  name: "stand-in",
  url: "",
  actuators: everyName(idle),
  models: everyName(undefined as never),
  environments: everyName(undefined as never),
};

/** A plain picture shows nothing that a plugin adds, so a stored scene needs none. */
export async function createPainter(source: object): Promise<Painter> {
  const { createScene } = await importKind(kindOf(source));
  const { extensions, evaluation, presentation, ...rest } = source as Record<string, unknown>;
  const scene = await createScene(rest, [STAND_IN]);
  return (world, size) => renderWorld(scene, world, size);
}
