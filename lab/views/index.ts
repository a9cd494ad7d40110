import type { ContentFactory } from "./stage/content.js";
import type { View, ViewEvents } from "./view.js";

/** Each kind's picture is fetched when a scene first needs it. */
const KINDS: Record<string, () => Promise<ContentFactory>> = {
  arena: async () => (await import("./arena/index.js")).createArenaContent,
  locomotion: async () => (await import("./locomotion/index.js")).createLocomotionContent,
  spatial: async () => (await import("./spatial/index.js")).createSpatialContent,
};

/**
 * Makes a view for scenes of one kind. It fills `host`, which must be positioned and have a size.
 * Throws an error fit to show if the browser has no WebGL 2.
 */
export async function createView(
  kind: string,
  host: HTMLElement,
  events: ViewEvents = {},
): Promise<View> {
  if (!Object.hasOwn(KINDS, kind)) throw new Error(`The Lab cannot draw a "${kind}" scene.`);
  const [{ StageView }, factory] = await Promise.all([
    import("./stage/stage-view.js"),
    KINDS[kind](),
  ]);
  return new StageView(host, factory, events);
}
