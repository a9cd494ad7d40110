import type { ContentFactory } from "./content.js";
import type { View, ViewEvents } from "./view.js";

/**
 * Fetches three.js, and makes a view for scenes of one kind.
 * It fills `host`, which must be positioned and have a size.
 * Throws an error fit to show if the browser has no WebGL 2.
 */
export async function createView(
  content: Promise<ContentFactory>,
  host: HTMLElement,
  events: ViewEvents = {},
): Promise<View> {
  const [{ StageView }, factory] = await Promise.all([import("./stage-view.js"), content]);
  return new StageView(host, factory, events);
}
