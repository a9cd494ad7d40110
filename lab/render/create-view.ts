import type { ContentFactory } from "./content.js";
import type { StageView } from "./stage-view.js";
import type { ViewEvents } from "./view.js";

/**
 * Fetches three.js, and makes a view for scenes of one kind.
 * It fills `host`, which must be positioned and have a size.
 * Throws an error fit to show if the browser has no WebGL 2.
 */
export async function createView(
  content: Promise<ContentFactory>,
  host: HTMLElement,
  events: ViewEvents = {},
): Promise<StageView> {
  const [module, factory] = await Promise.all([import("./stage-view.js"), content]);
  return new module.StageView(host, factory, events);
}
