/** Collects what keeps a scene from the compiled engine, with the elements that each reason is about. */
import { show } from "../../../../core/problems.js";
import type { Named, Structure } from "../../structure.js";

const MAX_NAMED = 3;

export class Reasons {
  private readonly found = new Map<string, Set<string>>();

  note(what: string, ...elements: string[]): void {
    this.found.set(what, new Set([...(this.found.get(what) ?? []), ...elements]));
  }

  list(): string[] {
    return [...this.found].map(([what, elements]) => {
      const named = [...elements].slice(0, MAX_NAMED).join(", ");
      const more = elements.size > MAX_NAMED ? ` and ${elements.size - MAX_NAMED} more` : "";
      return named ? `${what} (${named}${more})` : what;
    });
  }
}

export const label = (sort: string, things: readonly Named[], index: number): string =>
  `${sort} ${things[index].name ? show(things[index].name) : index}`;

/** Most geoms have no name, and their number would help nobody to find them. */
export const geomLabel = ({ geoms, bodies }: Structure, index: number): string =>
  geoms[index].name ? label("geom", geoms, index) : label("body", bodies, geoms[index].body);

export const pairLabel = (structure: Structure, pair: readonly number[]): string =>
  pair.map((geom) => geomLabel(structure, geom)).join(" with ");
