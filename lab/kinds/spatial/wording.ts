/** A 3D scene's bodies and endings, in people's words. */
import type { SpatialInspection, SpatialScene } from "worldfork";
import { figure, limbWords, words } from "../../ui/format.js";

/** An entry with no name is known by its place in the JSON: "bodies[0]" becomes "Body 1". */
function entryWords(name: string): string {
  const [, list, index] = /^(\w+)\[(\d+)\]$/.exec(name) ?? [];
  if (!list) return limbWords(name);
  return `${words(list.replace(/ies$/, "y").replace(/s$/, ""))} ${Number(index) + 1}`;
}

/** "car.chassis" is all there is of "Car". "dummy1.hand_r" becomes "Dummy 1, right hand". */
export function bodyNames({ looks: { bodies } }: SpatialScene): string[] {
  const sizes = new Map<string, number>();
  for (const { owner } of bodies) sizes.set(owner, (sizes.get(owner) ?? 0) + 1);
  return bodies.map(({ name, owner }) => {
    const part = name.slice(owner.length + 1);
    if (!part || sizes.get(owner) === 1) return entryWords(owner);
    const isNumbered = /^\d+$/.test(part);
    return `${entryWords(owner)}, ${isNumbered ? `part ${Number(part) + 1}` : limbWords(part).toLowerCase()}`;
  });
}

interface Ending {
  measure: string;
  above?: number;
  below?: number;
}

export function whyEnded({ metrics }: SpatialInspection, { source }: SpatialScene): string {
  const ending = ((source.endings ?? []) as Ending[]).find(
    ({ measure, above = -Infinity, below = Infinity }) =>
      metrics[measure] > above && metrics[measure] < below,
  );
  if (!ending) return "A plugin ended it.";
  const { measure, above, below } = ending;
  const bounds = Object.entries({ above, below }).filter(([, bound]) => bound !== undefined);
  const range = bounds.map((bound) => bound.join(" ").replace("-", "−")).join(" and ");
  return `${words(measure)} is ${figure(metrics[measure], 2)}, which is ${range}.`;
}
